"""Which samples look unlike the training data."""

import numpy as np
from scipy.special import bdtrc

from lvqscope.core.arrays import Array

_UNUSUAL_ABOVE = 0.9  # novelty

# Training data has a tenth of unusual objects and hardly any far ones, but ordinary samples differ in their
# preparation and their classes. Testing against those rates would flag every sample that is large enough.
_TOLERATED_UNUSUAL = 0.4
_TOLERATED_FAR = 0.1
_FALSE_ALARMS = 0.01  # of each test, for a sample right at the tolerated share


def unfamiliar_samples(novelty: Array, far: Array, samples: Array) -> Array:
    """For each sample code from 0: has it clearly too many far objects, or too many unusual ones?

    The first sign catches a foreign kind of object among familiar ones, the second a change to all of them.
    """
    sizes = np.bincount(samples)

    def too_many(marked: Array, tolerated: float) -> Array:
        counts = np.bincount(samples[marked], minlength=len(sizes))
        return bdtrc(counts - 1, sizes, tolerated) < _FALSE_ALARMS

    return too_many(far, _TOLERATED_FAR) | too_many(novelty > _UNUSUAL_ABOVE, _TOLERATED_UNUSUAL)
