"""What decided single answers, taken from the model that gave each."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Any

import cv2
import numpy as np
import pandas as pd

from lvqscope.api.model import Model
from lvqscope.core.arrays import Array, Features, places_in, subset
from lvqscope.features.catalogue import PICTURES
from lvqscope.io.pictures import embedded
from lvqscope.models.interface import Classifier, Influences
from lvqscope.ui.report.prototypes import column_names
from lvqscope.workfiles.objects import StoredObjects

_FEATURES = 3
_REGION_SHAPE = (7, 12)
_REGION_LEVELS = 4  # to each side of zero

Reason = dict[str, Any]


@dataclass(frozen=True)
class HeldOut:
    """The models that answered for the labelled objects of a data set that trained its own."""

    folds: Array
    """Each object's, or −1."""
    models: Callable[[], Iterable[tuple[int, Classifier]]]


def reasons_data(
    store: StoredObjects, predictions: pd.DataFrame, rows: Array, model: Model, held_out: HeldOut | None
) -> dict[str, Any]:
    """The `reasons` for these rows, and the lists that they refer to by place."""
    features, chosen = store.features(rows, list(model.origin.columns)), predictions.iloc[rows]
    folds = np.where(chosen["label"] != "", held_out.folds[rows], -1) if held_out else np.full(len(rows), -1)
    reasons: list[Reason] = [{}] * len(rows)
    for fold, classifier in chain([(-1, model.classifier)], held_out.models() if held_out else ()):
        if (inside := folds == fold).any():
            found = _reasons(classifier, subset(features, inside), chosen["predicted"][inside])
            for place, reason in zip(np.flatnonzero(inside), found, strict=True):
                reasons[place] = reason
    named = [component for component in features if component not in PICTURES]
    ids = sorted({number for reason in reasons for number, _ in reason.get("examples", ())} - {-1})
    return {
        "reasons": reasons,
        "components": list(features),
        "features": [name for component in named for name in column_names(model, component)],
        "regionShape": _REGION_SHAPE,
        "examples": _own_examples(store, ids) if held_out else _stored_examples(model, ids),
    }


def _reasons(classifier: Classifier, features: Features, predicted: pd.Series) -> list[Reason]:
    answers, distances = (
        places_in(classifier.classes, predicted),
        classifier.classify(features).distances.copy(),
    )
    distances[np.arange(len(answers)), answers] = np.inf
    rivals = distances.argmin(axis=1)
    if contributions := classifier.contributions(features, answers, rivals):
        return [_parted({name: contributions[name][row] for name in features}) for row in range(len(answers))]
    return _examples(classifier.influences(features, answers, rivals), classifier.classes)


def _parted(amounts: dict[str, Array]) -> Reason:
    named = [values for component, values in amounts.items() if component not in PICTURES]
    reason: Reason = {"features": _largest(np.concatenate(named), _FEATURES) if named else []}
    if len(amounts) > 1:
        reason["components"] = _largest(np.array([values.sum() for values in amounts.values()]), len(amounts))
    for component, values in amounts.items():
        if shape := PICTURES.get(component):
            regions = cv2.resize(values.reshape(shape), _REGION_SHAPE[::-1], interpolation=cv2.INTER_AREA)
            levels = np.rint(_REGION_LEVELS * (1 + regions / (np.abs(regions).max() or 1))).astype(int)
            reason["regions"] = "".join(map(str, levels.ravel()))
    return reason


def _largest(amounts: Array, count: int) -> list[tuple[int, float]]:
    return [(int(place), round(float(amounts[place]), 3)) for place in np.argsort(-np.abs(amounts))[:count]]


def _examples(influences: Influences, classes: Array) -> list[Reason]:
    return [
        {"examples": list(zip(ids[weights > 0].tolist(), classes[codes[weights > 0]].tolist(), strict=True))}
        for ids, codes, weights in zip(influences.ids, influences.codes, influences.weights, strict=True)
    ]


def _own_examples(store: StoredObjects, rows: list[int]) -> dict[int, tuple[str, str]]:
    """Each training object's name and picture."""
    names, pictures = store.objects["object_id"].iloc[rows], store.thumbnails(rows)
    return {
        row: (str(name), embedded(picture) if picture else "")
        for row, name, picture in zip(rows, names, pictures, strict=True)
    }


def _stored_examples(model: Model, ids: list[int]) -> dict[int, tuple[str, str]]:
    pictures = dict(
        zip(model.classifier.remembered_ids.tolist(), model.portraits.remembered.tolist(), strict=False)
    )
    return {number: ("", embedded(pictures[number])) for number in ids if pictures.get(number)}
