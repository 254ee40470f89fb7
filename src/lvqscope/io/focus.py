"""Focus stacks: telling them from other pages by their pixels, and fusing them into one sharp picture."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.core.pixels import blur, to_grey

FUSION_REACH = 32
"""How many pixels away a plane's content can still affect the fused picture."""
GLIMPSE_SIDE = 512
"""Pages are compared at this size, at most."""

# Standard deviations of Gaussians, in pixels.
_NOISE, _NEIGHBOURHOOD = 1.0, 6.0
_DETAIL, _LAYOUT, _SURROUNDINGS = (1.0, 3.0), (4.0, 16.0), 16.0

_SELECTIVITY = 4
"""A plane with half the sharpest one's energy gets a sixteenth of its weight."""
_SAME_FIELD = 0.6
"""The layouts of neighbouring focus planes correlate at 0.85 or more, and those of two fields at about 0."""
_STILL = 0.95
_LIT = 0.5
"""As a share of the brightest pixel."""
_DEFOCUS = 1.2
"""How much steadier than its detail a focus stack's layout is, at least. In videos it is 0.6 to 0.9."""


def fused(planes: Iterable[Image]) -> Image:
    """Extended depth of field: a mean of the planes, each weighted by its local energy of Laplacian."""
    picture: Array = np.zeros((), np.float32)
    total: Array = np.zeros(())
    for plane in planes:
        curvature = cv2.Laplacian(blur(to_grey(plane), _NOISE), cv2.CV_32F)
        weight = blur(curvature**2, _NEIGHBOURHOOD).astype(np.float64) ** _SELECTIVITY + np.finfo(float).tiny
        total = total + weight
        share = (weight / total).astype(np.float32)
        picture = picture + (plane - picture) * (share if plane.ndim == 2 else share[..., None])
    return picture


@dataclass(frozen=True)
class Glimpse:
    """A small copy of a page in two bands, which defocus and movement change differently."""

    detail: Array
    layout: Array
    light: float
    """The brightness of the slide, or 0 in a dark field."""

    @classmethod
    def of(cls, small: Image) -> "Glimpse":
        grey = to_grey(small)
        detail, layout = (blur(grey, fine) - blur(grey, coarse) for fine, coarse in (_DETAIL, _LAYOUT))
        slide, brightest = np.quantile(grey[::4, ::4], (0.75, 1))
        return cls(detail, layout, slide if slide > _LIT * brightest else 0.0)

    def likeness(self, other: "Glimpse") -> float:
        """The correlation of their layouts."""
        if self.layout.shape != other.layout.shape:
            return 0.0
        norms = np.linalg.norm(self.layout) * np.linalg.norm(other.layout)
        return float(np.vdot(self.layout, other.layout) / (norms or 1))


def runs_of_one_field(glimpses: list[Glimpse]) -> list[range]:
    """The pages, split wherever one shows another field than the last."""
    starts = [
        index for index, (last, one) in enumerate(pairwise(glimpses), 1) if one.likeness(last) < _SAME_FIELD
    ]
    return [range(start, end) for start, end in pairwise([0, *starts, len(glimpses)])]


def is_still(glimpses: list[Glimpse]) -> bool:
    return all(one.likeness(glimpses[0]) > _STILL for one in glimpses)


def changes_focus(glimpses: list[Glimpse]) -> bool:
    """Defocus takes the detail and leaves the layout, while a cell that moves takes both with it."""
    layout, detail = (
        _steadiness([one.layout for one in glimpses]),
        _steadiness([one.detail for one in glimpses]),
    )
    return layout > _DEFOCUS * detail


def _steadiness(bands: list[Array]) -> float:
    """How much of the most energy that each place has on any page it has on every page."""
    energies = np.array([blur(band**2, _SURROUNDINGS) for band in bands])
    return float(energies.min(axis=0).sum() / (energies.max(axis=0).sum() or 1))
