"""The second stage: what else is in an object's sample."""

from dataclasses import dataclass

import numpy as np

from lvqscope.arrays import Array
from lvqscope.classifier.probabilities import softmax

_IMAGINED_OBJECTS = 5.0
_ROUNDS = 3
_LEAST_PROBABILITY = 1e-12


@dataclass(frozen=True)
class ContextStage:
    """Adds to each class's distance a component that compares the sample with those the class occurs in."""

    priors: Array
    """The class mix that the first stage's probabilities average to in training."""
    prototypes: Array
    """(classes, classes): row c points to the `enrichment` of the samples in which class c is found."""
    sharpness: float
    """The factor on the first stage's distances."""
    weight: float
    """The context's share, from 0 to 1, in how much the distances of training objects vary."""

    def __call__(self, probabilities: Array, samples: Array) -> Array:
        context = enrichment(probabilities, samples, self.priors) @ self.prototypes.T
        return softmax(self.sharpness * logarithms(probabilities) + context)


def logarithms(probabilities: Array) -> Array:
    return np.log(np.maximum(probabilities, _LEAST_PROBABILITY))


def enrichment(probabilities: Array, samples: Array, priors: Array) -> Array:
    """For each object, the log of each class's frequency among the others of its sample over its prior.

    A few imagined objects of the usual mix join every sample, so a small sample says little and a sample of
    one says nothing. Each round counts again with the last round's frequencies as the priors.
    """
    samples = np.unique(samples, return_inverse=True)[1]
    counted = probabilities
    for _ in range(_ROUNDS):
        totals = np.stack([np.bincount(samples, column) for column in counted.T], axis=1)
        others = np.maximum(totals[samples] - counted, 0) + _IMAGINED_OBJECTS * priors
        ratios = others / others.sum(axis=1, keepdims=True) / priors
        counted = probabilities * ratios
        counted /= counted.sum(axis=1, keepdims=True)
    return np.log(ratios)
