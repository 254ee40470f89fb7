"""Sizes against the ISAS analyser, acrosomes against outlines, and the edge rule on frames cut into tiles.

python -m benchmarks.morphometry [sizes] [acrosome] [edges]
"""

import json
import sys
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from benchmarks.real_data import DATA
from lvqscope.api.detecting import examples_for, fit_detector
from lvqscope.api.findings import tabulate
from lvqscope.api.object_tables import object_tables
from lvqscope.api.segmenting import SegmentedFrame, columns_of, segment_frame
from lvqscope.core.arrays import Array
from lvqscope.core.frames import Frame, FrameRef
from lvqscope.detectors.interface import Detector
from lvqscope.io.folders import survey_images
from lvqscope.io.images import read_image
from lvqscope.io.listing import list_images
from lvqscope.io.sample_sheet import SampleSheet
from lvqscope.quantify.acrosome import measure_acrosomes, shown_acrosomes
from lvqscope.quantify.edge_rule import edge_weights

ISAS = pd.Series({"length": 8.17, "width": 4.60, "area": 29.78, "perimeter": 22.14, "pixel_perimeter": 22.14})
RAM_PIXEL_SIZE = 0.081
TILES = 3
EDGE_FRAMES = 10


def fitted(name: str, preset: str = "sperm") -> tuple[Detector, list[Path]]:
    folder = DATA / name / "frames"
    images = list_images(folder)
    survey = survey_images(images, "frames")
    examples = examples_for(lambda: (Frame(read_image(folder / image)) for image in survey), preset)
    return fit_detector(examples).final, [folder / image for image in images]


def tables(pictures: Iterator[Array], detector: Detector) -> tuple[pd.DataFrame, pd.DataFrame]:
    frames = [
        segment_frame(FrameRef(str(number)), Frame(np.ascontiguousarray(pixels)), detector, "frames")
        for number, pixels in enumerate(pictures)
    ]
    return object_tables([columns_of(frames)], "frames", "all")


def sizes() -> None:
    detector, files = fitted("ram")
    found, images = tables(map(read_image, files), detector)
    findings, _ = tabulate(found, images, None, None, SampleSheet(), "frames", RAM_PIXEL_SIZE)
    table = findings.morphometry.set_index("measure").loc[ISAS.index, ["n", "mean"]].assign(isas=ISAS)
    print(table.eval("per_cent = 100 * (mean / isas - 1)").round(2), findings.left_out, sep="\n")


def acrosome() -> None:
    """On every third frame from the second. The limits were chosen on every third from the first."""
    detector, files = fitted("stained")
    measured, truth = [], []
    for file in files[1::3]:
        pixels = read_image(file)
        frame = segment_frame(FrameRef(file.name), Frame(pixels), detector, "frames")
        measured.append(measure_acrosomes(pixels, frame.accepted))
        truth += outlined_shares(file, frame)
    heads = pd.DataFrame({"share": shown_acrosomes(np.vstack(measured)), "truth": truth}).dropna(
        subset="truth"
    )
    print(f"{heads['share'].count()} of {len(heads)} outlined heads have a share")
    heads = heads.dropna()
    print(
        f"mean {heads['share'].mean():.3f}, outlined {heads['truth'].mean():.3f}, "
        f"r {heads['share'].corr(heads['truth']):.2f}, "
        f"mean absolute error {(heads['share'] - heads['truth']).abs().mean():.3f}, "
        f"of a constant {(heads['truth'].median() - heads['truth']).abs().mean():.3f}"
    )


def outlined_shares(file: Path, frame: SegmentedFrame) -> list[float]:
    """Of the publisher's head under each accepted object's centre; NaN if there is none."""
    shapes = json.loads((file.parents[1] / "annotations" / f"{file.stem}.json").read_bytes())["shapes"]
    parts = np.zeros(frame.shape, np.uint8)
    for (value, label), shape in product(enumerate(("Nucleus", "Acrosome"), start=1), shapes):
        if shape["label"] == label:
            cv2.fillPoly(parts, [np.round(shape["points"]).astype(np.int32)], value)
    _, heads = cv2.connectedComponents(cv2.morphologyEx(parts, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)))
    shares = np.bincount(heads.ravel(), parts.ravel() == 2) / np.bincount(heads.ravel())
    shares[0] = np.nan
    return [shares[heads[round(head.y), round(head.x)]] for head in frame.accepted]


def tiles(files: Sequence[Path]) -> Iterator[Array]:
    for pixels in map(read_image, files):
        rows, columns = (np.linspace(0, size, TILES + 1).astype(int) for size in pixels.shape[:2])
        for (top, bottom), (left, right) in product(pairwise(rows), pairwise(columns)):
            yield pixels[top:bottom, left:right]


def edges() -> None:
    """A rule that loses nothing at the borders counts as many objects in the tiles as in the whole frames."""
    for name, preset in (("bull", "sperm"), ("ram", "sperm"), ("stained", "sperm"), ("alexander", "pollen")):
        detector, files = fitted(name, preset)
        files = files[:: len(files) // EDGE_FRAMES]
        whole, cut = (
            edge_weights(tables(each, detector)[0]) for each in (map(read_image, files), tiles(files))
        )
        print(
            f"{name}: {whole.sum():.0f} in frames; in tiles {len(cut) / whole.sum():.1%} without the rule, "
            f"{cut.sum() / whole.sum():.1%} with it"
        )


if __name__ == "__main__":
    for part in (sizes, acrosome, edges):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
