"""Train the classifier's first stage, which knows nothing of samples."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from lvqscope.core.arrays import Array, Features
from lvqscope.core.metrics import balanced_accuracy
from lvqscope.models.calibration import calibrating_factor, class_weight_power
from lvqscope.models.inputs import JoinedColumns
from lvqscope.models.kernel.kernel_choice import choose_kernel
from lvqscope.models.kernel.kernel_map import KernelMap
from lvqscope.models.kernel.kernel_map_fit import KernelMapFitter
from lvqscope.models.kernel.model import KernelClassifier
from lvqscope.models.kernel.novelty import NoveltyScale, signs_of_novelty
from lvqscope.models.kernel.prototypes_fit import PrototypeFitter
from lvqscope.models.scaling import Scaler
from lvqscope.models.settings import ClassifierSettings
from lvqscope.models.splits import blocks, class_is_taught, independent_shares


@dataclass(frozen=True)
class Labels:
    """The classes, and each training object's class code, group and inner fold."""

    classes: Array
    codes: Array
    groups: Array
    folds: Array

    def splits(self) -> list[tuple[Array, Array]]:
        """The training and the held-out rows of each fold."""
        held_out = (self.folds == fold for fold in np.unique(self.folds))
        return [(np.flatnonzero(~held), np.flatnonzero(held)) for held in held_out]


def fit_first_stage(
    features: Features,
    labels: Labels,
    pictures: Mapping[str, tuple[int, int]],
    seed: int,
    settings: ClassifierSettings,
) -> tuple[KernelClassifier, Array]:
    """The model without context, and each object's held-out distances to the classes."""
    rng, codes, everything = np.random.default_rng(seed), labels.codes, np.arange(len(labels.codes))
    columns = JoinedColumns.of(features, pictures)
    scaler, scaled = _scale_in_place(columns.joined(features, slice(None)))
    kernel = choose_kernel(scaled, columns.parts, codes, labels.groups, seed)

    maps = KernelMapFitter(scaled, codes, kernel, rng)
    scores, gaps, distances = np.empty((3, len(codes), len(labels.classes)))
    for train, test in labels.splits():
        scores[test], gaps[test] = _mapped(maps.fit(train), scaled, test)
    kernel_map = maps.fit(everything)
    axes = maps.appearance_axes()
    looks = scaled @ axes
    held_out = np.hstack([scores, looks])
    fitted = np.hstack([_mapped(kernel_map, scaled, everything)[0], looks])

    # An object whose class its fold never saw says nothing about where that class will lie.
    taught = class_is_taught(codes, labels.folds)
    weights = taught * independent_shares(codes, labels.groups)
    fitter = PrototypeFitter(
        held_out, codes, weights, kernel.inverse_temperature, settings.prototypes_per_class, rng
    )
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
        scaler=scaler,
        kernel_map=kernel_map,
        appearance_axes=axes,
        prototypes=prototypes,
        novelty=NoveltyScale.fit(signs[ordinary], answers[ordinary], len(labels.classes)),
        column_relevances=maps.relevances(kernel_map),
        context=None,
        summary={
            "accuracy": float(np.mean(answers == codes)),
            "balanced_accuracy": balanced_accuracy(codes, answers),
            "ridge": kernel.ridge,
            "class_weight_power": power,
        },
    )
    return model, distances


def _scale_in_place(matrix: Array) -> tuple[Scaler, Array]:
    scaler = Scaler.fit(matrix)
    for rows in blocks(len(matrix)):
        matrix[rows] = scaler.transform(matrix[rows])
    return scaler, matrix


def _mapped(kernel_map: KernelMap, scaled: Array, rows: Array) -> tuple[Array, Array]:
    scores, gaps = zip(*(kernel_map(scaled[rows[block]]) for block in blocks(len(rows))), strict=True)
    return np.vstack(scores), np.vstack(gaps)
