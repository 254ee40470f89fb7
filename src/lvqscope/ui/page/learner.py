"""Keeps the page's model, its guess for every object and its scores up to date, in a thread of its own."""

import logging
import threading

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.ui.page.gallery import Answers, Gallery
from lvqscope.ui.page.progress import (
    Accuracy,
    Gain,
    accuracy_of_given_model,
    estimate_accuracy,
    estimate_gain,
)
from lvqscope.ui.page.selection import Selector

# The estimates cost six fits, so they wait for a pause, or for this many refits.
_PAUSE_SECONDS = 1.0
_REFITS_PER_ESTIMATE = 10
_ROWS_AT_ONCE = 2_000

log = logging.getLogger(__name__)


class Learner:
    """Its arrays have a row for each object. They may be read from any thread, and lag behind the answers."""

    def __init__(self, gallery: Gallery, answers: Answers) -> None:
        size = len(gallery.objects)
        self.selector = Selector(gallery.features, size, gallery.training, gallery.seed)
        self.guesses = np.full(size, "", object)
        """Empty until there is a model. That of a labelled object is made without its label."""
        self.confidence = np.zeros(size, np.float32)
        self.sketches = np.full((size, self.selector.looks.sketch_columns), np.nan, np.float32)
        self.accuracy: Accuracy | None = None
        self.gain: Gain | None = None
        self.refits = 0
        self._gallery, self._answers = gallery, answers
        self._seen_at = np.full(size, -1)
        if gallery.results and gallery.model_classes:
            self.guesses[:] = gallery.results.predictions.objects["predicted"]
            self.confidence[:] = gallery.results.predictions.objects["confidence"]
            self.selector.follow(self.confidence)

        self._closed = False
        self._changed, self._idle = threading.Event(), threading.Event()
        self._state = threading.Lock()
        self._worker = threading.Thread(target=self._keep_learning, daemon=True)
        self._worker.start()

    def learn(self, answers: Answers) -> None:
        """Returns at once. The `answers` must not be changed afterwards."""
        with self._state:
            self._answers = answers
            self._idle.clear()
            self._changed.set()

    def wait(self) -> None:
        """Until every guess and score reflects the latest answers."""
        self._idle.wait()

    def close(self) -> None:
        self._closed = True
        self._changed.set()
        self._worker.join()

    def _keep_learning(self) -> None:
        answers = None
        while not self._closed:
            try:
                if answers is None or answers is not self._answers:
                    self._refit(answers := self._answers)
                is_due = self.refits % _REFITS_PER_ESTIMATE == 1 or self._gallery.model_classes
                if is_due or not self._changed.wait(_PAUSE_SECONDS):
                    self._sweep()
                    if not self._closed and (is_due or not self._changed.is_set()):
                        self._estimate(answers)
            except Exception:  # such as features that a run of the pipeline has replaced meanwhile
                log.exception("The model could not be refitted. Labels are still being saved.")
            with self._state:
                if not self._changed.is_set():
                    self._idle.set()
            self._changed.wait()
            self._changed.clear()

    def _refit(self, answers: Answers) -> None:
        if self._gallery.model_classes:
            return
        self.selector.refit(answers)
        if opinion := self.selector.opinion:
            self._guess(opinion.rows, opinion.probabilities(opinion.rows), opinion.model.classes)
            self._seen_at[opinion.rows] = self.refits + 1
        else:
            self.guesses[:], self.confidence[:] = "", 0
        self.refits += 1

    def _estimate(self, answers: Answers) -> None:
        if self._gallery.model_classes:
            self.accuracy = accuracy_of_given_model(self.guesses, answers)
        else:
            self.accuracy = estimate_accuracy(self.selector.refitter, answers)
            self.gain = estimate_gain(self.selector, answers)

    def _sweep(self) -> None:
        """Goes through the objects that a refit has no time for, the longest unseen first."""
        opinion = self.selector.opinion
        outdated = (self._seen_at < self.refits) & (opinion is not None)
        waiting = np.flatnonzero(outdated | np.isnan(self.sketches[:, 0]))
        waiting = waiting[np.argsort(self._seen_at[waiting], kind="stable")]
        for start in range(0, len(waiting), _ROWS_AT_ONCE):
            if self._changed.is_set():
                return
            rows = waiting[start : start + _ROWS_AT_ONCE]
            features = self._gallery.features(rows)
            self.sketches[rows] = self.selector.looks.sketches(features)
            if opinion:
                new, probabilities = outdated[rows], opinion.model.classify(features).probabilities
                self._guess(rows[new], probabilities[new], opinion.model.classes)
            self._seen_at[rows] = self.refits

    def _guess(self, rows: Array, probabilities: Array, classes: Array) -> None:
        self.guesses[rows] = classes.astype(object)[probabilities.argmax(axis=1)]
        self.confidence[rows] = probabilities.max(axis=1)
