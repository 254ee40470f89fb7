"""The prototype model's out-of-fold balanced accuracy on the real crops, from one component at a time."""

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.accuracy import CROPS
from benchmarks.pipeline import run_example
from lvqscope.core.metrics import balanced_accuracy
from lvqscope.evaluation.training_set import TrainingSet
from lvqscope.features.catalogue import COMPONENTS
from lvqscope.models.fit import fit_classifier
from lvqscope.models.interface import TrainingData
from lvqscope.models.settings import ClassifierSettings
from lvqscope.workfiles.training_set import read_training_set


def score(data: TrainingSet, component: str) -> float:
    values, labels = data.features[component], np.array(data.classes)[data.codes]
    predicted = np.empty_like(data.codes)
    for fold in range(data.fold_count):
        train, test = data.split(fold)
        model, _ = fit_classifier(
            TrainingData({component: values[train]}, labels[train], data.groups[train], None, data.pictures),
            ClassifierSettings(),
            seed=0,
        )
        predicted[test] = model.classify({component: values[test]}).probabilities.argmax(axis=1)
    return balanced_accuracy(data.codes, predicted)


def main() -> None:
    sets = [read_training_set(run_example(name, "folds") / "work" / "training.npz") for name in CROPS]
    print(f"| Component | {' | '.join(CROPS)} |\n{'|---' * (1 + len(CROPS))}|")
    with threadpool_limits(1):
        for name in COMPONENTS:
            cells = [f"{score(data, name):.2f}" if name in data.features else "" for data in sets]
            if any(cells):
                print(f"| `{name}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
