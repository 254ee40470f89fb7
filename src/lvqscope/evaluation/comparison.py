"""HLVQ and the controls that show whether its gain comes from the context."""

from typing import Any

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.evaluation.base_answers import BaseAnswers, paper_base_answers, reestimate_priors
from lvqscope.evaluation.training_set import TrainingSet
from lvqscope.models.lvq.hlvq import HLVQ
from lvqscope.models.splits import deal_groups


def context_methods(
    features: Array,
    codes: Array,
    samples: Array,
    base: BaseAnswers,
    train: Array,
    seed: int,
    *,
    paper_components: bool = False,
    **settings: Any,
) -> dict[str, Array]:
    """Each method's answer for every object, learned from the labels where `train` is true.

    Reliable objects, and all objects of a sample with too few of them, keep the base answer.

    The paper's HLVQ sees the features and the frequencies. Unless `paper_components` is set, it also sees
    the base classifier's probabilities, so that it corrects that answer instead of starting afresh, and
    shares enter as square roots, so that "rare" and "absent" lie about as far apart as they matter.
    """
    open_cases = second_stage_objects(base, samples)
    teachers = train & open_cases
    own_parts = [features] if paper_components else [features, np.sqrt(base.probabilities)]

    def second_stage(frequencies: Array | None, distance: str = "euclidean") -> Array:
        answers = base.predicted
        if len(np.unique(codes[teachers])) < 2:
            return answers
        parts, distances = [part[open_cases] for part in own_parts], ["euclidean"] * len(own_parts)
        if frequencies is not None:
            parts.append((frequencies if paper_components else np.sqrt(frequencies))[samples[open_cases]])
            distances.append(distance)
        widths, inputs = [part.shape[1] for part in parts], np.hstack(parts, dtype=np.float32)
        model = HLVQ(components=widths, distances=distances, random_state=seed, **settings)
        answers[open_cases] = model.fit(inputs[train[open_cases]], codes[teachers]).predict(inputs)
        return answers

    priors = base.probabilities[train].mean(axis=0)
    adapted = reestimate_priors(base.probabilities, samples, priors).argmax(axis=1)
    return {
        "base": base.predicted,
        "hlvq": second_stage(base.frequencies),
        "hlvq_cs": second_stage(base.frequencies, "cauchy_schwarz"),
        "hlvq_no_context": second_stage(None),
        "hlvq_shuffled_context": second_stage(borrowed_frequencies(base, seed)),
        "em_priors": np.where(base.reliable, base.predicted, adapted),
    }


def second_stage_objects(base: BaseAnswers, samples: Array) -> Array:
    return ~base.reliable & base.usable[samples]


def borrowed_frequencies(base: BaseAnswers, seed: int) -> Array:
    """Each usable sample gets another's frequencies, which still name it but say nothing true."""
    ring = np.random.default_rng(seed).permutation(np.flatnonzero(base.usable))
    frequencies = base.frequencies.copy()
    frequencies[ring] = base.frequencies[np.roll(ring, 1)]
    return frequencies


def paper_protocol(
    data: TrainingSet, components: list[str], reliability: float, seed: int
) -> tuple[Array, BaseAnswers, tuple[Array, Array]]:
    """Scaled features and base answers fitted to every labelled object, and the training and test objects."""
    features = data.scaled(components, data.labelled)
    base = paper_base_answers(features, data.codes, data.samples, len(data.classes), reliability)
    eligible = data.labelled & second_stage_objects(base, data.samples)
    return features, base, paper_split(data.codes, data.twins, eligible, seed)


def paper_split(codes: Array, groups: Array, eligible: Array, seed: int) -> tuple[Array, Array]:
    """The paper's training and test objects: each class cut in half, whatever the sample.

    `groups` only keeps identical images together.
    """
    half = np.full(len(codes), -1)
    if eligible.any():
        half[eligible] = deal_groups(codes[eligible], groups[eligible], 2, seed)
    return half == 0, half == 1
