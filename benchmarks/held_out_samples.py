"""Models, and samples of real objects that they have not seen, for the benchmarks of shares and checks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.spatial import KDTree

from benchmarks.pipeline import FOLDER, run_example, run_pipeline
from benchmarks.real_data import DATA
from lvqscope.api.model import Trained
from lvqscope.api.prediction import Predictions, predict
from lvqscope.api.series import stills
from lvqscope.api.training import fit_and_hold_out, fit_selected
from lvqscope.core.arrays import Array, Features, places_in
from lvqscope.core.names import NOT_AN_OBJECT
from lvqscope.evaluation.splitting import split_objects
from lvqscope.evaluation.training_set import TrainingSet
from lvqscope.models.interface import Evidence
from lvqscope.models.settings import ClassifierSettings
from lvqscope.store import ObjectStore
from lvqscope.workfiles.training_set import read_training_set

FOLDS = 5
MIXES_PER_FOLD = 60
LARGEST_MIX = 100
FIRST_LABELS, LABELS_PER_ROUND, ROUNDS = 40, 40, 4
MARKED_GRAINS, FEWEST_OF_A_CLASS, SMALLEST_PLANT = 200, 15, 25
NEAR_A_MARK = 20  # pixels


@dataclass(frozen=True)
class Trial:
    """A model, what it says about some objects, and samples made of those that it has not seen."""

    trained: Trained
    held_out: Array
    codes: Array
    """Of the training objects, whose probabilities are `held_out`."""
    evidence: Evidence
    truth: Array
    samples: list[Array]
    """Rows of `evidence` and `truth`."""

    @classmethod
    def of(
        cls, data: TrainingSet, train: Array, features: Features, truth: Array, samples: list[Array]
    ) -> "Trial":
        trained, held_out = fit_and_hold_out(data, train, ClassifierSettings(), seed=0)
        classifier = trained.classifier
        codes = places_in(classifier.classes, true_classes(data)[train & data.labelled])
        return cls(trained, held_out, codes, classifier.classify(features), truth, samples)

    def objects(self) -> pd.DataFrame:
        """Those of all samples, one after another, without labels."""
        sizes = [len(rows) for rows in self.samples]
        truth = self.truth[np.concatenate(self.samples)]
        return pd.DataFrame(
            {"sample": np.repeat(range(len(sizes)), sizes), "truth": truth, "label": "", "fold": -1}
        ).assign(frame=0, **stills(len(truth)))

    def predictions(self, objects: pd.DataFrame) -> Predictions:
        rows = np.concatenate(self.samples)
        return predict(objects, [], lambda field, _: getattr(self.evidence, field)[rows], self.trained, [])


def example(name: str) -> TrainingSet:
    return read_training_set(run_example(name, "folds") / "work" / "training.npz")


def true_classes(data: TrainingSet) -> Array:
    return np.array([*data.classes, ""])[data.codes]


def fold_masks(data: TrainingSet) -> list[Array]:
    return [data.folds % FOLDS == fold for fold in range(FOLDS)]


def held_out(data: TrainingSet, test: Array, train: Array | None = None) -> Trial:
    """The test objects in their own samples."""
    tested = test & data.labelled
    samples = [np.flatnonzero(tested & (data.samples == one)) for one in np.unique(data.samples[tested])]
    return Trial.of(data, ~test if train is None else train, data.features, true_classes(data), samples)


def remixed(trial: Trial, rng: Generator) -> Trial:
    """Samples of distinct test objects in which a few random classes dominate, however rare in training."""
    rows, classes = np.concatenate(trial.samples), trial.trained.classifier.classes
    rows = rows[np.isin(trial.truth[rows], classes)]
    codes, size = places_in(classes, trial.truth[rows]), min(LARGEST_MIX, len(rows) // 3)
    mixes = rng.dirichlet(np.full(len(classes), 2 / len(classes)), MIXES_PER_FOLD) + 1e-9
    chances = mixes[:, codes] / np.bincount(codes)[codes]
    return replace(trial, samples=[rng.choice(rows, size, replace=False, p=p / p.sum()) for p in chances])


def actively_labelled(data: TrainingSet, train: Array, rng: Generator) -> TrainingSet:
    """The data as if `train` had a few random labels, and those that the model then was least sure of."""
    random, truth = np.zeros(len(train), bool), data.codes
    random[rng.choice(np.flatnonzero(train & data.labelled), FIRST_LABELS, replace=False)] = True
    data = replace(data, codes=np.where(random | ~train, truth, -1), unbiased=random, random_draw=train)
    for _ in range(ROUNDS):
        candidates = np.flatnonzero(train & (truth >= 0) & ~data.labelled)
        classifier, _ = fit_selected(data, train & data.labelled, ClassifierSettings(), seed=0)
        confidences = classifier.classify(data.features).probabilities.max(axis=1)[candidates]
        asked = candidates[np.argsort(confidences)[:LABELS_PER_ROUND]]
        data.codes[asked] = truth[asked]
    return data


def alexander_grains() -> ObjectStore:
    frames = str(DATA / "alexander" / "frames")
    run_pipeline(
        FOLDER / "plants", {"datasets": {"plants": {"preset": "pollen", "frames": frames}}}, "features"
    )
    return ObjectStore(FOLDER / "plants" / "results" / "plants")


def marked_plants(store: ObjectStore, plants: int, rng: Generator) -> Iterator[Trial]:
    """Models from random whole frames of so many plants. Each plant's other frames are a sample."""
    objects, truth = store.objects, _publishers_classes(store.objects)
    features, members = store.features(objects.index), objects.groupby("sample").indices
    while True:
        frames = objects.loc[objects["sample"].isin(rng.permutation(list(members))[:plants]), "frame"]
        sizes = frames.value_counts().sample(frac=1, random_state=rng)
        marked = objects["frame"].isin(sizes.index[sizes.cumsum() - sizes < MARKED_GRAINS]).to_numpy()
        if min((truth[marked] == name).sum() for name in {*truth} - {NOT_AN_OBJECT}) < FEWEST_OF_A_CLASS:
            continue
        labels = pd.DataFrame({"label": np.where(marked, truth, ""), "chosen": ""})
        _, data = split_objects(objects, labels, store.features, FOLDS, seed=0)
        samples = [rest for rows in members.values() if len(rest := rows[~marked[rows]]) > SMALLEST_PLANT]
        yield Trial.of(data, data.folds >= 0, features, truth, samples)


def _publishers_classes(objects: pd.DataFrame) -> Array:
    classes = np.full(len(objects), NOT_AN_OBJECT)
    names = objects["image"].map(lambda image: PurePosixPath(image).name)
    for name, marks in pd.read_csv(DATA / "alexander" / "truth.csv").groupby("image"):
        rows = np.flatnonzero(names == name)
        distances, nearest = KDTree(marks[["x", "y"]]).query(objects.iloc[rows][["x", "y"]])
        classes[rows] = np.where(distances < NEAR_A_MARK, marks["label"].to_numpy()[nearest], NOT_AN_OBJECT)
    return classes
