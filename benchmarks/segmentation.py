"""Segmentation of the real frames, with one set of defaults: as they are, and made worse."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from benchmarks.real_data import DATA, PUBLISHED_DEAD, scorer
from benchmarks.tables import print_table
from lvqscope.core.arrays import Image
from lvqscope.core.frames import Frame
from lvqscope.core.pixels import blur, rescale, to_grey
from lvqscope.detectors.heads.rules import HeadRules
from lvqscope.detectors.interface import Examples
from lvqscope.io.folders import survey_images
from lvqscope.io.images import read_image
from lvqscope.io.listing import list_images

HEAD_LENGTHS = {"bull": 28, "visem": 12, "svia": 12, "stained": 89}
RAM_LENGTH, RAM_PIXEL_SIZE = 102, 0.081
LIVEDEAD_LENGTH = 17
CHANGED_FRAMES = 12
"""The changed copies are scored on about this many frames of each set."""


@dataclass(frozen=True)
class Change:
    name: str
    apply: Callable[[Image, float], Image] = lambda image, _: image
    """Takes a frame with values up to 255, and its head length."""
    zoom: float = 1.0
    stated_length: float | None = 1.0
    """`object_length` as a multiple of the true length; None leaves it out."""
    after_survey: bool = False
    """As for a new sample under a saved model."""


def noisy(image: Image, _: float) -> Image:
    grey = to_grey(image)
    return grey + np.random.default_rng(0).normal(0, 10, grey.shape).astype(np.float32)


def unevenly_lit(image: Image, _: float) -> Image:
    return to_grey(image) * np.linspace(0.5, 1, image.shape[1], dtype=np.float32)


def paler(image: Image, _: float) -> Image:
    slide = np.median(image, axis=(0, 1))
    return slide + 0.3 * (image - slide)


def dim_with_hot_pixels(image: Image, _: float) -> Image:
    grey = np.rint(2 * to_grey(image) + 100)
    grey[::97, ::89] = 65535
    return grey


AS_IT_IS = Change("As it is")
WITHOUT_LENGTH = Change("No `object_length`", stated_length=None)
CHANGES = (
    AS_IT_IS,
    Change("`object_length` 20% too low", stated_length=0.8),
    Change("`object_length` 25% too high", stated_length=1.25),
    Change("Reduced to 0.6", zoom=0.6),
    Change("Enlarged 2×, no `object_length`", zoom=2, stated_length=None),
    Change("Inverted", lambda image, _: 255 - image),
    Change("Blurred by 0.08 lengths", lambda image, length: blur(image, 0.08 * length)),
    Change("Noise of 10 grey levels", noisy),
    Change("Half the light on one side", unevenly_lit),
    Change("Dim 16-bit with hot pixels", dim_with_hot_pixels),
    Change("0.3 of the contrast that a saved model knows", paler, after_survey=True),
)


def segment_set(name: str, length: float, change: Change, step: int = 1) -> tuple[HeadRules, pd.DataFrame]:
    """The objects of every `step`th frame, in the pixels of the unchanged frames."""
    folder = DATA / name / "frames"
    images = list_images(folder)[::step]

    def read(change: Change, image: str) -> Frame:
        return Frame(rescale(change.apply(255 * read_image(folder / image), length), change.zoom))

    stated = change.stated_length and change.stated_length * length * change.zoom
    surveyed, known = survey_images(images, "frames"), AS_IT_IS if change.after_survey else change
    rules = HeadRules.fit(Examples(lambda: (read(known, one) for one in surveyed), HeadRules, stated))
    rows = [
        (Path(image).name, found.x, found.y, found.length, found.width, found.angle, found.accepted)
        for image in images
        for found in rules.detect(read(change, image))
    ]
    objects = pd.DataFrame(rows, columns=["image", "x", "y", "length", "width", "angle", "accepted"])
    objects[["x", "y"]] = (objects[["x", "y"]] + 0.5) / change.zoom - 0.5
    return rules, objects.astype({"accepted": bool})


def score(name: str, objects: pd.DataFrame, truth: pd.DataFrame) -> dict[str, float]:
    return scorer()(objects, truth, HEAD_LENGTHS[name])


def read_truth(name: str, step: int = 1) -> pd.DataFrame:
    truth = pd.read_csv(DATA / name / "truth.csv")
    return truth[
        truth["image"].isin([Path(image).name for image in list_images(DATA / name / "frames")[::step]])
    ]


def report_quality() -> None:
    rows, objects = [], {}
    for name, length in HEAD_LENGTHS.items():
        rules, objects[name] = segment_set(name, length, AS_IT_IS)
        estimate, unaided = segment_set(name, length, WITHOUT_LENGTH)
        given, estimated = (score(name, found, read_truth(name)) for found in (objects[name], unaided))
        figures = (
            f"{figure:.3f}" for figure in (given["precision"], given["recall"], given["f1"], estimated["f1"])
        )
        rows.append([f"`{name}`", rules.polarity, *figures, f"{estimate.object_length:.0f} ({length})"])
    header = ["Set", "Polarity found", "Precision", "Recall", "F1", "F1 without `object_length`"]
    print_table([*header, "Estimated length (true)"], rows)

    truth = read_truth("stained")
    stained = score("stained", objects["stained"], truth)
    print(f"stained: median axis error {stained['median_axis_error_deg']:.2f}°,", end=" ")
    print(f"{stained['right_way_round']:.1%} right way round")
    area, elongation = truth["length"] * truth["width"], truth["length"] / truth["width"]
    extremes = {"smallest": area, "largest": -area, "roundest": elongation, "most elongated": -elongation}
    for kind, values in extremes.items():
        recall = score("stained", objects["stained"], truth[values <= values.quantile(0.1)])["recall"]
        print(f"stained: {recall:.1%} of the {kind} tenth of the heads are accepted")
    _, ram = segment_set("ram", RAM_LENGTH, WITHOUT_LENGTH)
    length, width = ram.loc[ram["accepted"], ["length", "width"]].mean() * RAM_PIXEL_SIZE
    print(f"ram: mean head {length:.2f} × {width:.2f} µm\n")


def red_shares() -> pd.DataFrame:
    """By sample of `livedead`, the number of accepted heads, and the share that is more red than green."""
    folder = DATA / "livedead" / "frames"
    _, objects = segment_set("livedead", LIVEDEAD_LENGTH, WITHOUT_LENGTH)
    heads = []
    for image in list_images(folder):
        pixels = read_image(folder / image)
        for head in objects[objects["accepted"] & (objects["image"] == Path(image).name)].itertuples():
            red, green, _ = cv2.getRectSubPix(pixels, (5, 5), (head.x, head.y)).mean(axis=(0, 1))
            heads.append((Path(image).parent.name, red > green))
    return pd.DataFrame(heads, columns=["sample", "red"]).groupby("sample")["red"].agg(["size", "mean"])


def report_colour() -> None:
    found = red_shares()
    rows = (
        [sample, found.loc[sample, "size"], f"{found.loc[sample, 'mean']:.1%}", f"{dead:.0%}"]
        for sample, dead in PUBLISHED_DEAD.items()
    )
    print_table(["Sample", "Accepted heads", "Red", "Dead, as published"], rows)


def report_robustness() -> None:
    def f1(name: str, change: Change) -> str:
        step = max(len(list_images(DATA / name / "frames")) // CHANGED_FRAMES, 1)
        _, objects = segment_set(name, HEAD_LENGTHS[name], change, step)
        return f"{score(name, objects, read_truth(name, step))['f1']:.2f}"

    rows = ([change.name, *(f1(name, change) for name in HEAD_LENGTHS)] for change in CHANGES)
    print_table(["F1", *(f"`{name}`" for name in HEAD_LENGTHS)], rows)


def main() -> None:
    reports = {"quality": report_quality, "colour": report_colour, "robustness": report_robustness}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=reports)
    only = parser.parse_args().only
    cv2.setNumThreads(1)
    for name in [only] if only else reports:
        reports[name]()


if __name__ == "__main__":
    main()
