"""From a raw frame to its objects."""

from collections.abc import Sequence
from dataclasses import replace

from lvqscope.arrays import Image
from lvqscope.imaging.grains import calibrate_grains, find_grains
from lvqscope.imaging.heads import calibrate_heads, find_heads
from lvqscope.imaging.objects import Calibration, Detection
from lvqscope.imaging.rejection import AT_BORDER
from lvqscope.imaging.scene import Scene, prepare_scene


def find_objects(image: Image, calibration: Calibration) -> list[Detection]:
    """Every object in the frame from the top down, the rejected ones with their reason."""
    scene = prepare_scene(image, calibration)
    if not calibration.strength:
        calibration = calibrate([scene], calibration)
    return objects_in(scene, calibration)


def calibrate(scenes: Sequence[Scene], calibration: Calibration) -> Calibration:
    """Add what the typical object of these scenes looks like."""
    return (calibrate_heads if calibration.preset == "sperm" else calibrate_grains)(scenes, calibration)


def objects_in(scene: Scene, calibration: Calibration) -> list[Detection]:
    """As `find_objects`, for a frame that is already prepared."""
    if not calibration.strength:
        return []
    objects = (find_heads if calibration.preset == "sperm" else find_grains)(scene, calibration)
    objects.sort(key=lambda found: (found.y, found.x))
    return [
        scene.to_frame(replace(found, reason=AT_BORDER) if scene.cuts(found) else found) for found in objects
    ]
