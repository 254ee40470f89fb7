"""Dates as people write them. A column has one order of day and month, which its dates must show."""

import re
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path

import pandas as pd

from lvqscope.core.errors import InputError

_TIME_OF_DAY = re.compile(r"[T ]+\d{1,2}:\d\d.*")
_ORDINAL = re.compile(r"(?<=\d)(st|nd|rd|th)\b")
_SEPARATORS = re.compile(r"[-/.,\s]+")
_UNAMBIGUOUS = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")
_DAY_FIRST, _MONTH_FIRST = ("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y")


def iso_dates(texts: pd.Series, path: Path) -> list[str]:
    """A column of the table `path`, indexed by its lines, as YYYY-MM-DD. Empty cells stay empty."""
    readings = [_readings(text) for text in texts]
    for line, text, both in zip(texts.index, texts, readings, strict=True):
        if both == (None, None):
            raise InputError(f'{path}, line {line}: "{text[:60]}" is no date. Write it like 2026-03-21.')
    possible = {order for order in zip(*readings, strict=True) if None not in order}
    if len(possible) == 1:
        return [str(day) for day in possible.pop()]
    line, text = next(
        (line, text)
        for line, text, both in zip(texts.index, texts, readings, strict=True)
        if both[0] != both[1]
    )
    raise InputError(
        f'{path}, line {line}: the dates, such as "{text}", do not show whether the day or the month '
        "comes first. Write them like 2026-03-21."
    )


def _readings(text: str) -> tuple[str | None, str | None]:
    """The date if days come first, and if months do."""
    if not text:
        return "", ""
    day = _TIME_OF_DAY.sub("", text)
    words = _SEPARATORS.sub(" ", _ORDINAL.sub("", day)).strip()
    if re.fullmatch(r"\d{8}", words):
        words = f"{words[:4]} {words[4:6]} {words[6:]}"
    if plain := _parsed(words, _UNAMBIGUOUS):
        return plain, plain
    # Wherever dates are written with points, the day comes first.
    return _parsed(words, _DAY_FIRST), _parsed(words, _DAY_FIRST if "." in day else _MONTH_FIRST)


def _parsed(words: str, formats: tuple[str, ...]) -> str | None:
    for layout in formats:
        with suppress(ValueError):
            return date.isoformat(datetime.strptime(words, layout))
    return None
