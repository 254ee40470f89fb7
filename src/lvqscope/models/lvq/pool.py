"""The inner loop of active LVQ: choose an example by its margin, move the winner, update the margins.

A step moves one prototype, w ← w + s (v - w). For every example x, the squared distance then becomes

    d'(x, w) = (1 - s) d(x, w) + s d(x, v) - s (1 - s) d(v, w).

With the row d(·, v) remembered, a step costs a few operations per example, whatever the number of
features. Everything is float64, since a margin is a small difference of large distances.
"""

from typing import NamedTuple

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.jit import tight_kernel
from lvqscope.models.distances import squared_euclidean

MARGIN, ONCE, THRESHOLD = range(3)
LARGEST_POOL = 1 << 16

_INDEX_BITS = LARGEST_POOL - 1
_MOST_DRIFT = 1e4  # in rounding errors, so distances keep about twelve digits


class Pool(NamedTuple):
    """The examples that a step can choose from, and all that is remembered about them. No labels."""

    X: Array
    between: Array
    """(examples, examples) distances. A row is computed when its example is first chosen."""
    remembered: Array
    distances: Array
    """(prototypes, examples)"""
    drift: Array
    """For each prototype, a bound on the rounding errors that its distances have gathered."""
    class_distances: Array
    """(classes, examples): the distance to the class's nearest prototype."""
    nearest_distances: Array
    margins: Array
    barred: Array
    """Infinite for an example that may not be chosen at present, else zero."""


def pool_of(X: Array, prototypes: Array, classes: int, remember_all: bool) -> Pool:
    """`remember_all` computes every row at once, which is faster if all examples will be chosen."""
    count = len(X)
    distances = squared_euclidean(prototypes, X)
    pool = Pool(
        X=X,
        between=squared_euclidean(X, X) if remember_all else np.empty((count, count)),
        remembered=np.full(count, remember_all),
        distances=distances,
        drift=np.ones(len(prototypes)),
        class_distances=distances.reshape(classes, -1, count).min(axis=1),
        nearest_distances=np.empty(count),
        margins=np.empty(count),
        barred=np.zeros(count),
    )
    _update_margins(pool)
    return pool


def lift_bars(pool: Pool) -> None:
    """Let every example be chosen again."""
    pool.barred[:] = 0
    _update_margins(pool)


@tight_kernel
def learn(
    pool: Pool,
    codes: Array,
    prototypes: Array,
    rule: int,
    thresholds: Array,
    order: Array,
    position: int,
    rate: float,
    reach: float,
    chosen: Array,
) -> int:
    """Take a step for each of `thresholds` and note its example in `chosen`.

    The threshold rule walks round `order`, from `position`. Returns where that walk has got to.
    """
    per_class = len(prototypes) // len(pool.class_distances)
    for step in range(len(thresholds)):
        example = -1
        if rule == THRESHOLD:
            for _ in range(len(order)):
                candidate = order[position]
                position = position + 1 if position + 1 < len(order) else 0
                if pool.margins[candidate] < thresholds[step]:
                    example = candidate
                    break
        if example < 0:
            example = _smallest(pool.margins)
        if rule == ONCE:
            pool.barred[example] = np.inf
        chosen[step] = example

        winner = 0
        for q in range(len(prototypes)):
            if pool.distances[q, example] < pool.distances[winner, example]:
                winner = q
        share = rate
        if winner // per_class != codes[example]:
            share = -rate if pool.distances[winner, example] <= reach else 0.0
        _move(pool, prototypes, winner, example, share)
        _update_class(pool, winner // per_class, per_class)
        _update_margins(pool)
    return position


@tight_kernel
def _smallest(margins: Array) -> int:
    # Floats that are not negative sort like their bits. With the index in the last bits, one branch-free
    # minimum finds the place too; margins that agree to eleven digits count as equal.
    best = np.int64(2**63 - 1)
    for i in range(len(margins)):
        best = min(best, np.float64(margins[i]).view(np.int64) & ~_INDEX_BITS | i)
    return best & _INDEX_BITS  # type: ignore[return-value]


@tight_kernel
def _move(pool: Pool, prototypes: Array, winner: int, example: int, share: float) -> None:
    w, v, to_winner, to_example = (
        prototypes[winner],
        pool.X[example],
        pool.distances[winner],
        pool.between[example],
    )
    gap = 0.0
    for k in range(len(w)):
        gap += (v[k] - w[k]) ** 2
        w[k] += share * (v[k] - w[k])

    # Each update multiplies the old error by 1 - s and adds a new one.
    pool.drift[winner] = (1 - share) * pool.drift[winner] + 1
    if pool.drift[winner] > _MOST_DRIFT:
        _measure(pool.X, w, to_winner)
        pool.drift[winner] = 1
        return
    if not pool.remembered[example]:
        _measure(pool.X, v, to_example)
        pool.remembered[example] = True
    for i in range(len(to_winner)):
        to_winner[i] = (1 - share) * to_winner[i] + share * to_example[i] - share * (1 - share) * gap


@tight_kernel
def _measure(X: Array, point: Array, out: Array) -> None:
    for i in range(len(X)):
        total = 0.0
        for k in range(len(point)):
            total += (X[i, k] - point[k]) ** 2
        out[i] = total


@tight_kernel
def _update_class(pool: Pool, code: int, per_class: int) -> None:
    least, last = pool.class_distances[code], (code + 1) * per_class - 1
    least_so_far = pool.distances[last]
    for q in range(code * per_class, max(last, code * per_class + 1), 3):
        a, b, c = pool.distances[q], pool.distances[min(q + 1, last)], pool.distances[min(q + 2, last)]
        for i in range(len(least)):
            least[i] = min(min(least_so_far[i], a[i]), min(b[i], c[i]))
        least_so_far = least


@tight_kernel
def _update_margins(pool: Pool) -> None:
    """An example's margin: how much nearer its nearest prototype is than the nearest of another class."""
    by_class, first, margins, barred = pool.class_distances, pool.nearest_distances, pool.margins, pool.barred
    for i in range(len(margins)):
        margins[i] = abs(by_class[0, i] - by_class[1, i]) + barred[i]
    if len(by_class) == 2:
        return
    second = margins
    for i in range(len(margins)):
        first[i], second[i] = min(by_class[0, i], by_class[1, i]), max(by_class[0, i], by_class[1, i])
    for code in range(2, len(by_class)):
        for i in range(len(margins)):
            second[i] = min(second[i], max(first[i], by_class[code, i]))
            first[i] = min(first[i], by_class[code, i])
    for i in range(len(margins)):
        margins[i] = second[i] - first[i] + barred[i]
