"""How step sizes shrink, and when training ends."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np

from lvqscope.arrays import Array

ANNEALING: Mapping[str, Callable[[float], float]] = {
    "linear": lambda progress: 1 - progress,
    "exponential": lambda progress: 0.01**progress,
}
"""The share of a step size that is left, as training goes from 0 to 1."""

_PATIENCE = 5


def inverse_time(epoch: int, decay: float, delay: int) -> float:
    """Ogole's schedule: 1 / (1 + b (λ - λ₀)) once the epoch λ, counted from zero, is past λ₀."""
    return 1 / (1 + decay * max(0, epoch - delay))


def pieces(values: Array, longest: int | None) -> Iterator[Array]:
    """`values` in consecutive pieces of at most `longest`; in one piece if that is None."""
    length = longest or len(values)
    return (values[start : start + length] for start in range(0, len(values), length))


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
