"""From scores to probabilities, and the cost that every part of the classifier is trained on."""

import numpy as np

from lvqscope.core.arrays import Array


def log_softmax(scores: Array) -> Array:
    shifted = scores - scores.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


def softmax(scores: Array) -> Array:
    return np.exp(log_softmax(scores))


def cross_entropy(scores: Array, codes: Array, weights: Array) -> tuple[float, Array]:
    """The weighted sum of −log p(true class), and its gradient in the scores."""
    logs, truth = log_softmax(scores), (np.arange(len(codes)), codes)
    gradient = np.exp(logs)
    gradient[truth] -= 1
    return float(-weights @ logs[truth]), gradient * weights[:, None]
