"""The feature components and their columns. Standard library only: every start of the workflow reads it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import product


@dataclass(frozen=True)
class Component:
    columns: tuple[str, ...]
    picture: tuple[int, int] | None
    """Rows and columns, if the values are the pixels of an aligned image."""
    description: str


def _names(*parts: Iterable[str]) -> tuple[str, ...]:
    """Every combination of one word from each part, with the last part changing fastest."""
    return tuple("_".join(words) for words in product(*parts))


def _numbered(word: str, count: int) -> list[str]:
    return [f"{word}{number + 1}" for number in range(count)]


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

ZONES = ("rim", "middle", "core")
TEXTURE_SCALES = ("finest", "fine", "coarse", "coarsest")
TEXTURE_MEASURES = (
    "strength",
    "slope",
    "slope_around",
    "slope_inward",
    "dark_excess",
    "dark_spots",
    "bright_spots",
    "patchiness",
    "layering",
)

PATTERN_RADII = {"whole": (1, 2, 4, 8), "close_up": (1, 2, 4)}
PATTERN_NEIGHBOURS = 8

COLOUR_CHANNELS = ("lightness", "red", "blue")
COLOUR_PERCENTILES = (2, 10, 50, 90, 98)
PROFILE_SLICES = 14

RINGS = 18
RING_GROUPS = 6
RING_HARMONICS = (1, 2, 3, 4, 5, 7, 10, 15, 22)
"""The first harmonic of each band."""

CELL_LANES = ("outer", "side", "axis")
CELL_SLICES = 10
EDGE_DIRECTIONS = ("front", "front_in", "in", "rear_in", "rear", "rear_out", "out", "front_out")
RIDGE_DIRECTIONS = ("across", "slant_out", "along", "slant_in")

APPENDAGE_REACHES = (125, 140, 155, 190, 230)
"""In percent of the outline's size."""
APPENDAGE_PERCENTILES = (75, 90, 100)

EMBEDDING_SIZE = 768

COMPONENTS: Mapping[str, Component] = {
    "patch": Component(
        _names(_numbered("row", PATCH_SHAPE[0]), _numbered("column", PATCH_SHAPE[1])),
        PATCH_SHAPE,
        "The aligned object in 19×35 pixels of zero mean and unit variance",
    ),
    "classic": Component(
        (
            *(f"haralick_{name}_at_{step}" for step in HARALICK_DISTANCES for name in HARALICK_STATISTICS),
            *(f"zernike_{n}_{m}" for n, m in ZERNIKE_ORDERS[1:]),  # The first moment is always 1/π.
            *SHAPE_MEASURES,
        ),
        None,
        "63 Haralick, Zernike and shape features",
    ),
    "edges": Component(
        _names(CELL_LANES, _numbered("slice", CELL_SLICES), ["brighter"], EDGE_DIRECTIONS),
        None,
        "Where the aligned object has edges, and which way they face",
    ),
    "ridges": Component(
        _names(CELL_LANES, _numbered("slice", CELL_SLICES), ["dark", "bright"], RIDGE_DIRECTIONS),
        None,
        "Where the aligned object has dark and bright lines, and which way they run",
    ),
    "profile": Component(
        _names(_numbered("slice", PROFILE_SLICES), COLOUR_CHANNELS),
        None,
        "Lightness and colour from the rear to the front, against the background",
    ),
    "texture": Component(
        _names(TEXTURE_SCALES, TEXTURE_MEASURES, ZONES),
        None,
        "Slopes, spots and layers at four scales, from the rim to the core",
    ),
    "patterns": Component(
        _names(
            [f"{picture}_radius{radius}" for picture, radii in PATTERN_RADII.items() for radius in radii],
            [*(f"{count}_brighter" for count in range(PATTERN_NEIGHBOURS + 1)), "irregular"],
        ),
        None,
        "Local binary patterns of the whole object and of its middle",
    ),
    "colour": Component(
        _names([*ZONES, *(f"percentile{rank}" for rank in COLOUR_PERCENTILES), "spread"], COLOUR_CHANNELS),
        None,
        "Lightness and colour against the background",
    ),
    "rings": Component(
        _names(_numbered("ring", RINGS), ["lightness"])
        + _names(_numbered("band", RING_GROUPS), [f"harmonic{first}" for first in RING_HARMONICS]),
        None,
        "Lightness from the centre outwards, and how often it repeats around the object",
    ),
    "appendages": Component(
        _names(
            [f"reach{reach}" for reach in APPENDAGE_REACHES],
            [f"percentile{rank}" for rank in APPENDAGE_PERCENTILES],
        ),
        None,
        "Lines that lead away from the object, such as a pollen tube",
    ),
    "embedding": Component(
        _names(["summary", "tiles"], _numbered("value", EMBEDDING_SIZE // 2)),
        None,
        "The output of the pretrained DINOv2 network; needs the `embedding` extra",
    ),
}

PICTURES = {name: shape for name, component in COMPONENTS.items() if (shape := component.picture)}
"""The shapes of the components that are aligned images."""
