"""Replay known labels through the labelling page's code, beside random order and scikit-activeml."""

import argparse
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from skactiveml.classifier import SklearnClassifier
from skactiveml.pool import UncertaintySampling
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.isotonic import isotonic_regression
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from benchmarks.pipeline import run_example
from lvqscope.core.arrays import Array, Features
from lvqscope.models.interface import Classifier
from lvqscope.models.settings import ClassifierSettings
from lvqscope.models.splits import deal_groups
from lvqscope.store import ObjectStore
from lvqscope.ui.page.gallery import Answer
from lvqscope.ui.page.progress import estimate_accuracy, estimate_gain
from lvqscope.ui.page.refitter import Refitter
from lvqscope.ui.page.selection import Selector

SETS = ("anuka", "smids", "polen23e")
FOLDS = 4
GROWTH = 1.08  # every method refits each time the labels have grown by this factor
ACTIVE_LIMIT = 400
WITHIN = 0.01
SETTLED = 5  # a curve that has stayed at the goal for this many refits is not followed further


@dataclass
class Trial:
    """A pool to choose from, whose rows count from zero, and a test part that nothing else sees."""

    features: Features
    labels: Array
    test_features: Features
    test_labels: Array
    settings: ClassifierSettings
    seed: int
    stops: list[tuple[int, float, bool]] = field(default_factory=list)
    """When the page first said to stop: the labels, the accuracy, and whether its interval held that."""

    def read(self, rows: Array) -> Features:
        return {name: part[rows] for name, part in self.features.items()}

    def fit(self, rows: Array) -> Classifier | None:
        refitter = Refitter(self.read, self.settings, self.seed)
        refitter.hold(np.sort(rows))
        return refitter.fit(rows, self.labels[rows])[0] if len(set(self.labels[rows])) > 1 else None

    def score(self, model: Classifier | None) -> float:
        if model is None:
            return 0.0
        answers = model.classify(self.test_features).probabilities.argmax(axis=1)
        return float(np.mean(model.classes[answers] == self.test_labels))


Method = Callable[[Trial, Array], Iterator[float]]
"""Yields the test accuracy at each of the given numbers of labels."""


def page(trial: Trial, budgets: Array, advice: bool = True) -> Iterator[float]:
    selector = Selector(trial.read, len(trial.labels), trial.settings, trial.seed)
    answers: dict[int, Answer] = {}
    for budget in budgets:
        while len(answers) < budget and (pick := selector.pick(answers)):
            answers[pick[0]] = Answer(trial.labels[pick[0]], pick[1])
        selector.refit(answers)
        accuracy = trial.score(selector.opinion and selector.opinion.model)
        if advice and not trial.stops and (gain := estimate_gain(selector, answers)) and gain.enough:
            shown = estimate_accuracy(selector.refitter, answers)
            trial.stops.append((budget, accuracy, bool(shown and shown.low <= accuracy <= shown.high)))
        yield accuracy


def random_order(trial: Trial, budgets: Array) -> Iterator[float]:
    order = np.random.default_rng(trial.seed).permutation(len(trial.labels))
    return (trial.score(trial.fit(order[:budget])) for budget in budgets)


def peer_with_our_model(trial: Trial, budgets: Array) -> Iterator[float]:
    rows = np.arange(len(trial.labels))[:, None]
    for fitted in _uncertainty_sampling(_OurModel(lambda: trial), rows, trial, budgets):
        yield trial.score(fitted.estimator_.model_)


def peer_with_logistic_regression(trial: Trial, budgets: Array) -> Iterator[float]:
    both = np.vstack([np.hstack(list(part.values())) for part in (trial.features, trial.test_features)])
    size = len(trial.labels)
    spread = both[:size].std(axis=0)
    pool, test = np.split((both - both[:size].mean(axis=0)) / np.where(spread > 0, spread, 1), [size])
    for fitted in _uncertainty_sampling(LogisticRegression(max_iter=1000), pool, trial, budgets):
        yield float(np.mean(np.unique(trial.labels)[fitted.predict(test)] == trial.test_labels))


def _uncertainty_sampling(
    model: BaseEstimator, pool: Array, trial: Trial, budgets: Array
) -> Iterator[SklearnClassifier]:
    """Margin sampling, after random labels of two classes."""
    classes, codes = np.unique(trial.labels, return_inverse=True)
    classifier = SklearnClassifier(
        model, classes=np.arange(len(classes)), missing_label=-1, random_state=trial.seed
    )
    strategy = UncertaintySampling("margin_sampling", missing_label=-1, random_state=trial.seed)
    known = np.full(len(codes), -1)
    order = np.random.default_rng(trial.seed).permutation(len(codes))
    for budget in budgets:
        if len(set(known[known >= 0])) < 2:
            rows = order[:budget]
        else:
            rows = strategy.query(
                pool, known, classifier, fit_clf=False, batch_size=int(budget - np.sum(known >= 0))
            )
        known[rows] = codes[rows]
        yield classifier.fit(pool, known)


class _OurModel(ClassifierMixin, BaseEstimator):
    """The page's classifier for the peer. Its input is row numbers. A function survives cloning uncopied."""

    def __init__(self, trial: Callable[[], Trial]) -> None:
        self.trial = trial

    def fit(self, X: Array, y: Array) -> "_OurModel":
        self.classes_, self.model_ = np.unique(y), self.trial().fit(X[:, 0].astype(int))
        return self

    def predict_proba(self, X: Array) -> Array:
        return self.model_.classify(self.trial().read(X[:, 0].astype(int))).probabilities


METHODS: dict[str, Method] = {
    "The page": page,
    "Random order": random_order,
    "scikit-activeml, same model": peer_with_our_model,
    "scikit-activeml, logistic regression": peer_with_logistic_regression,
}


def trials(
    features: Features, labels: Array, twins: Array, settings: ClassifierSettings, count: int
) -> Iterator[Trial]:
    """Repeated stratified cross-validation, with identical images on one side."""
    for seed in range(count):
        test = (
            deal_groups(np.unique(labels, return_inverse=True)[1], twins, FOLDS, seed // FOLDS)
            == seed % FOLDS
        )
        pool, held = ({name: part[rows] for name, part in features.items()} for rows in (~test, test))
        yield Trial(pool, labels[~test], held, labels[test], settings, seed)


def labels_needed(method: Method, runs: list[Trial], goal: float) -> str:
    """Where the mean curve reaches `goal`. It is made monotone, so that one lucky point does not count."""
    limit = min(len(run.labels) for run in runs)
    limit = limit if method is random_order else min(limit, ACTIVE_LIMIT)
    budgets = np.unique(np.geomspace(4, limit, round(np.log(limit / 4) / np.log(GROWTH))).round().astype(int))
    means = []
    for accuracies in zip(*(method(run, budgets) for run in runs), strict=True):
        means.append(np.mean(accuracies))
        # The page goes on, to show when it would tell its user to stop.
        if method is not page and min(means[-SETTLED:]) >= goal:
            break
    curve = isotonic_regression(means)
    if curve[-1] < goal:
        return f"over {limit} ({curve[-1]:.3f})"
    reached = np.argmax(curve >= goal)
    around = slice(max(reached - 1, 0), reached + 1)
    return f"{np.interp(goal, curve[around], budgets[around]):.0f}"


def with_all_labels(runs: list[Trial]) -> float:
    return float(np.mean([run.score(run.fit(np.arange(len(run.labels)))) for run in runs]))


def short_report(name: str, runs: list[Trial]) -> str:
    best = with_all_labels(runs)
    needed = labels_needed(partial(page, advice=False), runs, best - WITHIN)
    return f"| {name} | {len(runs[0].labels)} | {best:.3f} | {needed} |"


def report(name: str, runs: list[Trial]) -> str:
    best = with_all_labels(runs)
    needed = [labels_needed(method, runs, best - WITHIN) for method in METHODS.values()]
    stops = np.array([stop for run in runs for stop in run.stops]).reshape(-1, 3)
    stopped = f"{len(stops)} of {len(runs)}"
    if len(stops):
        stopped += f", at {np.median(stops[:, 0]):.0f} labels and {stops[:, 1].mean():.3f}"
    cells = [
        name,
        str(len(runs[0].labels)),
        f"{best:.3f}",
        *needed,
        stopped,
        f"{stops[:, 2].sum():.0f} of {len(stops)}",
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--runs", type=int, default=16)
    parser.add_argument("--method", default="auto")
    parser.add_argument("--short", action="store_true", help="only the labels that the page needs")
    options = parser.parse_args()
    settings = ClassifierSettings(method=options.method)
    # The first labels of a run may be all of one class, or each of another.
    warnings.filterwarnings("ignore", category=UserWarning, module="skactiveml|sklearn")
    header = ["Set", "Pool", "All labels", *METHODS, "Page said stop", "Its interval held"]
    header = header[:4] if options.short else header
    print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|", flush=True)
    for name in options.sets:
        store = ObjectStore(run_example(name, "features"))
        features = store.features(np.arange(len(store.objects)))
        twins = np.unique(np.hstack(list(features.values())), axis=0, return_inverse=True)[1]
        with threadpool_limits(1):
            runs = list(trials(features, store.objects["label"].to_numpy(str), twins, settings, options.runs))
            print((short_report if options.short else report)(name, runs), flush=True)


if __name__ == "__main__":
    main()
