"""Which frames of a few files, and which windows of a scan, show a data set's objects to a survey."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from lvqscope.core.arrays import spread
from lvqscope.core.frames import FrameRef, Region
from lvqscope.core.pixels import to_grey
from lvqscope.core.scans import is_scan
from lvqscope.core.tiles import tiles
from lvqscope.io.images import FrameReader

_FRAMES = 12
_FEWEST_WINDOWS = 2
_WINDOW = 2048
"""The survey would reduce a larger one, and lose small objects."""
_OVERVIEW = 2048
_EMPTIEST, _FILLED = 0.1, 2
"""A window holds something if it varies twice as much as the emptiest tenth of the slide."""


def survey_frames(reader: FrameReader, images: Sequence[str]) -> list[FrameRef]:
    """The first frame of each file and, where the files are few, later ones too."""
    each = max(_FRAMES // max(len(images), 1), 1)
    chosen = []
    for image in images:
        for ref in (refs := spread(reader.refs(image), each) or [reader.frame_of(FrameRef(image))]):
            count = max(each // len(refs), _FEWEST_WINDOWS)
            chosen += _filled_windows(reader, ref, count) if is_scan(reader.extent(ref)) else [ref]
    return list(dict.fromkeys(chosen))


def _filled_windows(reader: FrameReader, ref: FrameRef, count: int) -> list[FrameRef]:
    extent, overview = reader.extent(ref), to_grey(reader.read(ref, _OVERVIEW))
    specks = np.abs(overview - cv2.blur(overview, (5, 5), borderType=cv2.BORDER_REPLICATE)) ** 2
    zoom = np.tile(np.divide(overview.shape[::-1], (extent.width, extent.height)), 2)
    windows = [own for _, own in tiles((extent.height, extent.width), _WINDOW, 0)]
    variation = np.array([Region(*(zoom * one).astype(int).tolist()).of(specks).sum() for one in windows])
    # Not simply the fullest, which would be those with writing, bubbles or the cover's edge.
    filled = np.count_nonzero(variation > _FILLED * np.quantile(variation, _EMPTIEST)) or len(windows)
    ranked = np.argsort(-variation, kind="stable")[: max(filled, count)].tolist()
    return [replace(ref, region=windows[index]) for index in sorted(spread(ranked, count))]
