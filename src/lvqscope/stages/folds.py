"""Split the labelled objects into folds, and collect the training set."""

from pathlib import Path

import numpy as np
import pandas as pd

from lvqscope.arrays import Array, dense
from lvqscope.classifier.settings import MOST_CLASSES
from lvqscope.errors import InputError
from lvqscope.evaluation.folds import make_folds
from lvqscope.evaluation.training_set import TrainingSet, write_training_set
from lvqscope.formats.archive import write_archive
from lvqscope.formats.csv_out import write_csv
from lvqscope.formats.object_labels import read_label_problems, read_object_labels
from lvqscope.stages.job import log
from lvqscope.store import ObjectStore

MOST_LABELLED = 20_000
"""Beyond this, methods are trained and compared on a random draw; every object is still predicted."""
_MOST_SAMPLES_IN_DRAW = 400
_FEWEST_OF_A_CLASS_IN_DRAW = 20
_MOST_COMPANIONS = 8_000
_POOL_SIZE = 2_000


def split_into_folds(results: Path, *, count: int, seed: int) -> None:
    store = ObjectStore(results)
    labels, problems = read_object_labels(results), read_label_problems(results)
    codes, classes = pd.factorize(labels["label"].mask(labels["label"] == ""), sort=True)
    samples = pd.factorize(store.objects["sample"], sort=True)[0]
    known = np.flatnonzero(codes >= 0)
    # An object's twin lies at the same place in an identical image.
    twins = store.objects.groupby(["content", "x", "y"], dropna=False).ngroup().to_numpy()
    try:
        _check_classes(list(classes))
        units = _units(store.objects.iloc[known], samples[known], twins[known])
        unit, known_groups, known_folds = make_folds(codes[known], units, count, seed)
    except InputError as error:
        unused = f" {len(problems)} labels could not be used: see {results / 'label_problems.csv'}."
        raise InputError(f"{results.name}: {error}{unused if len(problems) else ''}") from None
    log.info("%s: %d folds hold out whole %ss", results.name, known_folds.max() + 1, unit)

    # Unlabelled objects follow their sample, whose context they are part of.
    owners = samples if unit == "sample" else np.arange(len(codes))
    groups, folds = (_spread_to(owners, known, values) for values in (known_groups, known_folds))
    write_csv(
        pd.DataFrame({"object_id": store.objects["object_id"].iloc[known], "fold": known_folds}),
        results / "folds.csv",
    )
    places = {name: store.objects[name].to_numpy() for name in ("batch", "slot")}
    write_archive(results / "work" / "folds.npz", places | {"fold": folds, "batches": store.batches})

    rng = np.random.default_rng(seed)
    unbiased = (codes >= 0) & labels["chosen"].isin(["", "random"]).to_numpy()
    drawn = _draw_labelled(codes, samples, rng)
    companions = np.flatnonzero((codes < 0) & (folds >= 0) & np.isin(samples, samples[drawn]))
    pool = _at_most(np.arange(len(codes)), 0 if unbiased[known].all() else _POOL_SIZE, rng)
    rows = np.unique(np.concatenate([drawn, _at_most(companions, _MOST_COMPANIONS, rng), pool]))
    data = TrainingSet(
        features=store.features(rows),
        classes=list(classes),
        unit=unit,
        rows=rows,
        codes=codes[rows],
        samples=dense(samples[rows]),
        groups=groups[rows],
        twins=twins[rows],
        folds=folds[rows],
        unbiased=unbiased[rows],
        pool=np.isin(rows, pool),
    )
    write_training_set(results / "work" / "training.npz", data)


def _units(objects: pd.DataFrame, samples: Array, twins: Array) -> dict[str, tuple[Array, Array]]:
    """What could be held out, largest first. The pages of a stack often show the same objects."""
    frames, content = objects["frame"].to_numpy(), objects["content"].to_numpy()
    units = {"sample": (samples, content)}
    if (objects["page"] > 1).any():
        units["file"] = pd.factorize(objects["image"])[0], content
    if objects["frame"].duplicated().any():  # or else a frame is no more than an object
        units["frame"] = frames, content
    return units | {"object": (np.arange(len(objects)), twins)}


def _check_classes(classes: list[str]) -> None:
    if len(classes) < 2:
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
