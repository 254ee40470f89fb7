"""Which of the numbers in a data set's masks are objects. It is settled once, and holds for all its frames.

Every workflow start runs this, so it imports nothing heavy.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TypedDict

from lvqscope.core.errors import InputError
from lvqscope.core.wording import listed, percent

MOST_MASK_CLASSES = 8
"""A mask with more values numbers its objects."""
_LEAD_OVER_ZERO = 0.5
_LEAD = 0.2
"""By which one value must look more like a background than the next, on a scale from -1 to 1."""


class Mask(TypedDict):
    """A frame's mask, and how to read it."""

    file: str
    background: int
    values: list[int]
    """Those that are objects. If there are none, all but the background are."""


class ValueCensus(TypedDict):
    """Where one value lies in one mask."""

    value: int
    area: int
    border: int
    """Its pixels on the frame's border."""
    enclosed: int
    """Its pixels in pieces that do not reach the border."""
    pieces: int
    touching: int
    """Its pieces that touch a value other than 0."""


def background_of(census: Iterable[ValueCensus], are_classes: bool) -> int:
    """The value that surrounds the others, however little of a crowded frame it covers.

    `census` covers several masks. `are_classes` says that they are known to number classes, and not objects.
    """
    totals: dict[int, Counter[str]] = defaultdict(Counter)
    for counts in census:
        totals[counts["value"]].update({**counts, "masks": 1})
    border = sum(total["border"] for total in totals.values())
    scores = {value: t["border"] / border - t["enclosed"] / t["area"] for value, t in totals.items()}
    first, *others = sorted(scores, key=scores.__getitem__, reverse=True)
    if not others:  # blank masks
        return first
    if first == 0:
        settled = not are_classes or scores[0] - scores[others[0]] >= _LEAD
    else:
        settled = scores[first] - scores[others[0]] >= (_LEAD_OVER_ZERO if 0 in others else _LEAD)
    if len(totals) > MOST_MASK_CLASSES:
        return 0 if 0 in totals and not settled else first
    if not settled:
        raise _undecided("it is not clear which value is the background", totals)
    if len(others) > 1 and (are_classes or _look_like_parts([totals[value] for value in others], first)):
        raise _undecided("they hold several classes, which may be parts of one object, or debris", totals)
    return first


def _look_like_parts(values: list[Counter[str]], background: int) -> bool:
    """Whether the values are classes, each with many pieces, that are not plainly kinds of object."""
    classes = [total for total in values if total["pieces"] >= 2 * total["masks"]]
    # A classifier of pixels has no 0, and its classes take in all that is in the frame.
    return any(background != 0 or 2 * total["touching"] > total["pieces"] for total in classes)


def _undecided(cause: str, totals: dict[int, Counter[str]]) -> InputError:
    area = sum(total["area"] for total in totals.values())
    shares = [f"{value} ({percent(totals[value]['area'] / area, 1)})" for value in sorted(totals)]
    return InputError(
        f"{cause}. The values, with the area that they cover, are {listed(shares, MOST_MASK_CLASSES)}. "
        f"List those that are objects, such as `mask_values: [{min(filter(None, totals))}]`."
    )
