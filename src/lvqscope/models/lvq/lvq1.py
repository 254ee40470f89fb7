"""Kohonen's LVQ1."""

from collections.abc import Iterator, Sequence

from lvqscope.core.arrays import Array
from lvqscope.core.jit import tight_kernel
from lvqscope.models.lvq.base import Seed
from lvqscope.models.lvq.borrowing import borrowed
from lvqscope.models.lvq.codebook import FIRST, Codebook, aligned_zeros, codebook_of, measure, move, nearest
from lvqscope.models.lvq.coordinates import row_blocks
from lvqscope.models.lvq.schedules import pieces
from lvqscope.models.lvq.winner_takes_all import Learner, StepSize, Task, WinnerTakesAll


class LVQ1(WinnerTakesAll):
    """Learning vector quantisation with the examples in random order.

    A step moves the nearest prototype by ±η (x - w): towards the example if their classes agree.

    Parameters
    ----------
    prototypes_per_class : each starts as the mean of a random tenth of its class.
    epochs : one epoch has as many steps as there are examples.
    tol : stop once the training error has not fallen by this much in five epochs. None runs every epoch.
    learning_rate : η at the start, from 0 to 1.
    step_size : "eta" moves by η, "eta/N" by η over the number of features.
    decay, decay_after : b and λ₀ in η / (1 + b (λ - λ₀)), where λ counts epochs.
    snapshot_steps : the numbers of steps after which to keep the prototypes, for a learning curve.
    random_state : seed of the starting positions and of the order of the examples.

    Attributes
    ----------
    prototypes_, prototype_labels_ : the prototypes, in the units of the data, and their classes.
    n_steps_ : steps taken.
    n_labels_read_ : distinct examples whose label was used, those for the starting positions included.
    snapshots_ : a `Snapshot(steps, labels_read, prototypes)` for each of `snapshot_steps` that was reached.
    """

    def __init__(
        self,
        prototypes_per_class: int = 4,
        *,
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
        self.epochs = epochs
        self.tol = tol
        self.learning_rate = learning_rate
        self.step_size = step_size
        self.decay = decay
        self.decay_after = decay_after
        self.snapshot_steps = snapshot_steps
        self.random_state = random_state

    def _learner(self, task: Task) -> Learner:
        return _RandomOrder(task)


class _RandomOrder:
    def __init__(self, task: Task) -> None:
        self._task = task
        count, self._width = task.X.shape
        self._data = aligned_zeros(count, self._width)
        for rows in row_blocks(task.X):
            self._data[rows, : self._width] = task.coordinates.exact(task.X[rows])
        self._book = codebook_of(task.start)
        self._distances = aligned_zeros(1, len(task.start))[0]

    @property
    def prototypes(self) -> Array:
        return self._book.rows[:, : self._width]

    def epoch(self, rate: float, pauses: Sequence[int]) -> Iterator[Array]:
        task = self._task
        for order in pieces(task.rng.permutation(len(task.X)), pauses):
            _learn(
                self._book,
                task.prototype_codes,
                self._data,
                self._width,
                task.codes,
                order,
                rate,
                task.reach,
                self._distances,
            )
            yield order


@tight_kernel
def _learn(
    book: Codebook,
    prototype_codes: Array,
    X: Array,
    width: int,
    codes: Array,
    order: Array,
    rate: float,
    reach: float,
    distances: Array,
) -> None:
    book, X, distances = Codebook(*borrowed(book)), borrowed(X), borrowed(distances)
    for example in order:
        x = X[example]
        measure(book, x, FIRST, width, distances)
        winner = nearest(distances, FIRST, len(prototype_codes))
        push = -rate if distances[winner] <= reach else 0.0
        move(book, winner, x, FIRST, width, rate if prototype_codes[winner] == codes[example] else push)
