"""Zühlke's experiment: HLVQ on the uncertain objects, under the paper's protocol and on held-out samples."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array
from lvqscope.evaluation.base_answers import BaseAnswers, held_out_base_answers
from lvqscope.evaluation.comparison import context_methods, paper_protocol, second_stage_objects
from lvqscope.evaluation.training_set import TrainingSet
from lvqscope.models.lvq.hlvq import HLVQ
from lvqscope.models.lvq.schedules import ANNEALING

STEPS = 120_000
PROTOTYPES = 100
INITIALISATIONS = 5
COSTS = ("paper", "total")
DISTANCES = {"hlvq": "euclidean", "hlvq_cs": "cauchy_schwarz"}
"""The method's name for each distance between frequencies."""

_WITHOUT_HLVQ = ("base", "em_priors")
_RECORDED_STEPS = np.linspace(0, STEPS, 61).astype(int)


@dataclass(frozen=True)
class HlvqExperiment:
    data: TrainingSet
    component: str
    seed: int
    reliability: float

    @cached_property
    def _protocol(self) -> tuple[Array, BaseAnswers, tuple[Array, Array]]:
        return paper_protocol(self.data, [self.component], self.reliability, self.seed)

    @property
    def features(self) -> Array:
        return self._protocol[0]

    @property
    def base(self) -> BaseAnswers:
        return self._protocol[1]

    @property
    def halves(self) -> tuple[Array, Array]:
        """The paper's training and test objects."""
        return self._protocol[2]

    @property
    def prototypes(self) -> int:
        return max(PROTOTYPES, len(self.data.classes))

    def table_one(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """A row for each run, and the course of its weights."""
        (train, test), codes = self.halves, self.data.codes
        inputs = np.hstack([self.features, self.base.frequencies[self.data.samples]], dtype=np.float32)
        widths = (self.features.shape[1], len(self.data.classes))
        runs, courses = [], []
        for cost, method, run in product(COSTS, DISTANCES, range(len(ANNEALING) * INITIALISATIONS)):
            settings, seed = self._settings(cost, run)
            distances = ("euclidean", DISTANCES[method])
            model = HLVQ(components=widths, distances=distances, random_state=seed, **settings)
            right = model.fit(inputs[train], codes[train]).predict(inputs[test]) == codes[test]
            key = {"cost": cost, "method": method, "schedule": settings["weight_schedule"], "seed": seed}
            runs.append(
                key | {"correct": right.sum(), "accuracy": right.mean(), "context_weight": model.weights_[1]}
            )
            course = np.interp(_RECORDED_STEPS, model.course_steps_, model.weight_course_[:, 1])
            courses.append(pd.DataFrame(key | {"steps": _RECORDED_STEPS, "context_weight": course}))
        return pd.DataFrame(runs), pd.concat(courses, ignore_index=True)

    def paper_answers(self) -> pd.DataFrame:
        """HLVQ's and the controls' answers for the paper's test objects."""
        answers = self._answers(self.features, self.base, *self.halves, run=0)
        # Its priors need all of the base classifier's training objects, not the uncertain half.
        return answers[answers["method"] != "em_priors"]

    def held_out_answers(self) -> pd.DataFrame:
        """The same for each fold's uncertain objects. The folds take turns at the paper's ten runs."""
        data, answers = self.data, []
        for fold in range(data.fold_count):
            train, test = data.split(fold)
            features = data.scaled([self.component], train)
            base = held_out_base_answers(
                features,
                data.codes,
                data.samples,
                data.groups,
                train,
                len(data.classes),
                self.reliability,
                None,
                self.seed,
            )
            test = test & data.scored & second_stage_objects(base, data.samples)
            answers.append(self._answers(features, base, train, test, run=fold))
        return pd.concat(answers, ignore_index=True)

    def _answers(
        self, features: Array, base: BaseAnswers, train: Array, test: Array, run: int
    ) -> pd.DataFrame:
        """`model` is the cost of a model built as in the paper, or "pipeline" for that of ordinary runs."""
        data, rows, tables = self.data, np.flatnonzero(test), []
        for model in (*COSTS, "pipeline"):
            settings, seed = self._settings(model, run)
            settings = {} if model == "pipeline" else settings | {"paper_components": True}
            found = context_methods(features, data.codes, data.samples, base, train, seed, **settings)
            for method, answers in found.items():
                if method not in _WITHOUT_HLVQ or model == COSTS[0]:
                    key = {"model": "none" if method in _WITHOUT_HLVQ else model, "method": method}
                    tables.append(pd.DataFrame(key | {"row": rows, "answer": answers[rows]}))
        return pd.concat(tables, ignore_index=True)

    def _settings(self, cost: str, run: int) -> tuple[dict[str, Any], int]:
        """HLVQ's parameters and seed in one of the paper's runs."""
        initialisation, schedule = divmod(run, len(ANNEALING))
        settings = {
            "cost": cost,
            "weight_schedule": list(ANNEALING)[schedule],
            "n_prototypes": self.prototypes,
            "steps": STEPS,
        }
        return settings, (self.seed + initialisation % INITIALISATIONS) % 2**32
