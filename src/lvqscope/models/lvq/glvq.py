"""Generalised LVQ (Sato and Yamada)."""

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.models.lvq.base import ClassWeight, Seed
from lvqscope.models.lvq.gradient_model import GradientModel, Recipe


class GLVQ(GradientModel):
    """Prototypes that minimise a sigmoid of μ = (d₊ - d₋) / (d₊ + d₋), a smooth count of the errors.

    d₊ and d₋ are the squared distances to the nearest prototype of the example's class and of any other.

    Parameters
    ----------
    prototypes_per_class : they start at the k-means centres of their class.
    epochs : one epoch has as many steps as there are examples.
    tol : stop once the training error has not fallen by this much in five epochs. None runs every epoch.
    learning_rate : a typical example on the boundary moves its winners by this over √n of the way, with n
        examples to a prototype. It has no unit, and falls linearly to zero.
    steepness : the sigmoid's β. The larger, the more only examples near the boundary count. 0 minimises μ.
    class_weight : None, "balanced" or a weight for each class.
    random_state : seed of the starting positions and of the order of the examples.

    Attributes
    ----------
    prototypes_, prototype_labels_ : the prototypes, in the units of the data, and their classes.
    errors_ : each epoch's training error, weighted by class.
    n_steps_ : steps taken.
    inverse_temperature_ : the factor on the margins in `predict_proba`.
    """

    def __init__(
        self,
        prototypes_per_class: int = 4,
        *,
        epochs: int = 50,
        tol: float | None = None,
        learning_rate: float = 1.0,
        steepness: float = 10.0,
        class_weight: ClassWeight = None,
        random_state: Seed = None,
    ) -> None:
        self.prototypes_per_class = prototypes_per_class
        self.epochs = epochs
        self.tol = tol
        self.learning_rate = learning_rate
        self.steepness = steepness
        self.class_weight = class_weight
        self.random_state = random_state

    def _recipe(self, X: Array, codes: Array) -> Recipe:
        counts = np.full(len(self.classes_), self.prototypes_per_class)
        return Recipe((X.shape[1],), ("euclidean",), counts, self.epochs * len(X))
