"""One object at a time: to teach the model, to test it, to review a label, or to check a sample."""

from dataclasses import dataclass
from typing import Literal

from lvqscope.core.frames import FrameRef
from lvqscope.core.names import PROMPTED
from lvqscope.ui.page.gallery import NO_ANSWER, Answer, Chosen
from lvqscope.ui.page.opinion import Example
from lvqscope.ui.page.selection import Pick
from lvqscope.ui.page.session import Session

Mode = Literal["label", "test", "review"]

_MOST_TYPICAL = 4
_PICKED_BY_DOUBT = (*PROMPTED, "check")


@dataclass(frozen=True)
class Question:
    row: int
    chosen: Chosen
    place: str
    label: str
    """The one that it has. Only a review shows it."""
    prototypes: list[Example]


class Questions:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._offered: set[int] = set()
        self._skipped_by: dict[int, str] = {}

    def next(self, mode: Mode, showing: int | None = None) -> Question | None:
        """Not the object that the tab is showing, and if possible one that no tab has been given."""
        with self._session.records.lock:
            pick = self._pick(mode, {*self._session.sightings_of(self._offered), showing}) or self._pick(
                mode, {showing}
            )
            if pick is None:
                return None
            self._offered.add(pick[0])
        return self.about(*pick)

    def answer(self, row: int, answer: Answer, seen: str) -> str:
        """As `Session.answer`."""
        with self._session.records.lock:
            token = self._session.answer({row: answer}, {row: seen})
            if seen and not answer.label:  # the file cannot say that a second asking was skipped
                self._skipped_by[row] = token
            return token

    def forget(self, token: str) -> None:
        """For an answer that was undone."""
        self._skipped_by = {row: own for row, own in self._skipped_by.items() if own != token}

    def suspects(self) -> list[int]:
        """The rows whose labels look wrong and have not been reviewed, most suspect first."""
        opinion, answers = self._session.learner.selector.opinion, self._session.answers()
        reviewed = self._session.reviewed()
        return [
            row
            for row in (opinion.suspects if opinion else ())
            if answers.get(row, NO_ANSWER).label and row not in reviewed
        ]

    def about(self, row: int, chosen: Chosen) -> Question:
        opinion, label = (
            self._session.learner.selector.opinion,
            self._session.answers().get(row, NO_ANSWER).label,
        )
        if opinion is None:
            prototypes = []
        elif chosen in ("random", "check"):
            # The same for every object, and all classes or none, so that they hint at nothing.
            prototypes = opinion.typical if len(opinion.typical) <= _MOST_TYPICAL else []
        else:
            prototypes = opinion.nearest(row, label)
        frame = FrameRef(*self._session.gallery.objects.loc[row, ["image", "page"]])
        return Question(row, chosen, str(frame), label, prototypes)

    def _pick(self, mode: Mode, passed: set[int | None]) -> Pick | None:
        selector, answers = self._session.learner.selector, self._session.answers()
        if mode == "review":
            return next(((row, "review") for row in self.suspects() if row not in passed), None)
        # The hard objects are the first to be labelled in a grid. Passing over those would flatter the model.
        again = (row for row in selector.set_aside if answers.get(row, NO_ANSWER).chosen in _PICKED_BY_DOUBT)
        answered = answers.keys() - (set(again) - self._skipped_by.keys())
        choose = selector.draw if mode == "test" else selector.pick
        return choose(self._session.sightings_of(answered), passed, self._session.replaced)
