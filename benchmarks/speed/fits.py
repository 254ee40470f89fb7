"""GLVQ and GMLVQ against sklvq's solvers: each side's quickest whole fit to the same test accuracy."""

from collections.abc import Iterator

from sklearn.datasets import load_breast_cancer, load_digits, load_wine, make_classification
from sklearn.preprocessing import scale

from benchmarks.speed.peers import sklvq
from benchmarks.speed.problems import Problem, clouds, halves
from benchmarks.speed.race import Race, in_turns, side
from lvqscope import GLVQ, GMLVQ

_TARGET = 5
_SLACK = 0.01
_FINALISTS = 3
_EPOCHS = (1, 2, 3, 5, 10, 20, 50)
_SOLVERS = [
    *(("lbfgs", {"options": {"maxiter": rounds}}) for rounds in _EPOCHS),
    *(("sgd", {"max_runs": rounds, "batch_size": batch}) for rounds in (1, 2, 3, 10) for batch in (0, 32)),
    ("sgd", {"max_runs": 1}),
    ("adam", {"max_runs": 1}),
    ("waypoint-gradient-descent", {"max_runs": 10}),
]


def races() -> Iterator[Race]:
    X, y = load_digits(return_X_y=True)
    digits = halves("digits", (X - X.mean(axis=0)) / X.std(), y, 2)
    for problem in (digits, clouds(459, 75, 12, 8), clouds(1231, 665, 2, 4)):
        yield _to_equal_accuracy(GLVQ, problem)
    synthetic = make_classification(3000, 75, n_informative=12, n_classes=6, class_sep=1.5, random_state=0)
    for name, (X, y), per_class in [
        ("digits", load_digits(return_X_y=True), 2),
        ("synthetic", synthetic, 2),
        ("breast cancer", load_breast_cancer(return_X_y=True), 1),
        ("wine", load_wine(return_X_y=True), 1),
    ]:
        yield _to_equal_accuracy(
            GMLVQ, halves(name, scale(X), y, per_class)
        )  # sklvq does not scale its input


def _to_equal_accuracy(estimator: type[GLVQ | GMLVQ], problem: Problem) -> Race:
    """The goal is to come within a point of sklvq's best test accuracy."""
    settings = [{"solver_type": solver, "solver_params": options} for solver, options in _SOLVERS]
    with sklvq(estimator.__name__, problem, settings) as peers:
        peers[0].fit_once()  # or the first solver would be tried cold
        trials = [peer.fit_once() for peer in peers]
        goal = max(problem.accuracy(predictions) for _, predictions in trials) - _SLACK
        good = [
            index for index, (_, predictions) in enumerate(trials) if problem.accuracy(predictions) >= goal
        ]
        finalists = sorted(good, key=lambda index: trials[index][0])[:_FINALISTS]

        for epochs in _EPOCHS:
            model = estimator(problem.per_class, epochs=epochs, random_state=0).fit(problem.X, problem.y)
            if (accuracy := model.score(problem.X_test, problem.y_test)) >= goal:
                break
        ours, *theirs = in_turns(
            side(lambda: model.fit(problem.X, problem.y)), *(peers[index].seconds for index in finalists)
        )
    peer_seconds, fastest = min(zip(theirs, finalists, strict=True))
    return Race(
        work=f"{estimator.__name__} fit to equal accuracy, {problem.name}, {problem.shape}",
        peer=f"sklvq, {_SOLVERS[fastest][0]}",
        our_seconds=ours,
        peer_seconds=peer_seconds,
        target=_TARGET,
        agreement=f"test accuracy {accuracy:.3f}, goal {goal:.3f}",
        agrees=bool(accuracy >= goal),
    )
