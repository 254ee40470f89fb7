"""Numbers and lists as sentences need them."""

import difflib
import math
import re
from collections.abc import Iterable


def percent(share: float, digits: int = 0) -> str:
    return "–" if math.isnan(share) else f"{share:.{digits}%}"


def signed(value: float) -> str:
    """Such as "+1.5" or "−0.2". What rounds to zero has no sign."""
    text = f"{value:+.1f}"
    return text.replace("-", "−") if float(text) else text[1:]


def counted(number: int, noun: str) -> str:
    """Such as "1 frame" or "1,200 classes"."""
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")


def listed(names: list[str], most: int = 6) -> str:
    """Such as "a, b and c", or "a, b and 9 more"."""
    names = names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def natural_key(name: str) -> tuple[list[str | int], str]:
    """Sorts "Boar 2" before "boar 10"."""
    parts = re.split(r"(\d{1,99})", name.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], name


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about a word that is not among the known ones."""
    choices = sorted(known)
    close = difflib.get_close_matches(word.lower(), choices, n=1)
    return f"Did you mean `{close[0]}`?" if close else f"Choose from {', '.join(choices)}."
