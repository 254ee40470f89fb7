"""The cost that the classifiers are trained on."""

import numpy as np
from scipy.special import log_softmax

from lvqscope.core.arrays import Array


def cross_entropy(scores: Array, codes: Array, weights: Array) -> tuple[float, Array]:
    """The weighted sum of −log p(true class), and its gradient in the scores."""
    # With a row for each class, the sums over few classes run in vectors.
    logs, truth = log_softmax(np.ascontiguousarray(scores.T), axis=0), (codes, np.arange(len(codes)))
    gradient = np.exp(logs)
    gradient[truth] -= 1
    return float(-weights @ logs[truth]), (gradient * weights).T
