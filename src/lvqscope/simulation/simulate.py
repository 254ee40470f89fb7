"""Write a simulated data set: raw frames, labels as a person would give them, and the truth."""

import csv
import math
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

import cv2
import numpy as np
import yaml
from numpy.random import Generator

from lvqscope.core.arrays import Array
from lvqscope.core.names import SIMULATED_NOTE
from lvqscope.paths import RESOURCES
from lvqscope.presets import PRESETS
from lvqscope.simulation.scene import Body, Description

_FEWEST_SAMPLES = 3  # so that samples can be held out
_CLICK_ERROR = 1.2  # pixels
_PREPARATION_SPREAD = 0.08  # of the logarithm of a sample's contrast


def simulate(preset: str, folder: Path | str, seed: int = 0, scale: float = 1.0) -> None:
    """Write frames/<sample>/*.jpg, labels.csv and truth.csv into `folder`.

    `scale` multiplies the numbers of samples and objects in resources/<preset>.yaml.
    """
    folder = Path(folder)
    description = yaml.safe_load((RESOURCES / f"{preset}.yaml").read_text(encoding="utf-8"))
    frame_rng, label_rng = np.random.default_rng(seed).spawn(2)
    (folder / "frames").mkdir(parents=True, exist_ok=True)
    (folder / "frames" / SIMULATED_NOTE).write_text("These frames are simulated.\n", encoding="utf-8")
    with (
        (folder / "labels.csv").open("w", encoding="utf-8", newline="") as labels_file,
        (folder / "truth.csv").open("w", encoding="utf-8", newline="") as truth_file,
    ):
        labels, truth = csv.writer(labels_file), csv.writer(truth_file)
        labels.writerow(["image", "x", "y", "label"])
        truth.writerow(["image", "x", "y", "label", "length", "width", "angle"])
        for name, picture, bodies in _frames(preset, description, scale, frame_rng):
            path = folder / "frames" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes())
            for body in bodies:
                labels.writerow([name, *_as_labelled(body, description, label_rng)])
                measures = np.round([body.x, body.y, body.length, body.width, body.angle], 2).tolist()
                truth.writerow([name, *measures[:2], body.label, *measures[2:]])


def _frames(
    preset: str, description: Description, scale: float, rng: Generator
) -> Iterator[tuple[str, Array, list[Body]]]:
    """Each frame's path, picture and objects, one at a time."""
    simulator = import_module(PRESETS[preset].simulator)
    sizes = _sample_sizes(description, scale, rng)
    for index, size in enumerate(sizes):
        sample = f"{description['sample_name']}_{index + 1:0{len(str(len(sizes)))}}"
        labels = simulator.sample_labels(description, size, (index + 0.5) / len(sizes), rng)
        preparation = rng.lognormal(0, _PREPARATION_SPREAD)
        frames = math.ceil(len(labels) / description["frame"]["objects"])
        for frame in range(frames):
            picture, bodies = simulator.draw_frame(description, labels[frame::frames], preparation, rng)
            yield f"{sample}/frame_{frame + 1:02}.jpg", picture, bodies


def _sample_sizes(description: Description, scale: float, rng: Generator) -> Array:
    """Unequal sizes, none of them 0, that add up to exactly the number of objects."""
    samples = max(round(description["samples"] * scale), _FEWEST_SAMPLES)
    objects = max(round(description["objects"] * scale), samples)
    weights = rng.lognormal(0, description["sample_size_spread"], samples)
    return 1 + rng.multinomial(objects - samples, weights / weights.sum())


def _as_labelled(body: Body, description: Description, rng: Generator) -> tuple[int, int, str]:
    """A click near the centre, and now and then the wrong key."""
    x, y = rng.normal((body.x, body.y), _CLICK_ERROR)
    label = body.label
    if rng.random() < description["wrong_labels"]:
        label = rng.choice([other for other in description["classes"] if other != label])
    return round(x), round(y), label
