"""The report's pictures of a model: its prototypes, and what its distance weighs."""

from dataclasses import dataclass

import cv2
import numpy as np

from lvqscope.api.model import Model
from lvqscope.core.arrays import Array
from lvqscope.features.catalogue import COMPONENTS
from lvqscope.io.pictures import jpeg, stretched

_TRAITS = 4
_NAMED_RELEVANCES = 15
_ZOOM = 4


@dataclass(frozen=True)
class Card:
    number: int
    name: str
    members: int
    mean: bytes
    examples: list[bytes]
    traits: list[tuple[str, float]]
    """For a table: the columns in which the members stand out, in standard deviations."""


@dataclass(frozen=True)
class Relevances:
    components: list[tuple[str, str, float]]
    maps: list[tuple[str, bytes]]
    named: list[tuple[str, float]]


def prototype_cards(model: Model, examples: int) -> list[Card]:
    portraits, classifier = model.portraits, model.classifier
    shape, columns = _shape(portraits.component), model.origin.columns[portraits.component]
    cards = []
    for index, mean in enumerate(portraits.means):
        pictures = [picture for picture in portraits.examples[index, :examples].tolist() if picture]
        striking = () if pictures or not mean.any() else np.argsort(-np.abs(mean))[:_TRAITS]
        cards.append(
            Card(
                number=index + 1,
                name=str(classifier.classes[classifier.prototype_classes[index]]),
                members=int(portraits.members[index]),
                mean=jpeg(_enlarged(stretched(mean.reshape(shape)))) if shape and pictures else b"",
                examples=pictures,
                traits=[(columns[column], float(mean[column])) for column in striking],
            )
        )
    return sorted(cards, key=lambda card: card.name)


def relevances(model: Model) -> Relevances:
    maps = []
    named: list[tuple[str, float]] = []
    for component, values in model.classifier.relevances.items():
        if shape := _shape(component):
            maps.append((component, _heat_map(values.reshape(shape), _typical_object(model))))
        else:
            named += zip(model.origin.columns[component], values.tolist(), strict=True)
    components = [
        (
            name,
            COMPONENTS[name].description if name in COMPONENTS else "The table's columns",
            float(shares.sum()),
        )
        for name, shares in model.classifier.relevances.items()
    ]
    return Relevances(components, maps, sorted(named, key=lambda pair: -pair[1])[:_NAMED_RELEVANCES])


def _shape(component: str) -> tuple[int, int] | None:
    return COMPONENTS[component].picture if component in COMPONENTS else None


def _typical_object(model: Model) -> Array | None:
    shape = _shape(model.portraits.component)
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
