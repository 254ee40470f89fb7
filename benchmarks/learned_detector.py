"""The learned detector with its defaults: trained on each set's `marked/` frames, scored on all others."""

import argparse
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd

from benchmarks.real_data import DATA, scorer
from lvqscope.core.detection import Mark
from lvqscope.core.frames import Frame, MarkedFrame
from lvqscope.detectors.interface import Detector, Examples
from lvqscope.detectors.table import HELD_OUT_PARTS, detector_type
from lvqscope.evaluation.detector_choice import DetectorChoice, choose_detector, held_out_parts
from lvqscope.io.images import image_size, read_image

Result = TypeVar("Result")

SETS = {
    "maize": ("grains", 36),
    "alexander": ("grains", 45),
    "blood": ("grains", 100),
    "bull": ("heads", 28),
    "visem": ("heads", 12),
}
"""Each set's rules, and the length that the scorer is given. The detector is not."""
SURVEYED_FRAMES = 8


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def marked_frame(image: Path, yolo: Path, as_points: bool) -> MarkedFrame:
    boxes = np.loadtxt(yolo, ndmin=2)[:, 1:] * np.tile(image_size(image), 2)
    marks = [Mark(x - 0.5, y - 0.5, None if as_points else (wide, high)) for x, y, wide, high in boxes]
    return MarkedFrame(partial(read_image, image), marks)


def checked(final: Detector, examples: Examples, samples: Sequence[str]) -> DetectorChoice:
    """The held-out check, as the pipeline runs it."""
    parts = held_out_parts(samples, [len(frame.marks) for frame in examples.marked], examples.seed)
    held_out = []
    for part in range(HELD_OUT_PARTS):
        own = [frame for frame, its in zip(examples.marked, parts, strict=True) if its == part]
        others = [frame for frame, its in zip(examples.marked, parts, strict=True) if its != part]
        held_out.append((type(final).fit(replace(examples, marked=others, for_check=True)), own))
    return choose_detector(final, held_out, auto=True)


def scored(detector: Detector, images: Sequence[Path], name: str) -> tuple[dict[str, float], float]:
    """The scores, and the milliseconds for a frame."""
    detector.detect(Frame(read_image(images[0])))  # loads the compiled loops
    rows, seconds = [], 0.0
    for image in images:
        objects, spent = timed(partial(detector.detect, Frame(read_image(image))))
        rows += [(image.name, found.x, found.y, found.accepted) for found in objects]
        seconds += spent
    truth = pd.read_csv(DATA / name / "truth.csv")
    score = scorer()
    table = pd.DataFrame(rows, columns=["image", "x", "y", "accepted"])
    scores = score(table, truth[truth["image"].isin([image.name for image in images])], SETS[name][1])
    return scores, 1000 * seconds / len(images)


def row(name: str, options: argparse.Namespace) -> list[str]:
    images = sorted((DATA / name / "frames").rglob("*.jpg"))
    yolo = {image: DATA / name / "marked" / f"{image.stem}.txt" for image in images}
    marked = [image for image in images if yolo[image].exists()]
    examples = Examples(
        lambda: (Frame(read_image(image)) for image in images[:: len(images) // SURVEYED_FRAMES]),
        detector_type(SETS[name][0]),
        marked=[marked_frame(image, yolo[image], options.points) for image in marked],
        seed=options.seed,
        training_steps=options.steps,
    )
    detector, training = timed(partial(detector_type("learned").fit, examples))
    chosen, stage = "", ""
    if options.check:
        choice, checking = timed(
            partial(checked, detector, examples, [image.parent.name for image in marked])
        )
        detector, chosen, stage = choice.detector, choice.name, f"{training + checking:.0f}"
    scores, applying = scored(detector, [image for image in images if image not in marked], name)
    figures = [f"{scores[measure]:.3f}" for measure in ("precision", "recall", "f1")]
    return [f"`{name}`", chosen, *figures, f"{training:.0f}", stage, f"{applying:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=list(SETS), help=", ".join(SETS))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--steps", type=int, help="train for this many steps instead of the default")
    parser.add_argument("--points", action="store_true", help="use only the centres of the boxes")
    parser.add_argument("--no-check", dest="check", action="store_false", help="skip the held-out check")
    options = parser.parse_args()
    print("| Set | Chosen | Precision | Recall | F1 | Training, s | With the check, s | A frame, ms |")
    print("|---" * 8 + "|")
    for name in options.sets:
        print("| " + " | ".join(row(name, options)) + " |", flush=True)


if __name__ == "__main__":
    main()
