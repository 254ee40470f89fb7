"""Objects from masks made elsewhere, such as by Cellpose or ilastik."""

from collections.abc import Iterable

import cv2
import numpy as np

from lvqscope.arrays import Array, Image
from lvqscope.imaging.front import face_front
from lvqscope.imaging.objects import Calibration, Detection
from lvqscope.imaging.outlines import measure, outline_of_mask
from lvqscope.imaging.scene import prepare_scene
from lvqscope.imaging.survey import survey_frames
from lvqscope.names import Polarity, Preset


def objects_from_mask(image: Image, mask: Array, calibration: Calibration) -> list[Detection]:
    """One object for each connected piece of each value above zero."""
    scene = prepare_scene(image, calibration.object_length, calibration.polarity)
    return [scene.to_frame(face_front(scene.signal, scene.from_frame(piece))) for piece in _pieces(mask)]


def survey_masks(
    pairs: Iterable[tuple[Image, Array]],
    preset: Preset,
    object_length: float | None,
    polarity: Polarity | None,
) -> Calibration:
    images, masks = zip(*pairs, strict=True)
    lengths = [piece.length for mask in masks for piece in _pieces(mask)]
    return survey_frames(images, preset, object_length or float(np.median(lengths or [30])), polarity)


def _pieces(mask: Array) -> list[Detection]:
    found = []
    for value in np.unique(mask[mask > 0]):
        count, pieces = cv2.connectedComponents((mask == value).astype(np.uint8))
        found += [measure(outline_of_mask(pieces == piece)) for piece in range(1, count)]
    return found
