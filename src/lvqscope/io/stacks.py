"""What a file's pages are: planes of one field, moments of one field, or different fields."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from lvqscope.core.errors import InputError
from lvqscope.core.frames import FrameRef
from lvqscope.core.reading import Stacks
from lvqscope.io.focus import GLIMPSE_SIDE, Glimpse, changes_focus, is_still, runs_of_one_field
from lvqscope.io.numbered_files import numbered
from lvqscope.io.regions import read_region
from lvqscope.io.stored_frames import FOCUS, PAGE, PAGE_OR_COLOUR, SLICE, TIME, VIDEO_FRAME, StoredFrame

MOST_FOCUS_PLANES = 300

_OPEN_AXES = (PAGE, PAGE_OR_COLOUR, SLICE, VIDEO_FRAME)
_FIELD = "field"


@dataclass(frozen=True)
class Field:
    """One frame of a data set, and the pages that it is made of: several, if they are focus planes."""

    ref: FrameRef
    planes: Mapping[FrameRef, StoredFrame]
    """By their file and page."""

    @property
    def first(self) -> StoredFrame:
        return next(iter(self.planes.values()))


def fields_of(image: str, pages: Sequence[StoredFrame], stacks: Stacks) -> list[Field]:
    """The frames of the file `image`, in its order. Messages lack its name."""
    groups: dict[tuple[tuple[str, int], ...], dict[FrameRef, StoredFrame]] = defaultdict(dict)
    for number, (page, place) in enumerate(zip(pages, _settled(pages, stacks), strict=True), start=1):
        groups[tuple((axis, step) for axis, step in place.items() if axis != FOCUS)][
            FrameRef(image, number)
        ] = page
    fields = [_field(dict(place), planes) for place, planes in groups.items()]
    if stacks == "time" and is_single(pages) and (name := numbered(image)):
        return [replace(fields[0], ref=replace(fields[0].ref, series=name[0], moment=name[1]))]
    return fields


def fields_of_files(files: Mapping[str, StoredFrame], stacks: Stacks) -> list[Field]:
    """The frames of single pages whose names suggest focus planes. Their pixels have to agree."""
    refs, pages = [FrameRef(image) for image in files], list(files.values())
    glimpses = [glimpse(page) for page in pages]
    runs = []
    for run in runs_of_one_field(glimpses):
        is_stack = _equal_in_size(pages, run) and (
            stacks == "focus" or changes_focus(glimpses[run.start : run.stop])
        )
        runs += [run] if is_stack else [range(index, index + 1) for index in run]
    return [_field({}, {refs[index]: pages[index] for index in run}) for run in runs]


def is_single(pages: Sequence[StoredFrame]) -> bool:
    return len(pages) == 1 and not pages[0].place


def _field(place: Mapping[str, int], planes: Mapping[FrameRef, StoredFrame]) -> Field:
    if len(planes) > MOST_FOCUS_PLANES:
        raise InputError(
            f"a focus stack can have up to {MOST_FOCUS_PLANES} planes, and this has {len(planes)}."
        )
    if len({plane.whole for plane in planes.values()}) > 1:
        raise InputError("its pages differ in size, so they are no focus stack. Check `stacks`.")
    axes = [f"{axis}={step + 1}" for axis, step in place.items() if axis != _FIELD]
    spot = [f"{axis}={step + 1}" for axis, step in place.items() if axis != TIME]
    first = next(iter(planes))
    ref = FrameRef(
        first.image,
        first.page,
        " ".join([*axes, f"{FOCUS}=1-{len(planes)}"] if len(planes) > 1 else axes),
        series=" ".join([first.image, *spot]) if TIME in place else "",
        moment=place.get(TIME, 0),
        pixel_size=planes[first].pixel_size,
    )
    return Field(ref, planes)


def _settled(pages: Sequence[StoredFrame], stacks: Stacks) -> list[dict[str, int]]:
    """Each page's place, with focus, time or fields in the place of the axes that the file leaves open."""
    places = [{axis: step for axis, step in page.place.items() if axis not in _OPEN_AXES} for page in pages]
    open_pages = defaultdict(list)
    for index, page in enumerate(pages):
        if len(places[index]) < len(page.place):
            open_pages[tuple(places[index].items())].append(index)
    for indices in open_pages.values():
        steps = _steps([pages[index] for index in indices], stacks)
        for index, step in zip(indices, steps, strict=True):
            # Beside the file's own axis of that kind, they can only be further fields.
            places[index] |= step if places[index].keys().isdisjoint(step) else {_FIELD: index}
    return places


def _steps(pages: Sequence[StoredFrame], stacks: Stacks) -> list[dict[str, int]]:
    if stacks != "auto":
        return _along({"focus": FOCUS, "time": TIME, "fields": _FIELD}[stacks], pages)
    if VIDEO_FRAME in pages[0].place:
        return _along(TIME, pages)
    glimpses = [] if len(pages) > MOST_FOCUS_PLANES else [glimpse(page) for page in pages]
    runs = [run for run in runs_of_one_field(glimpses) if len(run) > 1 and _equal_in_size(pages, run)]
    focused = [run for run in runs if changes_focus(glimpses[run.start : run.stop])]
    if SLICE not in pages[0].place:
        steps = _along(_FIELD, pages)
        for run in focused:
            steps[run.start : run.stop] = [{_FIELD: run.start, FOCUS: step} for step in run]
        return steps
    if len(focused) == len(runs) == 1:  # the outermost planes of a deep stack may show nothing at all
        return _along(FOCUS, pages)
    if glimpses and is_still(glimpses):
        return _along(TIME, pages)
    raise InputError(
        f"ImageJ calls its {len(pages)} pages slices, but they do not look like one field at several depths. "
        "Set `stacks` to focus, time or fields."
    )


def _along(axis: str, pages: Sequence[StoredFrame]) -> list[dict[str, int]]:
    return [{axis: step} for step in range(len(pages))]


def glimpse(page: StoredFrame) -> Glimpse:
    return Glimpse.of(read_region(page, page.whole, GLIMPSE_SIDE))


def _equal_in_size(pages: Sequence[StoredFrame], run: range) -> bool:
    return len({pages[index].whole for index in run}) == 1
