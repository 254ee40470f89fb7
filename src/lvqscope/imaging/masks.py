"""Objects from masks made elsewhere, such as by Cellpose or ilastik."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import cv2
import numpy as np

from lvqscope.arrays import Array, Image, dense
from lvqscope.imaging.front import face_front, face_head
from lvqscope.imaging.objects import Calibration, Detection
from lvqscope.imaging.outlines import measure, outline_of_mask, widened
from lvqscope.imaging.regions import labelled_regions
from lvqscope.imaging.rejection import AT_BORDER, TOO_SMALL
from lvqscope.imaging.scene import prepare_scene, to_grey, values_at
from lvqscope.imaging.survey import survey_frames, typical_length
from lvqscope.imaging.tails import find_tails
from lvqscope.names import Polarity, Preset

_SHORTEST = 0.25
"""In typical lengths. The mask's maker has decided what an object is, so only stray pixels are rejected."""
_INSIDE_AND_OUTSIDE = np.array([-0.25, -0.15, -0.05, 0.1, 0.2, 0.3])


def objects_from_mask(image: Image, mask: Array, calibration: Calibration) -> list[Detection]:
    """One object for each connected piece of each value above zero."""
    scene = prepare_scene(image, calibration)
    found = []
    for piece in map(scene.from_frame, _pieces(mask)):
        if calibration.preset == "sperm":
            turned = face_head(scene.signal, piece, find_tails(scene, piece), calibration)
        else:
            turned = face_front(scene.signal, piece)
        too_small = piece.length < _SHORTEST * scene.object_length
        reason = AT_BORDER if scene.cuts(piece) else TOO_SMALL if too_small else ""
        found.append(scene.to_frame(replace(turned, reason=reason)))
    return found


def survey_masks(
    pairs: Iterable[tuple[Image, Array]],
    preset: Preset,
    object_length: float | None,
    polarity: Polarity | None,
) -> Calibration:
    """As `survey_frames`, with the length and the polarity read off the masked objects."""
    greys, lengths, brighter = [], [], 0.0
    for image, mask in pairs:
        greys.append(to_grey(image))
        for piece in _pieces(mask):
            rings = values_at(greys[-1], widened(piece, _INSIDE_AND_OUTSIDE * piece.width))
            brighter += piece.length * np.sign(rings[:3].mean() - np.median(rings[3:]))
            lengths.append(piece.length)
    if lengths:
        object_length = object_length or typical_length(lengths)
        polarity = polarity or ("bright" if brighter > 0 else "dark")
    return survey_frames(greys, preset, object_length, polarity)


def _pieces(mask: Array) -> Iterator[Detection]:
    # Renumbered, because the work grows with the largest value.
    labels = np.zeros(mask.shape, np.int32)
    labels[mask > 0] = dense(mask[mask > 0]) + 1
    for region, corner in labelled_regions(labels):
        for piece, offset in labelled_regions(cv2.connectedComponents(region.astype(np.uint8))[1]):
            yield measure(outline_of_mask(piece) + corner + offset)
