"""What one whole run leaves behind, against the simulator's truth."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import KDTree

from lvqscope.store import ObjectStore
from lvqscope.ui.report.scores import METHODS


def with_truth(lab, dataset):
    """The predictions for the objects that lie on a drawn head, with its true class."""
    objects = lab.table(f"{dataset}/objects.csv").merge(lab.table(f"{dataset}/predictions.csv"))
    truth = pd.read_csv(lab.folder / dataset / "truth.csv")
    matched = []
    for image, found in objects.groupby("image"):
        heads = truth[truth["image"] == image]
        distances, nearest = KDTree(heads[["x", "y"]]).query(found[["x", "y"]])
        matched.append(found.assign(truth=heads["label"].to_numpy()[nearest])[distances < 10])
    return pd.concat(matched), truth


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("objects", "object_id sample image x y length width angle accepted reason"),
        ("folds", "object_id fold"),
        ("metrics", "method protocol subset fold n accuracy balanced_accuracy"),
        ("predictions", "object_id sample label predicted confidence"),
        ("samples", "sample class count fraction low high"),
    ],
)
def test_the_tables_start_with_their_documented_columns(finished, name, columns):
    assert " ".join(finished.table(f"boar/{name}.csv").columns).startswith(columns)


def test_folds_hold_out_whole_samples(finished):
    folds = finished.table("boar/folds.csv").merge(finished.table("boar/objects.csv"))
    assert folds["fold"].nunique() == 3
    assert (folds.groupby("sample")["fold"].nunique() == 1).all()


def test_the_metrics_cover_every_method_and_match_the_predictions(finished):
    metrics = finished.table("boar/metrics.csv").query("protocol == 'held_out' and subset == 'all'")
    assert set(metrics["method"]) == set(METHODS)
    tested = finished.table("boar/predictions.csv").merge(finished.table("boar/folds.csv"))
    by_fold = (tested["label"] == tested["predicted"]).groupby(tested["fold"]).mean()
    assert metrics.query("method == 'selected'")["accuracy"].tolist() == pytest.approx(
        by_fold.tolist(), abs=1e-4
    )


def test_a_saved_model_finds_and_classifies_new_heads(finished):
    matched, truth = with_truth(finished, "monday")
    assert len(matched) > 0.9 * len(truth)
    assert (matched["predicted"] == matched["truth"]).mean() > 0.8
    assert not (finished.folder / "results/monday/metrics.csv").exists()


def test_the_samples_fractions_sum_to_one_and_count_every_object(finished):
    samples = finished.table("monday/samples.csv")
    assert samples.groupby("sample")["fraction"].sum().tolist() == pytest.approx(
        [1] * samples["sample"].nunique()
    )
    assert samples["count"].sum() == finished.table("monday/objects.csv")["accepted"].sum()
    assert samples.eval("low <= fraction <= high").all()


def test_a_pixel_size_gives_micrometres(finished):
    objects = finished.table("monday/objects.csv")
    assert objects["length_um"].tolist() == pytest.approx((objects["length"] / 4).tolist(), abs=1e-3)


def test_the_papers_matrix_has_665_normalised_columns(finished):
    store = ObjectStore(finished.folder / "results" / "boar")
    patches = store.features(np.arange(len(store.objects)), ["patch"])["patch"]
    assert patches.shape == (finished.table("boar/objects.csv")["accepted"].sum(), 665)
    assert np.allclose(patches.mean(axis=1), 0, atol=1e-3) and np.allclose(patches.std(axis=1), 1, atol=1e-3)
