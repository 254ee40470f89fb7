"""From a raw frame to its objects."""

from dataclasses import replace

from lvqscope.arrays import Image
from lvqscope.imaging.front import face_front
from lvqscope.imaging.objects import Calibration, Detection
from lvqscope.imaging.outlines import measure
from lvqscope.imaging.rejection import AT_BORDER, TOO_FAINT, TOO_SMALL
from lvqscope.imaging.scene import prepare_scene
from lvqscope.imaging.seeds import find_seeds
from lvqscope.imaging.tracing import trace


def find_objects(image: Image, calibration: Calibration) -> list[Detection]:
    """Every object in the frame, the rejected ones with their reason."""
    scene = prepare_scene(image, calibration.object_length, calibration.polarity)
    seeds, length = find_seeds(scene), scene.object_length
    rows, columns = scene.signal.shape
    found: list[Detection] = []
    for (x, y), strength in zip(seeds.points, seeds.strengths, strict=True):
        if strength < 0.25 * calibration.contrast:
            break
        new = face_front(scene.signal, measure(trace(scene.signal, x, y, length)))
        if any(abs(complex(new.x - old.x, new.y - old.y)) < 0.4 * length for old in found):
            continue
        if new.outline.min() < 0 or (new.outline > (columns - 1, rows - 1)).any():
            new = replace(new, reason=AT_BORDER)
        elif new.length < 0.5 * length:
            new = replace(new, reason=TOO_SMALL)
        elif strength < (0.45 if calibration.preset == "sperm" else 0.25) * calibration.contrast:
            new = replace(new, reason=TOO_FAINT)
        found.append(new)
    return [scene.to_frame(detection) for detection in found]
