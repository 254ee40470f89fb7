"""The objects that detection misses, as marked frames show them. What it adds is `not_an_object`."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array, places_in
from lvqscope.core.names import NOT_AN_OBJECT, UNKNOWN_CLASS
from lvqscope.evaluation.end_to_end import rows_of
from lvqscope.io.spelling import folded
from lvqscope.quantify.class_counts import ClassCounts

_LIKENESS = 1.0  # the shape of a gamma prior: a class's odds of a miss vary by as much as the common ones


@dataclass(frozen=True)
class Misses:
    """By class, how many marks a detector found and missed in frames that it had not seen."""

    classes: Array
    """An empty name stands for marks that name no class."""
    found: Array
    missed: Array

    @classmethod
    def of(cls, outcomes: pd.DataFrame, objects: pd.DataFrame) -> Self | None:
        """`objects` are the accepted ones, with their `label`. None if no mark was found."""
        marks = outcomes[outcomes["scored"] & outcomes["is_mark"]]
        labels = np.append(objects["label"].to_numpy(str), "")[rows_of(objects, marks, "carrier")]
        real = labels != NOT_AN_OBJECT
        classes, codes = np.unique(labels[real], return_inverse=True)
        is_found = marks["detected"].to_numpy()[real] >= 0
        return (
            cls(classes, np.bincount(codes, is_found), np.bincount(codes, ~is_found))
            if is_found.any()
            else None
        )

    def added_to(self, counts: ClassCounts, classes: Array, complete: Array) -> ClassCounts:
        """With the objects that were probably missed. `complete` counts those that no miss goes with."""
        if not self.missed.any():
            return counts
        # A class with few marks takes after the others.
        places = places_in(map(folded, self.classes.tolist()), map(folded, classes.tolist()))
        missed = np.append(self.missed, 0)[places] + _LIKENESS
        found = np.append(self.found, 0)[places] + _LIKENESS * self.found.sum() / self.missed.sum()
        odds = np.where(np.isin(classes, [NOT_AN_OBJECT, UNKNOWN_CLASS]), 0, missed / found)

        best, mean = (np.maximum(numbers - complete, 0) for numbers in (counts.best, counts.mean))
        # Both the number missed and its odds are uncertain.
        variances = mean * odds * (1 + odds) * (1 + mean / found)
        covariance = counts.covariance * np.outer(1 + odds, 1 + odds) + np.diag(variances)
        return ClassCounts(counts.certain, counts.best + odds * best, counts.mean + odds * mean, covariance)


def in_marked_frames(objects: pd.DataFrame, outcomes: pd.DataFrame) -> Array:
    frames, marked = (pd.MultiIndex.from_frame(table[["image", "page"]]) for table in (objects, outcomes))
    return frames.isin(marked)
