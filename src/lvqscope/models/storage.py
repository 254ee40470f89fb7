"""A classifier's fields as named arrays. The names are a released format: see docs/classifier.md."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any, TypeAlias

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.models.novelty import SIGNS

Shapes: TypeAlias = Mapping[str, tuple[str, tuple[str, ...]]]
"""Each array's kind (text, integer or float) and shape. A name in a shape is one size in all arrays."""

_SHARED_SHAPES: Shapes = {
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
    "novelty/levels": ("f", ("classes", "signs")),
    "novelty/spreads": ("f", ("signs",)),
    "novelty/class_factors": ("f", ("classes", "signs")),
    "novelty/quantiles": ("f", ("quantiles",)),
    "novelty/limit": ("f", ()),
    "column_relevances": ("f", ("columns",)),
}
_CONTEXT_SHAPES: Shapes = {
    "context/priors": ("f", ("classes",)),
    "context/prototypes": ("f", ("classes", "classes")),
    "context/sharpness": ("f", ()),
    "context/weight": ("f", ()),
    "context/reliability": ("f", ()),
}
_OPTIONAL = ("context/reliability", "landmark_ids", "novelty/class_factors")
_MAY_BE_EMPTY = ("prototypes/axes", "prototypes/local_metrics")
_POSITIVE = (
    "layout/widths",
    "scaler/width",
    "novelty/spreads",
    "novelty/class_factors",
    "context/priors",
    "prototypes/axis_weights",
    "prototypes/class_factors",
    "exponent",
)
# The released format's words for these fields.
_STORED_AS = {
    "columns": "layout",
    "kernel_map": "embedding",
    "biases": "handicaps",
    "inverse_temperature": "sharpness",
}


def arrays_of(values: Mapping[str, Any], *parents: str) -> dict[str, Array]:
    """The fields of a dataclass lie under its name. None is left out."""
    arrays: dict[str, Array] = {}
    for name, value in values.items():
        if is_dataclass(value):
            arrays |= arrays_of({field.name: getattr(value, field.name) for field in fields(value)}, name)
        elif value is not None:
            arrays[_stored_name(*parents, name)] = np.asarray(value)
    return arrays


def fields_from(
    arrays: Mapping[str, Array], kind: Any, parts: Mapping[str, type], *parents: str
) -> dict[str, Any]:
    """The inverse of `arrays_of`, for a dataclass whose `parts` are dataclasses too."""
    values: dict[str, Any] = {}
    for name in (field.name for field in fields(kind)):
        if name in parts:
            inner = fields_from(arrays, parts[name], {}, name)
            values[name] = parts[name](**inner) if any(each is not None for each in inner.values()) else None
        else:
            stored = _stored_name(*parents, name)
            values[name] = arrays[stored][()] if stored in arrays else None
    return values


def checked_sizes(arrays: Mapping[str, Array], own_shapes: Shapes) -> dict[str, int]:
    """The size of each named axis. Raises a ValueError that names any missing or malformed array."""
    has_context = any(name.startswith("context/") for name in arrays)
    shapes, sizes = (
        {**_SHARED_SHAPES, **own_shapes, **(_CONTEXT_SHAPES if has_context else {})},
        {"signs": SIGNS},
    )
    for name, (kind, shape) in shapes.items():
        if name in _OPTIONAL and name not in arrays:
            continue
        require(name in arrays, name, "is missing")
        array = arrays[name]
        require(array.dtype.kind == kind and array.ndim == len(shape), name, "is malformed")
        require(array.size > 0 or name in _MAY_BE_EMPTY, name, "is empty")
        wanted = tuple(sizes.setdefault(axis, size) for axis, size in zip(shape, array.shape, strict=True))
        require(array.shape == wanted, name, f"has the shape {array.shape} instead of {wanted}")
        require(kind != "f" or np.isfinite(array).all(), name, "is not finite")
        require(name not in _POSITIVE or array.min() > 0, name, "is not positive")
        if name.endswith("codes"):
            complete = np.array_equal(np.unique(array), np.arange(sizes["classes"]))
            require(complete and (np.diff(array) >= 0).all(), name, "does not list every class in order")

    widths, rows = arrays["layout/widths"], arrays["layout/picture_rows"]
    require(widths.sum() == sizes["columns"], "layout/widths", "does not add up to the columns")
    require(
        rows.min() >= 0 and not (widths % np.maximum(rows, 1)).any(), "layout/picture_rows", "is malformed"
    )
    return sizes


def require(holds: object, name: str, fault: str) -> None:
    if not holds:
        raise ValueError(f"The classifier's array {name} {fault}.")


def _stored_name(*names: str) -> str:
    return "/".join(_STORED_AS.get(name, name) for name in names)
