"""One run of the page: hands out objects, stores answers, and refits the model in the background."""

import logging
import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from lvqscope.core.frames import FrameRef
from lvqscope.io.spelling import respellings
from lvqscope.ui.page.gallery import Answer, Answers, Chosen, Gallery
from lvqscope.ui.page.label_file import LabelFile
from lvqscope.ui.page.opinion import Example
from lvqscope.ui.page.progress import Accuracy, Gain, estimate_accuracy, estimate_gain
from lvqscope.ui.page.selection import Pick, Selector

Mode = Literal["label", "test", "review"]

# The estimates cost six fits, so they wait for a pause, or for this many refits.
_PAUSE_SECONDS = 1.0
_REFITS_PER_ESTIMATE = 10
_MOST_TYPICAL = 4

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Question:
    """One question to the user."""

    row: int
    chosen: Chosen
    place: str
    label: str
    """The one under review."""
    prototypes: list[Example]


@dataclass(frozen=True)
class Status:
    counts: list[tuple[str, int]]
    labelled: int
    suspects: int
    accuracy: Accuracy | None
    gain: Gain | None


class Session:
    """Safe to call from several threads. No call waits for a refit."""

    def __init__(self, gallery: Gallery, labels_file: Path, checklist: Sequence[int] | None = None) -> None:
        """With a `checklist`, its rows are all that is offered for labelling."""
        self.gallery = gallery
        self._checklist = checklist
        self._file = LabelFile(labels_file, gallery)
        # Shuffled, because the newest labels stand for what was learned last, and files come sorted by class.
        own_rows = np.random.default_rng(gallery.seed).permutation(list(gallery.own_labels)).tolist()
        self._own = {row: Answer(gallery.own_labels[row], "") for row in own_rows}
        self._in_file: Answers | None = None
        self._answers: Answers = {}
        self._offered: set[int] = set()
        self._kept: set[int] = set()
        self._accuracy: Accuracy | None = None
        self._gain: Gain | None = None
        self._lock = threading.Lock()
        self._changed = threading.Event()
        self._closed = False

        self._selector = Selector(gallery.features, len(gallery.objects), gallery.training, gallery.seed)
        self._selector.refit(self._current())
        self._worker = threading.Thread(target=self._keep_learning, daemon=True)
        self._worker.start()

    def close(self) -> None:
        self._closed = True
        self._changed.set()
        self._worker.join()

    def next_question(self, mode: Mode, showing: int | None = None) -> Question | None:
        """Not the object that the tab is showing, and if possible one that no tab has been given."""
        with self._lock:
            answers = self._current()
            pick: Pick | None
            if mode == "review":
                pick = next(((row, "review") for row in self._suspects() if row != showing), None)
            elif mode == "label" and self._checklist is not None:
                waiting = (row for row in self._checklist if row not in answers and row != showing)
                pick = next(((row, "check") for row in waiting), None)
            else:
                choose = self._selector.draw if mode == "test" else self._selector.pick
                pick = choose(answers, self._offered, {showing}) or choose(answers, {showing})
            if pick is None:
                return None
            self._offered.add(pick[0])
        return self._question(*pick, answers[pick[0]].label if mode == "review" else "")

    def answer(self, row: int, answer: Answer) -> Answer | None:
        """Returns once the answer is on disk, with what `restore` needs to take it back."""
        with self._lock:
            previous = self._file.write(row, lambda previous: _merged(previous, answer))
            if answer.chosen == "review":
                self._kept.add(row)
            return previous

    def restore(self, row: int, previous: Answer | None) -> None:
        with self._lock:
            self._file.write(row, lambda _: previous)
            self._kept.discard(row)

    def status(self) -> Status:
        with self._lock:
            counts = Counter(answer.label for answer in self._current().values() if answer.label)
            return Status(
                sorted(counts.items()), counts.total(), len(self._suspects()), self._accuracy, self._gain
            )

    def _current(self) -> Answers:
        """The user's own labels and the page's. Each change makes a new mapping, as the worker keeps one."""
        in_file = self._file.read()
        if in_file is not self._in_file:
            self._in_file = in_file
            from_page = {
                row: answer for row, answer in in_file.items() if answer.label or row not in self._own
            }
            self._answers = _one_spelling(self._own | from_page)
            self._changed.set()
        return self._answers

    def _suspects(self) -> list[int]:
        opinion = self._selector.opinion
        suspects = (row for row in (opinion.suspects if opinion else ()) if row not in self._kept)
        return [
            row
            for row in suspects
            if (now := self._answers.get(row)) and now.label and now.chosen != "review"
        ]

    def _question(self, row: int, chosen: Chosen, label: str) -> Question:
        opinion = self._selector.opinion
        if opinion is None:
            prototypes = []
        elif chosen in ("random", "check"):
            # The same for every object, and all classes or none, so that they hint at nothing.
            prototypes = opinion.typical if len(opinion.typical) <= _MOST_TYPICAL else []
        else:
            prototypes = opinion.nearest(row, label)
        frame = FrameRef(*self.gallery.objects.loc[row, ["image", "page"]])
        return Question(row, chosen, str(frame), label, prototypes)

    def _keep_learning(self) -> None:
        refits = 0
        while self._changed.wait():
            self._changed.clear()
            if self._closed:
                return
            answers = self._answers
            try:
                self._selector.refit(answers)
                refits += 1
                if refits >= _REFITS_PER_ESTIMATE or not self._changed.wait(_PAUSE_SECONDS):
                    refits = 0
                    self._accuracy = estimate_accuracy(self._selector.refitter, answers)
                    self._gain = estimate_gain(self._selector, answers)
            except Exception:  # such as features that a run of the pipeline has replaced meanwhile
                log.exception("The model could not be refitted. Labels are still being saved.")


def _one_spelling(answers: Answers) -> Answers:
    """Classes named as the pipeline will name them."""
    changes = respellings(pd.Series([answer.label for answer in answers.values()], dtype=object))
    respelled = {
        row: Answer(changes[label], chosen) for row, (label, chosen) in answers.items() if label in changes
    }
    return {**answers, **respelled}


def _merged(previous: Answer | None, answer: Answer) -> Answer:
    if previous is None:
        return answer
    if not answer.label:  # skipping an object never erases what another tab has said about it
        return previous
    # Otherwise reviewing would take the model's errors out of its test.
    return answer._replace(chosen="random") if previous.chosen == "random" else answer
