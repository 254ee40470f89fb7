import numpy as np
import pytest
from scipy.ndimage import gaussian_filter
from skimage.feature import local_binary_pattern

from lvqscope.features.patterns import pattern_shares


@pytest.mark.parametrize("radius", [1, 2, 4])
@pytest.mark.filterwarnings("ignore:Applying `local_binary_pattern`")
def test_shares_agree_with_scikit_image(radius):
    grey = 1000 * gaussian_filter(np.random.default_rng(0).random((60, 70), np.float32), 1)
    mask = np.pad(np.ones((50, 60), np.uint8), 5)
    kinds = local_binary_pattern(grey, 8, radius, "uniform")[mask > 0].astype(int)
    np.testing.assert_allclose(
        pattern_shares(grey, mask, radius), np.bincount(kinds) / len(kinds), atol=0.002
    )
