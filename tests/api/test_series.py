"""Simulated swimmers: series are recognised, cells are followed, and each counts once."""

import numpy as np
import pandas as pd
import pytest

from lvqscope.api.findings import tabulate
from lvqscope.api.object_tables import object_tables, public_columns
from lvqscope.api.segmenting import SegmentedFrame, columns_of
from lvqscope.api.series import series_notes
from lvqscope.core.detection import OUTLINE_POINTS, Detection
from lvqscope.core.frames import FrameRef
from lvqscope.evaluation.splitting import split_objects
from lvqscope.io.sample_sheet import SampleSheet
from lvqscope.quantify.tracks import pooled
from tests.quantify.lab import apply, slides, train

SIZE, LENGTH = np.array([800, 600]), 16.0
TURN = np.linspace(0, 2 * np.pi, OUTLINE_POINTS, endpoint=False)
RING = LENGTH / 2 * np.column_stack([np.cos(TURN), np.sin(TURN)])


def video(frames=20, speed=8, seed=0, cells=300):
    """(frames, cells, 2) in a drop nine times the field's size. The odd cells swim, the others lie still."""
    rng = np.random.default_rng(seed)
    turns = rng.uniform(0, 2 * np.pi, cells)
    velocities = speed * np.column_stack([np.cos(turns), np.sin(turns)]) * (np.arange(cells) % 2)[:, None]
    courses = rng.uniform(0, 3 * SIZE, (cells, 2)) + np.arange(frames)[:, None, None] * velocities
    return (courses + rng.normal(0, 0.7, courses.shape)) % (3 * SIZE) - SIZE


def gathered(scenes, names=None, **settings):
    """The tables of frames that show these positions. A detection's angle tells which cell it is."""
    frames = []
    for index, scene in enumerate(scenes):
        seen = np.flatnonzero(((scene > LENGTH) & (scene < SIZE - LENGTH)).all(axis=1))
        found = [Detection(*scene[cell], LENGTH, LENGTH, cell, scene[cell] + RING) for cell in seen]
        ref = FrameRef(names[index] if names else f"boar/frame{index}.png")
        frames.append(SegmentedFrame(ref, (600, 800), index, 1.0, dict(enumerate(found))))
    return object_tables([columns_of(frames)], "frames", "all", **settings)


def fields(count, cells=30, seed=0):
    return np.random.default_rng(seed).uniform(0, SIZE, (count, cells, 2))


@pytest.mark.parametrize("seed", range(3))
def test_each_cell_is_one_track_even_if_it_is_missed_now_and_then(seed):
    scenes = video(seed=seed)
    scenes[np.random.default_rng(seed).random(scenes.shape[:2]) < 0.15] = -99
    objects = public_columns(gathered(scenes)[0])
    shared = pd.crosstab(objects["track"], objects["angle"])
    assert shared.max(axis=0).sum() > 0.95 * len(objects)
    assert shared.max(axis=1).sum() > 0.95 * len(objects)
    assert set(objects["track"]) <= set(objects["object_id"])


def test_videos_in_one_folder_are_told_apart_and_from_still_frames():
    images = gathered([*video(12), *video(5, seed=1), *fields(3)])[1]
    assert images["series"].value_counts().to_dict() == {"boar/frame0.png": 12, "boar/frame12.png": 5, "": 3}


def with_dirt(specks, cells):
    return np.hstack([fields(30, cells), np.repeat(fields(1, specks, seed=1), 30, axis=0)])


@pytest.mark.parametrize(
    "scenes",
    [fields(60), fields(60, 400), with_dirt(8, 30), with_dirt(4, 1), SIZE / 2 + fields(60, 1) / 100],
    ids=["sparse", "crowded", "dirty camera", "little but dirt", "centred"],
)
def test_different_fields_are_no_series(scenes):
    objects, images = gathered(scenes)
    assert set(images["series"]) == {""}
    assert objects["cell"].is_unique


@pytest.mark.parametrize(("frames", "cells"), [(9, 4), (2, 30)])
def test_a_few_still_objects_are_counted_again_but_not_silently(frames, cells):
    objects, images = gathered(np.repeat(fields(1, cells), frames, axis=0))
    assert objects["cell"].is_unique
    assert f"In {frames - 1} frame" in series_notes(objects, images)[0]
    assert series_notes(*gathered(fields(frames, cells))) == []


def test_the_user_can_say_that_frames_are_different_fields():
    assert gathered(video(5), stacks="fields")[0]["cell"].is_unique


def test_a_series_stays_within_its_sample():
    names = [f"{sample}/{index}.png" for sample in "ab" for index in range(4)]
    assert gathered(video(8), names)[1]["series"].tolist() == ["a/0.png"] * 4 + ["b/0.png"] * 4


def test_a_track_lies_in_one_fold_with_its_unlabelled_sightings():
    objects = gathered(video())[0]
    names = np.where(objects["angle"] % 2, "swims", "lies")
    labels = pd.DataFrame({"label": np.where(objects["moment"] % 4, "", names), "chosen": ""})
    folds, _ = split_objects(objects, labels, lambda rows: {"table": rows[:, None]}, 5, 0)
    assert pd.Series(folds).groupby(objects["cell"]).nunique().max() == 1
    assert set(folds) >= set(range(5))


def test_a_cell_is_named_by_its_most_ordinary_views():
    probabilities = np.array([[0.8, 0.2], [0.0, 1.0], [0.6, 0.4], [0.1, 0.9], [0.3, 0.7]])
    answers = pooled(probabilities, np.array([0.1, 0.9, 0.2, 0.8, 0.5]), np.array([0, 0, 0, 0, 4]))
    assert answers == pytest.approx(np.array([[0.7, 0.3]] * 4 + [[0.3, 0.7]]))


@pytest.fixture(scope="module")
def long_video():
    """Elms swim and ashes lie still. With a model, and features in which single views often mislead it."""
    objects, images = gathered(video(frames=90, speed=14))
    truth = np.where(objects["angle"] % 2, "elm", "ash")
    features = np.empty((len(objects), 8), np.float32)
    for seed, name in enumerate(["ash", "elm"]):
        features[truth == name] = slides({"s": {name: (truth == name).sum()}}, separation=3, seed=seed)[1]
    trained = train(*slides({"s": {"ash": 150, "elm": 150}}, separation=3, seed=5))
    return objects.assign(truth=truth, fold=-1), images, features, trained


def test_shares_and_numbers_are_of_the_cells_in_view_and_do_not_favour_swimmers(long_video):
    objects, images, features, trained = long_video
    in_view = objects["truth"].value_counts() / len(images)
    assert (objects.drop_duplicates("cell")["truth"] == "elm").mean() > in_view["elm"] / in_view.sum() + 0.15

    predictions = apply(trained, objects, features)
    assert (predictions.objects["predicted"] == objects["truth"]).mean() > 0.99
    findings, _ = tabulate(objects, images, predictions, None, SampleSheet(), "frames", pixel_size=1.0)
    shares = findings.samples.set_index("class").loc[in_view.index]
    assert shares["fraction"].to_numpy() == pytest.approx(in_view / in_view.sum(), abs=0.03)
    assert shares["count"].to_numpy() == pytest.approx(in_view, abs=0.7)
    assert findings.totals.loc[0, "examined_area"] == pytest.approx(0.8 * 0.6)
    assert findings.totals.loc[0, "objects"] == pytest.approx(in_view.sum(), abs=0.2)
    assert findings.morphometry.loc[0, "n"] == round(in_view.sum())


def test_one_label_on_each_cell_gives_the_hand_count(long_video):
    objects, _, features, trained = long_video
    labelled = objects.assign(label=objects["truth"].mask(objects["cell"].duplicated(), ""))
    shares = apply(trained, labelled, -features).samples.set_index("class").loc["elm"]
    assert shares["basis"] == "labels"
    assert shares["fraction"] == pytest.approx((objects["truth"] == "elm").mean(), abs=1e-6)


def test_only_a_series_that_was_recognised_can_be_denied():
    objects, images = gathered(video(5))
    assert "`stacks: fields`" in series_notes(objects, images)[0]
    assert series_notes(objects, images.assign(axes="T=1"))[0].endswith("at one moment.")
