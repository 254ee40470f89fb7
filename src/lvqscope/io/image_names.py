"""Which image a label file means, however it spells the name."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from lvqscope.core.errors import InputError
from lvqscope.io.listing import IMAGE_SUFFIXES
from lvqscope.io.spelling import quoted

_Parts = tuple[str, ...]


class ImageNames:
    """Finds images by names with backslashes, in another case, or with more or fewer parts."""

    def __init__(self, images: Sequence[str]) -> None:
        self._images = dict.fromkeys(images)

    def candidates(self, name: str) -> list[str]:
        """The images that `name` could mean: one if it is unambiguous."""
        if name in self._images:
            return [name]
        parts = _parts(name)
        if not parts:
            return []
        # Images are often converted to another format after they were labelled.
        return self._ending_in(parts) or self._ending_in(_without_suffix(parts))

    def meant_by(self, names: Sequence[str], source: str) -> str | None:
        """The image meant by the first of `names` that is unambiguous, or None if there is no such image."""
        ambiguity = ""
        for name in names:
            candidates = self.candidates(name)
            if len(candidates) == 1:
                return candidates[0]
            if candidates:
                ambiguity = f'"{name}" could be any of the images {quoted(candidates, 3)}'
        if ambiguity:
            raise InputError(f"{source}: {ambiguity}. Give its folder and extension too.")
        return None

    def only_one(self, folder: str) -> str | None:
        """The image, if there is no other at all, or no other directly in `folder`."""
        inside = list(self._images) if len(self._images) == 1 else self._by_folder[_parts(folder)]
        return inside[0] if len(inside) == 1 else None

    def has_folder(self, name: str) -> bool:
        return not self._folders.isdisjoint(_parts(name))

    def _ending_in(self, parts: _Parts) -> list[str]:
        for start in range(len(parts)):
            if start and parts[start - 1] in self._folders:
                break  # b/1.png is not 1.png, if b is one of the samples
            whole, partial = self._endings.get(parts[start:], ([], []))
            # Only a name's surplus folders may be dropped: b/1.png is not a/1.png.
            if found := whole or ([] if start else partial):
                return found
        return []

    @cached_property
    def _endings(self) -> dict[_Parts, tuple[list[str], list[str]]]:
        """For each ending of a path, the images whose whole path it is, and those with more folders."""
        endings: dict[_Parts, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for image in self._images:
            for parts in {_parts(image), _without_suffix(_parts(image))}:
                for start in range(len(parts)):
                    endings[parts[start:]][start > 0].append(image)
        return endings

    @cached_property
    def _by_folder(self) -> dict[_Parts, list[str]]:
        folders = defaultdict(list)
        for image in self._images:
            folders[_parts(image)[:-1]].append(image)
        return folders

    @cached_property
    def _folders(self) -> set[str]:
        return {folder for image in self._images for folder in _parts(image)[:-1]}


def _parts(name: str) -> _Parts:
    path = unicodedata.normalize("NFC", name).casefold().replace("\\", "/")
    return tuple(part for part in map(str.strip, path.split("/")) if part not in ("", ".", ".."))


def _without_suffix(parts: _Parts) -> _Parts:
    stem, _, suffix = parts[-1].rpartition(".")
    return (*parts[:-1], stem) if f".{suffix}" in IMAGE_SUFFIXES else parts
