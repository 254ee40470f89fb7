"""Train the prototype model that users get, choosing everything inside the data it is given."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from lvqscope.arrays import Array, Features, subset
from lvqscope.classifier.calibration import calibrating_factor, class_weight_power
from lvqscope.classifier.context_fit import fit_context
from lvqscope.classifier.embedding import Embedding
from lvqscope.classifier.embedding_fit import EmbeddingLearner
from lvqscope.classifier.inputs import Layout
from lvqscope.classifier.kernel_choice import choose_kernel
from lvqscope.classifier.model import PrototypeClassifier
from lvqscope.classifier.novelty import NoveltyScale, extremity, signs_of_novelty
from lvqscope.classifier.probabilities import softmax
from lvqscope.classifier.prototypes_fit import PrototypeLearner
from lvqscope.classifier.scaling import Scaler
from lvqscope.classifier.settings import ClassifierSettings
from lvqscope.classifier.splits import blocks, class_is_taught, independent_shares
from lvqscope.errors import InputError
from lvqscope.evaluation.folds import deal_groups
from lvqscope.evaluation.metrics import balanced_accuracy

MOST_CLASSES = 500

_FOLDS = 5
_DEFAULTS = ClassifierSettings()


def fit_classifier(
    features: Features,
    labels: Array,
    groups: Array,
    samples: Array | None,
    pictures: Mapping[str, tuple[int, int]],
    seed: int,
    settings: ClassifierSettings = _DEFAULTS,
) -> tuple[PrototypeClassifier, Array]:
    """The model, and each object's first-stage probabilities from a model that did not see its label.

    An empty label marks an object that only gives context to its sample. No inner fold cuts one of the
    `groups`. Context needs `samples`, each inside one group. `pictures` gives the shapes of the components
    that are aligned images.
    """
    labels = np.asarray(labels, dtype=str)
    labelled = labels != ""
    classes, codes = np.unique(labels[labelled], return_inverse=True)
    _check_labels(classes, groups[labelled])
    folds = deal_groups(codes, groups[labelled], _FOLDS, seed)

    layout = Layout.of(features, pictures)
    scaled = layout.joined(features, labelled)
    scaler = Scaler.fit(scaled)
    for block in blocks(len(scaled)):
        scaled[block] = scaler.transform(scaled[block])
    model, distances = _first_stage(
        classes, layout, scaler, scaled, codes, groups[labelled], folds, seed, settings
    )

    probabilities = np.empty((len(labels), len(classes)))
    probabilities[labelled] = softmax(-distances)
    probabilities[~labelled] = model.classify(subset(features, ~labelled)).probabilities
    if samples is not None and settings.context == "auto":
        context, scores = fit_context(probabilities, samples, labelled, codes, folds)
        model = replace(model, context=context, summary=model.summary | scores)
    return model, probabilities


def _check_labels(classes: Array, groups: Array) -> None:
    if len(classes) < 2:
        raise InputError(f"a model needs labels of at least two classes, and there are {len(classes)}.")
    if len(classes) > MOST_CLASSES:
        raise InputError(
            f"the labels name {len(classes):,} classes, and the limit is {MOST_CLASSES}. "
            "Check that they are classes and not names of objects."
        )
    if len(np.unique(groups)) < 2:
        raise InputError("a model needs labelled objects that it can hold out, but all are in one group.")


def _first_stage(
    classes: Array,
    layout: Layout,
    scaler: Scaler,
    scaled: Array,
    codes: Array,
    groups: Array,
    folds: Array,
    seed: int,
    settings: ClassifierSettings,
) -> tuple[PrototypeClassifier, Array]:
    """The model without context, and each object's held-out distances to the classes."""
    rng, everything = np.random.default_rng(seed), np.arange(len(codes))
    splits = [(everything[folds != fold], everything[folds == fold]) for fold in np.unique(folds)]
    kernel = choose_kernel(scaled, layout.parts, codes, groups, seed)

    embeddings = EmbeddingLearner(scaled, codes, kernel, rng)
    scores, gaps, distances = np.empty((3, len(codes), len(classes)))
    for train, test in splits:
        scores[test], gaps[test] = _embed(embeddings.fit(train), scaled, test)
    embedding, axes = embeddings.fit(everything), embeddings.appearance_axes()

    # An object whose class its fold never saw says nothing about where that class will lie.
    taught = class_is_taught(codes, folds)
    weights = taught * independent_shares(codes, groups)
    coordinates = np.hstack([scores, scaled @ axes])
    learner = PrototypeLearner(
        coordinates, codes, weights, kernel.sharpness, settings.prototypes_per_class, rng
    )
    for train, test in splits:
        distances[test] = learner.fit(train).nearest(coordinates[test])[0]
    in_sample = np.hstack([_embed(embedding, scaled, everything)[0], scaled @ axes])
    prototypes = learner.fit(everything).without_idle(in_sample, codes)

    factor = calibrating_factor(distances, codes, taught, tuned=len(layout.parts) + 2)
    shares = np.bincount(codes) / len(codes)
    power = class_weight_power(factor * distances, shares, settings.class_weight)
    prototypes = prototypes.calibrated(factor, power * np.log(shares))
    answers = (distances := factor * distances + power * np.log(shares)).argmin(axis=1)

    # Novelty is measured among ordinary objects, by the final prototypes' distances.
    gaps = np.where(np.isfinite(gaps), gaps, gaps.min(axis=1, keepdims=True))
    signs = signs_of_novelty(gaps, prototypes.nearest(coordinates)[0], extremity(scaled), answers)
    ordinary = taught if taught.any() else everything
    novelty = NoveltyScale.fit(signs[ordinary], answers[ordinary], len(classes))

    summary = {
        "accuracy": float(np.mean(answers == codes)),
        "balanced_accuracy": balanced_accuracy(codes, answers),
        "ridge": kernel.ridge,
        "class_weight_power": power,
    }
    relevances = embeddings.relevances(embedding)
    parts = layout, scaler, embedding, axes, prototypes, novelty, relevances
    return PrototypeClassifier(classes, *parts, context=None, summary=summary), distances


def _embed(embedding: Embedding, scaled: Array, rows: Array) -> tuple[Array, Array]:
    scores, gaps = zip(*(embedding(scaled[rows[block]]) for block in blocks(len(rows))), strict=True)
    return np.vstack(scores), np.vstack(gaps)
