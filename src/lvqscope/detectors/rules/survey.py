"""What a few frames say about a data set: how long its objects are, and whether they are dark or bright."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Generic, TypeVar

import cv2
import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Detection
from lvqscope.core.names import Polarity
from lvqscope.core.pixels import blur, rescale, to_grey, without_hot_pixels
from lvqscope.detectors.quality import edge_width
from lvqscope.detectors.rules.scene import WORKING_LENGTH, prepare_scene

if TYPE_CHECKING:
    from lvqscope.detectors.rules.base import Rules

AnyRules = TypeVar("AnyRules", bound="Rules")

_POLARITIES: tuple[Polarity, ...] = ("dark", "bright")
_LARGEST_SIDE = 2048
"""Larger frames are reduced or cropped to this, which bounds the survey's time and memory."""
_SURVEYED_LENGTHS = 80
_PROBE_LENGTH = 8
"""Each length is probed on a copy in which it spans 8 pixels, flattened the same way for both polarities."""
_LENGTHS = _PROBE_LENGTH * 2 ** np.arange(0, 7, 0.5)
_DISC = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (3, 3))
_CORRECTIONS = 3
_SHORTEST = 4.0


@dataclass(frozen=True)
class _Trial(Generic[AnyRules]):
    """A length and a polarity, surveyed on the frames, and the objects that it accepts."""

    rules: AnyRules
    objects: list[Detection]

    @property
    def elongation(self) -> float:
        """0 for round objects, and for none."""
        return float(np.median([found.length / found.width - 1 for found in self.objects] or 0))


def survey_frames(
    kind: type[AnyRules], images: Iterable[Image], object_length: float | None, polarity: Polarity | None
) -> AnyRules:
    """Measure the typical object, and fill in whichever of `object_length` and `polarity` is not given."""
    copies, zoom = _reduced(images, object_length)
    lengths = np.array([object_length * zoom]) if object_length else _LENGTHS
    polarities = (polarity,) if polarity else _POLARITIES
    # The root keeps one frame with an air bubble from outvoting the others.
    votes = (
        np.sqrt(_blob_evidence(to_grey(copy.astype(np.float32)), lengths, polarities)) for copy in copies
    )
    evidence = sum(votes, start=np.zeros((len(lengths), len(polarities))))
    column = int(evidence.max(axis=0).argmax())
    rows = _peak_rows(evidence[:, column])[: kind.SIZES_TRIED]
    trials = {row: _tried(copies, kind(float(lengths[row]), polarities[column])) for row in rows}
    # Where blobs come in two sizes, the heads are those that are not round, as specks and other cells are.
    trial = trials[max(rows, key=lambda row: evidence[row, column] * trials[row].elongation)]
    if not object_length:
        trial = _corrected(copies, trial)
    length = object_length or round(trial.rules.object_length / zoom, 1)
    return replace(trial.rules, object_length=length)


def typical_length(lengths: Sequence[float]) -> float:
    """The median, weighted by length so that specks count for less."""
    return max(float(np.quantile(lengths, 0.5, weights=lengths, method="inverted_cdf")), _SHORTEST)


def _reduced(images: Iterable[Image], object_length: float | None) -> tuple[list[Array], float]:
    """Copies in half precision, all reduced by the same factor, and that factor."""
    copies, zoom = [], 0.0
    for image in images:
        zoom = zoom or min(
            1.0, WORKING_LENGTH / object_length if object_length else _LARGEST_SIDE / max(image.shape)
        )
        channels = cv2.split(_middle(image, round(_LARGEST_SIDE / zoom)))
        small = cv2.merge([rescale(without_hot_pixels(channel), zoom) for channel in channels])
        copies.append((small / (np.abs(small).max() or 1)).astype(np.float16))
    return copies, zoom or 1.0


def _middle(image: Array, side: int) -> Image:
    top, left = (max(size - side, 0) // 2 for size in image.shape[:2])
    return np.ascontiguousarray(image[top : top + side, left : left + side], np.float32)


def _blob_evidence(grey: Array, lengths: Array, polarities: Sequence[Polarity]) -> Array:
    """How much of the frame's contrast lies in blobs of each length and polarity."""
    evidence = np.zeros((len(lengths), len(polarities)))
    unit = 0.0
    for row, length in enumerate(lengths[lengths <= max(min(grey.shape) / 2, lengths[0])]):
        scene = prepare_scene(rescale(grey, _PROBE_LENGTH / length), _PROBE_LENGTH, "bright")
        unit = unit or scene.brightness
        for column, polarity in enumerate(polarities):
            signal = scene.signal * (scene.brightness / unit * (1 if polarity == "bright" else -1))
            solid = cv2.morphologyEx(np.maximum(signal, 0), cv2.MORPH_OPEN, _DISC)
            # Blobs count by their area, or the many specks of a dirty slide would outvote its few cells.
            evidence[row, column] = length**2 * (_roundness(blur(solid, 0.2 * _PROBE_LENGTH)) ** 3).sum()
    return evidence


def _roundness(smooth: Array) -> Array:
    """How sharply the image bends down in its flattest direction: 0 along tails, rims and edges."""
    xx, xy, yy = (cv2.Sobel(smooth, cv2.CV_32F, 2 - order, order) for order in range(3))
    return np.maximum(-(xx + yy) / 2 - cv2.magnitude((xx - yy) / 2, xy), 0)


def _peak_rows(evidence: Array) -> list[int]:
    """The local maxima that reach 40% of the highest, best first."""
    padded = np.pad(evidence, 1)
    is_peak = (evidence >= np.maximum(padded[:-2], padded[2:])) & (evidence >= 0.4 * evidence.max())
    return sorted(np.flatnonzero(is_peak).tolist(), key=lambda row: -evidence[row])


def _tried(copies: list[Array], guess: AnyRules) -> _Trial[AnyRules]:
    side = round(_SURVEYED_LENGTHS * guess.object_length)
    scenes = [guess.scene(_middle(copy, side)) for copy in copies]
    rules = guess.surveyed(scenes)
    frames = [[found for found in rules.objects_in(scene) if found.accepted] for scene in scenes]
    widths = [
        edge_width(_middle(copy, side), found, guess.object_length)
        for copy, found in zip(copies, frames, strict=True)
    ]
    if np.isfinite(widths).any():
        # The sharper frames set the standard, as many may be out of focus.
        rules = replace(rules, edge_width=float(np.nanquantile(widths, 0.25)))
    return _Trial(rules, [found for frame in frames for found in frame])


def _corrected(copies: list[Array], trial: _Trial[AnyRules]) -> _Trial[AnyRules]:
    """Try again with the length of the objects found, until it stays."""
    for _ in range(_CORRECTIONS):
        if not trial.objects:
            break
        last = trial.rules
        length = typical_length([found.length for found in trial.objects]) / last.outlined_share
        if abs(length / last.object_length - 1) < 0.03:
            break
        trial = _tried(copies, type(last)(length, last.polarity))
    return trial
