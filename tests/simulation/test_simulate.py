import cv2
import numpy as np
import pandas as pd
import pytest

from lvqscope.simulation.simulate import simulate


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    simulate("sperm", folder / "sperm", seed=0)
    simulate("pollen", folder / "pollen", seed=0)
    return folder


def read_truth(folder):
    truth = pd.read_csv(folder / "truth.csv")
    return truth.assign(sample=truth.image.str.split("/").str[0])


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def brightness(folder, objects, along):
    """The grey value on each object's axis, `along` lengths ahead of its centre, over the frame's median."""
    values = []
    for image, rows in objects.groupby("image"):
        frame = cv2.imread(str(folder / "frames" / image), cv2.IMREAD_GRAYSCALE)
        x = rows.x + along * rows.length * np.cos(np.radians(rows.angle))
        y = rows.y - along * rows.length * np.sin(np.radians(rows.angle))
        values.extend(frame[y.round().astype(int), x.round().astype(int)] / np.median(frame))
    return np.array(values)


def test_sperm_has_the_papers_size(demo):
    truth = read_truth(demo / "sperm")
    assert (len(truth), truth["sample"].nunique()) == (1368, 12)
    assert set(truth.label) == {"intact", "damaged"}


def test_pollen_has_the_papers_size(demo):
    truth = read_truth(demo / "pollen")
    grains = truth[truth.label != "non_pollen"]
    assert (len(grains), grains.label.nunique(), grains["sample"].nunique()) == (4856, 12, 191)
    assert len(truth) > len(grains)


def test_ejaculates_differ_in_their_damaged_share(demo):
    truth = read_truth(demo / "sperm")
    shares = (truth.label == "damaged").groupby(truth["sample"]).mean()
    assert shares.min() < 0.2 and shares.max() > 0.55


@pytest.mark.parametrize("pair", [("Corylus", "Betula"), ("Taxus", "Plantago"), ("Fraxinus", "Artemisia")])
def test_the_probe_tells_look_alikes_apart(demo, pair):
    truth = read_truth(demo / "pollen")
    counts = pd.crosstab(truth["sample"], truth.label)[list(pair)]
    assert counts.max(axis=1).sum() / counts.to_numpy().sum() > 0.95


def test_labels_are_near_the_truth_and_a_few_are_wrong(demo):
    truth, labels = read_truth(demo / "sperm"), pd.read_csv(demo / "sperm" / "labels.csv")
    assert list(labels.columns) == ["image", "x", "y", "label"]
    assert np.hypot(labels.x - truth.x, labels.y - truth.y).max() < truth.width.min() / 2
    assert 0.005 < (labels.label != truth.label).mean() < 0.04


@pytest.mark.parametrize("preset", ["sperm", "pollen"])
def test_objects_are_drawn_where_the_truth_says(demo, preset):
    assert (brightness(demo / preset, read_truth(demo / preset).head(300), along=0) < 0.85).mean() > 0.95


def test_the_angle_points_away_from_the_tail_and_into_the_halo(demo):
    heads = read_truth(demo / "sperm").head(300)
    assert np.median(brightness(demo / "sperm", heads, along=0.6)) > 1.03
    assert np.median(brightness(demo / "sperm", heads, along=-0.6)) < 0.85


@pytest.mark.parametrize("preset", ["sperm", "pollen"])
def test_the_seed_decides_every_byte(tmp_path, preset):
    for name, seed in [("first", 1), ("again", 1), ("other", 2)]:
        simulate(preset, tmp_path / name, seed, scale=0.02)
    assert contents(tmp_path / "first") == contents(tmp_path / "again") != contents(tmp_path / "other")


@pytest.mark.parametrize(("scale", "samples", "heads"), [(0.0001, 3, 3), (0.1, 3, 137), (0.5, 6, 684)])
def test_scale_multiplies_samples_and_objects_but_keeps_three_samples(tmp_path, scale, samples, heads):
    simulate("sperm", tmp_path, seed=0, scale=scale)
    truth = read_truth(tmp_path)
    assert (truth["sample"].nunique(), len(truth)) == (samples, heads)
