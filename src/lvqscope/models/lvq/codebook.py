"""Prototypes laid out for the training loops, and the two things done to them: measuring and moving.

The loops take features start:stop in whole `LANES`. So `start` is a multiple of that number, and from `stop`
to the next multiple, examples and prototypes hold zeros, which change no distance.
"""

from typing import Any, NamedTuple

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.jit import tight_kernel
from lvqscope.models.lvq.lanes import LANES, load, repeated, store, store_sums

FIRST: Any = np.int64(0)
"""Position zero. Given a literal 0, Numba would compile a second copy of the kernel that is called."""

_FEWEST_FOR_COLUMNS = 32  # prototypes
_MOST_BY_COLUMNS = 56  # features
_PLACE_BITS = 0xFFFFFFFF


class Codebook(NamedTuple):
    """Prototypes as rows and, if they are many, a copy as columns.

    A sum along a row ends in a slow reduction, once for each prototype. That is no matter for a long run
    of features, but over a short one it is faster to advance all the sums together, column by column. Only
    such runs are kept up to date in the copy.
    """

    rows: Array
    columns: Array
    """(sets of LANES prototypes, features, LANES)"""


def codebook_of(prototypes: Array) -> Codebook:
    count, width = prototypes.shape
    rows = aligned_zeros(count, width)
    rows[:, :width] = prototypes
    sets = whole_lanes(count) // LANES if count >= _FEWEST_FOR_COLUMNS else 0
    columns = aligned_zeros(sets * width, LANES).reshape(sets, width, LANES)
    if sets:
        places, lanes = np.divmod(np.arange(count), LANES)
        columns[places, :, lanes] = prototypes
    return Codebook(rows, columns)


def whole_lanes(width: int) -> int:
    return -(-width // LANES) * LANES


def aligned_zeros(rows: int, columns: int) -> Array:
    """A float32 matrix, widened until each row starts on a cache line, where vectors load twice as fast."""
    columns = whole_lanes(columns)
    spare = np.zeros(rows * columns + LANES, np.float32)
    first = -spare.ctypes.data % (4 * LANES) // 4
    return spare[first : first + rows * columns].reshape(rows, columns)


# Positions are cast to unsigned below: Numba then drops its test for negative indices, and loops vectorise.


@tight_kernel
def measure(book: Codebook, x: Array, start: int, stop: int, out: Array) -> None:
    """Squared Euclidean distances from `x` to each prototype over features start:stop. `out` is padded."""
    if _by_columns(book, start, stop):
        _measure_columns(book.columns, x, start, stop, out)
    else:
        _measure_rows(book.rows, x, start, stop, out)


@tight_kernel
def _by_columns(book: Codebook, start: int, stop: int) -> bool:
    return book.columns.size > 0 and stop - start <= min(len(book.rows) // 2, _MOST_BY_COLUMNS)


@tight_kernel
def _measure_rows(rows: Array, x: Array, start: int, stop: int, out: Array) -> None:
    count, width = rows.shape
    last = (count - 1) * width
    for q in range(0, count, 4):  # four prototypes share each load of x
        a = q * width
        b, c, d = min(a + width, last), min(a + 2 * width, last), min(a + 3 * width, last)
        sum_a = sum_b = sum_c = sum_d = repeated(0)
        for k in range(start, stop, LANES):
            values = load(x, k)
            sum_a = sum_a + _squared(values - load(rows, a + k))
            sum_b = sum_b + _squared(values - load(rows, b + k))
            sum_c = sum_c + _squared(values - load(rows, c + k))
            sum_d = sum_d + _squared(values - load(rows, d + k))
        store_sums(out, q, (sum_a, sum_b, sum_c, sum_d))


@tight_kernel
def _measure_columns(columns: Array, x: Array, start: int, stop: int, out: Array) -> None:
    sets, width, _ = columns.shape
    for a in range(0, sets, 2):  # two sets of prototypes share each load of x
        b = min(a + 1, sets - 1)
        sums_a = sums_b = repeated(0)
        for k in range(start, stop):
            value = repeated(x[np.uint64(k)])
            sums_a = sums_a + _squared(value - load(columns, (a * width + k) * LANES))
            sums_b = sums_b + _squared(value - load(columns, (b * width + k) * LANES))
        store(out, a * LANES, sums_a)
        store(out, b * LANES, sums_b)


@tight_kernel
def _squared(values: Any) -> Any:
    return values * values


@tight_kernel
def nearest(distances: Array, start: int, stop: int) -> int:
    """Where the first smallest of distances[start:stop] is. They are float32 and not negative."""
    return _least_key(distances, start, stop) & _PLACE_BITS


@tight_kernel
def nearest_outside(distances: Array, start: int, stop: int, count: int) -> int:
    """The same among the first `count` but those."""
    return min(_least_key(distances, FIRST, start), _least_key(distances, stop, count)) & _PLACE_BITS


@tight_kernel
def _least_key(distances: Array, start: int, stop: int) -> Any:
    # Such floats sort like their bits. With the place in the last bits, a minimum finds it without branches.
    least = np.int64(2**63 - 1)
    for q in range(np.uint64(start), np.uint64(stop)):
        least = min(least, np.int64(np.float32(distances[q]).view(np.int32)) << 32 | np.int64(q))
    return least


@tight_kernel
def move(book: Codebook, q: int, x: Array, start: int, stop: int, share: float) -> None:
    """Move features start:stop of prototype `q` by `share` of the way to `x`; away from it if negative."""
    row, step = q * book.rows.shape[1], repeated(share)
    for k in range(start, stop, LANES):
        values = load(book.rows, row + k)
        store(book.rows, row + k, values + step * (load(x, k) - values))
    mirror(book, q, start, stop)


@tight_kernel
def mirror(book: Codebook, q: int, start: int, stop: int) -> None:
    """Bring the columns up to date after a change to a row."""
    if _by_columns(book, start, stop):
        place, lane = divmod(q, LANES)
        for k in range(np.uint64(start), np.uint64(stop)):
            book.columns[place, k, lane] = book.rows[q, k]
