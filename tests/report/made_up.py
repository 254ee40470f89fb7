"""Results without a run."""

from types import SimpleNamespace

import cv2
import numpy as np
import pandas as pd

from lvqscope.io.pictures import jpeg


def samples_table(samples, classes, seed=0, **columns):
    """As samples.csv, for 300 objects a sample and intervals of ±5 points."""
    fractions = np.random.default_rng(seed).dirichlet(np.ones(len(classes)), len(samples)).ravel()
    table = pd.MultiIndex.from_product([samples, classes], names=["sample", "class"]).to_frame(index=False)
    table = table.assign(fraction=fractions, estimate=300 * fractions, labelled=0)
    for prefix, reach in (("", 0.01), ("whole_", 0.05)):
        table[f"{prefix}low"], table[f"{prefix}high"] = np.clip([fractions - reach, fractions + reach], 0, 1)
    return table.assign(**{"basis": "model", "unfamiliar": False} | columns)


def scan_with(objects, folder, width=7000, height=600):
    """Writes scan.png with a bright disc for each (x, y, reason), and gives a stand-in for its store."""
    picture, turns = np.zeros((height, width), np.uint8), np.linspace(0, 2 * np.pi, 64, endpoint=False)
    for x, y, _ in objects:
        cv2.circle(picture, (x, y), 15, 255, -1)
    cv2.imwrite(str(folder / "scan.png"), picture)
    frame = {"image": "scan.png", "page": 1, "sample": "slide"}
    found = pd.DataFrame(objects, columns=["x", "y", "reason"])
    found = found.assign(**frame, frame=0, length=30, width=30, angle=0, accepted=found["reason"] == "")
    found["object_id"] = "scan.png#" + found.index.astype(str)
    facts = {"axes": "", "columns": width, "rows": height, "accepted": 1, "flag": "", "sharpness": 1.0}
    circle = 15 * np.column_stack([np.cos(turns), np.sin(turns)])
    return SimpleNamespace(
        found=found,
        objects=found[found["accepted"]],
        images=pd.DataFrame([frame | facts]),
        outlines=lambda rows: rows[["x", "y"]].to_numpy()[:, None] + circle,
        thumbnails=lambda rows: [jpeg(picture[:8, :8])] * len(rows),
    )
