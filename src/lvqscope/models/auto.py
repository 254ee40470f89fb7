"""The default method: GMLVQ, whose prototypes explain its answers, unless the kernel is clearly better."""

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.metrics import gain_in_standard_errors
from lvqscope.models.interface import Classifier, TrainingData
from lvqscope.models.kernel.first_stage import HeldOutMaps, finish_first_stage
from lvqscope.models.lvq_classifier.first_stage import fit_first_stage
from lvqscope.models.lvq_classifier.local_gmlvq import train_gmlvq
from lvqscope.models.lvq_classifier.model import GMLVQClassifier
from lvqscope.models.settings import ClassifierSettings
from lvqscope.models.two_stage_fit import Labelled, with_second_stage

_CLEAR_GAIN = 0.01  # in accuracy
_CLEAR_EVIDENCE = 2.0  # in standard errors
_FEWEST_GAINED = 8
"""Answers. The kernel's weights are tuned on the inner folds' own labels, which wins it a few for nothing."""
_HOPE = 1.3  # standard errors: a trial ends once the kernel's chance is under a tenth


def gmlvq_unless_clearly_beaten(
    data: TrainingData, settings: ClassifierSettings, seed: int
) -> tuple[Classifier, Array]:
    """As `Classifier.fit`. Both are held out on the same inner folds."""
    labelled = Labelled.of(data, data.pictures, seed)
    gmlvq, held_out = fit_first_stage(GMLVQClassifier, train_gmlvq, labelled, settings, seed)
    to_beat = held_out.argmax(axis=1) == labelled.codes
    if maps := _promising_maps(labelled, to_beat, seed):
        kernel, rival = finish_first_stage(maps, settings)
        right = rival.argmax(axis=1) == labelled.codes
        if (
            right.sum() - to_beat.sum() >= _needed(len(right))
            and gain_in_standard_errors(right, to_beat, labelled.groups) >= _CLEAR_EVIDENCE
        ):
            return with_second_stage(kernel, rival, labelled, data, settings)
    return with_second_stage(gmlvq, held_out, labelled, data, settings)


def _needed(count: int) -> float:
    return max(_CLEAR_GAIN * count, _FEWEST_GAINED)


def _promising_maps(labelled: Labelled, to_beat: Array, seed: int) -> HeldOutMaps | None:
    """The kernel's inner folds, unless the first of them show that it will not win."""
    if (~to_beat).sum() < _needed(len(to_beat)):
        return None
    maps = HeldOutMaps(labelled, seed)
    while not maps.done.all():
        maps.fit_next_fold()
        right = maps.scores[maps.done].argmax(axis=1) == labelled.codes[maps.done]
        if not may_win(right.astype(int) - to_beat[maps.done], len(to_beat)):
            return None
    return maps


def may_win(gains: Array, count: int) -> bool:
    """Whether these gains of −1, 0 or 1 may yet come to a clear one, once there are `count` of them."""
    scale = count / len(gains)
    # The variance of a sum of gains is the number of changed answers.
    variance = scale * max(np.abs(gains).sum(), 1)
    hoped_for = scale * gains.sum() + _HOPE * np.sqrt(variance * (scale - 1))
    return bool(hoped_for >= max(_needed(count), _CLEAR_EVIDENCE * np.sqrt(variance)))
