import numpy as np
import pytest

from lvqscope.models.lvq.codebook import aligned_zeros, codebook_of, measure, move, nearest, nearest_outside


@pytest.mark.parametrize("count", [2, 5, 8, 33, 70])
@pytest.mark.parametrize("width", [1, 16, 17, 47, 100])
def test_distances_after_a_move_are_numpys_at_every_size(count, width):
    rng = np.random.default_rng(0)
    prototypes, (x, other) = rng.normal(size=(count, width)), aligned_zeros(2, width)
    x[:width], other[:width] = rng.normal(size=(2, width))
    book, distances = codebook_of(prototypes), aligned_zeros(1, count)[0]
    move(book, 1, other, 0, width, -0.25)
    measure(book, x, 0, width, distances)

    prototypes[1] -= 0.25 * (other[:width] - prototypes[1])
    expected = np.square(prototypes - x[:width]).sum(axis=1)
    np.testing.assert_allclose(distances[:count], expected, rtol=1e-5, atol=1e-6)
    first, second = np.argsort(expected)[:2]
    assert nearest(distances, 0, count) == first
    assert nearest_outside(distances, first, first + 1, count) == second
