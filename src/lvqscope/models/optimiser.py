"""The one optimiser of the classifier."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import Bounds, minimize

from lvqscope.core.arrays import Array

Cost = Callable[[Array], tuple[float, Array]]

_REACH = 5.0  # deviations


def most_probable(cost: Cost, start: Array, spread: Array, evaluations: int) -> Array:
    """The parameters that minimise `cost`, a negative log likelihood with its gradient, under a normal prior.

    The prior is centred on `start` with deviations `spread`, so few objects leave the parameters near their
    start and many move them freely. A deviation of zero fixes a parameter.
    """

    def penalised(step: Array) -> tuple[float, Array]:
        value, gradient = cost(start + spread * step)
        return value + step @ step / 2, spread * gradient + step

    # With bounds, L-BFGS-B takes the whole gradient as its first step, so that is scaled to length one.
    origin = np.zeros(len(start))
    first = penalised(origin)
    unit = max(float(np.linalg.norm(first[1])), 1.0)

    def scaled(step: Array) -> tuple[float, Array]:
        value, gradient = penalised(step) if step.any() else first
        return value / unit, gradient / unit

    bounds = Bounds(-_REACH, _REACH)
    options = {"maxfun": evaluations, "ftol": 1e-6}
    best = minimize(scaled, origin, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    return start + spread * best.x
