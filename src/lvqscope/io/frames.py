"""The frames of a data set's folder, each with its mask if there are masks."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from lvqscope.core.errors import InputError
from lvqscope.core.frames import Frame, FrameRef
from lvqscope.io.images import read_frames
from lvqscope.io.masks import read_masks


@dataclass(frozen=True)
class FrameFolder:
    folder: Path
    mask_folder: Path | None = None
    masks: Mapping[str, str] = field(default_factory=dict)
    """The name of each image's mask."""

    def frames(self, image: str) -> Iterator[tuple[FrameRef, Frame]]:
        if self.mask_folder is None:
            yield from ((ref, Frame(pixels)) for ref, pixels in read_frames(self.folder, image))
            return
        file = self.mask_folder / self.masks[image]
        masks = read_masks(file)
        for ref, pixels in read_frames(self.folder, image):
            if (mask := next(masks, None)) is None:
                raise InputError(f"{file} has fewer pages than its image.")
            if mask.shape != pixels.shape[:2]:
                sizes = ["×".join(map(str, shape[1::-1])) for shape in (mask.shape, pixels.shape)]
                raise InputError(f"{file} has {sizes[0]} pixels, but its frame has {sizes[1]}.")
            yield ref, Frame(pixels, mask)

    def first_frames(self, images: list[str]) -> Iterator[Frame]:
        return (next(self.frames(image))[1] for image in images)
