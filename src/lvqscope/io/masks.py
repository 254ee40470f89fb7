"""Other tools' masks as label images."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from skimage.measure import label, regionprops

from lvqscope.core.arrays import Array, Image
from lvqscope.core.errors import InputError
from lvqscope.core.pixels import to_grey
from lvqscope.io.formats import open_frames
from lvqscope.io.images import MAX_MEGAPIXELS
from lvqscope.io.mask_names import export_of
from lvqscope.io.mask_values import MOST_MASK_CLASSES, Mask, ValueCensus
from lvqscope.io.orientation import NO_TURN, Turn

MAX_OBJECTS = 100_000
_MOST_RAMPS = 0.15
"""Of the steps between neighbouring pixels. In a label image, a step is next to another only at corners."""
_MOST_BORDER = 0.9
"""The share of a frame's border that the objects of one value can cover."""
_BETTER_FIT = 2.0
_SAME_OBJECT = 0.5
"""The share of a piece that lies under larger ones of other planes."""


def read_masks(path: Path, pages: Iterable[int]) -> Iterator[Array]:
    """The whole numbers in these pages of the file, which count from 1. A colour is the number 0xRRGGBB."""
    with open_frames(path) as frames:
        for frame in (frames[page - 1] for page in pages):
            if frame.width * frame.height > MAX_MEGAPIXELS * 10**6:
                raise InputError(f"a mask can have up to {MAX_MEGAPIXELS} megapixels. Cut it into tiles.")
            yield _whole_numbers(frame.values())


def page_count(path: Path) -> int:
    with open_frames(path) as frames:
        return len(frames)


def take_census(path: Path) -> list[ValueCensus]:
    """Of the middle page. Where it has many values, of just enough to show that, the largest first."""
    values, codes = np.unique(next(read_masks(path, [page_count(path) // 2 + 1])), return_inverse=True)
    pieces = label(codes, background=-1)
    code_of = np.zeros(pieces.max() + 1, np.intp)
    code_of[pieces] = codes
    areas, borders = (np.bincount(part.ravel(), minlength=len(code_of)) for part in (pieces, _border(pieces)))
    touching, filled = np.zeros(len(code_of), bool), values[code_of] != 0
    for one, other in ((pieces[1:], pieces[:-1]), (pieces[:, 1:], pieces[:, :-1])):
        pairs = np.stack([one[one != other], other[one != other]])
        touching[pairs[:, filled[pairs].all(axis=0)]] = True
    area, border, enclosed, count, touches = (
        np.bincount(code_of, weights).astype(int).tolist()
        for weights in (areas, borders, areas * (borders == 0), areas > 0, touching)
    )
    return [
        ValueCensus(
            value=int(values[code]),
            area=area[code],
            border=border[code],
            enclosed=enclosed[code],
            pieces=count[code],
            touching=touches[code],
        )
        for code in sorted(range(len(values)), key=lambda c: (values[c] != 0, -area[c]))[
            : MOST_MASK_CLASSES + 1
        ]
    ]


def objects_in(page: Array, mask: Mask, path: Path) -> Array:
    """The page as a label image, with 0 for the background."""
    is_object = np.isin(page, mask["values"]) if mask["values"] else page != mask["background"]
    on_border, counts = np.unique(_border(page)[_border(is_object)], return_counts=True)
    if not mask["values"] and counts.max(initial=0) > _MOST_BORDER * len(_border(page)):
        raise InputError(
            f"{path}: its background seems to be {on_border[counts.argmax()]}, but that of the other masks "
            f"is {mask['background']}. Export all alike, or list the objects' values under `mask_values`."
        )
    objects = (page.astype(np.min_scalar_type(int(page.max()) + 1)) + 1) * is_object
    # There are no more pieces than runs along the rows, and those are quicker to count.
    if np.count_nonzero(np.diff(objects)) > MAX_OBJECTS and label(objects).max() > MAX_OBJECTS:
        raise InputError(
            f"{path}: a mask can have up to {MAX_OBJECTS:,} objects. Remove the specks, or cut it into tiles."
        )
    return objects


def flattened(planes: Iterable[Array]) -> Array:
    """One label image for a focus stack, with each object as the plane shows it in which it is largest.

    The numbers play no part, since planes that were segmented one by one number their objects anew.
    """
    pieces = []
    for plane in planes:
        pieces += [(piece.area, piece.slice, piece.image) for piece in regionprops(label(plane), cache=False)]
    flat = np.zeros(plane.shape, np.int32)
    for number, (_, box, inside) in enumerate(sorted(pieces, key=lambda piece: -piece[0]), 1):
        taken = flat[box] != 0
        if taken[inside].mean() < _SAME_OBJECT:
            flat[box][inside & ~taken] = number
    return flat


def laid_over(objects: Array, pixels: Image, turn: Turn, path: Path) -> Array:
    """The label image as its frame is read, which is the stored image after `turn`."""
    views = [objects]
    if turn != NO_TURN:  # Cellpose and ilastik ignore the orientation tag, but other tools follow it
        views = [turn.of_pixels(objects), *([] if export_of(path.name).tool else [objects])]
    fitting = [view for view in views if view.shape == pixels.shape[:2]]
    if not fitting:
        sizes = ["×".join(map(str, shape[1::-1])) for shape in (views[0].shape, pixels.shape)]
        hint = " Export it with the axes in the order y, x." if views[0].T.shape == pixels.shape[:2] else ""
        raise InputError(f"{path} has {sizes[0]} pixels, but its frame has {sizes[1]}.{hint}")
    if len(fitting) == 1 or np.array_equal(*(view != 0 for view in fitting)):
        return fitting[0]
    grey = to_grey(pixels)
    contrasts = [abs(grey[view != 0].mean() - grey.mean()) for view in fitting]
    if max(contrasts) <= _BETTER_FIT * min(contrasts):
        raise InputError(
            f"{path}: its frame has an orientation tag, and the mask fits it equally well turned and not. "
            "Save the frame as PNG, the way round that the mask is."
        )
    return fitting[int(np.argmax(contrasts))]


def _whole_numbers(values: Array) -> Array:
    is_whole = values.dtype.kind != "f" or ((np.abs(values) < 2**32) & (values == values.round())).all()
    if values.min() < 0 or not is_whole:
        raise _no_mask("a mask holds whole numbers from 0 up, and this does not")
    if values.dtype.kind in "fb":
        values = values.astype(np.uint32)
    if values.ndim == 3 and (values == values[..., :1]).all():
        values = values[..., 0]
    elif values.ndim == 3:
        base = 256 if values.max() < 256 else int(values.max()) + 1
        values = values.astype(np.int64) @ base ** np.arange(values.shape[2])[::-1]
    if _has_gradients(values):
        raise _no_mask("its values rise and fall gradually, as in a probability map or a photograph")
    return values


def _has_gradients(values: Array) -> bool:
    up, down = values[:, 1:] > values[:, :-1], values[:, 1:] < values[:, :-1]
    ramps = sum(np.count_nonzero(step[:, 1:] & step[:, :-1]) for step in (up, down))
    return bool(
        ramps > _MOST_RAMPS * np.count_nonzero(up | down) and len(np.unique(values)) > MOST_MASK_CLASSES
    )


def _no_mask(cause: str) -> InputError:
    return InputError(f"{cause}. Export the segmentation itself, not probabilities.")


def _border(pixels: Array) -> Array:
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
