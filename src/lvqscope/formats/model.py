"""model.npz: a trained model and all that is needed to apply it. docs/results.md describes the layout."""

import zipfile
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path

from lvqscope.arrays import Array
from lvqscope.classifier.model import PrototypeClassifier
from lvqscope.errors import InputError
from lvqscope.evaluation.error_model import ErrorModel
from lvqscope.formats.archive import Archive, prefixed, write_archive
from lvqscope.imaging.objects import Calibration
from lvqscope.names import Source

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Origin:
    """What a model was trained on, and how new images must be read to match."""

    dataset: str
    source: Source
    simulated: bool
    labelled_objects: int
    columns: dict[str, list[str]]
    calibration: Calibration | None
    pixel_size: float | None


@dataclass(frozen=True)
class Portraits:
    """What each prototype looks like, taken from the training objects nearest to it."""

    members: Array
    """How many training objects of its class each prototype wins."""
    examples: Array
    """(prototypes, a few) JPEG bytes; empty for tables."""
    component: str
    means: Array
    """The members' mean in `component`: pixels if that is a picture, or else in standard deviations."""


@dataclass(frozen=True)
class Model:
    classifier: PrototypeClassifier
    errors: ErrorModel
    origin: Origin
    portraits: Portraits


def write_model(path: Path, model: Model) -> None:
    entries = {"format_version": FORMAT_VERSION, "origin": asdict(model.origin)}
    write_archive(
        path,
        entries
        | prefixed("classifier", model.classifier.to_arrays())
        | prefixed("errors", model.errors.to_arrays())
        | prefixed("portraits", asdict(model.portraits)),
    )


def read_model(path: Path) -> Model:
    try:
        with Archive(path) as archive:
            version = archive.value("format_version")
            if version > FORMAT_VERSION:
                raise InputError(
                    f"{path} has model format {version}, and this lvqscope reads up to {FORMAT_VERSION}. "
                    "Update lvqscope."
                )
            return _model(archive)
    except InputError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        LookupError,
        TypeError,
        ValueError,
        RuntimeError,
    ) as error:
        raise InputError(
            f"{path} is damaged or is not an lvqscope model. Copy it again, or train it again."
        ) from error


def _model(archive: Archive) -> Model:
    origin = archive.value("origin")
    calibration = origin["calibration"] and Calibration(**origin["calibration"])
    return Model(
        PrototypeClassifier.from_arrays(archive.below("classifier")),
        ErrorModel.from_arrays(archive.below("errors")),
        Origin(**origin | {"calibration": calibration}),
        Portraits(
            members=archive["portraits/members"],
            examples=archive["portraits/examples"],
            component=archive.value("portraits/component"),
            means=archive["portraits/means"],
        ),
    )
