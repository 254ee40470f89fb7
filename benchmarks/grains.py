"""The rules for grains with no settings, scored on the frames outside each set's `marked/`."""

import argparse
import time
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from benchmarks.real_data import DATA, scorer
from benchmarks.tables import print_header, print_row
from lvqscope.core.frames import Frame
from lvqscope.detectors.grains.rules import GrainRules
from lvqscope.detectors.interface import Examples
from lvqscope.io.folders import survey_images
from lvqscope.io.images import read_image
from lvqscope.io.listing import list_images

LENGTHS = {"maize": 36, "alexander": 45, "blood": 100}
"""The scorer is given these. The rules are not."""


def found_in(name: str) -> tuple[GrainRules, pd.DataFrame, pd.DataFrame, float]:
    """The surveyed rules, their objects, the publisher's, and the milliseconds for a frame."""
    folder = DATA / name / "frames"
    images = list_images(folder)
    surveyed = survey_images(images, "frames")
    rules = GrainRules.fit(
        Examples(lambda: (Frame(read_image(folder / one)) for one in surveyed), GrainRules)
    )
    scored = [Path(one) for one in images if not (DATA / name / "marked" / f"{Path(one).stem}.txt").exists()]
    rows, seconds = [], 0.0
    for image in scored:
        frame = Frame(read_image(folder / image))
        start = time.process_time()
        rows += [(image.name, found.x, found.y, found.accepted) for found in rules.detect(frame)]
        seconds += time.process_time() - start
    truth = pd.read_csv(DATA / name / "truth.csv")
    return (
        rules,
        pd.DataFrame(rows, columns=["image", "x", "y", "accepted"]),
        truth[truth["image"].isin([image.name for image in scored])],
        1000 * seconds / len(scored),
    )


def non_viable_shares(objects: pd.DataFrame, truth: pd.DataFrame, length: float) -> pd.DataFrame:
    """By plant: the publisher's, that among the accepted, and that if every extra were taken for dead."""
    rows = []
    for image, grains in truth.groupby("image"):
        accepted = objects[objects["accepted"] & (objects["image"] == image)][["x", "y"]].to_numpy()
        size = grains[["image_width", "image_height"]].to_numpy()[0]
        inside = accepted[((accepted > length / 2) & (accepted < size - length / 2)).all(axis=1)]
        _, nearest = KDTree(grains[["x", "y"]]).query(inside, distance_upper_bound=length / 2)
        rows += [(grains["sample"].iloc[0], label) for label in np.append(grains["label"], "extra")[nearest]]
    found = pd.DataFrame(rows, columns=["sample", "label"])
    matched = found[found["label"] != "extra"]
    columns = {"Publisher": truth, "Accepted": matched, "With every extra as dead": found}
    return pd.DataFrame(
        {
            title: (table["label"] != "viable").groupby(table["sample"]).mean()
            for title, table in columns.items()
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=list(LENGTHS), help=", ".join(LENGTHS))
    cv2.setNumThreads(1)
    score = scorer()
    header = ["Set", "Length found", "Precision", "Recall", "F1", "Recall by class", "A frame, ms"]
    print_header(header)
    shares = None
    for name in parser.parse_args().sets:
        rules, objects, truth, milliseconds = found_in(name)
        scores = score(objects, truth, LENGTHS[name])
        recalls = (
            f"{label} {score(objects, grains, LENGTHS[name])['recall']:.2f}"
            for label, grains in truth.groupby("label")
        )
        figures = (f"{scores[measure]:.3f}" for measure in ("precision", "recall", "f1"))
        print_row(
            [f"`{name}`", f"{rules.object_length:.0f}", *figures, ", ".join(recalls), f"{milliseconds:.0f}"]
        )
        if name == "alexander":
            shares = non_viable_shares(objects, truth, LENGTHS[name])
    if shares is not None:
        print("\nNon-viable grains of each plant, %", (100 * shares).round(1).to_string(), sep="\n")


if __name__ == "__main__":
    main()
