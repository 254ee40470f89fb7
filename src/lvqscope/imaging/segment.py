"""From a raw frame to its objects."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from lvqscope.arrays import Image
from lvqscope.imaging.grains import calibrate_grains, find_grains
from lvqscope.imaging.heads import calibrate_heads, find_heads
from lvqscope.imaging.objects import Calibration, Detection
from lvqscope.imaging.rejection import AT_BORDER
from lvqscope.imaging.scene import Scene, prepare_scene

# In object lengths. Larger frames are segmented tile by tile, which bounds the memory.
_TILE = 100
_MARGIN = 6


def find_objects(image: Image, calibration: Calibration) -> list[Detection]:
    """Every object in the frame from the top down, the rejected ones with their reason."""
    rows, columns = (list(_spans(side, calibration.object_length)) for side in image.shape[:2])
    objects = []
    for (top, bottom, own_rows), (left, right, own_columns) in itertools.product(rows, columns):
        scene = prepare_scene(image[top:bottom, left:right], calibration)
        known = calibration if calibration.strength else calibrate([scene], calibration)
        for found in objects_in(scene, known):
            x, y = found.x + left, found.y + top
            if round(y) in own_rows and round(x) in own_columns:
                outline = found.outline + np.array([left, top], np.float32)
                objects.append(replace(found, x=x, y=y, outline=outline))
    return sorted(objects, key=lambda found: (found.y, found.x))


def calibrate(scenes: Sequence[Scene], calibration: Calibration) -> Calibration:
    """Add what the typical object of these scenes looks like."""
    return (calibrate_heads if calibration.preset == "sperm" else calibrate_grains)(scenes, calibration)


def objects_in(scene: Scene, calibration: Calibration) -> list[Detection]:
    """The objects of a prepared frame, in the frame's pixels."""
    if not calibration.strength:
        return []
    objects = (find_heads if calibration.preset == "sperm" else find_grains)(scene, calibration)
    return [
        scene.to_frame(replace(found, reason=AT_BORDER) if scene.cuts(found) else found) for found in objects
    ]


def _spans(side: int, object_length: float) -> Iterator[tuple[int, int, range]]:
    """Where each tile starts and stops along one side, and the pixels whose objects are its to report."""
    margin = round(_MARGIN * object_length)
    cuts = np.linspace(0, side, math.ceil(side / (_TILE * object_length)) + 1).astype(int).tolist()
    for start, stop in itertools.pairwise(cuts):
        yield max(start - margin, 0), stop + margin, range(start, stop)
