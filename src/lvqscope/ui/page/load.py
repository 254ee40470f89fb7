"""From a data set's results to what the page offers."""

from functools import cache
from pathlib import Path

import pandas as pd

from lvqscope.api.object_labels import object_labels, without_sole_class
from lvqscope.core.errors import InputError
from lvqscope.models.settings import ClassifierSettings
from lvqscope.ui.page.gallery import Gallery
from lvqscope.workfiles.objects import StoredObjects


def load_gallery(
    name: str,
    store: StoredObjects,
    folder: Path,
    own_labels: pd.DataFrame | None,
    training: ClassifierSettings,
    seed: int,
) -> Gallery:
    """The accepted objects of a data set whose features have been computed."""
    if store.objects.empty:
        raise InputError(f"{folder}: no objects were found, so there is nothing to label.")
    labels = object_labels(store.found, None if own_labels is None else without_sole_class(own_labels))[0][
        "label"
    ]
    return Gallery(
        name=name,
        objects=store.objects,
        rejected=store.found[~store.found["accepted"]],
        features=store.features,
        own_labels=labels[labels != ""].to_dict(),
        folder=folder,
        thumbnail=cache(lambda row: store.thumbnails([row])[0]),
        seed=seed,
        training=training,
    )
