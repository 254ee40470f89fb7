"""The methods that need no context: the LVQ family, and two strong peers."""

from functools import cache
from pkgutil import resolve_name
from typing import cast

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import SVC

from lvqscope.core.arrays import Array
from lvqscope.evaluation.training_set import TrainingSet
from lvqscope.models.distances import squared_euclidean
from lvqscope.models.inputs import JoinedColumns
from lvqscope.models.lvq_classifier.first_stage import Lesson
from lvqscope.models.lvq_classifier.model import LVQClassifier
from lvqscope.models.scaling import Scaler
from lvqscope.models.table import classifier_type

MOST_PEER_OBJECTS = 5_000
"""An SVM's time and memory grow with the square of this."""

_FOREST_LEVELS = 4  # in a standard deviation
_LVQ_METHODS = ("lvq1", "active_lvq", "glvq", "gmlvq")


def prototype_methods(
    data: TrainingSet, train: Array, test: Array, paper_component: str, per_class: int | None, seed: int
) -> dict[str, Array]:
    """The nearest prototype's class, trained as `training.method` would, without class weights or context."""
    present, codes = np.unique(data.codes[train], return_inverse=True)

    @cache
    def prepared(components: tuple[str, ...], fold_pictures: bool) -> tuple[Lesson, Array]:
        features = {name: data.features[name] for name in components}
        columns = JoinedColumns.of(features, data.pictures if fold_pictures else {})
        seen = columns.joined(features, train)
        scaler = Scaler.fit(seen)
        lesson = Lesson(scaler.transform(seen), codes, columns.parts, per_class, seed)
        return lesson, scaler.transform(columns.joined(features, test))

    def answers(method: str, *components: str) -> Array:
        kind = cast(type[LVQClassifier], classifier_type(method))
        lesson, new = prepared(components, kind.FOLDS_PICTURES and bool(data.pictures))
        return present[resolve_name(kind.TRAINER)(lesson).nearest(new)[0].argmin(axis=1)]

    found = {method: answers(method, *data.features) for method in _LVQ_METHODS}
    if len(data.features) > 1:
        found["gmlvq_paper_features"] = answers("gmlvq", paper_component)
    return found


def peer_methods(train: Array, codes: Array, test: Array, seed: int) -> dict[str, Array]:
    majority = np.full(len(test), np.bincount(codes).argmax())
    if len(train) > MOST_PEER_OBJECTS:
        drawn = np.random.default_rng(seed).choice(len(train), MOST_PEER_OBJECTS, replace=False)
        rows = np.union1d(drawn, np.unique(codes, return_index=True)[1])
        train, codes = train[rows], codes[rows]
    svm = SVC(kernel="precomputed", C=10).fit(_rbf_kernel(train, train), codes)
    # Trees split few distinct values twice as quickly, and no less accurately.
    coarse_train, coarse_test = (np.rint(_FOREST_LEVELS * part) for part in (train, test))
    return {
        "svm": svm.predict(_rbf_kernel(test, train)),
        "random_forest": RandomForestClassifier(random_state=seed)
        .fit(coarse_train, codes)
        .predict(coarse_test),
        "majority": majority,
    }


def _rbf_kernel(first: Array, second: Array) -> Array:
    """At scikit-learn's default width. Its own takes three times as long, and libsvm's far longer."""
    return np.exp(squared_euclidean(first, second) / -first.shape[1])
