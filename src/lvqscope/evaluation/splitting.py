"""From a data set's objects and labels to its folds and its training set."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array, Features, dense
from lvqscope.core.errors import InputError
from lvqscope.core.names import CUT, PROMPTED
from lvqscope.evaluation.folds import joined, make_folds
from lvqscope.evaluation.training_set import TrainingSet
from lvqscope.io.copies import originals
from lvqscope.models.settings import MOST_CLASSES

MOST_LABELLED = 20_000
"""Beyond this, methods are trained and compared on a random draw; every object is still predicted."""
_MOST_SAMPLES_IN_DRAW = 400
_FEWEST_OF_A_CLASS_IN_DRAW = 20
_MOST_COMPANIONS = 8_000
_RANDOM_DRAW = 2_000


def split_objects(
    objects: pd.DataFrame,
    labels: pd.DataFrame,
    read_features: Callable[[Array], Features],
    count: int,
    seed: int,
    one_class_will_do: bool = False,
) -> tuple[Array, TrainingSet]:
    """Each object's fold or −1, and the training set. `labels` has each object's `label` and `chosen`."""
    codes, classes = pd.factorize(
        labels["label"].mask((labels["label"] == "") | (labels["chosen"] == CUT)), sort=True
    )
    samples = pd.factorize(objects["sample"], sort=True)[0]
    known = np.flatnonzero(codes >= 0)
    # An object's twin is another sighting of it, or lies at the same place in an identical image.
    places = objects.groupby(["content", "x", "y"], dropna=False).ngroup().to_numpy()
    twins = joined(places, objects["cell"].to_numpy())
    _check_classes(list(classes), 1 if one_class_will_do else 2)
    units = _units(objects.iloc[known], samples[known], twins[known], originals(objects["image"].unique()))
    unit, known_groups, known_folds = make_folds(codes[known], units, count, seed, not one_class_will_do)

    # Unlabelled objects follow their sample, whose context they are part of, or else their track.
    owners = samples if unit == "sample" else objects["cell"].to_numpy()
    groups, folds = (_spread_to(owners, known, values) for values in (known_groups, known_folds))

    rng = np.random.default_rng(seed)
    unbiased = (codes >= 0) & labels["chosen"].isin(["", "random"]).to_numpy()
    drawn = _draw_labelled(codes, samples, rng)
    companions = np.flatnonzero((codes < 0) & (folds >= 0) & np.isin(samples, samples[drawn]))
    at_random = _at_most(np.arange(len(codes)), 0 if unbiased[known].all() else _RANDOM_DRAW, rng)
    rows = np.unique(np.concatenate([drawn, _at_most(companions, _MOST_COMPANIONS, rng), at_random]))
    return folds, TrainingSet(
        features=read_features(rows),
        classes=list(classes),
        unit=unit,
        rows=rows,
        codes=codes[rows],
        samples=dense(samples[rows]),
        groups=groups[rows],
        twins=twins[rows],
        folds=folds[rows],
        unbiased=unbiased[rows],
        random_draw=np.isin(rows, at_random),
        prompted=labels["chosen"].isin(PROMPTED).to_numpy()[rows],
    )


def _units(
    objects: pd.DataFrame, samples: Array, twins: Array, original_of: Mapping[str, str]
) -> dict[str, tuple[Array, Array]]:
    """What could be held out, largest first. The pages of a stack often show the same objects."""
    # Augmented copies show the same objects in other places, so no unit may part those of one field.
    fields = pd.factorize(objects["image"].map(original_of))[0]
    twins = joined(twins, np.where(fields < 0, len(fields) + np.arange(len(fields)), fields))
    frames, content = objects["frame"].to_numpy(), joined(objects["content"].to_numpy(), twins)
    units = {"sample": (samples, content)}
    if (objects["page"] > 1).any():
        units["file"] = pd.factorize(objects["image"])[0], content
    if objects["frame"].duplicated().any():  # or else a frame is no more than an object
        units["frame"] = frames, content
    return units | {"object": (np.arange(len(objects)), twins)}


def _check_classes(classes: list[str], fewest: int) -> None:
    if len(classes) < fewest:
        found = f"only `{classes[0]}` is there" if classes else "no object has a label"
        raise InputError(f"training needs labels of two classes, but {found}.")
    if len(classes) > MOST_CLASSES:
        raise InputError(
            f"the labels name {len(classes)} classes, such as `{classes[0]}`. "
            f"The limit is {MOST_CLASSES}. Are they identifiers or measurements?"
        )


def _spread_to(owners: Array, known: Array, values: Array) -> Array:
    by_owner = np.full(owners.max() + 1, -1)
    by_owner[owners[known]] = values
    return by_owner[owners]


def _draw_labelled(codes: Array, samples: Array, rng: np.random.Generator) -> Array:
    known = np.flatnonzero(codes >= 0)
    if len(known) <= MOST_LABELLED:
        return known
    # From a limited number of samples, so that each keeps enough objects to give a context.
    order = rng.permutation(np.unique(samples[known]))
    enough = np.searchsorted(np.bincount(samples[known])[order].cumsum(), MOST_LABELLED) + 1
    drawn = _at_most(
        known[np.isin(samples[known], order[: max(enough, _MOST_SAMPLES_IN_DRAW)])], MOST_LABELLED, rng
    )
    scarce = np.flatnonzero(np.bincount(codes[drawn], minlength=codes.max() + 1) < _FEWEST_OF_A_CLASS_IN_DRAW)
    extra = [_at_most(np.flatnonzero(codes == code), _FEWEST_OF_A_CLASS_IN_DRAW, rng) for code in scarce]
    return np.concatenate([drawn, *extra])


def _at_most(rows: Array, count: int, rng: np.random.Generator) -> Array:
    return rows if len(rows) <= count else rng.choice(rows, count, replace=False)
