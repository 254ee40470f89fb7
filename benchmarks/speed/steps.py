"""One training step of LVQ1, active LVQ, GLVQ and HLVQ, against R's `class`, sklvq and NumPy.

A time is that of a whole public `fit`, divided by its steps. The first shape of each race is the papers'.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from benchmarks.speed.peers import r_lvq1, sklvq
from benchmarks.speed.problems import Problem, clouds
from benchmarks.speed.race import Race, Side, in_turns, side
from lvqscope import GLVQ, HLVQ, LVQ1, ActiveLVQ

_STEPS = 120_000
_SLOW_PEER_STEPS = 3000
_RATE = 0.005  # R's, which falls linearly to zero. Its mean is then near that of our default schedule.
_ACCURACY_SLACK = 0.02


def races() -> Iterator[Race]:
    heads, grains = clouds(1231, 665, 2, 4), clouds(459, 75, 12, 8)
    wide, tiny, tiniest = clouds(800, 250, 10, 5), clouds(3000, 20, 3, 2), clouds(1000, 6, 2, 2)
    for problem, target in [(heads, 15), (wide, 2), (tiny, 2), (tiniest, 1)]:
        yield _against_r(LVQ1(), problem, target)
    for problem, target in [(heads, 200), (wide, 2), (tiny, 2)]:
        yield _active_against_numpy(problem, target)
    for problem, target in [(grains, 3), (wide, 1), (tiny, 1), (tiniest, 1)]:
        yield _against_r(GLVQ(), problem, target)
    for problem, target in [(grains, 300), (wide, 2), (tiny, 2)]:
        yield _glvq_against_sklvq(problem, target)
    for distance in ("euclidean", "cauchy_schwarz"):
        yield _hlvq_against_glvq(grains, distance)


def _fitting(model: LVQ1 | ActiveLVQ | GLVQ | HLVQ, problem: Problem) -> Side:
    """Also fits the model, with the problem's prototypes and about `_STEPS` steps."""
    epochs = round(_STEPS / len(problem.X))
    model.set_params(prototypes_per_class=problem.per_class, epochs=epochs, random_state=0)
    model.fit(problem.X, problem.y)
    return side(lambda: model.fit(problem.X, problem.y))


def _as_accurate(problem: Problem, model: LVQ1 | GLVQ | HLVQ, predictions: np.ndarray) -> tuple[str, bool]:
    ours, theirs = model.score(problem.X_test, problem.y_test), problem.accuracy(predictions)
    return f"test accuracy {ours:.3f}, peer {theirs:.3f}", ours >= theirs - _ACCURACY_SLACK


def _against_r(model: LVQ1 | GLVQ, problem: Problem, target: float) -> Race:
    """R is handed its starting positions."""
    fitting = _fitting(model, problem)
    start = LVQ1(problem.per_class, epochs=0, random_state=0).fit(problem.X, problem.y)
    with r_lvq1(problem, start.prototypes_, start.prototype_labels_, model.n_steps_, _RATE) as peer:
        agreement = _as_accurate(problem, model, peer.fit_once()[1])
        ours, theirs = np.divide(in_turns(fitting, peer.seconds), model.n_steps_)
    work = f"{type(model).__name__} step, {problem.shape}"
    return Race(work, "R class::lvq1", ours, theirs, target, *agreement)


def _active_against_numpy(problem: Problem, target: float) -> Race:
    """The peer repeats our first steps, with all distances from one matrix product at each."""
    steps, centre = _SLOW_PEER_STEPS, problem.X.mean(axis=0)
    model = ActiveLVQ(
        selection="margin", learning_rate=0.3, step_size="eta/N", decay=0, snapshot_steps=(0, steps)
    )
    fitting, X = _fitting(model, problem), problem.X - centre
    start, end = (snapshot.prototypes - centre for snapshot in model.snapshots_)

    def recomputing() -> np.ndarray:
        prototypes = start.copy()
        for _ in range(steps):
            distances = (prototypes**2).sum(axis=1)[
                :, None
            ] - 2 * prototypes @ X.T  # less each example's |x|²
            by_class = distances.reshape(-1, problem.per_class, len(X)).min(axis=1)
            first, second = by_class if len(by_class) == 2 else np.partition(by_class, 1, axis=0)[:2]
            example = np.abs(second - first).argmin()
            winner = distances[:, example].argmin()
            sign = 1 if model.prototype_labels_[winner] == problem.y[example] else -1
            prototypes[winner] += sign * 0.3 / X.shape[1] * (X[example] - prototypes[winner])
        return prototypes

    ours, theirs = np.divide(in_turns(fitting, side(recomputing)), (model.n_steps_, steps))
    gap = np.abs(recomputing() - end).max()
    agreement = f"prototypes within {gap:.0e} after {steps:,} steps"
    work = f"Active LVQ step, {problem.shape}"
    return Race(work, "NumPy, recomputing", ours, theirs, target, agreement, bool(gap < 1e-9))


def _glvq_against_sklvq(problem: Problem, target: float) -> Race:
    model, epochs = GLVQ(), _SLOW_PEER_STEPS // len(problem.X)
    fitting = _fitting(model, problem)
    with sklvq("GLVQ", problem, [{"solver_params": {"max_runs": epochs}}]) as [peer]:
        agreement = _as_accurate(problem, model, peer.fit_once()[1])
        ours, theirs = np.divide(in_turns(fitting, peer.seconds), (model.n_steps_, epochs * len(problem.X)))
    return Race(f"GLVQ step, {problem.shape}", "sklvq", ours, theirs, target, *agreement)


def _hlvq_against_glvq(problem: Problem, distance: str) -> Race:
    """The last twelve columns become frequencies that favour the object's class."""
    rng = np.random.default_rng(0)
    X, X_test = (
        np.hstack([values[:, :63], [rng.dirichlet(1 + 3 * np.eye(12)[label]) for label in labels]])
        for values, labels in [(problem.X, problem.y), (problem.X_test, problem.y_test)]
    )
    problem = replace(problem, X=X, X_test=X_test)
    hlvq, glvq = HLVQ(components=(63, 12), distances=("euclidean", distance)), GLVQ()
    ours, theirs = np.divide(in_turns(_fitting(hlvq, problem), _fitting(glvq, problem)), glvq.n_steps_)
    work = f"HLVQ step, euclidean + {distance}, {problem.shape}"
    return Race(work, "our GLVQ", ours, theirs, 1 / 1.5, *_as_accurate(problem, hlvq, glvq.predict(X_test)))
