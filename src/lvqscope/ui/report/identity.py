"""What a data set's results were made from, so that a printed page can be traced to its run."""

from pathlib import Path

import pandas as pd

from lvqscope.api.model import Model
from lvqscope.core.fingerprint import fingerprint
from lvqscope.core.names import Source
from lvqscope.core.wording import counted
from lvqscope.models.table import classifier_name
from lvqscope.workfiles.objects import StoredObjects


def input_identity(path: Path, source: Source, store: StoredObjects) -> str:
    """The fingerprint is of the pixels or values, so a renamed or converted file leaves it as it is."""
    read = store.objects if source == "table" else store.images
    noun = {"table": "row", "crops": "crop", "frames": "frame"}[source]
    contents = fingerprint(read["content"].sort_values().to_numpy())
    return f"{path.as_posix()}: {counted(len(read), noun)}, fingerprint {contents}"


def label_identity(labels: pd.Series) -> str:
    given = labels[labels != ""]
    if given.empty:
        return "none"
    return f"{len(given):,}, fingerprint {fingerprint(pd.util.hash_pandas_object(given).to_numpy())}"


def model_identity(file: Path, model: Model) -> str:
    origin = model.origin
    return (
        f"{file.as_posix()}: {classifier_name(model.classifier)}, trained on "
        f"{counted(origin.labelled_objects, 'label')} of {origin.dataset}, "
        f"SHA-256 {fingerprint(file.read_bytes())}…"
    )
