"""Files whose names differ only in one number, as exported frames and focus planes do."""

import re
from collections import defaultdict
from collections.abc import Iterable
from posixpath import splitext

from lvqscope.core.reading import Reading

_LAST_NUMBER = re.compile(r"(\d{1,18})(?=[^\d/]*$)")
_PLANE_NUMBER = re.compile(
    r"(?<![a-z])(?:z|plane|slice|focus)[ _=-]?(\d{1,4})(?!\d)(?=[^/]*$)", re.IGNORECASE
)


def numbered(image: str) -> tuple[str, int] | None:
    """The name without its suffix and with # for its last number, and that number."""
    return _split(image, _LAST_NUMBER)


def may_be_plane(image: str, reading: Reading) -> bool:
    return _as_plane(image, reading) is not None


def plane_files(images: Iterable[str], reading: Reading) -> dict[str, list[str]]:
    """For each image that may by its name be a focus plane, all the files of that stack, in order."""
    groups = defaultdict(list)
    for image in images:
        if split := _as_plane(image, reading):
            groups[split[0], splitext(image)[1]].append((split[1], image))
    stacks = ([image for _, image in sorted(group)] for group in groups.values() if len(group) > 1)
    return {image: stack for stack in stacks for image in stack}


def _as_plane(image: str, reading: Reading) -> tuple[str, int] | None:
    if not reading.across_files or reading.stacks not in ("auto", "focus"):
        return None
    return _split(image, _PLANE_NUMBER) or (numbered(image) if reading.stacks == "focus" else None)


def _split(image: str, pattern: re.Pattern[str]) -> tuple[str, int] | None:
    stem = splitext(image)[0]
    number = pattern.search(stem)
    return (f"{stem[: number.start(1)]}#{stem[number.end(1) :]}", int(number[1])) if number else None
