"""The training course that LVQ1 and active LVQ share. They differ in which example comes next."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Literal, Protocol

import numpy as np
from sklearn.utils import check_scalar

from lvqscope.core.arrays import Array
from lvqscope.models.distances import squared_euclidean
from lvqscope.models.initialisation import random_tenths
from lvqscope.models.lvq.base import PrototypeModel, check_choice, check_real
from lvqscope.models.lvq.coordinates import Coordinates
from lvqscope.models.lvq.schedules import Plateau, inverse_time

StepSize = Literal["eta", "eta/N"]

_WATCHED_EXAMPLES = 5000


@dataclass(frozen=True)
class Snapshot:
    """The state of training after some steps."""

    steps: int
    labels_read: int
    prototypes: Array


@dataclass(frozen=True)
class Task:
    """What a learner starts from. `start` is in `coordinates`, `X` is not."""

    X: Array
    codes: Array
    coordinates: Coordinates
    start: Array
    prototype_codes: Array
    rng: np.random.Generator

    @property
    def reach(self) -> float:
        """The squared distance past which a wrong winner is not pushed further.

        Where most winners are wrong, the plain rule drives every prototype to infinity. No two examples
        are further apart than this, so the limit changes nothing while a winner is among the data.
        """
        return 4.0 * self.X.shape[1]


class Learner(Protocol):
    @property
    def prototypes(self) -> Array:
        """The prototypes as they stand, in the task's coordinates."""

    def epoch(self, rate: float, pauses: Sequence[int]) -> Iterator[Array]:
        """Take a step for each example. Stop after `pauses` steps, and at the end, to yield those used."""


class WinnerTakesAll(PrototypeModel):
    """Each step moves the nearest prototype towards the example if their classes agree, else away."""

    learning_rate: float
    step_size: StepSize
    decay: float
    decay_after: int
    snapshot_steps: Sequence[int]

    @abstractmethod
    def _learner(self, task: Task) -> Learner: ...

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_real(self.learning_rate, "learning_rate", at_most=1)
        check_choice(self.step_size, "step_size", ("eta", "eta/N"))
        check_real(self.decay, "decay")
        check_scalar(self.decay_after, "decay_after", Integral, min_val=0)
        for step in self.snapshot_steps:
            check_scalar(step, "each of snapshot_steps", Integral, min_val=0)

    def _train(self, X: Array, codes: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        coordinates = Coordinates.of(X)
        counts = np.full(len(self.classes_), self.prototypes_per_class)
        tenths = random_tenths(codes, counts, rng)
        start = np.array([coordinates.exact(X[rows]).mean(axis=0) for rows in tenths])
        task = Task(X, codes, coordinates, start, np.repeat(np.arange(len(counts)), counts), rng)
        learner = self._learner(task)

        read = np.zeros(len(X), bool)
        read[np.concatenate(tenths)] = True
        self.n_steps_ = 0
        self.snapshots_: list[Snapshot] = []
        self._take_snapshot(task, learner, read)
        snapshot_steps = sorted(set(self.snapshot_steps))
        plateau = None if self.tol is None else Plateau(self.tol)
        first_rate = self.learning_rate / (X.shape[1] if self.step_size == "eta/N" else 1)
        for epoch in range(self.epochs):
            rate = first_rate * inverse_time(epoch, self.decay, self.decay_after)
            pauses = [step - self.n_steps_ for step in snapshot_steps]
            for used in learner.epoch(rate, pauses):
                if not read.all():  # in random order, they all are after one epoch
                    read[used] = True
                self.n_steps_ += len(used)
                self._take_snapshot(task, learner, read)
            if plateau and plateau.reached(_error_on_labels_read(task, learner, read)):
                break
        self.n_labels_read_ = int(read.sum())
        return coordinates.original(learner.prototypes), task.prototype_codes

    def _take_snapshot(self, task: Task, learner: Learner, read: Array) -> None:
        if self.n_steps_ in self.snapshot_steps:
            prototypes = task.coordinates.original(learner.prototypes)
            self.snapshots_.append(Snapshot(self.n_steps_, int(read.sum()), prototypes))


def _error_on_labels_read(task: Task, learner: Learner, read: Array) -> float:
    rows = np.flatnonzero(read)
    rows = rows[:: 1 + len(rows) // _WATCHED_EXAMPLES]
    winners = squared_euclidean(task.coordinates.exact(task.X[rows]), learner.prototypes).argmin(axis=1)
    return float(np.mean(task.prototype_codes[winners] != task.codes[rows]))
