"""Find the objects in one batch of images."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from lvqscope.api.scans import segment_in_blocks, stitched
from lvqscope.api.segmenting import SegmentedFrame, segment_frame
from lvqscope.core.names import Source
from lvqscope.core.progress import progress
from lvqscope.core.reading import Reading
from lvqscope.io.frames import FrameFolder
from lvqscope.io.images import FrameReader
from lvqscope.io.listing import list_images
from lvqscope.io.mask_values import Mask
from lvqscope.workfiles.detectors import read_detectors
from lvqscope.workfiles.segments import read_segments, write_segments


def segment_batch(
    *,
    detectors: Path,
    shares: Sequence[Path] = (),
    to_segments: Path,
    source: Source,
    folder: Path,
    images: Sequence[Any],
    reading: Reading,
    mask_folder: Path | None,
    masks: Mapping[str, Mask],
) -> None:
    """`images` are names or, for simulated frames, the start and step of a slice of the folder's listing.

    Where other jobs have done the work in `shares`, the batch is one file, and they are only joined.
    """
    used, reader = read_detectors(detectors), FrameReader(folder, reading)
    if isinstance(images[0], int):
        images = list_images(folder)[images[0] :: images[1]]

    def frames(image: str) -> Iterator[SegmentedFrame]:
        detector = used.for_image(image)
        if shares:
            by_frame = groupby(chain.from_iterable(map(read_segments, shares)), lambda part: part.ref)
            return (stitched(list(parts), detector.object_length) for _, parts in by_frame)
        if mask_folder:
            masked = FrameFolder(folder, mask_folder, masks, reading).frames(image)
            return (segment_frame(ref, frame, detector, source) for ref, frame in masked)
        return (segment_in_blocks(ref, reader.lazy(ref), detector, source) for ref in reader.refs(image))

    write_segments(to_segments, chain.from_iterable(map(frames, progress(images, f"Segmenting {folder}"))))
