"""Out-of-fold accuracy of whole runs with preset defaults, on the real data sets."""

import argparse
from pathlib import Path

import pandas as pd

from benchmarks.pipeline import run_example
from benchmarks.tables import print_header, print_row
from lvqscope.core.metrics import calibration_error
from lvqscope.ui.report.scores import Scores
from lvqscope.workfiles.scores import read_scores

CROPS = ("hushem", "smids", "mhsma", "polen23e", "anuka")
TABLES = ("seasonal", "hauls")
_PEERS = ("svm", "random_forest", "base")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*")
    parser.add_argument("--embedding", action="store_true", help="add the pretrained component")
    parser.add_argument(
        "--methods", nargs="+", help="only the accuracy with each of these `training.method`s"
    )
    options = parser.parse_args()
    pretrained = {"components": ["default", "embedding"], "training": {"method": "kernel"}}
    variant = {"variant": "_embedding", **pretrained} if options.embedding else {}
    names = options.sets or (CROPS if options.embedding else CROPS + TABLES)

    if options.methods:
        print_header(["Data", *(f"`{method}`" for method in options.methods)])
        for name in names:
            print_row([name, *(_accuracy_with(method, name) for method in options.methods)])
        return
    print_header(
        ["Data", "Objects", "`selected`", "Balanced", *(f"`{peer}`" for peer in _PEERS), "Calibration error"]
    )
    for name in names:
        print_row([name, *_accuracies(run_example(name, "report", **variant))])


def _accuracy_with(method: str, name: str) -> str:
    results = run_example(name, "predict", f"_{method}", compare=False, training={"method": method})
    accuracy = pd.read_csv(results / "predictions.csv").eval("label == predicted").mean()
    return f"{accuracy:.3f}"


def _accuracies(results: Path) -> list[object]:
    scores = Scores(**vars(read_scores(results / "work" / "scores.npz")))
    predictions = pd.read_csv(results / "predictions.csv")
    right = (predictions["label"] == predictions["predicted"]).to_numpy()
    return [
        f"{len(predictions):,}",
        right.mean(),
        scores.balanced("selected"),
        *(scores.right(peer).mean() for peer in _PEERS),
        calibration_error(predictions["confidence"].to_numpy(), right),
    ]


if __name__ == "__main__":
    main()
