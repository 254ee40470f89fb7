"""Which end of an object's axis is its front."""

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.detection import Detection
from lvqscope.core.outlines import axes
from lvqscope.detectors.heads.tails import Tails
from lvqscope.detectors.rules.front import density_backwards, turned_unless

# A typical taper counts about a third as much as a plain tail, and a stained nucleus as much.
_DENSITY_WEIGHT = 2.0
_TAPER_WEIGHT = 8.0


def face_head(signal: Array, head: Detection, tails: Tails, dense_back: float, refractile: bool) -> Detection:
    """Point a head forwards. Its tail, its narrower end and its denser half each vote for the back."""
    along = (head.outline - np.array([head.x, head.y])) @ axes(head.angle)[0]
    taper = -(along.max() + along.min()) / (2 * head.length)
    density = dense_back * density_backwards(signal, head)
    vote = tails.backwards(refractile) + _TAPER_WEIGHT * taper + _DENSITY_WEIGHT * density
    return turned_unless(vote >= 0, head)
