"""The feature components and their columns. Standard library only: every start of the workflow reads it."""

from collections.abc import Mapping
from dataclasses import dataclass

from lvqscope.names import Preset


@dataclass(frozen=True)
class Component:
    columns: tuple[str, ...]
    picture: tuple[int, int] | None
    """Rows and columns, if the values are the pixels of an aligned image."""
    description: str


def _picture(shape: tuple[int, int], description: str) -> Component:
    rows, columns = shape
    names = tuple(f"row{row + 1}_column{column + 1}" for row in range(rows) for column in range(columns))
    return Component(names, shape, description)


PATCH_SHAPE = (19, 35)

HARALICK_DISTANCES = (1, 4)
HARALICK_STATISTICS = (
    "angular_second_moment",
    "contrast",
    "correlation",
    "variance",
    "inverse_difference_moment",
    "sum_average",
    "sum_variance",
    "sum_entropy",
    "entropy",
    "difference_variance",
    "difference_entropy",
    "information_correlation_1",
    "information_correlation_2",
)
ZERNIKE_DEGREE = 8
ZERNIKE_ORDERS = tuple((n, m) for n in range(ZERNIKE_DEGREE + 1) for m in range(n % 2, n + 1, 2))
SHAPE_MEASURES = (
    "log_area",
    "log_perimeter",
    "log_length",
    "log_width",
    "aspect",
    "circularity",
    "solidity",
    "convexity",
    "rectangularity",
    "roundness",
    "ellipticity",
    "radius_variation",
    "radius_ratio",
)

COMPONENTS: Mapping[str, Component] = {
    "patch": _picture(PATCH_SHAPE, "The aligned object in 19×35 pixels of zero mean and unit variance"),
    "classic": Component(
        (
            *(f"haralick_{name}_at_{step}" for step in HARALICK_DISTANCES for name in HARALICK_STATISTICS),
            *(f"zernike_{n}_{m}" for n, m in ZERNIKE_ORDERS[1:]),  # The first moment is always 1/π.
            *SHAPE_MEASURES,
        ),
        None,
        "63 Haralick, Zernike and shape features",
    ),
}

PAPER_COMPONENT: Mapping[Preset, str] = {"sperm": "patch", "pollen": "classic"}

DEFAULT_COMPONENTS: Mapping[Preset, tuple[str, ...]] = {
    "sperm": ("patch", "classic"),
    "pollen": ("classic",),
}
