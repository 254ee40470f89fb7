"""Kernel ridge regression onto the classes, with prototypes in the space that it maps to."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.special import softmax

from lvqscope.core.arrays import Array, Features
from lvqscope.models.interface import Influences, TrainingData
from lvqscope.models.kernel.kernel_map import KernelMap
from lvqscope.models.kernel.prototypes import Prototypes
from lvqscope.models.settings import ClassifierSettings
from lvqscope.models.splits import blocks
from lvqscope.models.storage import Shapes, checked_sizes, require
from lvqscope.models.two_stage import TwoStageClassifier

_INFLUENCES = 3
_MOST_DEVIATIONS = 4  # ordinary objects have the odd extreme value too
_SHAPES: Shapes = {
    "embedding/column_weights": ("f", ("columns",)),
    "embedding/landmarks": ("f", ("landmarks", "columns")),
    "embedding/landmark_codes": ("i", ("landmarks",)),
    "embedding/coefficients": ("f", ("landmarks", "classes")),
    "embedding/offsets": ("f", ("classes",)),
    "landmark_ids": ("i", ("landmarks",)),
    "appearance_axes": ("f", ("columns", "appearance")),
    "prototypes/positions": ("f", ("prototypes", "axes")),
    "prototypes/codes": ("i", ("prototypes",)),
    "prototypes/axis_weights": ("f", ("axes",)),
    "prototypes/handicaps": ("f", ("classes",)),
}


@dataclass(frozen=True)
class KernelClassifier(TwoStageClassifier):
    """Its answers come from an object's similarities to training objects, the landmarks."""

    PARTS: ClassVar = {**TwoStageClassifier.PARTS, "kernel_map": KernelMap, "prototypes": Prototypes}

    kernel_map: KernelMap
    landmark_ids: Array | None
    """None in a model of format 1."""
    appearance_axes: Array
    """From scaled columns to the further coordinates that tell the forms within a class apart."""
    prototypes: Prototypes

    @classmethod
    def fit(
        cls, data: TrainingData, settings: ClassifierSettings, seed: int
    ) -> tuple["KernelClassifier", Array]:
        # Slow to load, and applying a model needs none of it.
        from lvqscope.models.kernel.first_stage import fit_first_stage
        from lvqscope.models.two_stage_fit import fit_two_stages

        return fit_two_stages(fit_first_stage, data, settings, seed)

    @property
    def prototype_classes(self) -> Array:
        return self.prototypes.codes

    @property
    def remembered_ids(self) -> Array:
        return super().remembered_ids if self.landmark_ids is None else self.landmark_ids

    def influences(self, features: Features, answers: Array, rivals: Array) -> Influences:
        places, weights = [], []
        for rows, scaled in zip(blocks(len(answers)), self._scaled_blocks(features), strict=True):
            pulls = self.kernel_map.pulls(scaled, answers[rows], rivals[rows])
            places.append(np.argsort(-pulls, axis=1)[:, :_INFLUENCES])
            weights.append(np.take_along_axis(pulls, places[-1], axis=1))
        strongest = np.vstack(places)
        ids = np.full_like(strongest, -1) if self.landmark_ids is None else self.landmark_ids[strongest]
        return Influences(ids, self.kernel_map.landmark_codes[strongest], np.vstack(weights))

    def _first_stage(self, scaled: Array) -> tuple[Array, Array, Array, Array]:
        scores, gaps = self.kernel_map(scaled)
        distances, nearest = self.prototypes.nearest(np.hstack([scores, scaled @ self.appearance_axes]))
        signs = signs_of_novelty(scaled, scores, gaps, distances.argmin(axis=1))
        return softmax(-distances, axis=1), distances, nearest, signs

    @classmethod
    def _check_arrays(cls, arrays: Mapping[str, Array]) -> None:
        sizes = checked_sizes(arrays, _SHAPES)
        require(
            sizes["axes"] == sizes["classes"] + sizes["appearance"], "prototypes/positions", "is malformed"
        )


def signs_of_novelty(scaled: Array, scores: Array, gaps: Array, answers: Array) -> Array:
    """(objects, 3): far from the answer's landmarks, far from its unit vector, and extreme in any columns.

    `scores` and `gaps` are what the kernel map makes of `scaled`. The scores keep nothing but the differences
    between classes, and the landmarks' weights all but ignore some columns, so it takes all three signs.
    """
    gap = gaps[np.arange(len(answers)), answers]
    miss = np.square(scores - np.eye(scores.shape[1])[answers]).sum(axis=1)
    extremity = np.minimum(np.square(scaled), _MOST_DEVIATIONS**2).mean(axis=1)
    return np.column_stack([np.log(gap + 1e-4), miss, np.log(extremity + 1e-2)])
