"""`Predictions`, field by field."""

from pathlib import Path

from lvqscope.api.prediction import Predictions
from lvqscope.io.archive import Archive, write_archive


def write_predictions(path: Path, predictions: Predictions) -> None:
    write_archive(path, vars(predictions))


def read_predictions(path: Path) -> Predictions:
    with Archive(path) as archive:
        return Predictions(archive.table("objects"), archive.table("samples"), archive["suspects"])
