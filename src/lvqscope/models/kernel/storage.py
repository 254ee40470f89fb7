"""The arrays that a classifier is stored as. They are a released format: see docs/classifier.md."""

from collections.abc import Mapping

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.models.kernel.novelty import SIGNS

# Each array's kind (text, integer or float) and shape. A name in a shape is one size in all arrays.
_SHAPES: Mapping[str, tuple[str, tuple[str | int, ...]]] = {
    "classes": ("U", ("classes",)),
    "summary": ("U", ()),
    "layout/names": ("U", ("components",)),
    "layout/widths": ("i", ("components",)),
    "layout/picture_rows": ("i", ("components",)),
    "scaler/median": ("f", ("columns",)),
    "scaler/centre": ("f", ("columns",)),
    "scaler/width": ("f", ("columns",)),
    "scaler/mean": ("f", ("columns",)),
    "scaler/gain": ("f", ("columns",)),
    "embedding/column_weights": ("f", ("columns",)),
    "embedding/landmarks": ("f", ("landmarks", "columns")),
    "embedding/landmark_codes": ("i", ("landmarks",)),
    "embedding/coefficients": ("f", ("landmarks", "classes")),
    "embedding/offsets": ("f", ("classes",)),
    "appearance_axes": ("f", ("columns", "appearance")),
    "prototypes/positions": ("f", ("prototypes", "axes")),
    "prototypes/codes": ("i", ("prototypes",)),
    "prototypes/axis_weights": ("f", ("axes",)),
    "prototypes/handicaps": ("f", ("classes",)),
    "novelty/levels": ("f", ("classes", SIGNS)),
    "novelty/spreads": ("f", (SIGNS,)),
    "novelty/quantiles": ("f", ("quantiles",)),
    "novelty/limit": ("f", ()),
    "column_relevances": ("f", ("columns",)),
    "context/priors": ("f", ("classes",)),
    "context/prototypes": ("f", ("classes", "classes")),
    "context/sharpness": ("f", ()),
    "context/weight": ("f", ()),
}
_POSITIVE = ("layout/widths", "scaler/width", "prototypes/axis_weights", "novelty/spreads", "context/priors")


def check_arrays(arrays: Mapping[str, Array]) -> None:
    """Raise a ValueError that names the fault, unless the arrays make a whole and consistent classifier."""
    has_context = any(name.startswith("context/") for name in arrays)
    sizes: dict[str | int, int] = {SIGNS: SIGNS}
    for name, (kind, shape) in _SHAPES.items():
        if name.startswith("context/") and not has_context:
            continue
        _require(name in arrays, name, "is missing")
        array = arrays[name]
        _require(
            array.dtype.kind == kind and array.ndim == len(shape) and array.size > 0, name, "is malformed"
        )
        wanted = tuple(sizes.setdefault(axis, size) for axis, size in zip(shape, array.shape, strict=True))
        _require(array.shape == wanted, name, f"has the shape {array.shape} instead of {wanted}")
        _require(kind != "f" or np.isfinite(array).all(), name, "is not finite")
        _require(name not in _POSITIVE or array.min() > 0, name, "is not positive")

    widths, rows = arrays["layout/widths"], arrays["layout/picture_rows"]
    _require(widths.sum() == sizes["columns"], "layout/widths", "does not add up to the columns")
    _require(
        rows.min() >= 0 and not (widths % np.maximum(rows, 1)).any(), "layout/picture_rows", "is malformed"
    )
    _require(sizes["axes"] == sizes["classes"] + sizes["appearance"], "prototypes/positions", "is malformed")
    for name in ("embedding/landmark_codes", "prototypes/codes"):
        complete = np.array_equal(np.unique(arrays[name]), np.arange(sizes["classes"]))
        _require(complete and (np.diff(arrays[name]) >= 0).all(), name, "does not list every class in order")


def _require(holds: object, name: str, fault: str) -> None:
    if not holds:
        raise ValueError(f"The classifier's array {name} {fault}.")
