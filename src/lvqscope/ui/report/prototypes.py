"""The report's pictures of a model: its prototypes, and what its distance weighs."""

from dataclasses import dataclass

import cv2
import numpy as np

from lvqscope.api.model import Model
from lvqscope.core.arrays import Array
from lvqscope.core.wording import natural_key
from lvqscope.features.catalogue import COMPONENTS, PICTURES
from lvqscope.io.pictures import jpeg, stretched
from lvqscope.models.table import classifier_name

_TRAITS = 4
_NAMED_RELEVANCES = 15
_ZOOM = 4


@dataclass(frozen=True)
class Card:
    number: int
    name: str
    members: int
    picture: bytes
    """The prototype itself, if it has pixels. For the kernel, the mean of its members."""
    examples: list[bytes]
    traits: list[tuple[str, float]]
    """Without a picture of its own: the columns in which it stands out, in standard deviations."""


@dataclass(frozen=True)
class Relevances:
    components: list[tuple[str, str, float]]
    maps: list[tuple[str, bytes]]
    named: list[tuple[str, float]]


def prototype_cards(model: Model, examples: int) -> list[Card]:
    portraits, classifier = model.portraits, model.classifier
    shape = PICTURES.get(portraits.component)
    pixels = classifier.prototype_features.get(portraits.component, portraits.means)
    deviations = classifier.prototype_deviations or {portraits.component: portraits.means}
    names = [name for component in deviations for name in column_names(model, component)]
    cards = []
    for index, values in enumerate(np.hstack(list(deviations.values()))):
        pictures = [picture for picture in portraits.examples[index, :examples].tolist() if picture]
        striking = () if shape or not values.any() else np.argsort(-np.abs(values))[:_TRAITS]
        cards.append(
            Card(
                number=index + 1,
                name=str(classifier.classes[classifier.prototype_classes[index]]),
                members=int(portraits.members[index]),
                picture=jpeg(_enlarged(stretched(pixels[index].reshape(shape))))
                if shape and pictures
                else b"",
                examples=pictures,
                traits=[(names[column], float(values[column])) for column in striking],
            )
        )
    return sorted(cards, key=lambda card: natural_key(card.name))


def method_sentence(model: Model, was_chosen: bool) -> str:
    """Which classifier this is, and what decides in it. `was_chosen`: by this run's `method: auto`."""
    name = classifier_name(model.classifier)
    if name == "kernel":
        why = " It was chosen because it did clearly better than gmlvq on the labels." if was_chosen else ""
        return (
            f"The model is kernel regression: an object's likeness to single training objects decides.{why} "
            "With training.method: gmlvq, pictured prototypes do."
        )
    decides = ": the nearest of its prototypes decides" if model.classifier.prototype_features else ""
    why = " Kernel regression, the other choice, could not do clearly better." if was_chosen else ""
    return f"The model is {name}{decides}.{why if name == 'gmlvq' else ''}"


def column_names(model: Model, component: str) -> list[str]:
    """With their component, if there are several."""
    columns = model.origin.columns
    return [f"{component}: {name}" for name in columns[component]] if len(columns) > 1 else columns[component]


def relevances(model: Model) -> Relevances:
    maps = []
    named: list[tuple[str, float]] = []
    for component, values in model.classifier.relevances.items():
        if shape := PICTURES.get(component):
            maps.append((component, _heat_map(values.reshape(shape), _typical_object(model))))
        else:
            named += zip(column_names(model, component), values.tolist(), strict=True)
    components = [
        (
            name,
            COMPONENTS[name].description if name in COMPONENTS else "The table's columns",
            float(shares.sum()),
        )
        for name, shares in model.classifier.relevances.items()
    ]
    return Relevances(components, maps, sorted(named, key=lambda pair: -pair[1])[:_NAMED_RELEVANCES])


def _typical_object(model: Model) -> Array | None:
    shape = PICTURES.get(model.portraits.component)
    return (model.portraits.members @ model.portraits.means).reshape(shape) if shape else None


def _heat_map(values: Array, backdrop: Array | None) -> bytes:
    heat = _enlarged((values * (255 / (values.max() or 1))).astype(np.uint8), 2 * _ZOOM)
    colours = cv2.cvtColor(cv2.applyColorMap(heat, cv2.COLORMAP_INFERNO), cv2.COLOR_BGR2RGB)
    if backdrop is not None and backdrop.shape == values.shape:
        grey = cv2.cvtColor(_enlarged(stretched(backdrop), 2 * _ZOOM), cv2.COLOR_GRAY2RGB)
        colours = np.hstack([grey, cv2.addWeighted(colours, 0.75, grey, 0.25, 0)])
    return jpeg(colours)


def _enlarged(picture: Array, zoom: int = _ZOOM) -> Array:
    return cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
