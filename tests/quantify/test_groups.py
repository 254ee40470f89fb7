import numpy as np
import pandas as pd
import pytest
from scipy import stats

from lvqscope.quantify.groups import group_fractions
from lvqscope.quantify.replicates import replicate_agreement


def grouped(fractions, specimens="", reach=0.0):
    rows = [(group, value) for group, values in fractions.items() for value in values]
    shares = pd.DataFrame(rows, columns=["group", "fraction"])
    shares = shares.assign(sample=shares.index.astype(str), specimen=specimens, **{"class": "damaged"})
    shares = shares.assign(
        whole_low=(shares["fraction"] - reach).clip(0), whole_high=shares["fraction"] + reach
    )
    return group_fractions(shares).set_index("group")


def test_intervals_are_students_and_welchs_over_the_samples():
    control, treated = [0.2, 0.25, 0.3, 0.22], [0.4, 0.6, 0.55]
    groups = grouped({"untreated": control, "treated": treated, "": [0.9], "lost": [np.nan]})
    assert groups["samples"].to_dict() == {"untreated": 4, "treated": 3}
    row = groups.loc["treated"]
    assert (row["fraction"], row["versus"]) == (pytest.approx(np.mean(treated)), "untreated")
    assert row[["low", "high"]].tolist() == pytest.approx(stats.ttest_1samp(treated, 0).confidence_interval())
    welch = stats.ttest_ind(treated, control, equal_var=False).confidence_interval()
    assert row[["difference_low", "difference_high"]].tolist() == pytest.approx(welch)


def test_replicates_are_one_unit_and_one_unit_has_no_interval():
    groups = grouped({"a": [0.1, 0.2, 0.3, 0.6], "b": [0.5, 0.7]}, ["3", "3", "3", "", "t", "t"])
    assert groups["samples"].tolist() == [2, 1]
    assert groups["fraction"].tolist() == pytest.approx([0.4, 0.6])
    assert groups.loc["b", ["low", "high", "difference_low", "difference_high"]].isna().all()


def test_samples_that_happen_to_be_equal_keep_their_counting_error():
    groups = grouped({"a": [0.0] * 4, "b": [0.0] * 4}, reach=0.02)
    assert groups.loc["b", ["low", "high", "difference_low", "difference_high"]].tolist() == pytest.approx(
        [0, 0.01, -0.01, 0.01]
    )


def agreement(counts, specimens):
    return replicate_agreement(pd.DataFrame(counts), pd.Series(specimens))


def test_agreement_is_pearsons_test_and_names_the_widest_gap():
    counts = [[100, 60, 40], [70, 65, 65], [10, 10, 10], [5, 5, 5], [9, 1, 1], [0, 0, 0]]
    (row,) = agreement(counts, ["a", "a", "", "", "b", "b"]).to_dict("records")
    assert row.pop("p_value") == pytest.approx(stats.chi2_contingency(counts[:2]).pvalue)
    assert row == {
        **{"specimen": "a", "samples": 2, "objects": 400, "class": 0},
        **{"lowest": 0.35, "highest": 0.5, "agree": False},
    }


def test_one_sound_specimen_in_twenty_disagrees_even_with_many_rare_classes():
    counts = np.random.default_rng(0).multinomial(200, [0.6, 0.3] + [0.005] * 20, size=1000)
    table = agreement(counts, (np.arange(1000) // 2).astype(str))
    assert 0.93 < table["agree"].mean() < 0.975
