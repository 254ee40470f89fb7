"""Ogole's experiments: LVQ1 against active LVQ, by ten-fold cross-validation of P objects.

Each repeat sets one of the pipeline's folds aside and draws its P objects from the rest. Every model is
then tested twice: on its tenth of the P objects, as in the paper, and on the fold set aside.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, product
from typing import Any, cast

import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array
from lvqscope.evaluation.training_set import TrainingSet
from lvqscope.models.distances import squared_euclidean
from lvqscope.models.lvq.active_lvq import ActiveLVQ, Selection
from lvqscope.models.lvq.lvq1 import LVQ1
from lvqscope.models.lvq.winner_takes_all import WinnerTakesAll
from lvqscope.models.scaling import Scaler
from lvqscope.models.splits import deal_groups

RULES = {
    "lvq1": "LVQ1",
    "margin": "smallest margin (variant 1)",
    "once": "once per epoch (variant 2)",
    "threshold": "threshold",
}
STEP_SIZES = {"eta/N": "step η/N", "eta": "step η"}
PROTOTYPES_PER_CLASS = 4
CURVE_EPOCHS = 50
FEWEST_OBJECTS = 11

_CURVE_OBJECTS = 180
_SIZES = (20, 45, 90, 180, 360, 720, 1368)
_FOLDS = 10
_CHECKPOINTS = 20
_MOST_HELD_OUT = 300
# The paper gives η and b, but not the epochs to wait before the decay.
_SETTINGS: dict[str, Any] = {"learning_rate": 0.3, "decay": 0.1, "decay_after": 10}


@dataclass(frozen=True)
class _Trial:
    """One of the ten folds of a repeat."""

    seed: int
    features: Array
    codes: Array
    tests: dict[str, tuple[Array, Array]]
    """Features and codes for each protocol."""


@dataclass(frozen=True)
class ActiveExperiment:
    data: TrainingSet
    component: str
    seed: int
    repeats: int

    @property
    def available(self) -> int:
        """The largest P that every repeat can draw."""
        return min(int(self.data.split(fold)[0].sum()) for fold in self._held_out_folds())

    @property
    def curve_objects(self) -> int:
        return min(_CURVE_OBJECTS, self.available)

    def learning_curves(self) -> pd.DataFrame:
        """Figures 4 and 5: each repeat's error after a rising number of steps."""
        last = CURVE_EPOCHS * (self.curve_objects * (_FOLDS - 1) // _FOLDS)
        steps = np.unique(np.geomspace(5, last, _CHECKPOINTS).round().astype(int)).tolist()
        return _pooled(self._records(self.curve_objects, list(RULES), steps))

    def errors_by_size(self) -> pd.DataFrame:
        """Figure 6: each repeat's error after one epoch, for LVQ1 and variant 1."""
        sizes = sorted({min(size, self.available) for size in _SIZES})
        return _pooled(chain.from_iterable(self._records(size, ["lvq1", "margin"], None) for size in sizes))

    def example_models(self) -> dict[str, WinnerTakesAll]:
        """Figure 7: variant 1 at the end of a learning curve, under each step size."""
        trial = next(
            trial for repeat in range(self.repeats) for trial in self._trials(self.curve_objects, repeat)
        )
        return {size: _fitted("margin", size, trial, CURVE_EPOCHS, ()) for size in STEP_SIZES}

    def _records(self, objects: int, rules: list[str], steps: list[int] | None) -> Iterator[tuple]:
        """Each fold's mistakes after each of `steps`, or else after one epoch."""
        for repeat in range(self.repeats):
            for trial, step_size, rule in product(self._trials(objects, repeat), STEP_SIZES, rules):
                stops = steps or [len(trial.codes)]
                model = _fitted(rule, step_size, trial, math.ceil(stops[-1] / len(trial.codes)), stops)
                for protocol, (features, codes) in trial.tests.items():
                    for snapshot, wrong in zip(
                        model.snapshots_, _mistakes(model, features, codes), strict=True
                    ):
                        shown_steps = snapshot.steps if steps else objects * (_FOLDS - 1) // _FOLDS
                        key = (protocol, step_size, rule, objects, shown_steps, repeat)
                        yield *key, snapshot.labels_read, wrong, len(codes)

    def _held_out_folds(self) -> Array:
        return np.unique(self.data.folds[self.data.scored])

    def _trials(self, objects: int, repeat: int) -> Iterator[_Trial]:
        data, folds = self.data, self._held_out_folds()
        rng = np.random.default_rng([self.seed, repeat])
        others, aside = data.split(folds[repeat % len(folds)])
        drawn = rng.permutation(np.flatnonzero(others))[:objects]
        held_out = rng.permutation(np.flatnonzero(aside & data.scored))[:_MOST_HELD_OUT]
        tenths = deal_groups(data.codes[drawn], data.twins[drawn], _FOLDS, int(rng.integers(2**31)))
        for tenth in np.unique(tenths):
            train, test = drawn[tenths != tenth], drawn[tenths == tenth]
            if len(np.unique(data.codes[train])) < 2:
                continue
            parts = [data.features[self.component][rows] for rows in (train, test, held_out)]
            if self.component not in data.pictures:  # pixels share one scale already
                parts = list(map(Scaler.fit(parts[0]).transform, parts))
            tests = {"paper": (parts[1], data.codes[test]), "held_out": (parts[2], data.codes[held_out])}
            yield _Trial(int(rng.integers(2**31)), parts[0], data.codes[train], tests)


def _pooled(records: Iterable[tuple]) -> pd.DataFrame:
    """The error over each repeat's ten folds. A P that only one repeat could train at is left out."""
    keys = ["protocol", "step_size", "rule", "objects", "steps", "repeat"]
    folds = pd.DataFrame(records, columns=[*keys, "labels_read", "wrong", "tested"])
    folds = folds[folds.groupby("objects")["repeat"].transform("nunique") > 1]
    means = folds.groupby(keys, sort=False).mean()
    return means[["labels_read"]].assign(error=means["wrong"] / means["tested"]).reset_index()


def _fitted(rule: str, step_size: str, trial: _Trial, epochs: int, stops: Sequence[int]) -> WinnerTakesAll:
    """All learners of a trial share a seed, so they start from the same prototypes."""
    settings = _SETTINGS | {
        "step_size": step_size,
        "epochs": epochs,
        "snapshot_steps": stops,
        "random_state": trial.seed,
    }
    model: WinnerTakesAll = LVQ1() if rule == "lvq1" else ActiveLVQ(selection=cast(Selection, rule))
    model.set_params(prototypes_per_class=PROTOTYPES_PER_CLASS, **settings)
    return model.fit(trial.features, trial.codes)


def _mistakes(model: WinnerTakesAll, features: Array, codes: Array) -> Array:
    """How many of these objects each snapshot gets wrong."""
    prototypes = np.concatenate([snapshot.prototypes for snapshot in model.snapshots_], dtype=np.float32)
    winners = (
        squared_euclidean(features, prototypes).reshape(len(codes), len(model.snapshots_), -1).argmin(axis=2)
    )
    return (model.prototype_labels_[winners] != codes[:, None]).sum(axis=0)
