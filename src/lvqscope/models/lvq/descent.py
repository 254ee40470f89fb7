"""The inner loop of GLVQ and HLVQ: stochastic gradient descent on prototypes and component weights.

Each component j has a distance dⱼ, divided by its mean mⱼ, and a weight αⱼ. The winners w₊ (own class)
and w₋ (any other) are nearest by D = Σ αⱼ dⱼ / mⱼ. With μ(a, b) = (a - b) / (a + b), an example costs

    "total":  f(μ(D₊, D₋)),  where f(μ) = (2/β) tanh(β μ / 2): a sigmoid of slope one, and μ itself at β = 0
    "paper":  Σ αⱼ μ(dⱼ₊, dⱼ₋)
"""

import math
from typing import NamedTuple

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.jit import tight_kernel
from lvqscope.models.distances import LEAST_COSINE
from lvqscope.models.lvq.borrowing import borrowed
from lvqscope.models.lvq.codebook import (
    Codebook,
    aligned_zeros,
    measure,
    mirror,
    move,
    nearest,
    nearest_outside,
)

_LONGEST_SHARE = 0.5  # of the way to the example: the gradient has no bound where distances vanish
_TINY = 1e-30


class Metric(NamedTuple):
    """Component j is features starts[j]:stops[j]. A Cauchy-Schwarz component has unit length."""

    starts: Array
    stops: Array
    cauchy_schwarz: Array
    mean_distances: Array
    weights: Array


class Cost(NamedTuple):
    total: bool
    steepness: float
    class_weights: Array


class Workspace(NamedTuple):
    squared: Array
    """(components, padded prototypes) squared Euclidean distances from the current example."""
    totals: Array
    pairs: Array
    """(components, 2): dⱼ / mⱼ for w₊ and w₋."""
    slopes: Array
    """(components, 3): the cost's derivatives by those two, and by αⱼ."""


def workspace(components: int, prototypes: int) -> Workspace:
    squared, totals = aligned_zeros(components, prototypes), aligned_zeros(1, prototypes)[0]
    return Workspace(squared, totals, np.empty((components, 2)), np.empty((components, 3)))


@tight_kernel
def descend(
    book: Codebook,
    class_starts: Array,
    metric: Metric,
    cost: Cost,
    X: Array,
    codes: Array,
    order: Array,
    rate: float,
    weight_rate: float,
    work: Workspace,
) -> float:
    """Take a step for each example in `order`. Returns how many were misclassified, by class weight."""
    book, metric, work = Codebook(*borrowed(book)), Metric(*borrowed(metric)), Workspace(*borrowed(work))
    X, mistakes = borrowed(X), 0.0
    for example in order:
        x, code = X[example], codes[example]
        own, rival = _winners(book, class_starts[code], class_starts[code + 1], metric, x, work)
        excess = 0.0
        for j in range(len(metric.weights)):
            work.pairs[j, 0] = _scaled_distance(metric, j, work.squared[j, own])
            work.pairs[j, 1] = _scaled_distance(metric, j, work.squared[j, rival])
            excess += metric.weights[j] * (work.pairs[j, 0] - work.pairs[j, 1])
        importance = cost.class_weights[code]
        mistakes += importance * (excess > 0)
        if cost.total:
            _total_cost_slopes(work.pairs, metric.weights, cost.steepness, work.slopes)
        else:
            _paper_cost_slopes(work.pairs, metric.weights, work.slopes)
        for j in range(len(metric.weights)):
            _step(book, own, x, metric, j, work.squared[j, own], importance * rate * work.slopes[j, 0])
            _step(book, rival, x, metric, j, work.squared[j, rival], importance * rate * work.slopes[j, 1])
        if weight_rate:
            _step_weights(metric.weights, work.slopes, importance * weight_rate)
    return mistakes


@tight_kernel
def _total_cost_slopes(pairs: Array, weights: Array, steepness: float, slopes: Array) -> None:
    own = rival = _TINY
    for j in range(len(weights)):
        own += weights[j] * pairs[j, 0]
        rival += weights[j] * pairs[j, 1]
    mu = (own - rival) / (own + rival)
    tail = math.exp(np.float32(-steepness * abs(mu)))  # f′ = 4 tail / (1 + tail)², and tanh is slow
    factor = 8 * tail / ((1 + tail) * (own + rival)) ** 2
    for j in range(len(weights)):
        slopes[j, 0] = factor * rival * weights[j]
        slopes[j, 1] = -factor * own * weights[j]
        slopes[j, 2] = factor * (rival * pairs[j, 0] - own * pairs[j, 1])


@tight_kernel
def _paper_cost_slopes(pairs: Array, weights: Array, slopes: Array) -> None:
    for j in range(len(weights)):
        own, rival = pairs[j, 0] + _TINY, pairs[j, 1] + _TINY
        factor = 2 * weights[j] / (own + rival) ** 2
        slopes[j, 0] = factor * rival
        slopes[j, 1] = -factor * own
        slopes[j, 2] = (own - rival) / (own + rival)


@tight_kernel
def _winners(
    book: Codebook, first: int, stop: int, metric: Metric, x: Array, work: Workspace
) -> tuple[int, int]:
    """The nearest of the prototypes first:stop, and the nearest of the others."""
    for j in range(len(metric.weights)):
        measure(book, x, metric.starts[j], metric.stops[j], work.squared[j])
    totals = work.squared[0]  # one component ranks the prototypes by itself
    if len(metric.weights) > 1:
        totals = _totals(metric, work)
    return nearest(totals, first, stop), nearest_outside(totals, first, stop, len(book.rows))


@tight_kernel
def _totals(metric: Metric, work: Workspace) -> Array:
    totals = work.totals
    for q in range(len(totals)):
        totals[q] = 0
    for j in range(len(metric.weights)):
        squared, factor = work.squared[j], np.float32(metric.weights[j] / metric.mean_distances[j])
        if metric.cauchy_schwarz[j]:
            for q in range(len(totals)):
                totals[q] += factor * divergence(squared[q])
        else:
            for q in range(len(totals)):
                totals[q] += factor * squared[q]
    return totals


@tight_kernel
def divergence(squared: np.float32) -> np.float32:
    """Cauchy-Schwarz divergence -log(cos) of two unit vectors that are √squared apart, to six digits.

    A call to log would stop the loop over the prototypes from vectorising. Four square roots bring the
    cosine close to one, where the series of log r = -2 atanh((1 - r) / (1 + r)) is short.
    """
    one = np.float32(1)
    gap = min(np.float32(0.5) * squared, np.float32(1 - LEAST_COSINE))
    root, divisor = one - gap, one
    for _ in range(4):
        root = np.sqrt(root)
        divisor *= one + root  # 1 - √r = (1 - r) / (1 + √r), which loses no digits
    z = gap / (divisor * (one + root))
    y = z * z
    series = one + y * (
        np.float32(1 / 3) + y * (np.float32(1 / 5) + y * (np.float32(1 / 7) + y * np.float32(1 / 9)))
    )
    return np.float32(32) * z * series


@tight_kernel
def _scaled_distance(metric: Metric, j: int, squared: np.float32) -> float:
    return (divergence(squared) if metric.cauchy_schwarz[j] else squared) / metric.mean_distances[j]


@tight_kernel
def _step(book: Codebook, q: int, x: Array, metric: Metric, j: int, squared: float, size: float) -> None:
    """Subtract `size` times the gradient of dⱼ from component j of prototype `q`."""
    start, stop = metric.starts[j], metric.stops[j]
    if not metric.cauchy_schwarz[j]:
        move(book, q, x, start, stop, _limited(2 * size))
        return
    # For unit vectors the gradient, w/Σw² - x/Σxw, is w - x/cos.
    cosine = max(1 - squared / 2, LEAST_COSINE)
    share = _limited(size / cosine)
    w, v = book.rows[q, start:stop], x[start:stop]
    kept, gained, length = np.float32(1 - share * cosine), np.float32(share), np.float32(0)
    for k in range(len(w)):
        w[k] = max(kept * w[k] + gained * v[k], np.float32(0))
        length += w[k] ** 2
    for k in range(len(w)):
        w[k] /= np.sqrt(length)
    mirror(book, q, start, stop)


@tight_kernel
def _limited(share: float) -> float:
    return max(-_LONGEST_SHARE, min(share, _LONGEST_SHARE))


@tight_kernel
def _step_weights(weights: Array, slopes: Array, rate: float) -> None:
    """Step down the gradient, cut at zero and rescale to a sum of one."""
    total = 0.0
    for j in range(len(weights)):
        total += max(weights[j] - rate * slopes[j, 2], 0.0)
    if total > 0:
        for j in range(len(weights)):
            weights[j] = max(weights[j] - rate * slopes[j, 2], 0.0) / total
