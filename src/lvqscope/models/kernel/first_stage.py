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


class HeldOutMaps:
    """Where each inner fold's map puts that fold's objects. A trial may stop after a few folds."""

    def __init__(self, labels: Labelled, seed: int) -> None:
        self.labels = labels
        kernel = choose_kernel(labels.scaled, labels.columns.parts, labels.codes, labels.groups, seed)
        self.fitter = KernelMapFitter(labels.scaled, labels.codes, kernel, np.random.default_rng(seed))
        self.scores, self.gaps = np.empty((2, len(labels.codes), len(labels.classes)))
        self.done = np.zeros(len(labels.codes), bool)
        """The objects whose fold has been fitted."""

    def fit_next_fold(self) -> None:
        test = np.flatnonzero(held := self.labels.folds == self.labels.folds[~self.done].min())
        kernel_map, _ = self.fitter.fit(np.flatnonzero(~held))
        self.scores[test], self.gaps[test] = _mapped(kernel_map, self.labels.scaled, test)
        self.done |= held


def fit_first_stage(
    labels: Labelled, settings: ClassifierSettings, seed: int
) -> tuple[KernelClassifier, Array]:
    """The model without context, and each object's held-out probabilities."""
    return finish_first_stage(HeldOutMaps(labels, seed), settings)


def finish_first_stage(inner: HeldOutMaps, settings: ClassifierSettings) -> tuple[KernelClassifier, Array]:
    """As `fit_first_stage`, going on from the folds that are done."""
    while not inner.done.all():
        inner.fit_next_fold()
    labels, maps, scores, gaps = inner.labels, inner.fitter, inner.scores, inner.gaps
    columns, scaled, codes, kernel, rng = labels.columns, labels.scaled, labels.codes, maps.kernel, maps.rng
    everything, distances = np.arange(len(codes)), np.empty(scores.shape)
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
