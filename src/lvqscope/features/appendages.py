"""Lines that lead away from the object: a pollen tube, a tail, or the fibre that it is a piece of."""

import numpy as np
from scipy.ndimage import maximum_filter1d

from lvqscope.core.arrays import Array
from lvqscope.core.pixels import blur, to_grey, values_at
from lvqscope.features.catalogue import APPENDAGE_PERCENTILES, APPENDAGE_REACHES
from lvqscope.features.view import ObjectView

_SIDE = 80
# Loops, in sizes of the outline.
_INSIDE, _OUTSIDE = (0.3, 0.6, 0.9), (1.1, 1.25, 1.4, 1.55, 1.7, 1.9, 2.1, 2.3)
_SIZES = np.array(_INSIDE + _OUTSIDE)[:, None, None]
_REACHES = np.searchsorted(_OUTSIDE, np.divide(APPENDAGE_REACHES, 100))
_SWERVE = 2  # points of a loop: a line's half width, and how far it may bend from one loop to the next
_FAINTEST = 0.03


def appendages(view: ObjectView) -> Array:
    """For each reach, the contrast of the clearest lines that run unbroken from the outline so far.

    It is in units of the object's own contrast, and less what most directions show, so that the lamp and the
    slide's noise cancel.
    """
    span = 1.3 * max(view.detection.length + view.detection.width, 1)
    grey = blur(to_grey(view.window((_SIDE, _SIDE), (span, span))), 0.7)
    loops = values_at(grey, np.clip(view.outline * _SIZES * (_SIDE / span) + (_SIDE - 1) / 2, 0, _SIDE - 1))
    inside, outside = np.split(loops, [len(_INSIDE)])
    contrast = np.sqrt(np.square(inside - np.median(outside[len(outside) // 2 :])).mean())
    lines = np.abs(2 * outside - np.roll(outside, _SWERVE, axis=1) - np.roll(outside, -_SWERVE, axis=1))
    lines /= max(contrast, 1e-3 * np.abs(loops).max(), 1e-30)
    # A line is as clear as its faintest part.
    for loop in range(1, len(lines)):
        np.minimum(
            lines[loop], maximum_filter1d(lines[loop - 1], 2 * _SWERVE + 1, mode="wrap"), out=lines[loop]
        )
    ranked = np.sort(lines[_REACHES], axis=1)
    places = np.array([25, *APPENDAGE_PERCENTILES]) * (ranked.shape[1] - 1) // 100
    return np.log(ranked[:, places[1:]] - ranked[:, places[:1]] + _FAINTEST).ravel()
