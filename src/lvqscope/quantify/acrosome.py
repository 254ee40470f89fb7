"""The acrosome's share of a sperm head, where a stain leaves it paler than the nucleus behind it."""

from collections.abc import Sequence

import cv2
import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Detection
from lvqscope.core.outlines import mask_of_outline
from lvqscope.core.pixels import to_grey
from lvqscope.core.windows import aligned_outline, aligned_window

_WINDOW = (26, 52)
_SPAN = 1.3
"""In the head's own width and length. What the head leaves of the window is the background."""
_RIM = np.ones((7, 5), np.uint8)

_SHORTEST = 25
"""In pixels. Blur makes the front of a smaller head pale."""
_LEAST_TINT = 0.2
"""How much more light a stained head lets through in one colour than in another. Phase contrast has 0.04."""
_PALE = 0.78
"""The acrosome absorbs less than this share of what the nucleus does."""
_TIP_COLUMNS = 8
_LEAST_PALLOR = 0.4
"""How much less the typical tip absorbs than the nucleus, under a stain that tells them apart."""


def measure_acrosomes(image: Image, heads: Sequence[Detection]) -> Array:
    """For each head, the share of its area that the pale front takes, and the pallor of its tip.

    Both are NaN for a head that is small or not dark, and the pallor for one without colour. Pass them all
    to `shown_acrosomes`.
    """
    measured = np.full((len(heads), 2), np.nan, np.float32)
    for row, head in enumerate(heads):
        if image.ndim == 3 and head.length >= _SHORTEST:
            measured[row] = _pale_front(image, head)
    return measured


def shown_acrosomes(measured: Array) -> Array:
    """The shares of a data set's heads, or only NaN unless most heads are stained and have a pale tip."""
    shares, pallors = measured.T
    return shares if np.sum(pallors >= _LEAST_PALLOR) > len(pallors) / 2 else np.full_like(shares, np.nan)


def _pale_front(image: Image, head: Detection) -> tuple[float, float]:
    span = _SPAN * head.width, _SPAN * head.length
    window = aligned_window(image, head, _WINDOW, span)
    corners = (aligned_outline(head) / span[::-1] + 0.5) * _WINDOW[::-1] - 0.5
    mask = mask_of_outline(corners, _WINDOW)
    core = cv2.erode(mask, _RIM) > 0  # the rim is pale all round
    background = np.median(window[mask == 0], axis=0)
    if not core.any() or background.min() <= 0:
        return np.nan, np.nan
    passed = window[core].mean(axis=0) / background
    if passed.mean() >= 1:
        return np.nan, np.nan

    grey = to_grey(window)
    absorbed = 1 - grey / np.median(grey[mask == 0])
    if (nucleus := np.quantile(absorbed[core], 0.9)) <= 0:
        return np.nan, np.nan
    columns = np.flatnonzero(core.any(axis=0))
    profile = (absorbed * core).sum(axis=0)[columns] / core.sum(axis=0)[columns] / nucleus
    # The cut across the head that has the most paleness before it. A vacuole or a speck does not move it far.
    widths = mask.sum(axis=0)[::-1]
    paleness = (_PALE - np.interp(np.arange(_WINDOW[1]), columns, profile))[::-1] * widths
    before_nucleus = _WINDOW[1] - 1 - columns[profile.argmax()]
    cut = np.argmax(np.concatenate([[0], paleness[:before_nucleus].cumsum()]))
    pallor = 1 - profile[-_TIP_COLUMNS:].mean() if np.ptp(passed) >= _LEAST_TINT else np.nan
    return widths[:cut].sum() / widths.sum(), pallor
