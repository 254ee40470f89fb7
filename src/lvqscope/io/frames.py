"""The frames of a data set's folder, each with its mask."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from lvqscope.core.errors import InputError
from lvqscope.core.frames import Frame, FrameRef
from lvqscope.core.reading import AS_THE_FILE_SAYS, Reading
from lvqscope.core.wording import counted
from lvqscope.io.images import FrameReader
from lvqscope.io.mask_values import Mask
from lvqscope.io.masks import flattened, laid_over, objects_in, page_count, read_masks
from lvqscope.io.orientation import views_of


@dataclass(frozen=True)
class FrameFolder:
    folder: Path
    mask_folder: Path
    masks: Mapping[str, Mask]
    """By image."""
    reading: Reading = AS_THE_FILE_SAYS

    def frames(self, image: str) -> Iterator[tuple[FrameRef, Frame]]:
        mask, turn = self.masks[image], views_of(self.folder / image).from_stored
        file = self.mask_folder / mask["file"]
        with FrameReader(self.folder, self.reading) as reader:
            refs, pages = reader.refs(image), _mask_pages(reader.frame_pages(image), file)
            in_order = read_masks(file, [page for ref in refs for page in pages[ref.page]])
            for ref in refs:
                planes = (objects_in(page, mask, file) for page in islice(in_order, len(pages[ref.page])))
                objects = flattened(planes) if len(pages[ref.page]) > 1 else next(planes)
                pixels = reader.read(ref)
                yield ref, Frame(pixels, laid_over(objects, pixels, turn, file))

    def first_frames(self, images: list[str]) -> Iterator[Frame]:
        return (next(self.frames(image))[1] for image in images)


def _mask_pages(frame_pages: Mapping[int, int], file: Path) -> dict[int, list[int]]:
    """The mask's pages for each frame. A focus stack has one for each of its planes, or one for all."""
    pages, count = defaultdict(list), page_count(file)
    if count == len(frame_pages):
        for page, frame in frame_pages.items():
            pages[frame].append(page)
    elif count == len(frames := sorted(set(frame_pages.values()))):
        pages.update({frame: [page] for page, frame in enumerate(frames, 1)})
    else:
        raise InputError(
            f"{file} has {counted(count, 'page')}, but its image has {len(frame_pages)}. Export one label "
            "image for each page or, if the pages are planes of one field, set `stacks: focus`."
        )
    return pages
