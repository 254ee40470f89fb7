"""The pollen grain in a crop."""

from dataclasses import dataclass

import numpy as np

from lvqscope.core.arrays import Image
from lvqscope.core.detection import Detection
from lvqscope.detectors.rules.crop_search import locate_object
from lvqscope.detectors.rules.crops import CropRules, above_background
from lvqscope.detectors.rules.front import face_front


@dataclass(frozen=True)
class GrainCrops(CropRules):
    def locate(self, crop: Image) -> Detection:
        return face_front(np.abs(above_background(crop)), locate_object(crop))
