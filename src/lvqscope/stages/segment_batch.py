"""Find the objects in one batch of images."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lvqscope.api.segmenting import segment_frame
from lvqscope.core.names import Source
from lvqscope.core.progress import progress
from lvqscope.io.frames import FrameFolder
from lvqscope.io.listing import list_images
from lvqscope.io.mask_values import Mask
from lvqscope.workfiles.detectors import read_detectors
from lvqscope.workfiles.segments import write_segments


def segment_batch(
    *,
    detectors: Path,
    to_segments: Path,
    source: Source,
    folder: Path,
    images: Sequence[Any],
    mask_folder: Path | None,
    masks: Mapping[str, Mask],
) -> None:
    """`images` are names or, for simulated frames, the start and step of a slice of the folder's listing."""
    used, files = read_detectors(detectors), FrameFolder(folder, mask_folder, masks)
    if isinstance(images[0], int):
        images = list_images(folder)[images[0] :: images[1]]
    frames = [
        segment_frame(ref, frame, used.for_image(image), source)
        for image in progress(images, f"Segmenting {folder}")
        for ref, frame in files.frames(image)
    ]
    write_segments(to_segments, frames)
