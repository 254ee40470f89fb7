"""Simulated classifiers, for tests that need the truth."""

import numpy as np
from scipy.special import softmax

from lvqscope.quantify.class_counts import estimate_counts
from lvqscope.quantify.error_model import ErrorModel
from lvqscope.quantify.fractions import fractions_of


class World:
    """Gaussian classes `separation` apart and their ideal classifier. Each sample is shifted by `drift`."""

    def __init__(self, classes=2, separation=2.8, drift=0.0, seed=0):
        self.classes, self.drift = classes, drift
        self.centres = np.eye(classes) * separation / np.sqrt(2)
        self.rng = np.random.default_rng(seed)

    def probabilities(self, labels, samples):
        shifts = self.rng.normal(0, self.drift, (samples.max() + 1, self.classes))
        points = self.centres[labels] + shifts[samples] + self.rng.normal(size=(len(labels), self.classes))
        return softmax(points @ self.centres, axis=1)

    def labelled(self, count):
        labels, samples = self.rng.integers(self.classes, size=count), self.rng.integers(12, size=count)
        return self.probabilities(labels, samples), labels, samples

    def errors(self, count=1000):
        probabilities, labels, samples = self.labelled(count)
        return ErrorModel.fit(probabilities, labels, samples, np.ones(count, bool), probabilities)

    def sample(self, counts):
        """The probabilities of one sample's objects with these true counts."""
        labels = np.repeat(np.arange(self.classes), counts)
        return self.probabilities(labels, np.zeros_like(labels))

    def counts(self, true_counts, errors, **options):
        return estimate_counts(self.sample(true_counts), errors, np.zeros(self.classes), **options)

    def fractions(self, true_counts, errors, counted=None, **options):
        counted = np.ones(self.classes, bool) if counted is None else np.array(counted)
        return fractions_of(self.counts(true_counts, errors, **options), counted)

    def lopsided_counts(self, size, samples=25):
        return self.rng.multinomial(
            size, self.rng.dirichlet(np.full(self.classes, 1 / self.classes), samples)
        )
