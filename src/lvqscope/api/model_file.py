"""model.npz: a `Model` as named arrays. docs/results.md describes the layout of each format version."""

import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from lvqscope.api.model import Model, Origin, Portraits
from lvqscope.core.arrays import Array, below, prefixed
from lvqscope.core.errors import InputError
from lvqscope.detectors.interface import Detector
from lvqscope.detectors.storage import detector_arrays, detector_from, restored
from lvqscope.io.archive import Archive, write_archive
from lvqscope.models.interface import Classifier
from lvqscope.models.table import classifier_name, classifier_type
from lvqscope.presets import PRESETS
from lvqscope.quantify.error_model import ErrorModel
from lvqscope.quantify.misses import Misses

FORMAT_VERSION = 2


def write_model(path: Path, model: Model) -> None:
    write_archive(
        path,
        {"format_version": FORMAT_VERSION, "origin": asdict(model.origin)}
        | classifier_arrays(model.classifier)
        | prefixed("errors", model.errors.to_arrays())
        | prefixed("portraits", asdict(model.portraits))
        | prefixed("detector", detector_arrays(model.detector) if model.detector else {})
        | prefixed("misses", vars(model.misses) if model.misses else {}),
    )


def read_model(path: Path) -> Model:
    if not path.is_file():
        raise InputError(f"{path}: there is no such file.")
    try:
        with Archive(path) as archive:
            version = archive.value("format_version")
            if version > FORMAT_VERSION:
                raise InputError(
                    f"{path} has model format {version}, and this lvqscope reads up to {FORMAT_VERSION}. "
                    "Update lvqscope."
                )
            return _model(archive, version)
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


def classifier_arrays(classifier: Classifier) -> dict[str, Array]:
    return {"method": np.array(classifier_name(classifier))} | prefixed("classifier", classifier.to_arrays())


def classifier_from(arrays: Mapping[str, Array]) -> Classifier:
    method = arrays["method"].item() if "method" in arrays else "kernel"  # format 1 knew no other
    return classifier_type(method).from_arrays(below("classifier", arrays))


def _model(archive: Archive, version: int) -> Model:
    origin = archive.value("origin")
    if version == 1:
        origin, detector = _from_format_1(origin)
    else:
        detector = detector_from(archive.below("detector")) if origin["preset"] else None
    return Model(
        classifier_from(archive.arrays),
        ErrorModel.from_arrays(archive.below("errors")),
        Origin(**origin | {"taught_with": tuple(origin.get("taught_with", ()))}),
        Portraits(
            members=archive["portraits/members"],
            examples=archive["portraits/examples"],
            component=archive.value("portraits/component"),
            means=archive["portraits/means"],
            remembered=archive.arrays.get("portraits/remembered", np.empty(0, bytes)),
        ),
        detector,
        Misses(**misses) if (misses := archive.below("misses")) else None,
    )


def _from_format_1(origin: dict[str, Any]) -> tuple[dict[str, Any], Detector | None]:
    """There, the origin held the preset and the survey of its rules, under the name `calibration`."""
    if not (survey := origin.pop("calibration")):
        return origin | {"preset": None}, None
    rules = PRESETS[survey["preset"]].rules_for(origin["source"])
    return origin | {"preset": survey["preset"]}, restored(rules, survey)
