"""The frames of a data set's folder, each with its mask if there are masks."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from lvqscope.core.errors import InputError
from lvqscope.core.frames import Frame, FrameRef
from lvqscope.core.reading import AS_THE_FILE_SAYS, Reading
from lvqscope.io.images import read_frames
from lvqscope.io.mask_values import Mask
from lvqscope.io.masks import laid_over, objects_in, read_masks
from lvqscope.io.orientation import views_of


@dataclass(frozen=True)
class FrameFolder:
    folder: Path
    mask_folder: Path | None = None
    masks: Mapping[str, Mask] = field(default_factory=dict)
    """By image."""
    reading: Reading = AS_THE_FILE_SAYS

    def frames(self, image: str) -> Iterator[tuple[FrameRef, Frame]]:
        if self.mask_folder is None:
            yield from ((ref, Frame(pixels)) for ref, pixels in read_frames(self.folder, image, self.reading))
            return
        mask, turn = self.masks[image], views_of(self.folder / image).from_stored
        file = self.mask_folder / mask["file"]
        pages = read_masks(file)
        for ref, pixels in read_frames(self.folder, image, self.reading):
            if (page := next(pages, None)) is None:
                raise InputError(f"{file} has fewer pages than its image.")
            yield ref, Frame(pixels, laid_over(objects_in(page, mask, file), pixels, turn, file))
        if next(pages, None) is not None:
            raise InputError(f"{file} has more pages than its image. Export one label image for each frame.")

    def first_frames(self, images: list[str]) -> Iterator[Frame]:
        return (next(self.frames(image))[1] for image in images)
