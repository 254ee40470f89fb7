"""What the folders and names of a data set's images mean."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from posixpath import basename, dirname, splitext
from types import MappingProxyType
from typing import TypeAlias

from lvqscope.core.arrays import spread
from lvqscope.core.errors import InputError
from lvqscope.core.names import Source
from lvqscope.core.wording import counted, listed
from lvqscope.io.copies import without_split_folders
from lvqscope.io.spelling import folded

Places: TypeAlias = Mapping[str, str]
"""Folders or images that a sample sheet makes samples of, each with the sample's name."""

NO_PLACES: Places = MappingProxyType({})
_UNLABELLED_FOLDERS = ("unlabelled", "unlabeled")
_SURVEY_FRAMES = 36
"""Three times what the survey uses, as it passes over blank ones."""
_SURVEY_CROPS = 60


def sample_of(image: str, source: Source, class_folders: bool, places: Places = NO_PLACES) -> str:
    """The sample that a path puts an image in; empty if it names none."""
    return _split(image, source, class_folders, places)[0]


def crop_class(image: str, class_folders: bool, places: Places = NO_PLACES) -> str:
    """The class that a path gives a crop; empty if it gives none."""
    _, folders = _split(image, "crops", class_folders, places)
    name = folders[0] if folders else ""
    return "" if name.lower() in _UNLABELLED_FOLDERS else name


def loose_name(sample: str) -> str:
    """Equal for the ways in which a sample's name may be typed, or mangled: a spreadsheet makes 7 of 007."""
    parts = filter(None, map(folded, sample.replace("\\", "/").split("/")))
    return "/".join(part.lstrip("0") or "0" if part.isdigit() else part for part in parts if part != ".")


def sample_places(images: Sequence[str], names: Sequence[str], source: Source, class_folders: bool) -> Places:
    """Where the `names` of a sample sheet depart from one sample for each top folder.

    A name is a folder's path or, if that leaves no doubt, its last part. If no name is a folder's, they may
    be those of frames. What lies beside a named place is a sample too.
    """
    depth = -2 if source == "crops" and class_folders else -1
    inner = {tuple(image.split("/")[:depth]) for image in images}
    folders = {"/".join(parts[:end]) for parts in inner for end in range(1, len(parts) + 1)}
    candidates, named = folders, _named(folders, names, str)
    if not named and source == "frames":
        candidates = set(images)
        named = _named(images, names, str) | _named(images, names, lambda image: splitext(image)[0])
    parents = {dirname(place) for place in named}.difference(named)
    places = {place: named.get(place, place) for place in candidates if dirname(place) in parents} | named
    # A top folder is a sample anyway. Naming it matters only if it pools others.
    pools = {dirname(folder) for folder in folders}.intersection(named)
    return {
        place: places[place]
        for place in sorted(places)
        if "/" in place or place in pools or place not in folders
    }


def pooling_notes(images: Iterable[str], source: Source, class_folders: bool, places: Places) -> list[str]:
    """Say which folders count as one sample, unless the sample sheet has asked for it."""
    below = defaultdict(set)
    for image in images:
        sample, folders = _split(image, source, class_folders, places)
        if len(folders) > (source == "crops"):
            below[sample].add(dirname(without_split_folders(image)))
    asked = set(places.values())
    pooled = {sample: found for sample, found in below.items() if len(found) > 1 and sample not in asked}
    if not pooled:
        return []
    return [
        f"The folders {listed(sorted(set().union(*pooled.values())), 5)} are pooled into "
        f"{counted(len(pooled), 'sample')}: {listed(sorted(pooled), 4)}. A sample sheet (`samples`) "
        "settles it: name the inner folders to count them apart, or the outer ones if the pooling is meant."
    ]


def survey_images(images: Sequence[str], source: Source) -> list[str]:
    """The images from which the objects' length and polarity are estimated.

    Samples have an equal share of the frames, so that neither the first nor the largest decides.
    """
    if source == "crops":
        return spread(images, _SURVEY_CROPS)
    by_sample = defaultdict(list)
    for image in images:
        by_sample[sample_of(image, source, False)].append(image)
    samples = spread(list(by_sample.values()), _SURVEY_FRAMES)
    chosen: list[str] = []
    # The small samples go first, and leave what they cannot fill to the larger.
    for done, sample in enumerate(sorted(samples, key=len)):
        chosen += spread(sample, (_SURVEY_FRAMES - len(chosen)) // (len(samples) - done))
    wanted = set(chosen)
    return [image for image in images if image in wanted]


def _split(image: str, source: Source, class_folders: bool, places: Places) -> tuple[str, list[str]]:
    """An image's sample, and the folders between the sample's own and the image."""
    parts = image.split("/")
    for end in range(len(parts) if places else 0, 0, -1):
        if (place := "/".join(parts[:end])) in places:
            return places[place], parts[end:-1]
    parts = without_split_folders(image).split("/")
    needed = 2 if source == "crops" and class_folders else 1
    return (parts[0], parts[1:-1]) if len(parts) > needed else ("", parts[:-1])


def _named(places: Iterable[str], names: Sequence[str], spelt: Callable[[str], str]) -> dict[str, str]:
    """The name of each of `places` that one of `names` means."""
    exact, by_path, by_name = (defaultdict[str, list[str]](list) for _ in range(3))
    for place in sorted(places):
        exact[spelt(place)].append(place)
        by_path[loose_name(spelt(place))].append(place)
        by_name[loose_name(basename(spelt(place)))].append(place)
    named = {}
    for name in names:
        whole = exact[name] or by_path[loose_name(name)]
        found = whole or by_name[loose_name(name)]
        if len(found) > 1:
            raise InputError(f'the sample "{name}" could be any of {listed(found, 4)}. Give its whole path.')
        if found:
            named[found[0]] = spelt(found[0]) if whole else name
    return named
