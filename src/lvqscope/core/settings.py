"""The base of every group of settings that a user may give."""

import difflib
from collections.abc import Collection, Iterable

from pydantic import AfterValidator, BaseModel, ConfigDict


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


def one_of(choices: Collection[str]) -> AfterValidator:
    """Like a `Literal`, for words that a table lists."""

    def check(word: str) -> str:
        if word not in choices:
            raise ValueError(f"there is no `{word}`. {suggestion(word, choices)}")
        return word

    return AfterValidator(check)


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about a word that is not among the known ones."""
    choices = sorted(known)
    close = difflib.get_close_matches(word.lower(), choices, n=1)
    return f"Did you mean `{close[0]}`?" if close else f"Choose from {', '.join(choices)}."
