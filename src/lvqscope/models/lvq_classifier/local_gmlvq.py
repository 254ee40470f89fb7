"""Localised GMLVQ: a metric that all classes share, and on top of it a learned matrix for each class."""

from dataclasses import dataclass

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.models.initialisation import class_clusters, group_means
from lvqscope.models.lvq_classifier.first_stage import Lesson
from lvqscope.models.lvq_classifier.local_descent import Parameters, descend
from lvqscope.models.lvq_classifier.prototypes import PrototypeSet
from lvqscope.models.principal_axes import principal_axes
from lvqscope.models.splits import spread_sample

_PROTOTYPES, _PROTOTYPES_PER_CLASS = 40, (3, 12)  # shared among the classes, within these bounds
_OBJECTS_PER_PROTOTYPE = 12
_START_SHARE = 0.8  # of the way from a class's mean to its clusters' means

_AXES = 256
_AXIS_ROUNDS = 2
_LOCAL_ENTRIES = 110_000  # in all classes' matrices together, which bounds the time of a step
_LOCAL_ENTRIES_PER_OBJECT = 400
_SURVEYED_OBJECTS = 2000
_WIDTH_POWER = 0.35
_SEPARATION_FLOOR = 0.3
_SEPARATION_POWER = 0.5
_WHITENING_POWER = 0.4
# Over the root of the number of objects, in units of their distance from their class's mean.
_SHRINKAGE = 1.3
_NOISE = 0.3
_TINY = 1e-6


@dataclass(frozen=True)
class _SharedMetric:
    column_weights: Array
    axes: Array
    """From weighted columns to coordinates, the axis with most variance first."""
    gains: Array
    """The axes' lengths. They are orthogonal."""
    spread: float
    """The root mean square distance of weighted objects from their class's mean."""


def train_gmlvq(lesson: Lesson) -> PrototypeSet:
    scaled, codes, rng = lesson.scaled, lesson.codes, np.random.default_rng(lesson.seed)
    sizes, means = np.bincount(codes), lesson.means
    metric = _shared_metric(lesson, rng)
    projection = metric.column_weights[:, None] * metric.axes
    points = scaled @ projection

    most = lesson.prototypes_per_class or np.clip(_PROTOTYPES // len(sizes), *_PROTOTYPES_PER_CLASS)
    counts = np.clip(sizes // _OBJECTS_PER_PROTOTYPE, 1, most)
    owners = np.repeat(np.arange(len(sizes)), counts)
    clusters = group_means(scaled, class_clusters(points, codes, counts, rng))
    start = means[owners] + _START_SHARE * (clusters - means[owners])

    entries = min(_LOCAL_ENTRIES, _LOCAL_ENTRIES_PER_OBJECT * len(codes))
    local = min(int(np.sqrt(entries / len(sizes))), points.shape[1])
    filled = np.arange(counts.max()) < counts[:, None]
    parameters = Parameters(
        np.zeros((*filled.shape, points.shape[1]), np.float32),
        np.tile(np.eye(local, dtype=np.float32), (len(sizes), 1, 1)),
        np.zeros(len(sizes), np.float32),
    )
    parameters.centres[filled] = start @ projection
    noise = metric.gains * np.float32(_NOISE * metric.spread / np.sqrt(len(codes)))
    descend(parameters, filled, points, codes, noise, rng)

    # The axes are orthogonal, so this is the shortest move in weighted columns that has the learned effect.
    moves = (parameters.centres[filled] - start @ projection) / metric.gains**2 @ metric.axes.T
    return PrototypeSet(
        start + moves / metric.column_weights,
        owners,
        metric.column_weights,
        metric.axes,
        parameters.local_metrics,
        np.exp(parameters.log_factors, dtype=float),
    )


def _shared_metric(lesson: Lesson, rng: np.random.Generator) -> _SharedMetric:
    """Weigh the columns, keep the leading principal axes, and partly whiten the scatter within classes."""
    count, weights = len(lesson.codes), _column_weights(lesson)
    rows = spread_sample(lesson.codes, _SURVEYED_OBJECTS, rng)
    weighted = lesson.scaled[rows] * weights
    principal = principal_axes(weighted, min(_AXES, len(rows)), rng, _AXIS_ROUNDS)
    points = weighted @ principal
    residuals = (points - (lesson.means * weights @ principal)[lesson.codes[rows]]).astype(float)
    variances, directions = np.linalg.eigh(residuals.T @ residuals / len(rows))
    # With one object a class, nothing is known of the scatter within them.
    spread = np.sqrt(max(variances.sum(), np.square(points).sum(axis=1).mean() / count, _TINY))
    gains = (np.maximum(variances, 0) + (_SHRINKAGE * spread) ** 2 / count) ** -_WHITENING_POWER
    directions = directions.astype(np.float32)
    energies = np.square(points @ directions).mean(axis=0)
    gains /= max(np.sqrt(np.mean(energies * gains**2)), _TINY)
    order = np.argsort(-energies, kind="stable")
    axes = (principal @ directions * gains)[:, order]
    return _SharedMetric(weights, axes.astype(np.float32), gains[order].astype(np.float32), float(spread))


def _column_weights(lesson: Lesson) -> Array:
    """A component of many columns must not drown one of few, nor columns that tell nothing the others."""
    widths = [part.stop - part.start for part in lesson.parts]
    shares = np.bincount(lesson.codes) / len(lesson.codes)
    separation = np.sqrt(shares @ np.square(lesson.means - shares @ lesson.means))
    weights = (
        np.repeat(np.power(widths, -_WIDTH_POWER), widths)
        * (separation + _SEPARATION_FLOOR) ** _SEPARATION_POWER
    )
    return (weights / np.linalg.norm(weights)).astype(np.float32)
