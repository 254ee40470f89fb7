"""Learn the second stage, and keep it only if held-out samples gain from it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lvqscope.core.arrays import Array, dense
from lvqscope.core.metrics import gain_in_standard_errors
from lvqscope.models.context import ContextStage, context_of, logarithms, reliable_counts
from lvqscope.models.optimiser import most_probable
from lvqscope.models.probabilities import cross_entropy

_FEWEST_SAMPLES = 6
_PURE_SHARE = 0.9
_TELLING_OBJECTS = 5
_SURE = 0.8
_LEAST_EVIDENCE = 2.5  # standard errors
_START, _SPREAD = (1.0, 0.5, 0.0), (0.1, 0.3, 0.1)  # of the three kinds of parameter in `ContextCost`
_EVALUATIONS = 25


def fit_context(
    probabilities: Array,
    samples: Array,
    labelled: Array,
    codes: Array,
    folds: Array,
    reliability: float | None,
) -> tuple[ContextStage | None, dict[str, Any]]:
    """The second stage if it helps, and its held-out scores.

    `probabilities` are held out. `codes` and `folds` are those of the `labelled` rows; the other rows only
    add to their samples.
    """
    samples, priors = dense(samples), np.maximum(probabilities.mean(axis=0), 1e-6)
    ratios, open_cases = context_of(probabilities, samples, priors, reliability)
    teaching = labelled & open_cases & mixtures(probabilities, samples, labelled, codes)[samples]
    codes, folds = codes[teaching[labelled]], folds[teaching[labelled]]
    logs, ratios, samples = logarithms(probabilities[teaching]), ratios[teaching], samples[teaching]
    if len(np.unique(samples)) < _FEWEST_SAMPLES:
        return None, {}

    scores = np.empty(logs.shape)
    for fold in np.unique(folds):
        held = folds == fold
        inverse_temperature, prototypes = _fit(logs[~held], ratios[~held], codes[~held])
        scores[held] = inverse_temperature * logs[held] + ratios[held] @ prototypes.T
    right = scores.argmax(axis=1) == codes
    evidence = gain_in_standard_errors(right, logs.argmax(axis=1) == codes, samples)
    summary = {"accuracy_with_context": float(right.mean()), "context_gain_in_standard_errors": evidence}
    if evidence < _LEAST_EVIDENCE:
        return None, summary
    inverse_temperature, prototypes = _fit(logs, ratios, codes)
    first, second = (part.std(axis=1).mean() for part in (inverse_temperature * logs, ratios @ prototypes.T))
    return ContextStage(
        priors, prototypes, inverse_temperature, float(second / (first + second)), reliability
    ), summary


def mixtures(probabilities: Array, samples: Array, labelled: Array, codes: Array) -> Array:
    """For each sample, whether it is a real mixture, and not a reference slide of one class.

    Slides of one class would teach that an object is whatever its neighbours are, and the rare classes of
    real samples would then be lost. So would slides of one class and debris, which is why the classes that
    occur in most samples are also left out of the count. Where labels are few, sure answers count too.
    """
    counts = reliable_counts(probabilities * ~labelled[:, None], samples, _SURE)[1]
    counts[np.bincount(samples, labelled) >= _TELLING_OBJECTS] = 0
    np.add.at(counts, (samples[labelled], codes), 1)
    occasional = counts * ((counts > 0).mean(axis=0) <= 0.5)
    mixed, mixed_beyond_debris = (
        part.max(axis=1) < _PURE_SHARE * part.sum(axis=1) for part in (counts, occasional)
    )
    return mixed & (mixed_beyond_debris | (occasional.sum(axis=1) < _TELLING_OBJECTS))


@dataclass(frozen=True)
class ContextCost:
    """The second stage's cross-entropy, and its gradient.

    The parameters are the inverse temperature, the pull of a class's own frequency, and then each class's
    pull from every class's frequency.
    """

    logs: Array
    ratios: Array
    codes: Array

    def prototypes(self, parameters: Array) -> Array:
        classes = self.logs.shape[1]
        return parameters[1] * np.eye(classes) + parameters[2:].reshape(classes, classes)

    def __call__(self, parameters: Array) -> tuple[float, Array]:
        scores = parameters[0] * self.logs + self.ratios @ self.prototypes(parameters).T
        value, slope = cross_entropy(scores, self.codes, np.ones(len(self.codes)))
        by_prototype = slope.T @ self.ratios
        return value, np.append([np.vdot(slope, self.logs), np.trace(by_prototype)], by_prototype)


def _fit(logs: Array, ratios: Array, codes: Array) -> tuple[float, Array]:
    cost, counts = ContextCost(logs, ratios, codes), (1, 1, logs.shape[1] ** 2)
    parameters = most_probable(cost, np.repeat(_START, counts), np.repeat(_SPREAD, counts), _EVALUATIONS)
    return float(parameters[0]), cost.prototypes(parameters)
