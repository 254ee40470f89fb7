"""What a data set's clean grains look like, and how far a candidate falls short of them.

A candidate passes if a smooth edge supports enough of its outline, and each doubt asks for some more. The
doubts together cannot reject a clean outline of ordinary size, as a rule that dropped one class of grain
would bias the lab's result.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lvqscope.detectors.grains.candidates import Candidate

_LEAST_SUPPORT = 0.6
_CLUTTER, _CLUTTER_DOUBT = (0.3, 0.55), 0.09
"""On a dirty slide, what is doubtful is mostly debris."""

_SMALL_DOUBT, _LARGE_DOUBT = 0.3, 0.1
"""For each factor of e. A speck is round by chance, and so is a clump."""
_MOST_SIZE_DOUBT = 0.3
_UNFILLED_DOUBT = 0.05
_BLURRED = (1.25, 1.75)
"""In usual edge widths: where the doubt begins, and where it is whole."""
_COLOURED = 0.2
"""The saturation from which an object counts as stained or coloured."""
_GREY = 0.35
"""As a share of the grains' saturation."""
_PALE = 0.2
"""Grey objects with less darkness may be sterile grains that took no stain."""
_MOST_DOUBT = 0.22
"""For all but size together, and for blur or greyness alone."""

_FEWEST_CLEAN = 5
_SMALL_SIZES = (0.6, 0.9)
_SMALLER, _GREYER, _DARKER = 0.15, 0.3, 0.7
"""Quantiles of the clean grains."""


@dataclass(frozen=True, kw_only=True)
class Standard:
    """The defaults doubt nothing but size, and serve where the survey has seen too few grains."""

    small_size: float = _SMALL_SIZES[1]
    """Of the smaller grains, in typical lengths."""
    edge_blur: float = 0.0
    """See `Edges.blur`; 0 if unknown."""
    saturation: float = 0.0
    """Of the greyer grains: the share of their signal that comes from colour."""
    darkness: float = 0.0
    """Of the darker grains: the share of the light that they take."""
    clutter: float = 0.0
    """The share of the area of all that is found which is debris."""

    def support_needed(self, candidate: Candidate) -> float:
        """With less, it does not pass for a grain."""
        size_doubt = _SMALL_DOUBT * max(math.log(self.small_size / candidate.size), 0)
        size_doubt += _LARGE_DOUBT * max(math.log(candidate.size), 0)
        doubt = (
            _MOST_DOUBT * (self.blurred(candidate) + self.unstained(candidate))
            + _UNFILLED_DOUBT * (1 - candidate.filled)
            + _CLUTTER_DOUBT * _ramp(self.clutter, *_CLUTTER)
        )
        return _LEAST_SUPPORT + min(size_doubt, _MOST_SIZE_DOUBT) + min(doubt, _MOST_DOUBT)

    def blurred(self, candidate: Candidate) -> float:
        """From 0 if it is about as sharp as the grains, to 1."""
        return _ramp(candidate.blur / self.edge_blur, *_BLURRED) if self.edge_blur else 0.0

    def well_stained(self, candidate: Candidate) -> bool:
        """Whether the grains are coloured, and it is no less so."""
        return _COLOURED < self.saturation <= candidate.saturation

    def unstained(self, candidate: Candidate) -> bool:
        """Whether it is dark and grey among coloured grains."""
        is_grey = candidate.saturation < _GREY * self.saturation
        return self.saturation > _COLOURED and is_grey and candidate.darkness > _PALE


def standard_of(clean: Sequence[Candidate], clutter: float) -> Standard:
    if len(clean) < _FEWEST_CLEAN:
        return Standard(clutter=clutter)
    return Standard(
        small_size=float(np.clip(np.quantile([grain.size for grain in clean], _SMALLER), *_SMALL_SIZES)),
        edge_blur=float(np.median([grain.blur for grain in clean])),
        saturation=float(np.quantile([grain.saturation for grain in clean], _GREYER)),
        darkness=float(np.quantile([grain.darkness for grain in clean], _DARKER)),
        clutter=clutter,
    )


def _ramp(value: float, low: float, high: float) -> float:
    """From 0 at `low` to 1 at `high`."""
    return min(max((value - low) / (high - low), 0.0), 1.0)
