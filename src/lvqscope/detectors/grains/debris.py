"""What is no grain, although its outline would pass."""

import math
from collections.abc import Sequence

import numpy as np

from lvqscope.core.detection import Detection
from lvqscope.detectors.grains.candidates import Candidate
from lvqscope.detectors.grains.standard import Standard

_OPAQUE = 0.78
_DARKER = 0.12
"""Than the darker grains, which iodine stains black."""
_COLOURLESS = 0.12
_SMOOTHEST_SOOT = 0.93

BLURRIEST_GRAIN = 6.0
"""See `Edges.blur`. Dirt that lies far out of focus has a smooth outline too."""
_BLURRIER = 1.6
_SHARPER_OBJECTS = 0.25

_BUBBLE_SIZES, _BUBBLE_RIM = (1.6, 2.0), (0.6, 0.35)
"""A bubble of a grain's size needs a blacker rim, as an empty grain looks much like one."""
_BUBBLE_MIDDLE, _BUBBLE_CHROMA = 0.2, 0.35
"""As shares of the rim's darkness."""
_BUBBLE_ELONGATION = 1.12


def is_soot(candidate: Candidate, standard: Standard) -> bool:
    is_black = candidate.darkness > max(_OPAQUE, standard.darkness + _DARKER)
    return is_black and candidate.chroma < _COLOURLESS and candidate.support < _SMOOTHEST_SOOT


def blur_limit(objects: Sequence[Candidate], standard: Standard) -> float:
    """For the objects of one frame. It rises if all are blurred, as such a frame is flagged instead."""
    if not objects:
        return math.inf
    in_frame = float(np.quantile([item.blur for item in objects], _SHARPER_OBJECTS))
    return max(BLURRIEST_GRAIN, _BLURRIER * max(standard.edge_blur, in_frame))


def is_bubble(candidate: Candidate, shape: Detection) -> bool:
    """A circle with a dark, grey rim and a clear middle."""
    rim = candidate.rim_darkness
    return (
        candidate.middle_darkness < _BUBBLE_MIDDLE * rim
        and candidate.rim_chroma < _BUBBLE_CHROMA * rim
        and shape.length < _BUBBLE_ELONGATION * shape.width
        and rim > float(np.interp(candidate.size, _BUBBLE_SIZES, _BUBBLE_RIM))
    )
