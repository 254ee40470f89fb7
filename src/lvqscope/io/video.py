"""MP4, MOV and AVI, through PyAV. OpenCV estimates both the number of frames and where a seek has landed."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from lvqscope.core.arrays import Array
from lvqscope.io.stored_frames import (
    CUT_SHORT,
    MOST_PAGES,
    RGB,
    TOO_MANY_PAGES,
    VIDEO_FRAME,
    StoredFrame,
    decoded_whole,
)

MAX_MEGAPIXELS = 36
"""Of one frame; 8K has 33."""
_LEAST_PRESENT = 0.95
"""Of the frames that the header promises. The last few may have been dropped."""
_DEMUXERS = "mov,avi"
"""FFmpeg also knows playlists, which would have it open other files."""


@contextmanager
def open_video(path: Path) -> Iterator[list[StoredFrame]]:
    """The frames of the first video stream, in the order and the orientation in which they are shown."""
    with (
        path.open("rb") as file,
        av.open(file, "r", options={"format_whitelist": _DEMUXERS}, metadata_errors="ignore") as container,
    ):
        player = _Player(container)
        height, width = player.picture(0).shape[:2]
        yield [
            replace(
                decoded_whole(width, height, partial(player.picture, index), RGB), place={VIDEO_FRAME: index}
            )
            for index in range(player.count)
        ]


class _Player:
    """Decodes on from the last frame that was asked for, or from a key frame if that is nearer."""

    def __init__(self, container: InputContainer) -> None:
        if not container.streams.video:
            raise ValueError("it holds no video")
        self._container, self._stream = container, container.streams.video[0]
        if self._stream.width * self._stream.height > MAX_MEGAPIXELS * 10**6:
            raise ValueError(f"a video's frames can have up to {MAX_MEGAPIXELS} megapixels")
        self._stream.thread_count = 1
        self.count, self._keys = self._index()
        self._frames: Iterator[av.VideoFrame] = iter(())
        self._last: tuple[int, Array] | None = None

    def picture(self, index: int) -> Array:
        if self._last and self._last[0] == index:
            return self._last[1]
        start, time = self._keys[bisect_right(self._keys, index, key=lambda key: key[0]) - 1]
        if self._last and start <= self._last[0] + 1 <= index:
            start = self._last[0] + 1
        else:
            self._container.seek(time, stream=self._stream)
            decoded = self._container.decode(self._stream)
            self._frames = (one for one in decoded if (one.pts or 0) >= time) if start else decoded
        self._last = None  # should decoding fail, the place is lost
        frame = next(islice(self._frames, index - start, None), None)
        if frame is None or frame.is_corrupt:
            raise ValueError(f"frame {index + 1} is damaged")
        pixels = frame.to_ndarray(format="rgb24", width=self._stream.width, height=self._stream.height)
        self._last = index, np.rot90(pixels, round(frame.rotation / 90))
        return self._last[1]

    def _index(self) -> tuple[int, list[tuple[int, int]]]:
        """How many frames there are, and the number and the time of each at which decoding can start."""
        if self._stream.frames > MOST_PAGES:
            raise ValueError(TOO_MANY_PAGES)
        is_avi = self._container.format.name == "avi"
        shown, stored = [], 0
        for packet in self._container.demux(self._stream):
            if packet.is_corrupt:
                raise ValueError(CUT_SHORT)
            if packet.size:
                # An AVI file's count includes the frames that the camera dropped, which leave gaps in time.
                stored = (packet.dts or 0) + 1 if is_avi else stored + 1
                if not packet.is_discard:  # as are those before the start of a trimmed video
                    shown.append((packet.pts or 0, packet.is_keyframe))
            if len(shown) > MOST_PAGES:
                raise ValueError(TOO_MANY_PAGES)
        if not shown or stored < _LEAST_PRESENT * self._stream.frames:
            raise ValueError(CUT_SHORT)
        keys = [(0, self._stream.start_time or 0)]
        # AVI does not store when a frame is shown, so reordered frames are counted from the start.
        untimed = is_avi and self._stream.codec_context.has_b_frames
        if not untimed and len({time for time, _ in shown}) == len(shown):
            keys += [
                (number, time) for number, (time, is_key) in enumerate(sorted(shown)) if is_key and number
            ]
        return len(shown), keys
