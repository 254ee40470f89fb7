"""Train the model that users get on all labels, and picture its prototypes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from lvqscope.arrays import places_in, subset
from lvqscope.classifier.model import PrototypeClassifier
from lvqscope.evaluation.selected import fit_selected
from lvqscope.evaluation.training_set import TrainingSet, read_training_set
from lvqscope.formats.calibration import read_calibration
from lvqscope.formats.model import Model, Origin, Portraits, write_model
from lvqscope.names import Source
from lvqscope.store import ObjectStore

_EXAMPLES = 3


def train_model(
    output: Path,
    training_file: Path,
    calibration: Path | None,
    *,
    name: str,
    source: Source,
    simulated: bool,
    pixel_size: float | None,
    component: str,
    training: Mapping[str, Any],
    seed: int,
) -> None:
    data = read_training_set(training_file)
    classifier, errors = fit_selected(data, np.ones(len(data.codes), dtype=bool), training, seed)
    store = ObjectStore(output.parent)
    origin = Origin(
        dataset=name,
        source=source,
        simulated=simulated,
        labelled_objects=int(data.labelled.sum()),
        columns=store.columns,
        calibration=read_calibration(calibration) if calibration else None,
        pixel_size=pixel_size,
    )
    write_model(output, Model(classifier, errors, origin, _portraits(classifier, data, store, component)))


def _portraits(
    classifier: PrototypeClassifier, data: TrainingSet, store: ObjectStore, component: str
) -> Portraits:
    known = np.flatnonzero(data.labelled)
    evidence = classifier.classify(subset(data.features, data.labelled))
    own_class = np.arange(len(known)), places_in(classifier.classes, data.classes)[data.codes[known]]
    winners, distances = evidence.prototypes[own_class], evidence.distances[own_class]
    values = (
        data.features[component] if component in data.pictures else data.scaled([component], data.labelled)
    )

    count = len(classifier.prototype_classes)
    means = np.zeros((count, values.shape[1]), dtype=np.float32)
    nearest = np.full((count, _EXAMPLES), -1)
    for prototype in np.unique(winners):
        members = np.flatnonzero(winners == prototype)
        members = known[members[np.argsort(distances[members], kind="stable")]]
        means[prototype] = values[members].mean(axis=0)
        nearest[prototype, : len(members)] = data.rows[members[:_EXAMPLES]]
    examples = np.full(nearest.shape, b"", dtype=object)
    examples[nearest >= 0] = store.thumbnails(nearest[nearest >= 0])
    return Portraits(np.bincount(winners, minlength=count), examples.astype(bytes), component, means)
