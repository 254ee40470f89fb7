"""A trained model: all that it takes to find and name the objects of new images."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.names import Source
from lvqscope.detectors.interface import Detector
from lvqscope.models.interface import Classifier
from lvqscope.quantify.error_model import ErrorModel
from lvqscope.quantify.misses import Misses


class Trained(NamedTuple):
    classifier: Classifier
    errors: ErrorModel


@dataclass(frozen=True)
class Origin:
    """What a model was trained on, and how new images must be read to match."""

    dataset: str
    source: Source
    simulated: bool
    labelled_objects: int
    columns: dict[str, list[str]]
    pixel_size: float | None
    preset: str | None
    """None for a table."""
    detector_name: str = "rules"
    taught_with: tuple[int, ...] = ()
    """As in `Detectors`."""


@dataclass(frozen=True)
class Portraits:
    """What each prototype looks like, taken from the training objects nearest to it."""

    members: Array
    """How many training objects of its class each prototype wins."""
    examples: Array
    """(prototypes, a few) JPEG bytes; empty for tables."""
    component: str
    means: Array
    """The members' mean in `component`: pixels if that is a picture, or else in standard deviations."""
    remembered: Array = field(default_factory=lambda: np.empty(0, bytes))
    """JPEG bytes for each of the classifier's `remembered_ids`."""


@dataclass(frozen=True)
class Model:
    classifier: Classifier
    errors: ErrorModel
    origin: Origin
    portraits: Portraits
    detector: Detector | None
    """None for a table."""
    misses: Misses | None = None
    """What that detector misses, if marked frames have shown it."""
