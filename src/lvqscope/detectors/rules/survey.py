"""What a few frames say about a data set: how long its objects are, and whether they are dark or bright."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, Generic, TypeVar

import cv2
import numpy as np
from scipy.ndimage import maximum_filter1d

from lvqscope.core.arrays import Array, Image, spread
from lvqscope.core.detection import Detection
from lvqscope.core.names import Polarity
from lvqscope.core.pixels import rescale, to_grey, without_hot_pixels
from lvqscope.detectors.interface import Examples
from lvqscope.detectors.quality import edge_width
from lvqscope.detectors.rules.blobs import PROBE_LENGTH, measure_blobs, not_blank
from lvqscope.detectors.rules.scene import WORKING_LENGTH

if TYPE_CHECKING:
    from lvqscope.detectors.rules.base import Rules

AnyRules = TypeVar("AnyRules", bound="Rules")

_POLARITIES: tuple[Polarity, ...] = ("dark", "bright")
_LENGTHS = PROBE_LENGTH * 2 ** np.arange(0, 7, 0.5)

# These three bound the survey's time and memory.
_FRAMES_USED = 12
_LARGEST_SIDE = 2048
_SURVEYED_LENGTHS = 80

_RIVAL_SIZE = 0.4
"""A size of blob is worth a trial if it has this share of the commonest one's votes."""
_CORRECTIONS = 3
_SETTLED = 0.03
"""A length that would change by a smaller share stays."""
_SHARPER_FRAMES = 0.25
_SHORTEST = 4.0


@dataclass(frozen=True)
class _Trial(Generic[AnyRules]):
    """A length and a polarity, surveyed on the frames, and the typical objects that it finds."""

    rules: AnyRules
    objects: list[Detection]


def surveyed_rules(kind: type[AnyRules], examples: Examples) -> AnyRules:
    """Measure the typical object, and fill in whichever of `object_length` and `polarity` is not given.

    The frames are read twice: to see which of them hold something, and to keep some of those.
    """
    given = examples.object_length
    polarities = (examples.polarity,) if examples.polarity else _POLARITIES
    zoom, lengths, blobs = 0.0, _LENGTHS, []
    for frame in examples.frames():
        zoom = zoom or min(1.0, WORKING_LENGTH / given if given else _LARGEST_SIDE / max(frame.pixels.shape))
        lengths = np.array([given * zoom]) if given else _LENGTHS
        blobs.append(measure_blobs(_reduced(to_grey(frame.pixels), zoom), lengths, polarities))
    if not blobs:
        return kind(given or float(_LENGTHS[0]), polarities[0])

    filled = not_blank(blobs)
    # The root keeps one frame with an air bubble from outvoting the others.
    votes = np.sqrt([blobs[index].evidence for index in filled]).sum(axis=0)
    column = int(votes.max(axis=0).argmax())
    used = spread(filled, _FRAMES_USED)
    frames = enumerate(islice(examples.frames(), used[-1] + 1))
    copies = [_compact(_reduced(frame.pixels, zoom)) for index, frame in frames if index in used]

    guesses = _guesses(kind, lengths, votes[:, column])
    trials = [(_tried(copies, kind(length, polarities[column])), vote) for length, vote in guesses.items()]
    trial, _ = max(trials, key=lambda tried: tried[0].rules.plausibility(tried[0].objects, tried[1]))
    if not given:
        trial = _corrected(copies, trial)
    return replace(trial.rules, object_length=given or round(trial.rules.object_length / zoom, 1))


def typical_length(lengths: Sequence[float]) -> float:
    """The median, weighted by length so that specks count for less."""
    return max(float(np.quantile(lengths, 0.5, weights=lengths, method="inverted_cdf")), _SHORTEST)


def _reduced(image: Image, zoom: float) -> Image:
    channels = cv2.split(_middle(image, round(_LARGEST_SIDE / zoom)))
    return cv2.merge([rescale(without_hot_pixels(channel), zoom) for channel in channels])


def _compact(image: Image) -> Array:
    """In half the memory. NumPy is slow to convert to float16."""
    return (image * (np.iinfo(np.int16).max / (cv2.norm(image, cv2.NORM_INF) or 1))).astype(np.int16)


def _middle(image: Array, side: int) -> Image:
    top, left = (max(size - side, 0) // 2 for size in image.shape[:2])
    return np.ascontiguousarray(image[top : top + side, left : left + side], np.float32)


def _guesses(kind: "type[Rules]", lengths: Array, votes: Array) -> dict[float, float]:
    """The lengths that are worth a trial, best first, each with its blobs' votes."""
    peaks = np.flatnonzero(votes >= np.maximum(maximum_filter1d(votes, 3), _RIVAL_SIZE * votes.max()))
    rows = sorted(peaks, key=lambda row: -votes[row])[: kind.SIZES_TRIED]
    rows += [np.abs(np.log(lengths / (scale * lengths[rows[0]]))).argmin() for scale in kind.OTHER_SCALES]
    return {float(lengths[row]): float(votes[row]) for row in rows}


def _tried(copies: Sequence[Array], guess: AnyRules) -> _Trial[AnyRules]:
    side = round(_SURVEYED_LENGTHS * guess.object_length)
    rules, frames = guess.trial([guess.scene(_middle(copy, side)) for copy in copies])
    widths = [
        edge_width(_middle(copy, side), found, guess.object_length)
        for copy, found in zip(copies, frames, strict=True)
    ]
    if np.isfinite(widths).any():
        # The sharper frames set the standard, as many may be out of focus.
        rules = replace(rules, edge_width=float(np.nanquantile(widths, _SHARPER_FRAMES)))
    return _Trial(rules, [found for frame in frames for found in frame])


def _corrected(copies: Sequence[Array], trial: _Trial[AnyRules]) -> _Trial[AnyRules]:
    """Try again with the length of the objects found, until it stays."""
    for _ in range(_CORRECTIONS):
        if not trial.objects:
            break
        last = trial.rules
        length = typical_length([found.length for found in trial.objects]) / last.outlined_share
        if abs(length / last.object_length - 1) < _SETTLED:
            break
        trial = _tried(copies, type(last)(length, last.polarity))
    return trial
