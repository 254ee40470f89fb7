"""LVQ1, active LVQ, GLVQ and HLVQ against R's `class`, sklvq and NumPy, through the public `fit`.

Times are for one step, set-up included, unless a race says otherwise. The data are synthetic, except
for scikit-learn's digits. The first shape of each race is the papers'; the others were not tuned to.
"""

import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits

from benchmarks.speed.race import Race, best_seconds
from benchmarks.speed.sklvq_peer import fit_sklvq
from lvqscope import GLVQ, HLVQ, LVQ1, ActiveLVQ

_STEPS = 120_000
_RATE = 0.005  # R lowers it linearly to zero, so its mean is half of this
_ACCURACY_SLACK = 0.02

_R_SCRIPT = """
numbers <- function(name) readBin(name, "double", file.size(name) / 8)
settings <- as.numeric(commandArgs(TRUE))
rows <- function(name) matrix(numbers(name), ncol = settings[1], byrow = TRUE)
x <- rows("x"); y <- factor(numbers("y"))
start <- list(x = rows("start"), cl = factor(numbers("start_y")))
set.seed(0)
seconds <- Inf
for (i in 1:3) {
  taken <- system.time(book <- class::lvq1(x, y, start, niter = settings[2], alpha = settings[3]))
  seconds <- min(seconds, taken[["user.self"]] + taken[["sys.self"]])
}
cat(seconds, as.character(class::lvqtest(book, rows("x_test"))))
"""


@dataclass(frozen=True)
class _Problem:
    X: np.ndarray
    y: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray
    per_class: int

    @property
    def shape(self) -> str:
        return f"{len(self.X)}×{self.X.shape[1]}, {self.per_class * len(set(self.y))} prototypes"

    @property
    def epochs(self) -> int:
        return round(_STEPS / len(self.X))

    def accuracy(self, predictions: np.ndarray) -> float:
        return float(np.mean(predictions == self.y_test))


def races() -> Iterator[Race]:
    heads, grains = _blobs(1231, 665, 2, 4), _blobs(459, 75, 12, 8)
    others = [_blobs(3000, 20, 3, 2), _blobs(800, 250, 10, 5)]
    for problem, target in [(heads, 15), *((other, 2) for other in others)]:
        model = LVQ1(
            problem.per_class, epochs=problem.epochs, learning_rate=_RATE / 2, decay=0, random_state=0
        )
        yield _against_r(model, problem, target)
    for problem, target in [(heads, 200), *((other, 2) for other in others)]:
        yield _active_against_numpy(problem, target)
    for problem, target in [(grains, 300), *((other, 2) for other in others)]:
        yield _glvq_against_sklvq(problem, target)
    yield _against_r(GLVQ(grains.per_class, epochs=grains.epochs, random_state=0), grains, 3)
    for distance in ("euclidean", "cauchy_schwarz"):
        yield _hlvq_against_glvq(grains, distance)
    X, y = load_digits(return_X_y=True)
    X = (X - X.mean(axis=0)) / X.std()
    yield _to_equal_accuracy("digits", _Problem(X[::2], y[::2], X[1::2], y[1::2], 2))
    for problem in (grains, heads):
        yield _to_equal_accuracy("synthetic", problem)


def _blobs(objects: int, features: int, classes: int, per_class: int) -> _Problem:
    """Each class is two overlapping Gaussian clouds, so that its mean alone does not describe it."""
    rng = np.random.default_rng(features)
    cloud = rng.permutation(objects + 2000) % (2 * classes)
    centres = rng.normal(size=(2 * classes, features)) * 4 / np.sqrt(features)
    X, y = rng.normal(size=(len(cloud), features)) + centres[cloud], cloud // 2
    return _Problem(X[:objects], y[:objects], X[objects:], y[objects:], per_class)


def _step_seconds(model: LVQ1 | ActiveLVQ | GLVQ | HLVQ, problem: _Problem) -> float:
    return best_seconds(lambda: model.fit(problem.X, problem.y)) / model.n_steps_


def _as_accurate(ours: float, theirs: float) -> tuple[str, bool]:
    return f"test accuracy {ours:.3f}, peer {theirs:.3f}", ours >= theirs - _ACCURACY_SLACK


def _against_r(model: LVQ1 | GLVQ, problem: _Problem, target: float) -> Race:
    seconds = _step_seconds(model, problem)
    start = LVQ1(problem.per_class, epochs=0, random_state=0).fit(problem.X, problem.y)
    files = {"x": problem.X, "y": problem.y, "x_test": problem.X_test}
    files |= {"start": start.prototypes_, "start_y": start.prototype_labels_}
    with tempfile.TemporaryDirectory() as folder:
        for name, values in files.items():
            values.astype(np.float64).tofile(Path(folder) / name)
        (Path(folder) / "lvq1.R").write_text(_R_SCRIPT)
        command = ["Rscript", "lvq1.R", str(problem.X.shape[1]), str(model.n_steps_), str(_RATE)]
        printed = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout
    peer_seconds, *predictions = map(float, printed.split())
    agreement = _as_accurate(
        model.score(problem.X_test, problem.y_test), problem.accuracy(np.array(predictions))
    )
    work = f"{type(model).__name__} step, {problem.shape}"
    return Race(work, "R class::lvq1", seconds, peer_seconds / model.n_steps_, target, *agreement)


def _active_against_numpy(problem: _Problem, target: float) -> Race:
    """The peer repeats our first 3,000 steps, with all distances from one matrix product at each."""
    steps, X = 3000, problem.X - problem.X.mean(axis=0)
    settings = {"learning_rate": 0.3, "step_size": "eta/N", "decay": 0, "snapshot_steps": (0, steps)}
    model = ActiveLVQ(
        problem.per_class, selection="margin", epochs=problem.epochs, random_state=0, **settings
    )
    seconds = _step_seconds(model, problem)
    prototypes, ours = (snapshot.prototypes - problem.X.mean(axis=0) for snapshot in model.snapshots_)

    began = time.process_time()
    for _ in range(steps):
        distances = (prototypes**2).sum(axis=1)[:, None] - 2 * prototypes @ X.T  # less each example's |x|²
        by_class = distances.reshape(-1, problem.per_class, len(X)).min(axis=1)
        first, second = by_class if len(by_class) == 2 else np.partition(by_class, 1, axis=0)[:2]
        example = np.abs(second - first).argmin()
        winner = distances[:, example].argmin()
        sign = 1 if model.prototype_labels_[winner] == problem.y[example] else -1
        prototypes[winner] += sign * 0.3 / X.shape[1] * (X[example] - prototypes[winner])
    peer_seconds = (time.process_time() - began) / steps

    gap = np.abs(prototypes - ours).max()
    agreement = f"prototypes within {gap:.0e} after {steps:,} steps"
    work = f"Active LVQ step, {problem.shape}"
    return Race(work, "NumPy, recomputing", seconds, peer_seconds, target, agreement, bool(gap < 1e-9))


def _glvq_against_sklvq(problem: _Problem, target: float) -> Race:
    model = GLVQ(problem.per_class, epochs=problem.epochs, random_state=0)
    seconds, epochs = _step_seconds(model, problem), max(1, 5000 // len(problem.X))
    setting = {
        "prototype_n_per_class": problem.per_class,
        "solver_params": {"max_runs": epochs},
        "random_state": 0,
    }
    [peer] = fit_sklvq("GLVQ", [setting], problem.X, problem.y, problem.X_test)
    agreement = _as_accurate(model.score(problem.X_test, problem.y_test), problem.accuracy(peer.predictions))
    peer_seconds = peer.seconds / (epochs * len(problem.X))
    return Race(f"GLVQ step, {problem.shape}", "sklvq", seconds, peer_seconds, target, *agreement)


def _hlvq_against_glvq(problem: _Problem, distance: str) -> Race:
    """The last twelve columns become frequencies that favour the object's class."""
    rng = np.random.default_rng(0)
    X, X_test = (
        np.hstack([values[:, :63], [rng.dirichlet(1 + 3 * np.eye(12)[label]) for label in labels]])
        for values, labels in [(problem.X, problem.y), (problem.X_test, problem.y_test)]
    )
    problem = replace(problem, X=X, X_test=X_test)
    shared = {"prototypes_per_class": problem.per_class, "epochs": problem.epochs, "random_state": 0}
    models = HLVQ(components=(63, 12), distances=("euclidean", distance), **shared), GLVQ(**shared)
    ours, theirs = (_step_seconds(model, problem) for model in models)
    agreement = _as_accurate(*(model.score(problem.X_test, problem.y_test) for model in models))
    return Race(
        f"HLVQ step, euclidean + {distance}, {problem.shape}", "our GLVQ", ours, theirs, 1 / 1.5, *agreement
    )


def _to_equal_accuracy(name: str, problem: _Problem) -> Race:
    """Each side's quickest whole fit that comes within a point of sklvq's best test accuracy."""
    solvers = [("lbfgs", {"options": {"maxiter": rounds}}) for rounds in (1, 2, 5, 10, 20, 50)]
    solvers += [
        ("sgd", {"max_runs": rounds, "batch_size": batch}) for rounds in (1, 3, 10) for batch in (0, 32)
    ]
    solvers += [
        ("sgd", {"max_runs": 1}),
        ("adam", {"max_runs": 1}),
        ("waypoint-gradient-descent", {"max_runs": 10}),
    ]
    shared = {"prototype_n_per_class": problem.per_class, "random_state": 0}
    settings = [shared | {"solver_type": solver, "solver_params": options} for solver, options in solvers]
    fits = fit_sklvq("GLVQ", settings, problem.X, problem.y, problem.X_test)
    goal = max(problem.accuracy(fit.predictions) for fit in fits) - 0.01
    good = [
        (fit.seconds, solver)
        for fit, (solver, _) in zip(fits, solvers, strict=True)
        if problem.accuracy(fit.predictions) >= goal
    ]
    peer_seconds, solver = min(good)

    for epochs in (1, 2, 5, 10, 20, 50):
        model = GLVQ(problem.per_class, epochs=epochs, random_state=0).fit(problem.X, problem.y)
        if (accuracy := model.score(problem.X_test, problem.y_test)) >= goal:
            break
    seconds = best_seconds(lambda: model.fit(problem.X, problem.y))
    agreement = f"test accuracy {accuracy:.3f}, goal {goal:.3f}"
    work = f"GLVQ fit to equal accuracy, {name}, {problem.shape}"
    return Race(work, f"sklvq, {solver}", seconds, peer_seconds, 5, agreement, bool(accuracy >= goal))
