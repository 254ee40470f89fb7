"""A data set's `Detectors`: each one's arrays under its role, and the other fields as `facts`."""

from pathlib import Path

from lvqscope.api.detecting import Detectors
from lvqscope.core.arrays import prefixed
from lvqscope.detectors.storage import detector_arrays, detector_from
from lvqscope.io.archive import Archive, write_archive


def write_detectors(path: Path, detectors: Detectors | None) -> None:
    """None stands for a part of the marked frames that could not be held out."""
    if detectors is None:
        return write_archive(path, {"facts": None})
    facts = dict(vars(detectors))
    entries = prefixed("final", detector_arrays(facts.pop("final")))
    for part, detector in facts.pop("by_part").items():
        entries |= prefixed(f"without{part}", detector_arrays(detector))
    return write_archive(path, entries | {"facts": facts})


def read_optional_detectors(path: Path) -> Detectors | None:
    with Archive(path) as archive:
        if (facts := archive.value("facts")) is None:
            return None
        by_part = {
            part: detector_from(archive.below(f"without{part}")) for part in set(facts["parts"].values())
        }
        return Detectors(detector_from(archive.below("final")), by_part=by_part, **facts)


def read_detectors(path: Path) -> Detectors:
    detectors = read_optional_detectors(path)
    assert detectors
    return detectors
