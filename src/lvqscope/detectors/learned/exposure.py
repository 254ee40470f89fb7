"""Follow a frame whose objects are much paler than the marked ones, as in a weakly stained new sample."""

from lvqscope.core.arrays import Array
from lvqscope.detectors.learned import network
from lvqscope.detectors.learned.peaks import find_ellipses
from lvqscope.detectors.learned.sheets import Sheet, usual_contrast

_LEAST_SCORE, _SURE_SCORE = 0.1, 0.5
# As shares of the contrast that the network is given.
_FAMILIAR = 0.7
"""Training shows it objects down to about this."""
_BLIND_GUESS = 0.3
_FEWEST_OBJECTS = 3


def at_contrast_of(relative: Array, layers: network.Layers, usual: float) -> tuple[Array, Array]:
    """As `find_ellipses`. A pale frame is read again at its own contrast, if the network then sees more."""

    def sure(found: tuple[Array, Array]) -> Array:
        ellipses, scores = found
        return ellipses[scores > _SURE_SCORE]

    def seen_contrast(found: tuple[Array, Array]) -> float:
        return usual_contrast([Sheet(relative, sure(found))])

    as_usual = find_ellipses(layers, relative, usual, _LEAST_SCORE)
    contrast = seen_contrast(as_usual) if len(sure(as_usual)) else _BLIND_GUESS * usual
    if contrast > _FAMILIAR * usual:
        return as_usual
    found = find_ellipses(layers, relative, contrast, _LEAST_SCORE)
    # Only the strongest objects may have shown so far.
    if len(sure(found)) and (seen := seen_contrast(found)) < _FAMILIAR * contrast:
        found = find_ellipses(layers, relative, seen, _LEAST_SCORE)
    return found if len(sure(found)) >= max(len(sure(as_usual)) + 1, _FEWEST_OBJECTS) else as_usual
