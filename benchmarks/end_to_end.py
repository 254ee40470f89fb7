"""Shares from raw frames, through `lvqscope run` with defaults, against the publishers' counts."""

import argparse
from pathlib import Path

import pandas as pd

from benchmarks.pipeline import run_example
from benchmarks.real_data import DATA
from lvqscope.core.names import NOT_AN_OBJECT
from lvqscope.store import ObjectStore

SETS = ("maize", "alexander", "blood")


def true_shares(name: str) -> pd.Series:
    """By sample and class, of all the publisher's boxes."""
    truth = pd.read_csv(DATA / name / "truth.csv")
    return (
        truth.assign(sample=truth.get("sample", "frames"))
        .groupby("sample")["label"]
        .value_counts(normalize=True)
    )


def report_few_marks(name: str, seed: int) -> None:
    """With the boxes of marked/ alone."""
    results = run_example(name, "predict", seed=seed)
    boxes = sum(
        len(file.read_text().splitlines())
        for file in (DATA / name / "marked").glob("*.txt")
        if file.stem != "classes"
    )
    shares = pd.read_csv(results / "samples.csv").dropna(subset="fraction").set_index(["sample", "class"])
    shares["truth"] = true_shares(name).reindex(shares.index, fill_value=0)
    print(f"\n{name}, seed {seed}: {boxes} boxes of {len(pd.read_csv(DATA / name / 'truth.csv')):,}")
    print((100 * shares[["truth", "fraction", "low", "high"]]).round(1).to_string())
    print(pd.read_csv(results / "detection.csv").to_string(index=False), flush=True)


def report_held_out_plants() -> None:
    """With every box of `alexander`. No detector or classifier has seen the plant that it counts."""
    results = run_example(
        "alexander", "predict", "_all", labels=str(DATA / "alexander/truth.csv"), marked="all"
    )
    print("\nalexander, all boxes, plants held out")
    shares = pd.DataFrame({"truth": true_shares("alexander"), "counted": _unaided_shares(results)}).fillna(0)
    print((100 * shares.xs("non_viable", level=1)).round(1).to_string())
    print(pd.read_csv(results / "detection.csv").to_string(index=False), flush=True)


def _unaided_shares(results: Path) -> pd.Series:
    """The held-out answers for the objects that were detected, without those that a label brought in."""
    answers = pd.read_csv(results / "predictions.csv")[~ObjectStore(results).objects["amended"]]
    answers = answers[answers["predicted"] != NOT_AN_OBJECT]
    return (
        answers.groupby("sample")["predicted"].value_counts(normalize=True).rename_axis(["sample", "label"])
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=[*SETS, "plants"])
    parser.add_argument("--seed", type=int, default=0, help="for the runs from a few marks")
    options = parser.parse_args()
    for name in options.sets:
        report_held_out_plants() if name == "plants" else report_few_marks(name, options.seed)


if __name__ == "__main__":
    main()
