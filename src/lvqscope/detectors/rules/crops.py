"""Find the one object that a crop shows."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, Self

import cv2
import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Detection
from lvqscope.core.frames import Frame
from lvqscope.core.pixels import rescale, to_grey
from lvqscope.detectors.interface import Detector, Examples
from lvqscope.detectors.rules.crop_outline import CORNERS_BEYOND, off_centre
from lvqscope.detectors.rules.crop_search import locate_object

_SURVEY_PIXELS = 512 * 512


@dataclass(frozen=True)
class CropRules(Detector):
    LENGTH_ROUNDS: ClassVar[int] = 0
    """How often the survey measures again, for rules whose outlines depend on the length that they expect."""

    @abstractmethod
    def locate(self, crop: Image) -> Detection:
        """The strongest object near the middle. Even a blank crop gives an accepted one."""

    @classmethod
    def fit(cls, examples: Examples) -> Self:
        crops, zooms = zip(*(_reduced(frame.pixels) for frame in examples.frames()), strict=True)
        found = [locate_object(crop) for crop in crops]
        bright = np.median(list(map(_contrast, crops, found))) > 0
        polarity = examples.polarity or ("bright" if bright else "dark")
        if examples.object_length:
            return cls(examples.object_length, polarity)
        length = _median_length(found, zooms)
        for _ in range(cls.LENGTH_ROUNDS):
            found = [
                cls(length * zoom, polarity).locate(crop) for crop, zoom in zip(crops, zooms, strict=True)
            ]
            length = _median_length(found, zooms)
        return cls(length, polarity)

    def detect(self, frame: Frame) -> list[Detection]:
        return [self.locate(frame.pixels)]


def _reduced(image: Image) -> tuple[Image, float]:
    """The survey holds all its crops at once, so it keeps large ones small."""
    zoom = min(1.0, (_SURVEY_PIXELS / (image.shape[0] * image.shape[1])) ** 0.5)
    return rescale(image, zoom), zoom


def _median_length(detections: Iterable[Detection], zooms: Iterable[float]) -> float:
    lengths = [detection.length / zoom for detection, zoom in zip(detections, zooms, strict=True)]
    return max(float(np.median(lengths)), 1.0)


def above_background(crop: Image) -> Array:
    grey = to_grey(crop)
    return grey - np.median(grey[off_centre(grey.shape) > CORNERS_BEYOND])


def _contrast(crop: Image, detection: Detection) -> float:
    """Positive if the object is brighter than the background. Cubes let it outweigh its fainter halo."""
    inside = cv2.fillPoly(
        np.zeros(crop.shape[:2], np.uint8), [np.rint(detection.outline).astype(np.int32)], 1
    )
    return float(np.sum(above_background(crop)[inside > 0].astype(np.float64) ** 3))
