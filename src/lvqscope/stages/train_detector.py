"""Teach a detector with all marked frames, or with all but one part of them."""

from pathlib import Path
from typing import Any

from lvqscope.api.applying import image_detector, length_in_new_images
from lvqscope.api.detecting import Detectors, examples_for
from lvqscope.api.learning import learn
from lvqscope.api.model_file import read_model
from lvqscope.core.names import Polarity
from lvqscope.stages.marked_frames import read_lessons
from lvqscope.workfiles.detectors import write_detectors


def train_detector(
    *,
    model: Path | None = None,
    to_detectors: Path,
    without: int | None,
    preset: str,
    detector: str,
    object_length: float | None,
    polarity: Polarity | None,
    pixel_size: float | None,
    **marks: Any,
) -> None:
    lessons, name = read_lessons(**marks), "learned" if detector == "auto" else detector
    if model:
        image_detector(trained := read_model(model), model, preset)
        object_length = object_length or length_in_new_images(trained, pixel_size)
    examples = examples_for(
        lessons.surveyed(without), preset, "frames", object_length, polarity, marks["seed"]
    )
    learned = learn(name, examples, lessons, without)
    write_detectors(to_detectors, Detectors(learned, name) if learned else None)
