"""Decide once for a data set how long its objects are, and whether they are dark or bright."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lvqscope.errors import InputError
from lvqscope.features.catalogue import COMPONENTS
from lvqscope.formats.calibration import write_calibration
from lvqscope.formats.images import read_image, read_mask
from lvqscope.formats.listing import list_images
from lvqscope.formats.model import Origin, read_model
from lvqscope.imaging.crops import survey_crops
from lvqscope.imaging.masks import survey_masks
from lvqscope.imaging.survey import survey_frames
from lvqscope.names import Polarity, Preset, Source
from lvqscope.planning.layout import survey_images
from lvqscope.stages.job import log


def survey(
    output: Path,
    model: Path | None,
    *,
    source: Source,
    folder: str,
    images: Sequence[str],
    masks: Mapping[str, str],
    preset: Preset,
    object_length: float | None,
    polarity: Polarity | None,
    pixel_size: float | None,
) -> None:
    """Write the model's calibration if there is one, or else these images'. Settings override both.

    `images` is empty where they could not be listed beforehand, or were not expected to be needed.
    """
    calibration = None
    if model:
        origin = read_model(model).origin
        _check_fit(model, origin, preset)
        assert origin.calibration
        zoom = origin.pixel_size / pixel_size if origin.pixel_size and pixel_size else 1
        object_length = object_length or origin.calibration.object_length * zoom
        # What it knows of a typical object holds only for the same kind of image.
        if origin.source == source and polarity in (None, origin.calibration.polarity):
            calibration = replace(origin.calibration, object_length=object_length)
    if calibration is None:
        images = images or survey_images(list_images(Path(folder)), source)
        pictures = (read_image(Path(folder, image)) for image in images)
        if masks:
            pairs = zip(pictures, (read_mask(Path(masks[image])) for image in images), strict=True)
            calibration = survey_masks(pairs, preset, object_length, polarity)
        else:
            estimate = survey_crops if source == "crops" else survey_frames
            calibration = estimate(pictures, preset, object_length, polarity)
    log.info("%s: %s objects, %.0f pixels long", folder, calibration.polarity, calibration.object_length)
    write_calibration(output, calibration)


def _check_fit(model: Path, origin: Origin, preset: Preset) -> None:
    if origin.calibration is None:
        raise InputError(f"{model} was trained on a feature table, so it cannot classify images.")
    if origin.calibration.preset != preset:
        raise InputError(f"{model} was trained with `preset: {origin.calibration.preset}`, not {preset}.")
    for name, columns in origin.columns.items():
        if name not in COMPONENTS or list(COMPONENTS[name].columns) != columns:
            raise InputError(f"{model} needs features (`{name}`) that this lvqscope lacks. Update lvqscope.")
