"""Train the model that users get on all labels, and picture its prototypes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from lvqscope.api.model import Model, Origin
from lvqscope.api.model_file import write_model
from lvqscope.api.pixel_sizes import pixel_sizes
from lvqscope.api.portraits import portraits_of
from lvqscope.api.training import fit_selected
from lvqscope.core.names import Source
from lvqscope.models.settings import ClassifierSettings
from lvqscope.quantify.misses import Misses
from lvqscope.workfiles.detectors import read_detectors
from lvqscope.workfiles.object_labels import read_object_labels
from lvqscope.workfiles.objects import StoredObjects
from lvqscope.workfiles.tables import read_work_table
from lvqscope.workfiles.training_set import read_training_set


def train_model(
    *,
    training_set: Path,
    index: Path,
    features: Sequence[Path],
    detectors: Path | None = None,
    outcomes: Path | None = None,
    labels: Path | None = None,
    to_model: Path,
    name: str,
    preset: str,
    source: Source,
    simulated: bool,
    pixel_size: float | None,
    component: str,
    training: Mapping[str, Any],
    seed: int,
) -> None:
    data, store = read_training_set(training_set), StoredObjects(index, features)
    classifier, errors = fit_selected(
        data, np.ones(len(data.codes), bool), ClassifierSettings(**training), seed
    )
    if (sizes := pixel_sizes(store.images, pixel_size)) is not None:
        pixel_size = float(sizes.median())
    origin = Origin(name, source, simulated, int(data.labelled.sum()), store.columns, pixel_size, preset=None)
    if used := read_detectors(detectors) if detectors else None:
        origin = replace(origin, preset=preset, detector_name=used.name, taught_with=tuple(used.taught_with))
    portraits = portraits_of(classifier, data, store.thumbnails, component)
    misses = None
    if outcomes and labels:
        misses = Misses.of(
            read_work_table(outcomes), store.objects.assign(label=read_object_labels(labels)["label"])
        )
    write_model(to_model, Model(classifier, errors, origin, portraits, used.final if used else None, misses))
