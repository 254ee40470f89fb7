"""Every detector by name. Each is imported only when it is asked for."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lvqscope.detectors.interface import Detector

DETECTORS: Mapping[str, str] = {
    "heads": "lvqscope.detectors.heads.rules:HeadRules",
    "head_crops": "lvqscope.detectors.heads.crops:HeadCrops",
    "grains": "lvqscope.detectors.grains.rules:GrainRules",
    "grain_crops": "lvqscope.detectors.grains.crops:GrainCrops",
    "masks": "lvqscope.detectors.masks:MaskReader",
    "learned": "lvqscope.detectors.learned.detector:LearnedDetector",
}

LEARNS_FROM_MARKS = frozenset({"learned"})
"""These are fitted again without each part of the marked frames, so that none scores a frame that it saw."""
HELD_OUT_PARTS = 2


_CHOSEN_BY_THE_INPUT = ("heads", "head_crops", "grains", "grain_crops", "masks")
SELECTABLE = [name for name in DETECTORS if name not in _CHOSEN_BY_THE_INPUT]
"""What the setting `detector` may name, beside `auto` and `rules`."""


def detector_type(name: str) -> "type[Detector]":
    return resolve_name(DETECTORS[name])


def detector_name(detector: "Detector") -> str:
    """The inverse of `detector_type`."""
    path = f"{type(detector).__module__}:{type(detector).__name__}"
    return next(name for name, listed in DETECTORS.items() if listed == path)
