"""`lvqscope label`: from a data set's results to the page."""

from collections.abc import Sequence
from functools import cache

from lvqscope.errors import InputError
from lvqscope.labelling.pool import Pool
from lvqscope.labelling.server import serve
from lvqscope.planning.config import Dataset
from lvqscope.stages.labels import object_labels
from lvqscope.store import ObjectStore


def label_dataset(dataset: Dataset, port: int, open_browser: bool, classes: Sequence[str]) -> None:
    serve(load_pool(dataset), dataset.page_labels, port, open_browser, classes)


def load_pool(dataset: Dataset) -> Pool:
    """The accepted objects of a data set whose features have been computed."""
    store = ObjectStore(dataset.results)
    if store.objects.empty:
        raise InputError(f"{dataset.path}: no objects were found, so there is nothing to label.")
    own_files = [file for file in dataset.label_files if file != dataset.page_labels]
    labels = object_labels(store, dataset.path, own_files, dataset.keep_labels)[0]["label"]
    return Pool(
        name=dataset.name,
        objects=store.objects,
        rejected=store.found[~store.found["accepted"]],
        features=store.features,
        own_labels=labels[labels != ""].to_dict(),
        folder=dataset.path,
        thumbnail=cache(lambda row: store.thumbnails([row])[0]),
        seed=dataset.seed,
    )
