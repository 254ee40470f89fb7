"""Whether a model fits new data, and how its detector must be adapted to them."""

from lvqscope.api.detecting import Detectors, fit_detector
from lvqscope.api.model import Model
from lvqscope.core.errors import InputError
from lvqscope.core.names import TABLE_COMPONENT, Source
from lvqscope.detectors.interface import Detector, Examples
from lvqscope.detectors.masks import MaskReader
from lvqscope.features.catalogue import COMPONENTS
from lvqscope.quantify.misses import Misses


def image_detector(model: Model, name: object = "This model", preset: str | None = None) -> Detector:
    """The detector of a model that can classify images of this preset. Messages call the model `name`."""
    if model.detector is None:
        raise InputError(f"{name} was trained on a feature table, so it cannot classify images.")
    if preset not in (None, model.origin.preset):
        raise InputError(f"{name} was trained with `preset: {model.origin.preset}`, not {preset}.")
    for component, columns in model.origin.columns.items():
        if component not in COMPONENTS or list(COMPONENTS[component].columns) != columns:
            raise InputError(
                f"{name} needs features (`{component}`) that this lvqscope lacks. Update lvqscope."
            )
    return model.detector.rules if isinstance(model.detector, MaskReader) else model.detector


def table_columns(model: Model, name: object) -> list[str]:
    if TABLE_COMPONENT not in model.origin.columns:
        raise InputError(f"{name} was trained on images, so it cannot classify a feature table.")
    return model.origin.columns[TABLE_COMPONENT]


def length_in_new_images(model: Model, pixel_size: float | None) -> float:
    """Of the model's typical object, in pixels. Features measure sizes against it."""
    trained = model.origin.pixel_size
    return image_detector(model).object_length * (trained / pixel_size if trained and pixel_size else 1)


def misses_under(model: Model, detectors: Detectors, source: Source) -> Misses | None:
    """What the model knows of its detector's misses, if that kind of detector found the objects."""
    return (
        model.misses
        if (source, detectors.name) == (model.origin.source, model.origin.detector_name)
        else None
    )


def detector_under(model: Model, examples: Examples, source: Source, name: str) -> Detectors:
    """The model's own detector where that holds, or else one fitted to the `examples`, which give a length.

    `name` is "auto", or as for `fit_detector`.
    """
    own, origin = image_detector(model), model.origin
    assert examples.object_length
    # What it knows of a typical object holds only for the same kind of image.
    holds = origin.source == source and examples.polarity in (None, own.polarity)
    own = own.at_length(examples.object_length)
    own_name = "rules" if origin.detector_name == "masks" else origin.detector_name
    if holds and name == "masks":
        return Detectors(MaskReader.around(own), name)
    if holds and name in ("auto", own_name):
        return Detectors(own, own_name, taught_with=origin.taught_with)
    return fit_detector(examples, "rules" if name == "auto" else name)
