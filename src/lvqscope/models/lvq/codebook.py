"""Prototypes laid out for the training loops, and the two things done to them: measuring and moving."""

from typing import Any, NamedTuple

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.jit import tight_kernel

FIRST: Any = np.int64(0)
"""Position zero. Given a literal 0, Numba would compile a second copy of the kernel that is called."""

_LANES = 16  # float32 values in the widest vector register


class Codebook(NamedTuple):
    """Prototypes as rows and, if they are many, a copy as columns.

    A sum along a row ends in a slow reduction, once for each prototype. That is no matter for a few
    long rows, but with many short ones it is faster to advance all the sums together, column by column.
    """

    rows: Array
    columns: Array


def codebook_of(prototypes: Array) -> Codebook:
    """Rows are padded with zeros, which change no distance, to whole vector registers."""
    count, width = prototypes.shape
    rows = aligned_zeros(count, width)
    rows[:, :width] = prototypes
    if count < 2 * _LANES or 2 * count < width:
        return Codebook(rows, aligned_zeros(0, 0))
    columns = aligned_zeros(rows.shape[1], count)
    columns[:, :count] = rows.T
    return Codebook(rows, columns)


def aligned_zeros(rows: int, columns: int) -> Array:
    """A float32 matrix, widened until each row starts on a cache line, where vectors load twice as fast."""
    columns = -(-columns // _LANES) * _LANES
    spare = np.zeros(rows * columns + _LANES, np.float32)
    first = -spare.ctypes.data % (4 * _LANES) // 4
    return spare[first : first + rows * columns].reshape(rows, columns)


# Positions are cast to unsigned below: Numba then drops its test for negative indices, and loops vectorise.


@tight_kernel
def measure(book: Codebook, x: Array, start: int, stop: int, out: Array) -> None:
    """Squared Euclidean distances from `x` to each prototype over features start:stop. `out` is padded."""
    if book.columns.size:
        _measure_columns(book.columns, x, start, stop, out)
    else:
        _measure_rows(book.rows, x, start, stop, out)


@tight_kernel
def _measure_rows(rows: Array, x: Array, start: int, stop: int, out: Array) -> None:
    last = len(rows) - 1
    for a in range(0, len(rows), 4):  # four prototypes share each load of x
        b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
        sum_a = sum_b = sum_c = sum_d = np.float32(0)
        for k in range(np.uint64(start), np.uint64(stop)):
            sum_a += (x[k] - rows[a, k]) ** 2
            sum_b += (x[k] - rows[b, k]) ** 2
            sum_c += (x[k] - rows[c, k]) ** 2
            sum_d += (x[k] - rows[d, k]) ** 2
        out[a], out[b], out[c], out[d] = sum_a, sum_b, sum_c, sum_d


@tight_kernel
def _measure_columns(columns: Array, x: Array, start: int, stop: int, out: Array) -> None:
    for q in range(columns.shape[1]):
        out[q] = 0
    singles = start + (stop - start) % 4
    for k in range(start, singles):
        value = x[k]
        for q in range(columns.shape[1]):
            out[q] += (value - columns[k, q]) ** 2
    for k in range(singles, stop, 4):  # four features share each load and store of the sums
        a, b, c, d = x[k], x[k + 1], x[k + 2], x[k + 3]
        for q in range(columns.shape[1]):
            out[q] += (
                (a - columns[k, q]) ** 2
                + (b - columns[k + 1, q]) ** 2
                + (c - columns[k + 2, q]) ** 2
                + (d - columns[k + 3, q]) ** 2
            )


@tight_kernel
def nearest(distances: Array, start: int, stop: int) -> int:
    """Where the first smallest of distances[start:stop] is. They are float32 and not negative."""
    # Such floats sort like their bits, and a minimum of integers needs no branches.
    best = np.int64(2**63 - 1)
    for q in range(np.uint64(start), np.uint64(stop)):
        best = min(best, np.int64(np.float32(distances[q]).view(np.int32)) << 32 | np.int64(q))
    return best & 0xFFFFFFFF  # type: ignore[return-value]


@tight_kernel
def move(book: Codebook, q: int, x: Array, start: int, stop: int, share: float) -> None:
    """Move features start:stop of prototype `q` by `share` of the way to `x`; away from it if negative."""
    rows, step = book.rows, np.float32(share)
    for k in range(np.uint64(start), np.uint64(stop)):
        rows[q, k] += step * (x[k] - rows[q, k])
    mirror(book, q, start, stop)


@tight_kernel
def mirror(book: Codebook, q: int, start: int, stop: int) -> None:
    """Bring the columns up to date after a change to a row."""
    if book.columns.size:
        for k in range(np.uint64(start), np.uint64(stop)):
            book.columns[k, q] = book.rows[q, k]
