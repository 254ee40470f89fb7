"""The second stage: what else is in an object's sample."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from lvqscope.core.arrays import Array, dense
from lvqscope.models.splits import blocks

FEWEST_RELIABLE_OBJECTS = 5
FEWEST_RELIABLE_CLASSES = 2

_PSEUDOCOUNT = 5.0
_ROUNDS = 3
_LEAST_PROBABILITY = 1e-12


@dataclass(frozen=True)
class ContextStage:
    """Adds to each class's distance a component that compares the sample with those the class occurs in."""

    priors: Array
    """The class mix that the first stage's probabilities average to in training."""
    prototypes: Array
    """(classes, classes): row c points to the `enrichment` of the samples in which class c is found."""
    inverse_temperature: float
    """The factor on the first stage's distances."""
    weight: float
    """The context's share, from 0 to 1, in how much the distances of training objects vary."""
    reliability: float | None = None
    """If set, as in the HLVQ paper: only answers this sure are counted, and only the others can change."""

    def __call__(self, probabilities: Array, samples: Array) -> Array:
        ratios, open_cases = context_of(probabilities, samples, self.priors, self.reliability)
        result = np.empty_like(probabilities)
        for rows in blocks(len(samples)):
            first = self.inverse_temperature * logarithms(probabilities[rows])
            result[rows] = softmax(first + ratios[rows] @ self.prototypes.T, axis=1)
        result[~open_cases] = probabilities[~open_cases]
        return result


def context_of(
    probabilities: Array, samples: Array, priors: Array, reliability: float | None
) -> tuple[Array, Array]:
    """For each object, the logs of its sample's class frequencies over the priors, and whether they apply."""
    if reliability is None:
        return enrichment(probabilities, samples, priors), np.ones(len(samples), bool)
    samples = dense(samples)
    reliable, counts, usable = reliable_counts(probabilities, samples, reliability)
    counts += _PSEUDOCOUNT * priors
    ratios = np.log(counts / counts.sum(axis=1, keepdims=True) / priors, dtype=np.float32)
    return ratios[samples], ~reliable & usable[samples]


def reliable_counts(probabilities: Array, samples: Array, reliability: float) -> tuple[Array, Array, Array]:
    """Which answers are reliable, their number by sample and class, and which samples have enough of them."""
    reliable = probabilities.max(axis=1) >= reliability
    counts = np.zeros((samples.max(initial=-1) + 1, probabilities.shape[1]))
    np.add.at(counts, (samples[reliable], probabilities.argmax(axis=1)[reliable]), 1)
    enough = counts.sum(axis=1) >= FEWEST_RELIABLE_OBJECTS
    return reliable, counts, enough & ((counts > 0).sum(axis=1) >= FEWEST_RELIABLE_CLASSES)


def logarithms(probabilities: Array) -> Array:
    return np.log(np.maximum(probabilities, _LEAST_PROBABILITY))


def enrichment(probabilities: Array, samples: Array, priors: Array) -> Array:
    """For each object, the log of each class's frequency among the others of its sample over its prior.

    A pseudocount of the usual mix joins every sample, so a small sample says little and a sample of one says
    nothing. Each round counts again with the last round's frequencies as the priors.
    """
    samples, ratios = dense(samples), np.ones(probabilities.shape, np.float32)

    def counted(rows: slice) -> Array:
        weighted = probabilities[rows] * ratios[rows]
        return weighted / weighted.sum(axis=1, keepdims=True)

    for _ in range(_ROUNDS):
        totals = np.zeros((samples.max(initial=0) + 1, len(priors)))
        for rows in blocks(len(samples)):
            np.add.at(totals, samples[rows], counted(rows).astype(float))
        for rows in blocks(len(samples)):
            others = np.maximum(totals[samples[rows]] - counted(rows), 0) + _PSEUDOCOUNT * priors
            ratios[rows] = others / others.sum(axis=1, keepdims=True) / priors
    return np.log(ratios, out=ratios)
