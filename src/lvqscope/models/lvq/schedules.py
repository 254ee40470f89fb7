"""How step sizes shrink, and when training ends."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import pairwise

import numpy as np

from lvqscope.core.arrays import Array

ANNEALING: Mapping[str, Callable[[float], float]] = {
    "linear": lambda progress: 1 - progress,
    "exponential": lambda progress: 0.01**progress,
}
"""The share of a step size that is left, as training goes from 0 to 1."""

_PATIENCE = 5


def inverse_time(epoch: int, decay: float, delay: int) -> float:
    """Ogole's schedule: 1 / (1 + b (λ - λ₀)) once the epoch λ, counted from zero, is past λ₀."""
    return 1 / (1 + decay * max(0, epoch - delay))


def pieces(values: Array, cuts: Iterable[int]) -> Iterator[Array]:
    """`values`, cut at those of the ascending `cuts` that fall inside."""
    edges = [0, *(cut for cut in cuts if 0 < cut < len(values)), len(values)]
    return (values[start:stop] for start, stop in pairwise(edges))


class Plateau:
    """Tells when a loss has failed to beat its best by `tol` for five epochs in a row."""

    def __init__(self, tol: float) -> None:
        self._tol = tol
        self._best = np.inf
        self._idle_epochs = 0

    def reached(self, loss: float) -> bool:
        if loss < self._best - self._tol:
            self._best, self._idle_epochs = loss, 0
        else:
            self._idle_epochs += 1
        return self._idle_epochs >= _PATIENCE
