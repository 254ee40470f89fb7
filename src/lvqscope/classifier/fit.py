"""Train the prototype model that users get, choosing everything inside the data it is given."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from lvqscope.arrays import Array, Features
from lvqscope.classifier.context_fit import fit_context
from lvqscope.classifier.embedding_fit import appearance_axes, fit_embedding, squared_slopes
from lvqscope.classifier.inputs import Layout
from lvqscope.classifier.kernel_choice import choose_kernel
from lvqscope.classifier.model import PrototypeClassifier
from lvqscope.classifier.probabilities import softmax
from lvqscope.classifier.prototypes_fit import fit_prototypes
from lvqscope.classifier.scaling import Scaler
from lvqscope.classifier.settings import ClassifierSettings
from lvqscope.errors import InputError
from lvqscope.evaluation.folds import deal_groups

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
    """The model, and each object's first-stage probabilities from a model that did not see its label."""
    labels = np.asarray(labels, dtype=str)
    labelled = labels != ""
    classes, codes = np.unique(labels[labelled], return_inverse=True)
    if len(classes) < 2:
        raise InputError(
            f"a model needs labels of at least two classes, but there are labels of {len(classes)}."
        )
    rng = np.random.default_rng(seed)
    layout = Layout.of(features, pictures)
    scaled = layout.joined(features, labelled)
    scaler = Scaler.fit(scaled)
    scaled = scaler.transform(scaled)
    kernel = choose_kernel(scaled, layout.parts, codes, groups[labelled], seed)
    axes = appearance_axes(scaled, kernel.column_weights, rng)
    targets = np.eye(len(classes))[codes]
    folds = deal_groups(codes, groups[labelled], _FOLDS, seed)

    def train(rows: Array) -> tuple:
        embedding = fit_embedding(scaled, rows, targets, kernel, axes, rng)
        coordinates = np.hstack([targets[rows], scaled[rows] @ axes])
        return embedding, fit_prototypes(
            coordinates, codes[rows], len(classes), kernel.sharpness, settings.prototypes_per_class, rng
        )

    distances, strangeness = np.zeros(targets.shape), np.zeros(len(codes))
    for fold in np.unique(folds) if folds.any() else ():
        embedding, prototypes = train(np.flatnonzero(folds != fold))
        coordinates, strangeness[folds == fold] = embedding(scaled[folds == fold])
        distances[folds == fold] = prototypes.nearest(coordinates)[0]
    embedding, prototypes = train(np.arange(len(codes)))
    relevances = squared_slopes(embedding, scaled, rng) * embedding.column_weights.astype(float) ** 4 + 1e-30
    summary = {"accuracy": float(np.mean(distances.argmin(axis=1) == codes))}
    model = PrototypeClassifier(
        classes,
        layout,
        scaler,
        embedding,
        prototypes,
        relevances / relevances.sum(),
        np.sort(strangeness),
        None,
        summary,
    )
    probabilities = np.empty((len(labels), len(classes)))
    probabilities[labelled] = softmax(-distances)
    probabilities[~labelled] = model.classify(
        {name: part[~labelled] for name, part in features.items()}
    ).probabilities
    if samples is not None and settings.context == "auto":
        all_codes, all_folds = np.full((2, len(labels)), -1)
        all_codes[labelled], all_folds[labelled] = codes, folds
        context, scores = fit_context(probabilities, all_codes, samples, all_folds)
        model = replace(model, context=context, summary=summary | scores)
    return model, probabilities
