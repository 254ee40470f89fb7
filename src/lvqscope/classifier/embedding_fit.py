"""Learn the map into the prototypes' space."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from lvqscope.arrays import Array
from lvqscope.classifier.embedding import Embedding, gaussian
from lvqscope.classifier.kernel_choice import Kernel
from lvqscope.classifier.splits import spread_sample
from lvqscope.models.distances import squared_euclidean

_LANDMARKS = 1200
_PILOT_OBJECTS = 1000
_SLOPE_OBJECTS = 300
_APPEARANCE_AXES = 8
_BLOCK = 2000


def fit_embedding(
    scaled: Array, rows: Array, targets: Array, kernel: Kernel, axes: Array, rng: np.random.Generator
) -> Embedding:
    """The map that takes these rows of `scaled` near their one-hot `targets`."""
    codes = targets[rows].argmax(axis=1)
    some = rows[spread_sample(codes, _PILOT_OBJECTS, rng)]
    pilot = _regression(scaled, some, some, targets, kernel.column_weights, kernel.ridge, axes)
    weights = kernel.column_weights * squared_slopes(pilot, scaled[some], rng) ** 0.5
    weights *= np.linalg.norm(kernel.column_weights) / max(np.linalg.norm(weights), 1e-20)
    landmarks = rows[spread_sample(codes, _LANDMARKS, rng)]
    return _regression(scaled, rows, landmarks, targets, weights, kernel.ridge, axes)


def squared_slopes(embedding: Embedding, scaled: Array, rng: np.random.Generator) -> Array:
    """How fast the class coordinates change with each weighted column, as a mean square over some objects."""
    points = scaled[rng.permutation(len(scaled))[:_SLOPE_OBJECTS]] * embedding.column_weights
    near = gaussian(squared_euclidean(points, embedding.landmarks))
    total = np.zeros(points.shape[1], np.float32)
    for coefficients in embedding.coefficients.T:
        pulls = near * coefficients
        total += np.square(pulls @ embedding.landmarks - pulls.sum(axis=1, keepdims=True) * points).mean(
            axis=0
        )
    return total / np.maximum(embedding.column_weights**2, 1e-20)


def appearance_axes(scaled: Array, column_weights: Array, rng: np.random.Generator) -> Array:
    """The leading principal axes of the weighted columns, scaled to a total variance of one."""
    points = scaled[rng.permutation(len(scaled))[:_PILOT_OBJECTS]] * column_weights
    axes = rng.standard_normal((points.shape[1], min(_APPEARANCE_AXES, *points.shape)), dtype=np.float32)
    for _ in range(4):
        axes = np.linalg.qr(points.T @ (points @ axes))[0]
    return column_weights[:, None] * axes / max(np.sqrt((points @ axes).var(axis=0).sum()), 1e-6)


def _regression(
    scaled: Array,
    rows: Array,
    landmark_rows: Array,
    targets: Array,
    weights: Array,
    ridge: float,
    axes: Array,
) -> Embedding:
    landmarks = scaled[landmark_rows] * weights
    priors = targets[rows].mean(axis=0)
    matrix = gaussian(squared_euclidean(landmarks, landmarks)).astype(np.float64)
    if len(landmark_rows) == len(rows):
        matrix[np.diag_indices_from(matrix)] += ridge
        wanted = targets[landmark_rows] - priors
    else:
        matrix[np.diag_indices_from(matrix)] += 1e-3
        matrix *= ridge
        wanted = np.zeros((len(landmarks), len(priors)))
        for block in np.array_split(rows, -(-len(rows) // _BLOCK)):
            near = gaussian(squared_euclidean(scaled[block] * weights, landmarks)).astype(np.float64)
            matrix += near.T @ near
            wanted += near.T @ (targets[block] - priors)
    coefficients = cho_solve(cho_factor(matrix.T, overwrite_a=True, check_finite=False), wanted)
    return Embedding(weights, landmarks, coefficients.astype(np.float32), priors.astype(np.float32), axes)
