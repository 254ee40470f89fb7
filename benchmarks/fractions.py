"""How per-sample fractions, their intervals and the flag for unfamiliar samples do on held-out real data."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from benchmarks.pipeline import run_example
from lvqscope.api.training import fit_selected
from lvqscope.core.arrays import Array, dense, places_in
from lvqscope.core.metrics import calibration_error
from lvqscope.evaluation.training_set import TrainingSet
from lvqscope.models.interface import Classifier, Evidence
from lvqscope.models.settings import ClassifierSettings
from lvqscope.quantify.error_model import ErrorModel
from lvqscope.quantify.fractions import estimate_fractions
from lvqscope.quantify.unfamiliar import unfamiliar_samples
from lvqscope.workfiles.training_set import read_training_set

EXAMPLES = ("seasonal", "hauls", "anuka", "smids", "mhsma")
FOLDS = 5
MIXES_PER_FOLD = 60
LARGEST_MIX = 100
FIRST_LABELS, LABELS_PER_ROUND, ROUNDS = 40, 40, 4


@dataclass(frozen=True)
class Trial:
    """A model, and samples made of objects that it has not seen."""

    classifier: Classifier
    errors: ErrorModel
    rows: Array
    samples: Array


def main() -> None:
    print("| Data | Samples | Covered | …if present | Width | Error | Counting | Calibration | Flagged |")
    print("|---|---|---|---|---|---|---|---|---|")
    for name in EXAMPLES:
        data = read_training_set(run_example(name, "folds") / "work" / "training.npz")
        for samples, trials in scenarios(data, np.random.default_rng(0)):
            print(f"| {name} | {samples} | {' | '.join(scores(data, trials))} |", flush=True)


def scenarios(data: TrainingSet, rng: Generator) -> Iterator[tuple[str, list[Trial]]]:
    tests = [data.folds % FOLDS == fold for fold in range(FOLDS)]
    trials = [held_out(data, ~test, test) for test in tests]
    if data.unit == "sample":
        yield "its own", trials
    yield "random mixes", [remixed(data, trial, rng) for trial in trials]
    if data.unit == "sample":
        yield "mixes with an unknown class", [with_unknown_class(data, test, rng) for test in tests]
    else:
        few = [held_out(actively_labelled(data, ~test, rng), ~test, test) for test in tests]
        count = FIRST_LABELS + ROUNDS * LABELS_PER_ROUND
        yield f"random mixes, {count} active labels", [remixed(data, trial, rng) for trial in few]


def held_out(data: TrainingSet, train: Array, test: Array) -> Trial:
    rows = np.flatnonzero(test & data.labelled)
    return Trial(*fit_selected(data, train, ClassifierSettings(), seed=0), rows, dense(data.samples[rows]))


def classify(classifier: Classifier, data: TrainingSet, rows: Array) -> Evidence:
    return classifier.classify({name: matrix[rows] for name, matrix in data.features.items()})


def remixed(data: TrainingSet, trial: Trial, rng: Generator, added: Array | float = 1e-9) -> Trial:
    """Samples of distinct test objects in which a few random classes dominate, however rare in training."""
    codes, classes = data.codes[trial.rows], len(data.classes)
    size = min(LARGEST_MIX, len(codes) // 3)
    mixes = rng.dirichlet(np.full(classes, 2 / classes), MIXES_PER_FOLD) + added
    chances = mixes[:, codes] / np.bincount(codes)[codes]
    rows = [rng.choice(trial.rows, size, replace=False, p=chance / chance.sum()) for chance in chances]
    return replace(trial, rows=np.concatenate(rows), samples=np.repeat(np.arange(MIXES_PER_FOLD), size))


def with_unknown_class(data: TrainingSet, test: Array, rng: Generator) -> Trial:
    """Up to half of each sample is of a class that training never saw."""
    unknown = rng.choice(data.codes[test & data.labelled])
    trial = held_out(data, ~test & (data.codes != unknown), test)
    return remixed(data, trial, rng, added=(np.arange(len(data.classes)) == unknown) + 1e-9)


def actively_labelled(data: TrainingSet, train: Array, rng: Generator) -> TrainingSet:
    """The data as if `train` had a few random labels, and those that the model then was least sure of."""
    random = np.zeros(len(train), bool)
    random[rng.choice(np.flatnonzero(train & data.labelled), FIRST_LABELS, replace=False)] = True
    data, truth = replace(data, codes=np.where(random | ~train, data.codes, -1), unbiased=random), data.codes
    for _ in range(ROUNDS):
        candidates = np.flatnonzero(train & (truth >= 0) & ~data.labelled)
        classifier, _ = fit_selected(data, train & data.labelled, ClassifierSettings(), seed=0)
        confidences = classify(classifier, data, candidates).probabilities.max(axis=1)
        asked = candidates[np.argsort(confidences)[:LABELS_PER_ROUND]]
        data.codes[asked] = truth[asked]
    return data


def scores(data: TrainingSet, trials: list[Trial]) -> list[str]:
    outcomes = zip(*(outcome(data, trial) for trial in trials), strict=True)
    truth, fraction, low, high, counted, confidences, right, flagged = map(np.concatenate, outcomes)
    covered = (low - 1e-9 <= truth) & (truth <= high + 1e-9)
    return [
        f"{covered.mean():.1%}",
        f"{covered[truth > 0].mean():.1%}",
        f"{(high - low)[truth > 0].mean():.3f}",
        *(f"{np.abs(estimate - truth).sum(axis=1).mean() / 2:.3f}" for estimate in (fraction, counted)),
        f"{calibration_error(confidences, right):.3f}",
        f"{flagged.mean():.1%}",
    ]


def outcome(data: TrainingSet, trial: Trial) -> tuple[Array, ...]:
    """What `scores` unpacks: five (samples, classes) arrays, two with a value per object, one per sample."""
    codes, samples = data.codes[trial.rows], trial.samples
    known = places_in(np.array(data.classes), trial.classifier.classes)
    evidence = classify(trial.classifier, data, trial.rows)
    final = trial.classifier.apply_context(evidence.probabilities, samples)
    answers = known[final.argmax(axis=1)]

    def shares(classes: Array) -> Array:
        counts = np.zeros((samples.max() + 1, len(data.classes)))
        np.add.at(counts, (samples, classes), 1)
        return counts / counts.sum(axis=1, keepdims=True)

    # A class that the model has never seen counts as estimated at exactly 0.
    estimates = np.zeros((3, samples.max() + 1, len(data.classes)))
    with_context = final.argmax(axis=1) if trial.classifier.uses_context else None
    estimates[:, :, known] = estimate_fractions(
        evidence.probabilities, samples, trial.errors, known >= 0, with_context
    )
    flagged = unfamiliar_samples(evidence.novelty, evidence.far, samples)
    return shares(codes), *estimates, shares(answers), final.max(axis=1), answers == codes, flagged


if __name__ == "__main__":
    main()
