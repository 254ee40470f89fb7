"""Make confidences mean what they say, and give rare classes their due. Both read held-out distances."""

import numpy as np
from scipy.special import softmax

from lvqscope.core.arrays import Array
from lvqscope.core.metrics import calibration_error
from lvqscope.models.settings import ClassWeighting

_FACTORS = np.geomspace(0.05, 5, 41)
_LOG_FACTOR_SPREAD = 0.5
_MOST_CERTAIN = 1 - 1e-4

_POWERS = np.linspace(0.1, 1, 10)
_AFFORDABLE_ACCURACY = 0.003
_AFFORDABLE_CALIBRATION = 0.015


def calibrating_factor(
    distances: Array, codes: Array, taught: Array, tuned: int = 0, log_spread: float = _LOG_FACTOR_SPREAD
) -> float:
    """The factor on the distances under which confidence best predicts whether an answer is right.

    A cost on the true class's probability would let a few wrong labels flatten every answer. Objects whose
    class was not `taught` to their fold count little: the final model knows it, and they all err alike.
    The kernel's `tuned` parameters saw these labels, which flatters small sets, so the factor is shrunk.
    Its logarithm is expected within about `log_spread` of zero.
    """
    right, weights = (
        distances.argmin(axis=1) == codes,
        np.where(taught, 1, 0.5 / np.sqrt(np.bincount(codes)[codes])),
    )
    excess = distances - distances.min(axis=1, keepdims=True)

    def cost(factor: float) -> float:
        confidences = np.minimum(1 / np.exp(-factor * excess).sum(axis=1), _MOST_CERTAIN)
        surprise = -weights @ np.log(np.where(right, confidences, 1 - confidences))
        return surprise + (np.log(factor) / log_spread) ** 2 / 2

    return float(min(_FACTORS, key=cost)) * len(codes) / (len(codes) + tuned)


def class_weight_power(distances: Array, log_shares: Array, weighting: ClassWeighting) -> float:
    """The power of 1/share by which each class's probability is multiplied: 0 for none, 1 for balanced.

    "auto" goes as far as it can at almost no cost in accuracy or calibration. The costs are expected values
    under the calibrated probabilities, which vary far less than counts of errors.
    """
    if weighting != "auto":
        return float(weighting == "balanced")
    plain, chosen = softmax(-distances, axis=1), 0.0
    for power in _POWERS:
        weighted = softmax(-distances - power * log_shares, axis=1)
        chance_right = plain[np.arange(len(plain)), weighted.argmax(axis=1)]
        if (
            plain.max(axis=1).mean() - chance_right.mean() > _AFFORDABLE_ACCURACY
            or calibration_error(weighted.max(axis=1), chance_right) > _AFFORDABLE_CALIBRATION
        ):
            break
        chosen = float(power)
    return chosen
