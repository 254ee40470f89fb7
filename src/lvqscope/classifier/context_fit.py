"""Learn the second stage, and keep it only if held-out samples gain from it."""

from typing import Any

import numpy as np

from lvqscope.arrays import Array
from lvqscope.classifier.context import ContextStage, enrichment, logarithms
from lvqscope.classifier.descent import most_probable
from lvqscope.classifier.probabilities import cross_entropy

_FEWEST_SAMPLES = 6
_LEAST_EVIDENCE = 2.5  # standard errors
_COMPANION_SPREAD = 0.1
_EVALUATIONS = 25


def fit_context(
    probabilities: Array, samples: Array, labelled: Array, codes: Array, folds: Array
) -> tuple[ContextStage | None, dict[str, Any]]:
    """The second stage if it helps, and its held-out scores.

    `probabilities` are held out. `codes` and `folds` are those of the `labelled` rows; the other rows only
    add to their samples.
    """
    if len(np.unique(samples[labelled])) < _FEWEST_SAMPLES:
        return None, {}
    priors = np.maximum(probabilities.mean(axis=0), 1e-6)
    ratios = enrichment(probabilities, samples, priors)[labelled]
    logs, samples = logarithms(probabilities[labelled]), samples[labelled]

    scores = np.empty(logs.shape)
    for fold in np.unique(folds):
        held = folds == fold
        sharpness, prototypes = _fit(logs[~held], ratios[~held], codes[~held])
        scores[held] = sharpness * logs[held] + ratios[held] @ prototypes.T
    right = scores.argmax(axis=1) == codes
    evidence = _standard_errors(right.astype(float) - (logs.argmax(axis=1) == codes), samples)
    summary = {"accuracy_with_context": float(right.mean()), "context_gain_in_standard_errors": evidence}
    if evidence < _LEAST_EVIDENCE:
        return None, summary
    sharpness, prototypes = _fit(logs, ratios, codes)
    first, second = (part.std(axis=1).mean() for part in (sharpness * logs, ratios @ prototypes.T))
    return ContextStage(priors, prototypes, sharpness, float(second / (first + second))), summary


def _fit(logs: Array, ratios: Array, codes: Array) -> tuple[float, Array]:
    classes = logs.shape[1]

    def prototypes(parameters: Array) -> Array:
        return parameters[1] * np.eye(classes) + parameters[2:].reshape(classes, classes)

    def cost(parameters: Array) -> tuple[float, Array]:
        scores = parameters[0] * logs + ratios @ prototypes(parameters).T
        value, slope = cross_entropy(scores, codes, np.ones(len(codes)))
        by_prototype = slope.T @ ratios
        return value, np.concatenate([[np.vdot(slope, logs), np.trace(by_prototype)], by_prototype.ravel()])

    start = np.concatenate([[1, 0.5], np.zeros(classes**2)])
    spread = np.concatenate([[0.1, 0.3], np.full(classes**2, _COMPANION_SPREAD)])
    parameters = most_probable(cost, start, spread, _EVALUATIONS)
    return float(parameters[0]), prototypes(parameters)


def _standard_errors(gains: Array, samples: Array) -> float:
    """The mean gain over its standard error, with whole samples as the independent units."""
    samples = np.unique(samples, return_inverse=True)[1]
    deviations = np.bincount(samples, gains - gains.mean())
    variance = deviations @ deviations * len(deviations) / (len(deviations) - 1)
    return float(gains.sum() / np.sqrt(max(variance, np.abs(gains).sum(), 1)))
