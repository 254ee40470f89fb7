"""Find the objects in one share of a scan or a long video, so that several jobs can work on one file."""

from collections.abc import Sequence
from pathlib import Path

from lvqscope.api.scans import segment_block
from lvqscope.core.progress import progress
from lvqscope.core.reading import Reading
from lvqscope.core.scans import blocks
from lvqscope.io.images import FrameReader
from lvqscope.workfiles.detectors import read_detectors
from lvqscope.workfiles.segments import write_segments


def segment_share(
    *,
    detectors: Path,
    to_blocks: Path,
    folder: Path,
    images: Sequence[str],
    reading: Reading,
    share: int,
    shares: int,
) -> None:
    """The shares, counted from 0, are runs of the file's blocks. Each block is stored as a frame."""
    (image,) = images
    detector, reader = read_detectors(detectors).for_image(image), FrameReader(folder, reading)
    work = [
        (ref, one) for ref in reader.refs(image) for one in blocks(reader.extent(ref), detector.object_length)
    ]
    own = work[share * len(work) // shares : (share + 1) * len(work) // shares]
    found = (
        segment_block(ref, reader.lazy(ref), block, detector, "frames")
        for ref, block in progress(own, f"Segmenting {folder / image}")
    )
    write_segments(to_blocks, found)
