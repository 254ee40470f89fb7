"""The classifier's calibration, far flags and cost. Accuracy beside other methods comes from whole runs."""

import resource
import time
from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits
from threadpoolctl import threadpool_limits

from benchmarks.real_data import DATA
from lvqscope.core.metrics import calibration_error
from lvqscope.models.fit import fit_classifier
from lvqscope.models.interface import Classifier, TrainingData
from lvqscope.models.settings import ClassifierSettings
from lvqscope.models.splits import deal_groups

_FOLDS = 10
_SHAPES = ((1200, 1500, 2), (4400, 400, 13), (20_000, 1900, 13))


def main() -> None:
    with threadpool_limits(1):
        print("| Data | Calibration error | After context | Folds with context ", end="")
        print("| Far: ordinary | Far: class never seen | Far: junk |\n" + "|---" * 7 + "|")
        for name, values, labels, samples in _tables():
            cells = [*_held_out(values, labels, samples), *_unfamiliar(values, labels, samples)]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
        print("\n| Objects × columns, classes | Fit | Classify | Peak memory |\n" + "|---" * 4 + "|")
        for shape in _SHAPES:
            print(f"| {shape[0]:,} × {shape[1]:,}, {shape[2]} | {' | '.join(_cost(*shape))} |", flush=True)


def _fit(data: TrainingData) -> Classifier:
    return fit_classifier(data, ClassifierSettings(), seed=0)[0]


def _tables() -> Iterator[tuple[str, np.ndarray, np.ndarray, np.ndarray]]:
    for name in ("seasonal", "hauls"):
        table = pd.read_csv(DATA / "zooscan" / f"{name}.csv")
        samples, labels = pd.factorize(table.pop("sample"))[0], table.pop("label").to_numpy(str)
        yield f"`{name}`", table.to_numpy(np.float32), labels, samples
    values, labels = load_digits(return_X_y=True)
    yield "scikit-learn's digits", values.astype(np.float32), labels.astype(str), np.arange(len(labels))


def _held_out(values: np.ndarray, labels: np.ndarray, samples: np.ndarray) -> list[str]:
    folds = deal_groups(pd.factorize(labels)[0], samples, _FOLDS, seed=0)
    confidences, right = np.empty((2, 2, len(labels)))
    with_context, ordinary = 0, []
    for fold in range(_FOLDS):
        train, test = folds != fold, folds == fold
        model = _fit(TrainingData({"x": values[train]}, labels[train], samples[train], samples[train], {}))
        evidence = model.classify({"x": values[test]})
        stages = evidence.probabilities, model.apply_context(evidence.probabilities, samples[test])
        confidences[:, test] = np.max(stages, axis=2)
        right[:, test] = model.classes[np.argmax(stages, axis=2)] == labels[test]
        with_context += model.uses_context
        ordinary += list(evidence.far[np.isin(labels[test], model.classes)])
    errors = [f"{calibration_error(*stage):.3f}" for stage in zip(confidences, right, strict=True)]
    return [*errors, f"{with_context} of {_FOLDS}", f"{np.mean(ordinary):.1%}"]


def _unfamiliar(values: np.ndarray, labels: np.ndarray, samples: np.ndarray) -> list[str]:
    """Each class is left out in turn, a few at a time. Junk has each column from another object."""
    classes, unseen, junk = np.unique(labels), [], []
    shuffled = np.random.default_rng(0).permuted(values, axis=0)
    for turn in range(_FOLDS):
        train = ~np.isin(labels, classes[turn::_FOLDS])
        model = _fit(TrainingData({"x": values[train]}, labels[train], samples[train], None, {}))
        unseen += list(model.classify({"x": values[~train]}).far)
        junk.append(model.classify({"x": shuffled}).far.mean())
    return [f"{np.mean(unseen):.0%}", f"{np.mean(junk):.0%}"]


def _cost(objects: int, columns: int, classes: int) -> list[str]:
    """On simulated clouds in five components. The peak is the process's, so the shapes must ascend."""
    rng = np.random.default_rng(0)
    codes, samples = rng.integers(classes, size=objects), np.arange(objects) // 25
    values = rng.standard_normal((objects, columns), np.float32)
    values += 0.15 * rng.standard_normal((classes, columns), np.float32)[codes]
    features = dict(zip("abcde", np.hsplit(values, 5), strict=True))
    began = time.process_time()
    model = _fit(TrainingData(features, codes.astype(str), samples, samples, {}))
    fitted = time.process_time()
    model.classify(features)
    each = (time.process_time() - fitted) / objects
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return [f"{fitted - began:.1f} s", f"{each * 1e6:.0f} µs an object", f"{peak:.2f} GB"]


if __name__ == "__main__":
    main()
