"""calibration.json: what the survey found out about a data set's objects."""

import json
from dataclasses import asdict
from pathlib import Path

from lvqscope.formats.atomic import replacing
from lvqscope.imaging.objects import Calibration


def write_calibration(path: Path, calibration: Calibration) -> None:
    with replacing(path) as temporary:
        temporary.write_text(json.dumps(asdict(calibration), indent=2), encoding="utf-8")


def read_calibration(path: Path) -> Calibration:
    return Calibration(**json.loads(path.read_bytes()))
