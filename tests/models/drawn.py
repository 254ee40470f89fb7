"""Made-up objects for the pipeline's classifiers."""

import numpy as np

from lvqscope.models.fit import fit_classifier
from lvqscope.models.interface import TrainingData
from lvqscope.models.settings import ClassifierSettings


def fit(features, codes, groups=None, samples=None, pictures=None, seed=0, **settings):
    groups = np.arange(len(codes)) if groups is None else groups
    labels = np.where(codes < 0, "", codes.astype(str))
    data = TrainingData(features, labels, groups, samples, pictures or {})
    return fit_classifier(data, ClassifierSettings(**settings), seed)


def answers(model, features):
    return model.classes[model.classify(features).probabilities.argmax(axis=1)].astype(int)


def clouds(codes, rng, apart=2.5):
    """Class c is shifted along column c of the component "signal"; the component "noise" says nothing."""
    signal = rng.normal(size=(len(codes), 6)) + apart * np.eye(6)[codes]
    return {
        "signal": signal.astype(np.float32),
        "noise": rng.normal(size=(len(codes), 20)).astype(np.float32),
    }


def draw(count, seed, shares=(1 / 3,) * 3, apart=2.5):
    rng = np.random.default_rng(seed)
    codes = rng.choice(len(shares), count, p=shares)
    return clouds(codes, rng, apart), codes


def draw_samples(seed, concentration, count=40, size=20):
    """Samples of look-alike classes. A low concentration gives each sample a mix of its own."""
    rng = np.random.default_rng(seed)
    codes = np.concatenate([rng.choice(4, size, p=mix) for mix in rng.dirichlet([concentration] * 4, count)])
    return clouds(codes, rng, apart=1.5), codes, np.repeat(np.arange(count), size)
