"""What a few frames say about a data set: how long its objects are, and whether they are dark or bright."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from lvqscope.arrays import Array, Image
from lvqscope.imaging.objects import Calibration, Detection
from lvqscope.imaging.quality import edge_width
from lvqscope.imaging.scene import WORKING_LENGTH, blur, prepare_scene, rescale, to_grey, without_hot_pixels
from lvqscope.imaging.segment import calibrate, objects_in
from lvqscope.names import Polarity, Preset

_POLARITIES: tuple[Polarity, ...] = ("dark", "bright")
_LARGEST_SIDE = 2048
"""Larger frames are reduced or cropped to this, which bounds the survey's time and memory."""
_PROBE_LENGTH = 8
_LENGTHS = _PROBE_LENGTH * 2 ** np.arange(0, 7, 0.5)
_DISC = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (3, 3))
_CORRECTIONS = 3
_SHORTEST = 4.0
_CORE = 0.6
"""The share of a refractile head's length that shines, and is outlined."""


def survey_frames(
    images: Iterable[Image], preset: Preset, object_length: float | None, polarity: Polarity | None
) -> Calibration:
    """Measure the typical object, and fill in whichever of `object_length` and `polarity` is not given."""
    greys, zoom = _reduced(images, object_length)
    lengths = np.array([object_length * zoom]) if object_length else _LENGTHS
    polarities = (polarity,) if polarity else _POLARITIES
    evidence = sum(_blob_evidence(grey, lengths, polarities) for grey in greys)
    best_length, best_polarity = np.unravel_index(np.argmax(evidence), (len(lengths), len(polarities)))
    guess = Calibration(preset, float(lengths[best_length]), polarities[best_polarity])
    calibration, frames = _segmented(greys, guess)
    for _ in range(0 if object_length else _CORRECTIONS):
        found = [detection.length for frame in frames for detection in frame if detection.accepted]
        length = (
            typical_length(found) / (_CORE if calibration.refractile else 1) if found else guess.object_length
        )
        if abs(length / guess.object_length - 1) < 0.03:
            break
        guess = replace(guess, object_length=length)
        calibration, frames = _segmented(greys, guess)
    widths = np.array([edge_width(*pair, guess.object_length) for pair in zip(greys, frames, strict=True)])
    return replace(
        calibration,
        object_length=object_length or round(guess.object_length / zoom, 1),
        # The sharper frames set the standard, as many may be out of focus.
        edge_width=float(np.nanquantile(widths, 0.25)) if np.isfinite(widths).any() else 0.0,
    )


def typical_length(lengths: Sequence[float]) -> float:
    """The median, weighted by length so that specks count for less."""
    return max(float(np.quantile(lengths, 0.5, weights=lengths, method="inverted_cdf")), _SHORTEST)


def _reduced(images: Iterable[Image], object_length: float | None) -> tuple[list[Array], float]:
    """Grey copies, all reduced by the same factor, and that factor."""
    greys, zoom = [], 0.0
    for image in images:
        zoom = zoom or min(
            1.0, WORKING_LENGTH / object_length if object_length else _LARGEST_SIDE / max(image.shape)
        )
        grey = rescale(without_hot_pixels(to_grey(image)), zoom)
        top, left = (max(side - _LARGEST_SIDE, 0) // 2 for side in grey.shape)
        greys.append(grey[top : top + _LARGEST_SIDE, left : left + _LARGEST_SIDE].copy())
    return greys, zoom or 1.0


def _blob_evidence(grey: Array, lengths: Array, polarities: Sequence[Polarity]) -> Array:
    """How much of the frame's contrast lies in blobs of each length and polarity."""
    evidence = np.zeros((len(lengths), len(polarities)))
    unit = 0.0
    for row, length in enumerate(lengths):
        if row and length > min(grey.shape) / 2:
            break
        scene = prepare_scene(
            rescale(grey, _PROBE_LENGTH / length), Calibration("sperm", _PROBE_LENGTH, "bright")
        )
        unit = unit or scene.brightness
        for column, polarity in enumerate(polarities):
            signal = scene.signal * (scene.brightness / unit * (1 if polarity == "bright" else -1))
            solid = cv2.morphologyEx(np.maximum(signal, 0), cv2.MORPH_OPEN, _DISC)
            response = _roundness(blur(solid, 0.2 * _PROBE_LENGTH))
            # Without the factor, the many specks of a dirty slide would outvote its few cells.
            evidence[row, column] = length**1.5 * (response**3).sum()
    # The root keeps one frame with an air bubble from outvoting the others.
    return np.sqrt(evidence)


def _roundness(smooth: Array) -> Array:
    """How sharply the image bends down in its flattest direction: 0 along tails, rims and edges."""
    xx, xy, yy = (cv2.Sobel(smooth, cv2.CV_32F, 2 - order, order) for order in range(3))
    return np.maximum(-(xx + yy) / 2 - cv2.magnitude((xx - yy) / 2, xy), 0)


def _segmented(greys: list[Array], guess: Calibration) -> tuple[Calibration, list[list[Detection]]]:
    """The calibration that goes with a length and a polarity, and what it finds in each frame."""
    scenes = [prepare_scene(grey, guess) for grey in greys]
    calibration = calibrate(scenes, guess)
    return calibration, [objects_in(scene, calibration) for scene in scenes]
