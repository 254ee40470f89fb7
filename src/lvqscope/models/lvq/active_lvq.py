"""Ogole's active LVQ: LVQ1 that learns from the examples it is least sure of."""

from collections.abc import Iterator, Sequence
from numbers import Integral
from typing import Literal

import numpy as np
from sklearn.utils import check_scalar

from lvqscope.core.arrays import Array
from lvqscope.models.lvq.base import Seed, check_choice, check_real
from lvqscope.models.lvq.pool import LARGEST_POOL, MARGIN, ONCE, THRESHOLD, Pool, learn, lift_bars, pool_of
from lvqscope.models.lvq.schedules import pieces
from lvqscope.models.lvq.winner_takes_all import Learner, StepSize, Task, WinnerTakesAll

Selection = Literal["margin", "once", "threshold"]

_RULES = {"margin": MARGIN, "once": ONCE, "threshold": THRESHOLD}


class ActiveLVQ(WinnerTakesAll):
    """LVQ1 that chooses each example by its margin, without looking at any label.

    The margin is the gap between the squared distances to the nearest prototype and to the nearest one
    of another class. The parameters and attributes are those of `LVQ1`, and:

    Parameters
    ----------
    selection : "margin" takes the smallest margin, and can circle on a few examples. "once" takes the
        smallest among those not yet used in this epoch. "threshold" takes the next example, in random
        order, whose margin is under θ, or the smallest margin if there is none.
    threshold : θ at the first and at the last step, as multiples of the median margin at the start.
        It shrinks geometrically.
    pool_size : more examples than this are dealt at random into equal pools, which take turns within
        each epoch. That keeps the time linear in the examples, and the cache to 8 × pool_size² bytes.
    """

    def __init__(
        self,
        prototypes_per_class: int = 4,
        *,
        selection: Selection = "threshold",
        threshold: tuple[float, float] = (2.0, 0.25),
        pool_size: int = 4096,
        epochs: int = 30,
        tol: float | None = None,
        learning_rate: float = 0.01,
        step_size: StepSize = "eta",
        decay: float = 0.1,
        decay_after: int = 0,
        snapshot_steps: Sequence[int] = (),
        random_state: Seed = None,
    ) -> None:
        self.prototypes_per_class = prototypes_per_class
        self.selection = selection
        self.threshold = threshold
        self.pool_size = pool_size
        self.epochs = epochs
        self.tol = tol
        self.learning_rate = learning_rate
        self.step_size = step_size
        self.decay = decay
        self.decay_after = decay_after
        self.snapshot_steps = snapshot_steps
        self.random_state = random_state

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_choice(self.selection, "selection", _RULES)
        check_scalar(self.pool_size, "pool_size", Integral, min_val=1, max_val=LARGEST_POOL)
        if np.shape(self.threshold) != (2,):
            raise ValueError(f"threshold must be a pair (first, last), not {self.threshold!r}.")
        check_real(self.threshold[0], "threshold[0]")
        check_real(self.threshold[1], "threshold[1]", at_most=self.threshold[0])

    def _learner(self, task: Task) -> Learner:
        return _ByMargin(task, self)


class _ByMargin:
    def __init__(self, task: Task, model: ActiveLVQ) -> None:
        self.prototypes = task.start.copy()
        self._task = task
        self._model = model
        self._steps = 0
        pools = np.array_split(task.rng.permutation(len(task.X)), -(-len(task.X) // model.pool_size))
        self._members = [np.sort(rows) for rows in pools]
        self._pool: Pool | None = self._open(self._members[0])
        self._typical_margin = float(np.median(self._pool.margins))

    def epoch(self, rate: float, pauses: Sequence[int]) -> Iterator[Array]:
        task, rule = self._task, _RULES[self._model.selection]
        for members in self._members:
            self._pool = self._pool or self._open(members)
            lift_bars(self._pool)
            codes, order, position = task.codes[members], task.rng.permutation(len(members)), 0
            for thresholds in pieces(self._next_thresholds(len(members)), pauses):
                chosen = np.empty(len(thresholds), np.int64)
                position = learn(
                    self._pool,
                    codes,
                    self.prototypes,
                    rule,
                    thresholds,
                    order,
                    position,
                    rate,
                    task.reach,
                    chosen,
                )
                yield members[chosen]
            pauses = [pause - len(members) for pause in pauses]
            if len(self._members) > 1:
                self._pool = None  # only one pool's distances are held at a time

    def _open(self, members: Array) -> Pool:
        X = np.ascontiguousarray(self._task.coordinates.exact(self._task.X[members]))
        return pool_of(X, self.prototypes, len(self._model.classes_), self._model.selection != "margin")

    def _next_thresholds(self, count: int) -> Array:
        first, last = self._model.threshold
        progress = (self._steps + np.arange(count)) / (self._model.epochs * len(self._task.X) - 1)
        self._steps += count
        return self._typical_margin * first ** (1 - progress) * last**progress
