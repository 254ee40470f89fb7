"""Generalised matrix LVQ, with a limit on the rank of its metric."""

import math
from numbers import Integral

import numpy as np
from scipy.linalg.lapack import dtrtri
from sklearn.utils import check_scalar

from lvqscope.core.arrays import Array
from lvqscope.core.jit import kernel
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

    @property
    def omega_(self) -> Array:
        # Turning the axes changes no distance, so only those who look at them pay for it.
        return np.linalg.eigh(self._scatter)[1].T[::-1] @ self._omega

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_real(self.learning_rate, "learning_rate")
        check_real(self.steepness, "steepness")
        if self.rank is not None:
            check_scalar(self.rank, "rank", Integral, min_val=1)

    def _train(self, X: Array, codes: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        self._centre = X.mean(axis=0, dtype=np.float64)
        data, spread, gains = _standardised(X, self._centre)
        surveyed = rng.permutation(len(X))[:_SURVEYED_EXAMPLES]
        root = _covariance_root(data[surveyed], codes[surveyed])
        whitening = dtrtri(root, lower=True)[0]
        data = data @ whitening.T.astype(np.float32)
        # After whitening, the leading principal axes are those between the classes.
        omega = principal_axes(data[surveyed], self.rank or len(root), rng).T.copy()
        counts = np.full(len(self.classes_), self.prototypes_per_class)
        prototypes = group_means(data, class_clusters(data @ omega.T, codes, counts, rng))
        prototype_codes = np.repeat(np.arange(len(counts)), counts)
        self._descend(prototypes, prototype_codes, omega, data, codes, rng)

        standard_omega = omega @ whitening * (gains > 0)
        standard_omega /= np.linalg.norm(standard_omega) or 1.0
        self.relevances_ = np.square(standard_omega).sum(axis=0)
        self._omega = standard_omega * gains
        projected = (data[surveyed] @ omega.T).astype(np.float64)
        self._scatter = projected.T @ projected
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
        size, longer = divmod(len(data), batches)
        edges = [batch * size + min(batch, longer) for batch in range(batches + 1)]
        # The more uneven the weights, the further the prototypes have to go from their classes' centres,
        # and the less may the sigmoid ignore heavy examples far on the wrong side.
        pace = 1 - float(np.log(max(weights.min() / weights.max(), 1e-4)))
        movers = _Momentum(prototypes, pace), _Momentum(omega, 1)
        plateau = None if self.tol is None else Plateau(self.tol)
        self.costs_: list[float] = []
        for epoch in range(self.epochs):
            summed, order = 0.0, rng.permutation(len(data))
            for batch in range(batches):
                rows = order[edges[batch] : edges[batch + 1]]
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
            *((points - self._centre) @ self._omega.T for points in (X, self.prototypes_))
        )


def cost_and_gradients(
    prototypes: Array, omega: Array, X: Array, own_class: Array, weights: Array, steepness: float
) -> tuple[float, Array, Array]:
    """The weighted sum of (2/β)·tanh(βμ/2) over the rows, and its gradients in the prototypes and Ω."""
    points, centres = X @ omega.T, prototypes @ omega.T
    cost, by_point, by_centre = _pulls(
        points, centres, points @ centres.T, own_class, weights, float(steepness)
    )
    return cost, by_centre @ omega, by_point.T @ X + by_centre.T @ prototypes


@kernel
def _pulls(
    points: Array, centres: Array, products: Array, own_class: Array, weights: Array, steepness: float
) -> tuple[float, Array, Array]:
    """That cost and its gradients in the projected points and centres. `products` are theirs, all by all."""
    cost, by_point, by_centre = 0.0, np.zeros_like(points), np.zeros_like(centres)
    point_lengths, centre_lengths = _squared_lengths(points), _squared_lengths(centres)
    for row in range(len(points)):
        near, far, friend, rival = np.inf, np.inf, 0, 0
        for q in range(len(centres)):
            distance = max(point_lengths[row] - 2.0 * products[row, q] + centre_lengths[q], 0.0)
            if own_class[row, q] and distance < near:
                near, friend = distance, q
            if not own_class[row, q] and distance < far:
                far, rival = distance, q
        total = near + far + 1e-9
        margin = (near - far) / total
        squashed = math.tanh(steepness / 2 * margin)
        cost += weights[row] * (2 / steepness * squashed if steepness else margin)
        slope = weights[row] * (1 - squashed**2) * 4 / total**2
        for q, pull in (
            (friend, slope * far),
            (rival, -slope * near),
        ):  # twice the derivative in each distance
            for k in range(points.shape[1]):
                change = points.dtype.type(pull) * (points[row, k] - centres[q, k])
                by_point[row, k] += change
                by_centre[q, k] -= change
    return cost, by_point, by_centre


@kernel
def _squared_lengths(rows: Array) -> Array:
    lengths = np.empty(len(rows))
    for row in range(len(rows)):
        total = rows.dtype.type(0)
        for k in range(rows.shape[1]):
            total += rows[row, k] ** 2
        lengths[row] = total
    return lengths


class _Momentum:
    """Adam with one step size for a whole matrix, so that a direction without a gradient stays as it is."""

    def __init__(self, values: Array, pace: float) -> None:
        self.values = values
        self.size = pace * float(np.vdot(values, values)) ** 0.5
        self.velocity = np.zeros(values.shape, values.dtype)
        self.energy = 0.0

    def step(self, gradient: Array, rate: float) -> None:
        energy = float(np.vdot(gradient, gradient))
        self.energy = max(0.8 * self.energy + 0.2 * energy if self.energy else energy, 1e-20)
        _glide(self.values, self.velocity, gradient, rate * self.size / self.energy**0.5)


@kernel
def _glide(values: Array, velocity: Array, gradient: Array, step: float) -> None:
    for row in range(values.shape[0]):
        for k in range(values.shape[1]):
            velocity[row, k] += np.float32(0.2) * (gradient[row, k] - velocity[row, k])
            values[row, k] -= np.float32(step) * velocity[row, k]


def _standardised(X: Array, centre: Array) -> tuple[Array, Array, Array]:
    """As float32, with each column's spread and the factor that it got, which is zero for a constant one."""
    centred = X - centre
    spread = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(X))
    gains = np.divide(1, spread, out=np.zeros(len(spread)), where=(X[0] != X).any(axis=0) & (spread > 0))
    return np.multiply(centred, gains, out=np.empty(X.shape, np.float32)), spread, gains


def _covariance_root(standard: Array, codes: Array) -> Array:
    """The Cholesky factor of the covariance within the classes, shrunken more for fewer rows a column."""
    members = (codes == np.arange(codes.max() + 1)[:, None]).astype(standard.dtype)
    means = members @ standard / np.maximum(members.sum(axis=1, keepdims=True), 1)
    residuals = standard - means[codes]
    count, columns = residuals.shape
    covariance = (residuals.T @ residuals).astype(np.float64) / count
    shrinkage = max(_SHRINKAGE * columns / count, _LEAST_SHRINKAGE)
    covariance.flat[:: columns + 1] += shrinkage * max(covariance.trace() / columns, 0.01)
    return np.linalg.cholesky(covariance)
