"""Find and measure a frame's objects block by block, with none lost or doubled where the blocks meet."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.spatial import KDTree

from lvqscope.api.segmenting import SegmentedFrame, content_hash, segment_frame
from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Detection, Mark, centres
from lvqscope.core.frames import Frame, FrameRef, MarkedFrame, Region
from lvqscope.core.names import Source
from lvqscope.core.outlines import moved
from lvqscope.core.pixels import to_grey
from lvqscope.core.scans import Block, LazyFrame, blocks, blocks_with, is_scan, moved_mark
from lvqscope.core.tiles import tiles
from lvqscope.detectors.interface import Detector
from lvqscope.detectors.rejection import TOO_LARGE
from lvqscope.io.images import FrameReader

_SAME_OBJECT = 0.5
"""Two blocks mean one object if their centres for it lie closer than this many of its widths."""
_EDGE = 2
"""An outline that comes within this many pixels of a block's edge is cut by it."""
_REACH = 2
"""How far from its centre an object is looked at, in its own lengths or typical ones."""
_HASHED_WINDOWS, _HASHED_SIDE = 4, 256
_MARKED_PIECE = 4096
_MEASURED_AT_ONCE = 20_000


def segment_in_blocks(ref: FrameRef, frame: LazyFrame, detector: Detector, source: Source) -> SegmentedFrame:
    parts = blocks(frame.extent, detector.object_length)
    return stitched(
        [segment_block(ref, frame, one, detector, source) for one in parts], detector.object_length
    )


def segment_block(
    ref: FrameRef, frame: LazyFrame, block: Block, detector: Detector, source: Source
) -> SegmentedFrame:
    """The frame with only the objects in and just around the block's own part."""
    seen = segment_frame(ref, Frame(pixels := frame.read(block.wide)), detector, source)
    if not is_scan(frame.extent):
        return seen
    around = block.own.widened(round(detector.object_length))
    placed = (moved(one, block.wide.left, block.wide.top) for one in seen.detections.values())
    found = [
        # Only the slide's border cuts objects. What reaches across a whole margin is several objects long.
        replace(one, reason=TOO_LARGE) if _reaches_seam(one, block.wide, frame.extent) else one
        for one in placed
        if around.holds(one.x, one.y)
    ]
    content = frame_content(frame) if block.own[:2] == (0, 0) else 0
    shape = frame.extent.height, frame.extent.width
    own = Region(*np.subtract(block.own, block.wide[:2] * 2).tolist()).of(pixels)
    # A scanner leaves black what it skips, which in a dark field cannot be told from the slide.
    lit = float(np.mean(to_grey(own) > 0)) if detector.polarity == "dark" else 1.0
    return SegmentedFrame(ref, shape, content, seen.sharpness, dict(enumerate(found)), lit)


def stitched(parts: Sequence[SegmentedFrame], object_length: float) -> SegmentedFrame:
    """One frame from what `segment_block` gives for each of its blocks, in their order."""
    if len(parts) == 1:
        return parts[0]
    layout = blocks(Region(0, 0, *parts[0].shape[::-1]), object_length)
    found = _each_once([list(part.detections.values()) for part in parts], layout)
    areas = [block.own.width * block.own.height for block in layout]
    sharpness = np.repeat([part.sharpness for part in parts], [len(part.accepted) for part in parts])
    return replace(
        parts[0],
        lit=float(np.average([part.lit for part in parts], weights=areas)),
        sharpness=float(np.nanmedian(sharpness)) if np.isfinite(sharpness).any() else np.nan,
        detections=dict(enumerate(sorted(found, key=lambda one: (one.y, one.x)))),
    )


def frame_content(frame: LazyFrame) -> int:
    """Its `content_hash`. That of a scan is taken from a few windows all over it."""
    if not is_scan(frame.extent):
        return content_hash(frame.read(frame.extent))
    shape = frame.extent.height, frame.extent.width
    corners = [own[:2] for _, own in tiles(shape, max(shape) / _HASHED_WINDOWS, 0)]
    windows = [Region(x, y, x + _HASHED_SIDE, y + _HASHED_SIDE).within(frame.extent) for x, y in corners]
    return content_hash(np.array([[content_hash(frame.read(window)) for window in windows]]))


def measured_in_blocks(
    frame: LazyFrame,
    objects: Sequence[Detection],
    object_length: float,
    measure: Callable[[Image, Sequence[Detection]], Mapping[str, Array]],
) -> Iterator[dict[str, Array]]:
    """The arrays of `measure`, with a row for each object, for one run of the objects after another."""
    for start in range(0, len(objects), _MEASURED_AT_ONCE):
        run = objects[start : start + _MEASURED_AT_ONCE]
        by_block = [
            (rows, measure(pixels, own)) for rows, pixels, own in _close_ups(frame, run, object_length)
        ]
        order = np.argsort(np.concatenate([rows for rows, _ in by_block]))
        yield {name: np.concatenate([one[name] for _, one in by_block])[order] for name in by_block[0][1]}


def _close_ups(
    frame: LazyFrame, objects: Sequence[Detection], object_length: float
) -> Iterator[tuple[Sequence[int], Image, list[Detection]]]:
    """Some of the objects at a time: their places in `objects`, pixels that show them, and they in those."""
    for block, rows in blocks_with(centres(objects), frame.extent, object_length):
        own, region = [objects[row] for row in rows], block.wide
        if is_scan(frame.extent):  # most of a slide is empty
            reach = _REACH * np.maximum([[one.length] for one in own], object_length)
            corners = np.r_[(centres(own) - reach).min(axis=0), (centres(own) + reach).max(axis=0)]
            region = Region(*np.round(corners).astype(int).tolist()).within(region)
        yield rows, frame.read(region), [moved(one, -region.left, -region.top) for one in own]


def outlines_at(
    frame: LazyFrame, marks: Sequence[Mark], neighbours: Sequence[Mark], detector: Detector
) -> list[Detection]:
    """`Detector.outline_at` for the marks. Their `neighbours` only bound the outlines."""
    outlined: dict[int, Detection] = {}
    for (wide, _), rows in blocks_with(centres(marks), frame.extent, detector.object_length):
        others = [mark for row, mark in enumerate(marks) if row not in rows] + list(neighbours)
        shown = [marks[row] for row in rows] + [one for one in others if wide.holds(one.x, one.y)]
        found = detector.outline_at(
            frame.read(wide), [moved_mark(one, -wide.left, -wide.top) for one in shown]
        )
        outlined |= {row: moved(one, wide.left, wide.top) for row, one in zip(rows, found, strict=False)}
    return [outlined[row] for row in range(len(marks))]


def marked_pieces(
    reader: FrameReader, ref: FrameRef, marks: Sequence[Mark]
) -> Iterator[tuple[FrameRef, MarkedFrame]]:
    """A marked frame or, of a scan, pieces that each have the marks that lie in them."""
    extent = reader.extent(ref)
    if not is_scan(extent):
        yield ref, MarkedFrame(partial(reader.read, ref), marks)
        return
    for _, own in tiles((extent.height, extent.width), _MARKED_PIECE, 0):
        piece = replace(ref, region=own)
        inside = [moved_mark(mark, -own.left, -own.top) for mark in marks if own.holds(mark.x, mark.y)]
        yield piece, MarkedFrame(partial(reader.read, piece), inside)


def _reaches_seam(found: Detection, wide: Region, extent: Region) -> bool:
    box = np.r_[found.outline.min(axis=0), found.outline.max(axis=0)]
    gaps = (box - wide) * (1, 1, -1, -1)
    return bool(((gaps < _EDGE) & np.not_equal(wide, extent)).any())


def _each_once(by_block: Sequence[Sequence[Detection]], layout: Sequence[Block]) -> list[Detection]:
    """Two blocks place one centre a little differently, so both or neither may have it on their own side."""
    found = [one for part in by_block for one in part]
    if not found:
        return []
    homes = [home for home, part in enumerate(by_block) for _ in part]
    owned = [layout[home].own.holds(one.x, one.y) for home, one in zip(homes, found, strict=True)]
    points, reach = centres(found), _SAME_OBJECT * np.array([one.width for one in found])
    twins = defaultdict(list)
    for row, near in enumerate(KDTree(points).query_ball_point(points, reach)):
        for other in near:
            if homes[other] != homes[row] and np.hypot(*(points[row] - points[other])) <= reach[other]:
                twins[row].append(other)
    kept: set[int] = set()
    for row in sorted(range(len(found)), key=lambda row: (not owned[row], not found[row].accepted)):
        if (owned[row] or twins[row]) and kept.isdisjoint(twins[row]):
            kept.add(row)
    return [found[row] for row in kept]
