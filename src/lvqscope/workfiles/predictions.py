"""`Predictions`, field by field."""

from pathlib import Path

from lvqscope.api.prediction import Predictions
from lvqscope.workfiles.packed import PackedArchive, write_packed


def write_predictions(path: Path, predictions: Predictions) -> None:
    write_packed(path, vars(predictions))


def read_predictions(path: Path) -> Predictions:
    with PackedArchive(path) as archive:
        return Predictions(archive.table("objects"), archive.table("samples"), archive["suspects"])
