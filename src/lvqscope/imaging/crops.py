"""Find the one object that a crop shows."""

from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from lvqscope.arrays import Array, Image
from lvqscope.imaging.front import face_front
from lvqscope.imaging.objects import Calibration, Detection
from lvqscope.imaging.outlines import measure, outline_of_mask
from lvqscope.names import Polarity, Preset

_WORKING_SIZE = 96


def survey_crops(
    images: Iterable[Image], preset: Preset, object_length: float | None, polarity: Polarity | None
) -> Calibration:
    """The typical length and the polarity of the objects in some crops, where they are not given."""
    found = [_locate(image, preset) for image in images]
    return Calibration(
        preset,
        object_length or float(np.median([detection.length for detection, _ in found])),
        polarity or ("bright" if np.median([contrast for _, contrast in found]) > 0 else "dark"),
    )


def locate_in_crop(image: Image, calibration: Calibration) -> Detection:
    """The object nearest the middle of the crop."""
    return _locate(image, calibration.preset)[0]


def _locate(image: Image, preset: Preset) -> tuple[Detection, float]:
    rows, columns = image.shape[:2]
    zoom = min(1.0, _WORKING_SIZE / max(rows, columns))
    small = np.atleast_3d(cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA))
    border = np.concatenate([small[0], small[-1], small[:, 0], small[:, -1]])
    difference = small - np.median(border, axis=0)
    signal = cv2.GaussianBlur(np.linalg.norm(difference, axis=2), (0, 0), 1)
    mask = _central_blob(signal, preset)
    detection = face_front(signal, measure(outline_of_mask(mask)))
    enlarged = measure((detection.outline + 0.5) / zoom - 0.5)
    return replace(enlarged, angle=detection.angle), float(difference[mask].mean())


def _central_blob(signal: Array, preset: Preset) -> Array:
    rows, columns = signal.shape
    nearness = cv2.getGaussianKernel(rows, rows / 6) @ cv2.getGaussianKernel(columns, columns / 6).T
    seed = np.unravel_index(np.argmax(cv2.GaussianBlur(signal, (0, 0), 2) * nearness), signal.shape)
    mask = (signal >= (0.35 if preset == "sperm" else 0.2) * signal[seed]).astype(np.uint8)
    if preset == "sperm":
        mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7)))
    mask[seed] = 1
    _, pieces = cv2.connectedComponents(mask)
    return pieces == pieces[seed]
