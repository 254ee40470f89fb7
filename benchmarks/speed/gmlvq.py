"""GMLVQ against sklvq's solvers, each side's quickest whole fit to the same test accuracy."""

from collections.abc import Iterator

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits, make_classification
from sklearn.preprocessing import scale

from benchmarks.speed.race import Race, best_seconds
from benchmarks.speed.sklvq_peer import fit_sklvq
from lvqscope import GMLVQ

_TARGET = 5
_SLACK = 0.01
_SOLVERS = [
    *(("lbfgs", {"options": {"maxiter": rounds}}) for rounds in (1, 2, 5, 10, 20, 40)),
    *(("sgd", {"max_runs": rounds, "batch_size": 32}) for rounds in (1, 3, 10)),
    ("sgd", {"max_runs": 1}),
    ("adam", {"max_runs": 1}),
    ("waypoint-gradient-descent", {"max_runs": 10}),
]


def races() -> Iterator[Race]:
    yield _to_equal_accuracy("digits", *load_digits(return_X_y=True), per_class=2)
    yield _to_equal_accuracy("breast cancer", *load_breast_cancer(return_X_y=True), per_class=1)
    synthetic = make_classification(3000, 75, n_informative=12, n_classes=6, class_sep=1.5, random_state=0)
    yield _to_equal_accuracy("synthetic", *synthetic, per_class=2)


def _to_equal_accuracy(name: str, values: np.ndarray, labels: np.ndarray, per_class: int) -> Race:
    """The goal is to come within a point of sklvq's best test accuracy."""
    values = scale(values)  # sklvq does not scale its input
    X, y, X_test, y_test = values[::2], labels[::2], values[1::2], labels[1::2]
    shared = {"prototype_n_per_class": per_class, "random_state": 0}
    settings = [shared | {"solver_type": solver, "solver_params": options} for solver, options in _SOLVERS]
    fits = fit_sklvq("GMLVQ", settings, X, y, X_test)
    accuracies = np.array([np.mean(fit.predictions == y_test) for fit in fits])
    goal = accuracies.max() - _SLACK
    peer = min(np.flatnonzero(accuracies >= goal), key=lambda index: fits[index].seconds)

    for epochs in (1, 2, 3, 5, 10, 20, 50):
        model = GMLVQ(per_class, epochs=epochs, random_state=0).fit(X, y)
        if (accuracy := model.score(X_test, y_test)) >= goal:
            break
    return Race(
        work=f"GMLVQ fit to equal accuracy, {name}, {len(X)}×{X.shape[1]}",
        peer=f"sklvq, {_SOLVERS[peer][0]}",
        our_seconds=best_seconds(lambda: model.fit(X, y)),
        peer_seconds=fits[peer].seconds,
        target=_TARGET,
        agreement=f"test accuracy {accuracy:.3f}, goal {goal:.3f}",
        agrees=bool(accuracy >= goal),
    )
