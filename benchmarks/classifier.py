"""GMLVQ beside the kernel: novelty, reference slides and cost. Accuracy comes from whole runs."""

import argparse
import time
from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

from benchmarks.real_data import DATA
from lvqscope.models.fit import fit_classifier
from lvqscope.models.interface import Classifier, TrainingData
from lvqscope.models.settings import ClassifierSettings
from lvqscope.models.splits import deal_groups

_METHODS = ("gmlvq", "kernel")
_TURNS = 3
_SHAPES = ((20_000, 1900, 13),)
_SLIDE_CLASSES, _SLIDES, _SLIDE_SIZE = 8, 6, 20


def main() -> None:
    topics = {"novelty": _novelty, "slides": _reference_slides, "cost": _cost}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", default=list(topics), help=", ".join(topics))
    with threadpool_limits(1):
        for topic in parser.parse_args().topics:
            for cells in topics[topic]():
                print(f"| {' | '.join(cells)} |", flush=True)
            print()


def _fit(method: str, data: TrainingData) -> Classifier:
    return fit_classifier(data, ClassifierSettings(method=method), seed=0)[0]


def _zooscan(name: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    table = pd.read_csv(DATA / "zooscan" / f"{name}.csv")
    samples, codes = pd.factorize(table.pop("sample"))[0], pd.factorize(table.pop("label"), sort=True)[0]
    return table.to_numpy(np.float32), codes, samples


def _novelty() -> Iterator[list[str]]:
    """In turn, a sixth of the classes and a quarter of the samples are left out of training."""
    yield ["Data", "Method", "Area under the ROC curve", "Far: ordinary", "Far: new class", "Far: junk"]
    digits, numbers = load_digits(return_X_y=True)
    tables = {name: _zooscan(name) for name in ("seasonal", "hauls")}
    tables["digits"] = digits.astype(np.float32), numbers, np.arange(len(numbers))
    for name, (values, codes, samples) in tables.items():
        folds, labels = deal_groups(codes, samples, 4, seed=0), codes.astype(str)
        for method in _METHODS:
            scores = []
            for turn in range(_TURNS):
                test = folds == turn
                train = ~test & (codes % 6 != turn)
                model = _fit(
                    method, TrainingData({"x": values[train]}, labels[train], samples[train], None, {})
                )
                evidence, new = model.classify({"x": values[test]}), ~np.isin(labels[test], model.classes)
                junk = model.classify({"x": np.random.default_rng(0).permuted(values[test], axis=0)})
                shares = evidence.far[~new].mean(), evidence.far[new].mean(), junk.far.mean()
                scores.append([roc_auc_score(new, evidence.novelty), *shares])
            area, *shares = np.mean(scores, axis=0)
            yield [name, f"`{method}`", f"{area:.2f}", *(f"{share:.1%}" for share in shares)]


def _reference_slides() -> Iterator[list[str]]:
    """Train on samples of one class each. In each test sample, one class makes up half."""
    yield ["Method", "Uses context", "Objects of the rare classes that are found"]
    values, codes, _ = _zooscan("seasonal")
    rng = np.random.default_rng(0)
    members = [rng.permutation(np.flatnonzero(codes == code)) for code in range(_SLIDE_CLASSES)]
    taught, spare = zip(*(np.split(rows, [_SLIDES * _SLIDE_SIZE]) for rows in members), strict=True)
    train = np.concatenate(taught)
    slides = np.arange(len(train)) // _SLIDE_SIZE
    for method in _METHODS:
        model = _fit(method, TrainingData({"x": values[train]}, codes[train].astype(str), slides, slides, {}))
        found = []
        for common in range(_SLIDE_CLASSES):
            sizes = np.where(np.arange(_SLIDE_CLASSES) == common, 5 * (_SLIDE_CLASSES - 1), 5)
            rows = np.concatenate(
                [rng.choice(*pair, replace=False) for pair in zip(spare, sizes, strict=True)]
            )
            first = model.classify({"x": values[rows]}).probabilities
            answers = model.apply_context(first, np.zeros(len(rows), int)).argmax(axis=1)
            found += list((answers == codes[rows])[codes[rows] != common])
        yield [f"`{method}`", "yes" if model.uses_context else "no", f"{np.mean(found):.0%}"]


def _cost() -> Iterator[list[str]]:
    """On simulated clouds in five components."""
    yield ["Objects × columns, classes", "Method", "Fit", "Classify"]
    for objects, columns, classes in _SHAPES:
        rng = np.random.default_rng(0)
        codes, samples = rng.integers(classes, size=objects), np.arange(objects) // 25
        values = rng.standard_normal((objects, columns), np.float32)
        values += 0.15 * rng.standard_normal((classes, columns), np.float32)[codes]
        features = dict(zip("abcde", np.hsplit(values, 5), strict=True))
        for method in _METHODS:
            began = time.process_time()
            model = _fit(method, TrainingData(features, codes.astype(str), samples, samples, {}))
            fitted = time.process_time()
            model.classify(features)
            each = (time.process_time() - fitted) / objects
            shape = f"{objects:,} × {columns:,}, {classes}"
            yield [shape, f"`{method}`", f"{fitted - began:.1f} s", f"{each * 1e6:.0f} µs an object"]


if __name__ == "__main__":
    main()
