"""The base of every group of settings that a user may give."""

from collections.abc import Collection

from pydantic import AfterValidator, BaseModel, ConfigDict

from lvqscope.core.wording import suggestion


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


def one_of(choices: Collection[str]) -> AfterValidator:
    """Like a `Literal`, for words that a table lists."""

    def check(word: str) -> str:
        if word not in choices:
            raise ValueError(f"there is no `{word}`. {suggestion(word, choices)}")
        return word

    return AfterValidator(check)
