"""Where each class's objects usually lie. Novelty needs it, since a metric only parts the known classes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.models.lvq_classifier.prototypes import PrototypeSet
from lvqscope.models.principal_axes import principal_axes

_AXES = 64
_SURVEYED_OBJECTS = 2000
_PSEUDOCOUNT = 20  # objects with the scatter that the classes have in common
_RIDGE = 0.02  # of the mean variance
_INSIDE_SHARE = 0.05
_TINY = 1e-6


@dataclass(frozen=True)
class ClassScatter:
    """A Gaussian for each class, along the leading principal axes of the weighted columns."""

    axes: Array
    """(columns, axes), orthonormal."""
    means: Array
    """(classes, columns)"""
    whitenings: Array
    """(classes, axes, axes)"""

    @classmethod
    def fit(cls, prototypes: PrototypeSet, scaled: Array, codes: Array, means: Array, seed: int) -> Self:
        """`means` are the classes' in the scaled columns."""
        weights = prototypes.column_weights
        if prototypes.axes.size:
            axes = prototypes.axes[:, :_AXES] / np.linalg.norm(prototypes.axes[:, :_AXES], axis=0)
        else:
            surveyed = scaled[:: 1 + len(codes) // _SURVEYED_OBJECTS] * weights
            axes = principal_axes(surveyed, min(_AXES, len(surveyed)), np.random.default_rng(seed))
        projection = weights[:, None] * axes
        gaps = (scaled @ projection - (means @ projection)[codes]).astype(float)
        common = gaps.T @ gaps / len(gaps)
        scatters = np.array([gaps[codes == code].T @ gaps[codes == code] for code in range(len(means))])
        covariances = (scatters + _PSEUDOCOUNT * common) / (np.bincount(codes) + _PSEUDOCOUNT)[:, None, None]
        covariances += (_RIDGE * np.diag(common).mean() + _TINY) * np.eye(len(common))
        whitenings = np.linalg.inv(np.linalg.cholesky(covariances)).mT
        return cls(axes, means * weights, whitenings.astype(np.float32))

    def remoteness(self, weighted: Array, answers: Array) -> Array:
        """(objects, 2): log squared distances from the answer's mean, Mahalanobis's and that off the axes."""
        gaps = weighted - self.means[answers]
        inside, mahalanobis = gaps @ self.axes, np.empty(len(gaps))
        for code in np.unique(answers):
            mahalanobis[answers == code] = np.square(inside[answers == code] @ self.whitenings[code]).sum(
                axis=1
            )
        # With few columns nothing lies off the axes, and a share of the rest keeps objects from tying.
        outside = np.vecdot(gaps, gaps) - (1 - _INSIDE_SHARE) * np.vecdot(inside, inside)
        return np.log(np.maximum(np.column_stack([mahalanobis, outside]), _TINY))
