"""Generalised matrix LVQ, with a limit on the rank of its metric."""

from numbers import Integral

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from sklearn.utils import check_scalar, gen_batches

from lvqscope.core.arrays import Array
from lvqscope.models.distances import squared_euclidean
from lvqscope.models.initialisation import class_clusters, group_means
from lvqscope.models.lvq.base import ClassWeight, CostModel, Seed, check_real
from lvqscope.models.lvq.schedules import Plateau
from lvqscope.models.principal_axes import principal_axes

_BATCH = 128
_FEWEST_BATCHES = 4
_SURVEYED_EXAMPLES = 2000
_SHRINKAGE = 3.0  # times the columns per example
_LEAST_SHRINKAGE = 0.01


class GMLVQ(CostModel):
    """GLVQ under the learned distance ‖Ω(x − w)‖², which finds the directions that tell classes apart.

    Columns need no scaling: Ω starts from the inverse of their shrunken covariance within the classes.

    Parameters
    ----------
    prototypes_per_class : they start at the k-means centres of their class.
    rank : the most rows that Ω has. None gives it as many as there are columns; 2 gives a map to plot.
    epochs : one epoch passes over all examples, in batches.
    tol : stop once the mean cost has not fallen by this much in five epochs. None runs every epoch.
    learning_rate : about the share of their size by which the prototypes and Ω move in a step. It has no
        unit, and falls linearly to zero.
    steepness : the sigmoid's β. Larger values attend only to examples near the boundary; 0 minimises μ.
        Uneven class weights lower it.
    class_weight : None, "balanced" or a weight for each class.
    random_state : seed of the starting positions and of the order of the examples.

    Attributes
    ----------
    prototypes_, prototype_labels_ : the prototypes, in the units of the data, and their classes.
    omega_ : (rank, columns), in the units of the data. `X @ omega_.T` is the space in which distances are
        Euclidean; its axes are uncorrelated in the training data, and the widest comes first.
    relevances_ : the diagonal of ΩᵀΩ for standardised columns. It sums to one.
    costs_ : the mean cost of each epoch.
    inverse_temperature_ : the factor on the margins in `predict_proba`.
    """

    def __init__(
        self,
        prototypes_per_class: int = 4,
        *,
        rank: int | None = 32,
        epochs: int = 20,
        tol: float | None = None,
        learning_rate: float = 0.05,
        steepness: float = 10.0,
        class_weight: ClassWeight = None,
        random_state: Seed = None,
    ) -> None:
        self.prototypes_per_class = prototypes_per_class
        self.rank = rank
        self.epochs = epochs
        self.tol = tol
        self.learning_rate = learning_rate
        self.steepness = steepness
        self.class_weight = class_weight
        self.random_state = random_state

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_real(self.learning_rate, "learning_rate")
        check_real(self.steepness, "steepness")
        if self.rank is not None:
            check_scalar(self.rank, "rank", Integral, min_val=1)

    def _train(self, X: Array, codes: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        self._centre, spread = X.mean(axis=0, dtype=np.float64), X.std(axis=0, dtype=np.float64)
        varies = X.max(axis=0) > X.min(axis=0)
        gains = np.divide(1, spread, out=np.zeros_like(spread), where=varies & (spread > 0))
        data = np.empty(X.shape, np.float32)
        for rows in gen_batches(len(X), _SURVEYED_EXAMPLES):
            data[rows] = (X[rows] - self._centre) * gains

        surveyed = rng.permutation(len(X))[:_SURVEYED_EXAMPLES]
        root = _covariance_root(data[surveyed], codes[surveyed])
        whitening = solve_triangular(root, np.eye(len(root)), lower=True)
        data = data @ whitening.T.astype(np.float32)
        # After whitening, the leading principal axes are those between the classes.
        omega = principal_axes(data[surveyed], self.rank or len(root), rng).T.copy()
        counts = np.full(len(self.classes_), self.prototypes_per_class)
        prototypes = group_means(data, class_clusters(data @ omega.T, codes, counts, rng))
        prototype_codes = np.repeat(np.arange(len(counts)), counts)
        self._descend(prototypes, prototype_codes, omega, data, codes, rng)

        projected = (data[surveyed] @ omega.T).astype(np.float64)
        standard_omega = np.linalg.eigh(projected.T @ projected)[1].T[::-1] @ omega @ whitening
        standard_omega /= np.linalg.norm(standard_omega * varies) or 1.0
        self.relevances_ = np.square(standard_omega * varies).sum(axis=0)
        self.omega_ = standard_omega * gains
        return prototypes @ root.T * spread + self._centre, prototype_codes

    def _descend(
        self,
        prototypes: Array,
        prototype_codes: Array,
        omega: Array,
        data: Array,
        codes: Array,
        rng: np.random.Generator,
    ) -> None:
        """Move `prototypes` and `omega` in place."""
        weights = self._class_weights(codes)[codes].astype(np.float32)
        batches = max(-(-len(data) // _BATCH), min(_FEWEST_BATCHES, len(data)))
        # The more uneven the weights, the further the prototypes have to go from their classes' centres,
        # and the less may the sigmoid ignore heavy examples far on the wrong side.
        pace = 1 - float(np.log(max(weights.min() / weights.max(), 1e-4)))
        movers = _Momentum(prototypes, pace), _Momentum(omega, 1)
        plateau = None if self.tol is None else Plateau(self.tol)
        self.costs_: list[float] = []
        for epoch in range(self.epochs):
            summed = 0.0
            for batch, rows in enumerate(np.array_split(rng.permutation(len(data)), batches)):
                own_class = codes[rows, None] == prototype_codes
                cost, *gradients = cost_and_gradients(
                    prototypes, omega, data[rows], own_class, weights[rows], self.steepness / pace**0.5
                )
                summed += cost
                rate = self.learning_rate * (1 - (epoch + batch / batches) / self.epochs)
                for mover, gradient in zip(movers, gradients, strict=True):
                    mover.step(gradient, rate)
            self.costs_.append(summed / len(data))
            if plateau and plateau.reached(self.costs_[-1]):
                break

    def _distances(self, X: Array) -> Array:
        return squared_euclidean(
            *((points - self._centre) @ self.omega_.T for points in (X, self.prototypes_))
        )


def cost_and_gradients(
    prototypes: Array, omega: Array, X: Array, own_class: Array, weights: Array, steepness: float
) -> tuple[float, Array, Array]:
    """The weighted sum of (2/β)·tanh(βμ/2) over the rows, and its gradients in the prototypes and Ω."""
    points, centres = X @ omega.T, prototypes @ omega.T
    distances, rows = squared_euclidean(points, centres), np.arange(len(X))
    friends = np.where(own_class, distances, np.inf).argmin(axis=1)
    rivals = np.where(own_class, np.inf, distances).argmin(axis=1)
    near, far = distances[rows, friends], distances[rows, rivals]
    total = near + far + 1e-9
    margins = (near - far) / total
    squashed = np.tanh(steepness / 2 * margins)
    slopes = weights * (1 - squashed**2) * 4 / total**2

    # Twice the cost's derivative in each distance. Only an example's two winners have one.
    pulls = np.zeros_like(distances)
    pulls[rows, friends], pulls[rows, rivals] = slopes * far, -slopes * near
    by_point = pulls.sum(axis=1)[:, None] * points - pulls @ centres
    by_centre = pulls.sum(axis=0)[:, None] * centres - pulls.T @ points
    cost = weights @ (2 / steepness * squashed if steepness else margins)
    return float(cost), by_centre @ omega, by_point.T @ X + by_centre.T @ prototypes


class _Momentum:
    """Adam with one step size for a whole matrix, so that a direction without a gradient stays as it is."""

    def __init__(self, values: Array, pace: float) -> None:
        self.values = values
        self.size = pace * float(np.linalg.norm(values))
        self.velocity = np.zeros_like(values)
        self.energy = 0.0

    def step(self, gradient: Array, rate: float) -> None:
        energy = float(np.vdot(gradient, gradient))
        self.energy = max(0.8 * self.energy + 0.2 * energy if self.energy else energy, 1e-20)
        self.velocity += 0.2 * (gradient - self.velocity)
        self.values -= rate * self.size / self.energy**0.5 * self.velocity


def _covariance_root(standard: Array, codes: Array) -> Array:
    """The Cholesky factor of the covariance within the classes, shrunken more for fewer rows a column."""
    members = [standard[codes == code] for code in np.unique(codes)]
    residuals = np.vstack([rows - rows.mean(axis=0) for rows in members])
    covariance = (residuals.T @ residuals).astype(np.float64) / len(residuals)
    shrinkage = max(_SHRINKAGE * len(covariance) / len(residuals), _LEAST_SHRINKAGE)
    covariance[np.diag_indices_from(covariance)] += shrinkage * max(np.diag(covariance).mean(), 0.01)
    return cholesky(covariance, lower=True)
