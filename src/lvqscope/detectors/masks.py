"""Objects from masks made elsewhere, such as by Cellpose or ilastik."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from skimage.measure import label, regionprops

from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Detection
from lvqscope.core.frames import Frame
from lvqscope.core.outlines import corner_of, measure, outline_of_mask, widened
from lvqscope.core.pixels import to_grey, values_at
from lvqscope.detectors.interface import Detector, Examples
from lvqscope.detectors.rejection import TOO_SMALL
from lvqscope.detectors.rules.survey import typical_length

_SHORTEST = 0.25
"""In typical lengths. The mask's maker has decided what an object is, so only stray pixels are rejected."""
_INSIDE, _OUTSIDE = np.array([-0.25, -0.15, -0.05]), np.array([0.1, 0.2, 0.3])
"""Rings round an outline, in the object's widths."""


@dataclass(frozen=True, kw_only=True)
class MaskReader(Detector):
    """One object for each connected piece of each value above zero."""

    rules: Detector
    """They tell front from back."""

    @classmethod
    def fit(cls, examples: Examples) -> Self:
        """The rules' survey, with the length and the polarity read off the masked objects."""
        lengths, brighter = [], 0.0
        for frame in examples.frames():
            grey = to_grey(frame.pixels)
            for piece in _pieces(frame.mask):
                inside, outside = (
                    values_at(grey, widened(piece, rings * piece.width)) for rings in (_INSIDE, _OUTSIDE)
                )
                brighter += piece.length * np.sign(inside.mean() - np.median(outside))
                lengths.append(piece.length)
        if lengths:
            examples = replace(
                examples,
                object_length=examples.object_length or typical_length(lengths),
                polarity=examples.polarity or ("bright" if brighter > 0 else "dark"),
            )
        return cls.around(examples.rules.fit(examples))

    @classmethod
    def around(cls, rules: Detector) -> Self:
        return cls(rules.object_length, rules.polarity, rules.edge_width, rules=rules)

    def detect(self, frame: Frame) -> list[Detection]:
        shortest = _SHORTEST * self.object_length
        pieces = [replace(p, reason=TOO_SMALL) if p.length < shortest else p for p in _pieces(frame.mask)]
        return self.orient(frame.pixels, pieces)

    def orient(self, image: Image, shapes: Sequence[Detection]) -> list[Detection]:
        return self.rules.orient(image, shapes)


def _pieces(mask: Array | None) -> Iterator[Detection]:
    assert mask is not None
    for piece in regionprops(label(np.maximum(mask, 0))):
        yield measure(outline_of_mask(piece.image) + corner_of(piece.bbox))
