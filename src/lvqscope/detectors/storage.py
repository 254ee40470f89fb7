"""A detector as named arrays, without pickle. Model files hold these."""

import json
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from lvqscope.core.arrays import Array, below, prefixed
from lvqscope.detectors.interface import Detector
from lvqscope.detectors.table import detector_name, detector_type


def detector_arrays(detector: Detector) -> dict[str, Array]:
    """`name`, the plain `values` as JSON, arrays under `arrays/`, and inner detectors under `parts/`."""
    arrays: dict[str, Array] = {}
    values = {}
    for field in fields(detector):
        value = getattr(detector, field.name)
        if isinstance(value, Detector):
            arrays |= prefixed(f"parts/{field.name}", detector_arrays(value))
        elif isinstance(value, np.ndarray):
            arrays[f"arrays/{field.name}"] = value
        else:
            values[field.name] = value
    return arrays | {"name": np.array(detector_name(detector)), "values": np.array(json.dumps(values))}


def detector_from(arrays: Mapping[str, Array]) -> Detector:
    parts = below("parts", arrays)
    inner = {name: detector_from(below(name, parts)) for name in {key.split("/")[0] for key in parts}}
    return restored(
        arrays["name"].item(), json.loads(arrays["values"].item()) | below("arrays", arrays) | inner
    )


def restored(name: str, state: Mapping[str, Any]) -> Detector:
    """Detection may improve under a stored model: fields that have gone are dropped, and new ones default."""
    kind = detector_type(name)
    return kind(**{field.name: state[field.name] for field in fields(kind) if field.name in state})
