"""Fit a detector that needs no marks to a few of the data set's images, or take the model's."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from lvqscope.api.applying import detector_under, image_detector, length_in_new_images
from lvqscope.api.detecting import examples_for, fit_detector
from lvqscope.api.model_file import read_model
from lvqscope.core.frames import Frame
from lvqscope.core.names import Polarity, Source
from lvqscope.core.progress import log
from lvqscope.core.reading import Reading
from lvqscope.io import folders
from lvqscope.io.frames import FrameFolder
from lvqscope.io.images import FrameReader
from lvqscope.io.listing import list_images
from lvqscope.io.mask_values import Mask
from lvqscope.io.survey_frames import survey_frames
from lvqscope.workfiles.detectors import write_detectors


def survey_images(
    *,
    model: Path | None = None,
    to_detectors: Path,
    source: Source,
    folder: Path,
    images: list[str],
    reading: Reading,
    mask_folder: Path | None,
    masks: Mapping[str, Mask],
    preset: str,
    detector: str,
    object_length: float | None,
    polarity: Polarity | None,
    pixel_size: float | None,
    seed: int,
) -> None:
    """`images` is empty where a model needs none, and for simulated frames, which were not there to list."""

    reader = FrameReader(folder, reading)

    def names() -> list[str]:
        return images or folders.survey_images(list_images(folder), source)

    refs = cache(lambda: survey_frames(reader, names()))

    def frames() -> Iterator[Frame]:
        if mask_folder:
            return FrameFolder(folder, mask_folder, masks, reading).first_frames(names())
        return (Frame(reader.read(ref)) for ref in refs())

    name = "masks" if mask_folder else detector
    if model:
        image_detector(trained := read_model(model), model, preset)
        length = object_length or length_in_new_images(trained, pixel_size)
        found = detector_under(
            trained, examples_for(frames, preset, source, length, polarity, seed), source, name
        )
    else:
        examples = examples_for(frames, preset, source, object_length, polarity, seed)
        found = fit_detector(examples, "rules" if name == "auto" else name)
    log.info("%s: %s objects, %.0f pixels long", folder, found.final.polarity, found.final.object_length)
    write_detectors(to_detectors, found)
