"""What the page may send to its server."""

from typing import Annotated, Literal, Self

from flask import request
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, FiniteFloat, NonNegativeInt

from lvqscope.io.spelling import tidy
from lvqscope.ui.checklist import Check
from lvqscope.ui.page.gallery import Chosen
from lvqscope.ui.page.questions import Mode

_MOST_TILES = 1_000
_SMALLEST_BOX = 4
_Name = Annotated[str, Field(max_length=200), AfterValidator(tidy)]


class _Request(BaseModel):
    model_config = ConfigDict(strict=True)

    @classmethod
    def received(cls) -> Self:
        return cls.model_validate(request.get_json())


class Held(_Request):
    row: int
    label: str


class Status(_Request):
    held: list[Held]
    """The cards that the tab is showing, or will show next."""


class CheckAim(_Request):
    sample: str
    within: float = Field(gt=0, lt=50)
    """In percentage points."""

    def check(self) -> Check:
        return Check(self.sample, self.within / 100)


class Next(_Request):
    mode: Mode | CheckAim
    showing: NonNegativeInt | None = None


class OneAnswer(_Request):
    row: NonNegativeInt
    label: _Name
    chosen: Chosen
    seen: str = ""


class TileAnswer(OneAnswer):
    chosen: Literal["grid", "check"]


class ManyAnswers(_Request):
    answers: list[TileAnswer] = Field(max_length=_MOST_TILES)


class Undo(_Request):
    token: str


class ClassChange(_Request):
    """Without `old` it adds a class, and without `new` it removes one."""

    old: str | None = None
    new: _Name | None = None


class GridQuery(_Request):
    count: int = Field(gt=0, le=_MOST_TILES)
    start: NonNegativeInt = 0
    name: str | None = None
    """A class, which an object belongs to by its label or else by the model's guess."""
    sample: str | None = None
    labelled_too: bool = False
    order: Literal["doubtful", "sure", "alike"] = "doubtful"
    like: NonNegativeInt | None = None
    """The row for the order `alike`. Without one, the most typical objects come first."""


class CheckQuery(_Request):
    aim: CheckAim
    count: int = Field(gt=0, le=_MOST_TILES)


class Suggestion(_Request):
    passed: list[int]


class Size(_Request):
    width: FiniteFloat = Field(ge=0)
    height: FiniteFloat = Field(ge=0)


class Click(_Request):
    tool: Literal["put", "split", "remove", "flip"]
    x: FiniteFloat
    y: FiniteFloat
    label: _Name = ""
    size: Size | None = None

    def box(self) -> tuple[float, float] | None:
        """A stroke is a click that has slipped."""
        size = self.size
        return (size.width, size.height) if size and min(size.width, size.height) >= _SMALLEST_BOX else None


class Completion(_Request):
    version: str
    shown: list[_Name]
