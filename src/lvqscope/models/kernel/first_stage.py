"""Train the kernel classifier's first stage, which knows nothing of samples."""

import numpy as np
from scipy.special import softmax

from lvqscope.core.arrays import Array
from lvqscope.models.calibration import calibrating_factor, class_weight_power
from lvqscope.models.kernel.kernel_choice import choose_kernel
from lvqscope.models.kernel.kernel_map import KernelMap
from lvqscope.models.kernel.kernel_map_fit import KernelMapFitter
from lvqscope.models.kernel.model import KernelClassifier, signs_of_novelty
from lvqscope.models.kernel.prototypes_fit import PrototypeFitter
from lvqscope.models.novelty import NoveltyScale
from lvqscope.models.settings import ClassifierSettings
from lvqscope.models.splits import blocks, class_is_taught, independent_shares
from lvqscope.models.two_stage_fit import Labelled

_PROTOTYPES_PER_CLASS = 3


def fit_first_stage(
    labels: Labelled, settings: ClassifierSettings, seed: int
) -> tuple[KernelClassifier, Array]:
    """The model without context, and each object's held-out probabilities."""
    rng, codes, everything = np.random.default_rng(seed), labels.codes, np.arange(len(labels.codes))
    columns, scaled = labels.columns, labels.scaled
    kernel = choose_kernel(scaled, columns.parts, codes, labels.groups, seed)

    maps = KernelMapFitter(scaled, codes, kernel, rng)
    scores, gaps, distances = np.empty((3, len(codes), len(labels.classes)))
    for train, test in labels.splits():
        scores[test], gaps[test] = _mapped(maps.fit(train)[0], scaled, test)
    kernel_map, landmark_rows = maps.fit(everything)
    axes = maps.appearance_axes()
    looks = scaled @ axes
    held_out = np.hstack([scores, looks])
    fitted = np.hstack([_mapped(kernel_map, scaled, everything)[0], looks])

    # An object whose class its fold never saw says nothing about where that class will lie.
    taught = class_is_taught(codes, labels.folds)
    weights = taught * independent_shares(codes, labels.groups)
    per_class = settings.prototypes_per_class or _PROTOTYPES_PER_CLASS
    fitter = PrototypeFitter(held_out, codes, weights, kernel.inverse_temperature, per_class, rng)
    for train, test in labels.splits():
        distances[test] = fitter.fit(train).nearest(held_out[test])[0]

    factor = calibrating_factor(distances, codes, taught, tuned=len(columns.parts) + 2)
    log_shares = np.log(np.bincount(codes) / len(codes))
    power = class_weight_power(factor * distances, log_shares, settings.class_weight)
    distances = factor * distances + power * log_shares
    prototypes = fitter.fit(everything).without_idle(fitted, codes).calibrated(factor, power * log_shares)

    answers = distances.argmin(axis=1)
    signs = signs_of_novelty(scaled, scores, gaps, answers)
    ordinary = taught if taught.any() else everything
    model = KernelClassifier(
        classes=labels.classes,
        columns=columns,
        scaler=labels.scaler,
        kernel_map=kernel_map,
        landmark_ids=labels.ids[landmark_rows],
        appearance_axes=axes,
        prototypes=prototypes,
        novelty=NoveltyScale.fit(signs[ordinary], answers[ordinary], len(labels.classes)),
        column_relevances=maps.relevances(kernel_map),
        context=None,
        summary={
            "ridge": kernel.ridge,
            "class_weight_power": power,
        },
    )
    return model, softmax(-distances, axis=1)


def _mapped(kernel_map: KernelMap, scaled: Array, rows: Array) -> tuple[Array, Array]:
    scores, gaps = zip(*(kernel_map(scaled[rows[block]]) for block in blocks(len(rows))), strict=True)
    return np.vstack(scores), np.vstack(gaps)
