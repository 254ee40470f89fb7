"""From a frame's pixels to its objects, with what is worth knowing of the frame itself."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import OUTLINE_POINTS, Detection
from lvqscope.core.frames import Frame, FrameRef
from lvqscope.core.names import Source
from lvqscope.core.pixels import to_grey
from lvqscope.core.polygons import perimeters, pixel_perimeters, signed_areas
from lvqscope.core.rounding import OUTLINE_STEP, rounded
from lvqscope.detectors.interface import Detector
from lvqscope.detectors.quality import sharpness
from lvqscope.detectors.rules.field import lit_field

MEASURES = ("x", "y", "length", "width", "angle")
_LIT_SAMPLES = 256
"""Along the shorter side of a frame, at least."""


@dataclass(frozen=True)
class SegmentedFrame:
    ref: FrameRef
    shape: tuple[int, int]
    content: int
    """Its `content_hash`."""
    sharpness: float
    detections: Mapping[int, Detection] = field(repr=False)
    """By their number in the frame, from 0."""
    lit: float = 1.0
    """The share of its area that no black bar or field stop hides."""

    @property
    def accepted(self) -> list[Detection]:
        return [found for found in self.detections.values() if found.accepted]


def segment_frame(ref: FrameRef, frame: Frame, detector: Detector, source: Source) -> SegmentedFrame:
    found = [replace(one, outline=rounded(one.outline, OUTLINE_STEP)) for one in detector.detect(frame)]
    focus = np.nan if source == "crops" else sharpness(frame.pixels, found, detector)
    return SegmentedFrame(
        ref,
        frame.pixels.shape[:2],
        content_hash(frame.pixels),
        focus,
        dict(enumerate(found)),
        lit=1.0 if source == "crops" else _lit_share(frame.pixels, detector),
    )


def _lit_share(pixels: Image, detector: Detector) -> float:
    """With the stop's blurred edge, as the objects that it cuts are counted like those at the border."""
    step = max(min(pixels.shape[:2]) // _LIT_SAMPLES, 1)
    grey = to_grey(np.ascontiguousarray(pixels[::step, ::step]))
    if lit_field(grey, detector.object_length / step, detector.polarity).all():
        return 1.0
    return float(lit_field(grey, 0, detector.polarity).mean())


def content_hash(pixels: Image) -> int:
    """Equal for identical frames."""
    # Some 64 rows tell any two different pictures apart, at a fraction of the cost of all of them.
    rows = np.ascontiguousarray(pixels[:: max(len(pixels) // 64, 1)])
    return int.from_bytes(hashlib.sha256(rows.data).digest()[:8], signed=True)


def columns_of(frames: Sequence[SegmentedFrame]) -> tuple[dict[str, Array], dict[str, Array]]:
    """The columns of the objects and of the frames. An object's `frame` is a row of the latter."""
    detections = [found for frame in frames for found in frame.detections.values()]
    objects = {name: np.array([getattr(found, name) for found in detections], float) for name in MEASURES}
    objects |= _outline_sizes(frames)
    objects["reason"] = np.array([found.reason for found in detections], str)
    objects["number"] = np.array([number for frame in frames for number in frame.detections], np.int32)
    objects["frame"] = np.repeat(np.arange(len(frames)), np.array([len(f.detections) for f in frames], int))
    return objects, {
        "image": np.array([frame.ref.image for frame in frames], str),
        "page": np.array([frame.ref.page for frame in frames], int),
        "axes": np.array([frame.ref.axes for frame in frames], str),
        "series": np.array([frame.ref.series for frame in frames], str),
        "moment": np.array([frame.ref.moment for frame in frames], int),
        "pixel_size": np.array([frame.ref.pixel_size or np.nan for frame in frames], float),
        "rows": np.array([frame.shape[0] for frame in frames], int),
        "columns": np.array([frame.shape[1] for frame in frames], int),
        "content": np.array([frame.content for frame in frames], np.int64),
        "lit": np.array([frame.lit for frame in frames], float),
        "sharpness": np.array([frame.sharpness for frame in frames], float),
    }


def _outline_sizes(frames: Sequence[SegmentedFrame]) -> dict[str, Array]:
    """The sizes of what lies inside the frame, and the `margin` from there to its border."""
    sizes = [np.empty((4, 0))]
    for frame in frames:
        outlines = np.array([found.outline for found in frame.detections.values()], float)
        corner = np.array(frame.shape[::-1])
        inside = np.clip(outlines.reshape(-1, OUTLINE_POINTS, 2) + 0.5, 0, corner)
        margins = np.minimum(inside, corner - inside).min(axis=(1, 2))
        sizes.append(
            np.array([np.abs(signed_areas(inside)), perimeters(inside), pixel_perimeters(inside), margins])
        )
    return dict(zip(("area", "perimeter", "pixel_perimeter", "margin"), np.hstack(sizes), strict=True))
