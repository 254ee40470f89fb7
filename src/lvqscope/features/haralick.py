"""Haralick's 13 statistics of grey-level co-occurrence."""

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.jit import kernel

LEVELS = 32
_DIRECTIONS = ((0, 1), (1, 1), (1, 0), (1, -1))
_STATISTICS = 13
_LOG2 = np.log2(np.arange(256).clip(1))  # of the usual counts


def quantise(standard_grey: Array, mask: Array) -> Array:
    """uint8 levels 1 to `LEVELS` over the object's mean ± 3 standard deviations, and 0 outside `mask`.

    The levels follow the object's own contrast, so neither bit depth nor exposure changes them, and
    the mask alone says what is background.
    """
    levels = standard_grey * (LEVELS / 6) + (LEVELS / 2 + 1)
    return np.clip(levels, 1, LEVELS).astype(np.uint8) * mask


def haralick(levels: Array, distance: int) -> Array:
    """The statistics of pairs `distance` pixels apart, averaged over four directions.

    `levels` is as `quantise` gives it. The order is that of `catalogue.HARALICK_STATISTICS`.
    A direction without any pair inside the object adds zeros.
    """
    total = np.zeros(_STATISTICS)
    counts = np.zeros((len(_DIRECTIONS), LEVELS + 1, LEVELS + 1), np.int32)
    _add_directions(levels, distance, counts, np.zeros((len(_DIRECTIONS), 3, 2 * LEVELS + 1)), _LOG2, total)
    return total / len(_DIRECTIONS)


@kernel
def _add_directions(
    levels: Array, distance: int, counts: Array, marginals: Array, log2: Array, total: Array
) -> None:
    for index, (down, right) in enumerate(_DIRECTIONS):
        _count_pairs(levels, down * distance, right * distance, counts[index])
        _add_statistics(counts[index], marginals[index], log2, total)


@kernel
def _count_pairs(levels: Array, down: int, right: int, counts: Array) -> None:
    rows, columns = levels.shape
    for row in range(rows - down):
        first = levels[row, max(0, -right) :]
        second = levels[row + down, max(0, right) :]
        for column in range(columns - abs(right)):
            if first[column]:  # Repeated increments of the background's one cell would be slow.
                counts[first[column], second[column]] += 1


@kernel
def _add_statistics(counts: Array, marginals: Array, log2: Array, total: Array) -> None:
    pairs = 0
    for i in range(1, LEVELS + 1):
        for j in range(1, LEVELS + 1):
            pairs += counts[i, j]
    if pairs == 0:
        return

    # The matrix is symmetric, so one triangle is enough, and both levels have the same distribution.
    of_level, of_sum, of_difference = marginals[0], marginals[1], marginals[2]
    energy, entropy, log_pairs = 0.0, 0.0, np.log2(2 * pairs)
    for i in range(1, LEVELS + 1):
        for j in range(i, LEVELS + 1):
            count = counts[i, j] + counts[j, i]
            if count:
                cell = count / (2 * pairs)
                share = cell if i == j else 2 * cell
                energy += share * cell
                entropy += share * (log_pairs - (log2[count] if count < len(log2) else np.log2(count)))
                of_level[i] += share / 2
                of_level[j] += share / 2
                of_sum[i + j] += share
                of_difference[j - i] += share

    sum_average, sum_variance, sum_entropy = _describe(of_sum)
    difference_average, difference_variance, difference_entropy = _describe(of_difference)
    _, variance, level_entropy = _describe(of_level)
    contrast = difference_variance + difference_average**2
    mutual_information = max(2 * level_entropy - entropy, 0.0)
    homogeneity = 0.0
    for difference in range(LEVELS):
        homogeneity += of_difference[difference] / (1 + difference**2)
    flat = variance < 1e-12

    total[0] += energy
    total[1] += contrast
    total[2] += 1.0 if flat else 1 - contrast / (2 * variance)
    total[3] += variance
    total[4] += homogeneity
    total[5] += sum_average
    total[6] += sum_variance
    total[7] += sum_entropy
    total[8] += entropy
    total[9] += difference_variance
    total[10] += difference_entropy
    total[11] += 0.0 if flat else -mutual_information / level_entropy
    total[12] += np.sqrt(1 - np.exp(-2 * mutual_information))


@kernel
def _describe(shares: Array) -> tuple[float, float, float]:
    """The mean, variance and entropy in bits of a distribution over 0, 1, 2..."""
    mean = square = entropy = 0.0
    for value in range(len(shares)):
        if shares[value] > 0:
            mean += value * shares[value]
            square += value * value * shares[value]
            entropy -= shares[value] * np.log2(shares[value])
    return mean, square - mean * mean, entropy
