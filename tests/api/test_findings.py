"""From objects, shares and a sample sheet to concentrations, against sums done by hand."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from lvqscope.api.findings import tabulate
from lvqscope.api.prediction import Predictions
from lvqscope.api.workbook import workbook_sheets
from lvqscope.core.errors import InputError
from lvqscope.detectors.rejection import AT_BORDER, TOO_SMALL
from lvqscope.io.sample_sheet import read_sample_sheet
from lvqscope.quantify.edge_rule import edge_weights
from lvqscope.ui.report.diagrams import calendars, depth_diagrams, series

COUNTS = {"birch": 30, "oak": 10, "spore": 20, "not_an_object": 7}


@pytest.fixture
def findings(tmp_path):
    """Samples a and b have `COUNTS`, corrected to 80% birch, and c is empty. Each frame shows 1 mm²."""

    def findings(sheet, pixel_size=1.0, halves=0, basis="model"):
        classes = np.tile(np.repeat(list(COUNTS), list(COUNTS.values())), 2)
        found = pd.DataFrame({"sample": np.repeat(["a", "b"], len(classes) // 2), "reason": "", "area": 80.0})
        cut = pd.DataFrame({"sample": ["a"] * halves, "reason": AT_BORDER, "area": 40.0})
        found = pd.concat([found, cut], ignore_index=True).eval("accepted = reason == ''")
        found = found.assign(
            object_id="", length=10.0, width=10.0, perimeter=31.0, pixel_perimeter=33.0, margin=9.0, moments=1
        )
        found["frame"] = found["sample"].map({"a": 0, "b": 2})
        images = pd.DataFrame(
            {"sample": list("aabc"), "rows": 1000, "columns": 1250, "lit": 0.8, "moments": 1}
        )
        shares = pd.DataFrame({"sample": np.repeat(list("abc"), 4), "class": list(COUNTS) * 3})
        shares["count"] = [*COUNTS.values()] * 2 + [0] * 4
        shares["basis"] = basis
        shares["estimate"] = [32, 8, 20, 7] * 2 + [0] * 4
        shares["labelled"] = [10, 30, 20, 7, 30, 10, 20, 7, 0, 0, 0, 0]
        for column in ("fraction", "low", "high", "whole_low", "whole_high"):
            shares[column] = [0.8, 0.2, np.nan, np.nan] * 2 + [np.nan] * 4
        predictions = Predictions(pd.DataFrame({"label": "", "predicted": classes}), shares, np.array([]))
        (tmp_path / "sheet.csv").write_text(sheet, encoding="utf-8")
        read = read_sample_sheet(tmp_path / "sheet.csv")
        return tabulate(found, images, predictions, None, read, "frames", pixel_size, ["Spore"])[0]

    return findings


def of(found, sample):
    return found.samples.query("sample == @sample")["concentration"].tolist()


@pytest.mark.parametrize(
    ("sheet", "factor", "unit"),
    [
        ("sample,volume (m³),area\na,14.4,672", 672 / 2 / 14.4, "per m³"),
        ("sample,volume (m³),area,examined_area\na,14.4,672,84", 8 / 14.4, "per m³"),
        ("sample,volume\na,4", 1 / 4, "per unit of volume"),
        ("sample,chamber_depth,dilution,volume\na,20,5,250", 5 / (2 * 0.02 / 1000), "per ml"),
    ],
)
def test_concentrations_follow_the_corrected_shares(findings, sheet, factor, unit):
    found = findings(sheet)
    assert of(found, "a") == pytest.approx(factor * np.array([32, 8, 20, np.nan]), rel=1e-5, nan_ok=True)
    total = found.totals.iloc[0]
    poisson = stats.chi2.ppf([0.025, 0.975], [80, 82]) / 2
    assert total["concentration":"concentration_high"].tolist() == pytest.approx(
        factor * np.array([40, *poisson]), rel=1e-5
    )
    assert total["unit"] == unit and np.isnan(of(found, "b")).all()


def test_marker_spores_give_grains_per_gram_with_the_error_of_both_counts(findings):
    found = findings("sample,mass,markers_added,marker\na,2,10000,Spore\nc,2,10000,spore")
    assert of(found, "a") == pytest.approx([8000, 2000, np.nan, np.nan], nan_ok=True)
    odds = [share / (1 - share) for share in stats.binomtest(40, 60).proportion_ci()]
    assert found.totals.loc[0, "concentration":"concentration_high"].tolist() == pytest.approx(
        [10000, 5000 * odds[0], 5000 * odds[1]], rel=1e-5
    )
    assert found.totals.loc[0, ["unit", "method"]].tolist() == ["per g", "markers"]
    assert "There is no concentration for c: no marker was counted." in found.warnings
    with pytest.raises(InputError, match="none of the classes"):
        findings("sample,mass,markers_added,marker\na,2,10000,bead")


def test_an_empty_sample_has_none_and_one_without_shares_has_only_a_total(findings):
    found = findings("sample,volume,group\na,1,g\nc,1,g", basis="guess")
    assert np.isnan(of(found, "a")).all()
    assert of(findings("sample,volume\nc,1"), "c")[:3] == [0, 0, 0]
    assert found.totals["concentration"][:2].tolist() == [40, 0]
    assert found.groups.empty and "count in no group: a and c." in found.warnings[1]


def test_an_area_without_a_pixel_size_gives_advice_and_no_number(findings):
    found = findings("sample,volume,area\na,1,672", pixel_size=None)
    assert np.isnan(of(found, "a")).all() and "give `pixel_size`" in found.warnings[-1]


def test_cut_objects_count_by_their_part_in_their_own_sample(findings):
    found = findings("sample,volume\na,1\nb,1", halves=67)
    assert (of(found, "a")[:3], of(found, "b")[:3]) == ([48, 12, 30], [32, 8, 20])


def test_the_edge_rule_recovers_large_and_small_objects_and_ignores_cut_debris():
    rng, side = np.random.default_rng(0), 400
    lengths = np.repeat([10.0, 40.0, 25.0], 20_000)
    corners = rng.uniform(-100, side + 100, (2, len(lengths)))
    spans = np.clip(corners + lengths, 0, side) - np.clip(corners, 0, side)
    reasons = np.where(spans.min(axis=0) < lengths - 1e-9, AT_BORDER, np.where(lengths == 25, TOO_SMALL, ""))
    found = pd.DataFrame({"sample": "s", "reason": reasons, "length": lengths, "area": spans.prod(axis=0)})
    weights = edge_weights(found[found["area"] > 0]).groupby(found["length"]).agg(["sum", "size"])
    truth = 20_000 * (side / (side + 200)) ** 2
    assert weights["sum"].tolist() == pytest.approx([truth, truth], rel=0.025)
    assert weights.loc[40, "size"] < 0.85 * truth


def test_the_calendar_and_the_diagram_order_and_average_their_samples(findings):
    found = findings("sample,date,depth,volume\nc,2026-04-09,5,1\na,2026-04-01,30,1\nb,2026-04-01,10,2")
    assert series(found, "date", "concentration")[""]["birch"].to_dict() == {
        "2026-04-01": 24,
        "2026-04-09": 0,
    }
    assert series(found, "depth", "percent")[""].to_dict("list") == {"birch": [80, 80], "oak": [20, 20]}
    assert [picture[1:4] for _, picture in calendars(found) + depth_diagrams(found)] == [b"PNG"] * 2
    assert calendars(findings("sample,group\na,g")) == []


def test_the_workbooks_matrices_follow_the_sheet(findings):
    sheets = workbook_sheets(
        findings("sample,group,volume\nb,x,2\na,y,1"), pd.DataFrame(), pd.DataFrame(), None
    )
    assert sheets["shares"].iloc[0].to_dict() == {"sample": "b", "group": "x", "birch": 0.8, "oak": 0.2}
    assert sheets["concentrations"]["birch"][:2].tolist() == [16, 32]
    assert sheets["counts"]["not_an_object"].tolist() == [7, 7, 0]


def test_a_sample_that_the_model_does_not_fit_counts_in_no_group(findings):
    sheet = "sample,group\na,x\nb,x\n"
    assert len(findings(sheet).groups) and findings(sheet, basis="guess").groups.empty


def test_replicates_that_are_labelled_in_full_are_compared_by_their_labels(findings):
    sheet = "sample,specimen\na,x\nb,x\n"
    assert findings(sheet).replicates["agree"].tolist() == [True]
    assert findings(sheet, basis="labels").replicates["agree"].tolist() == [False]
