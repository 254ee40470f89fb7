"""From a working image, through the network's maps, to scored ellipses."""

import cv2
import numpy as np
from scipy.spatial import KDTree
from scipy.special import expit

from lvqscope.core.arrays import Array
from lvqscope.core.frames import Region
from lvqscope.core.tiles import tiles
from lvqscope.detectors.learned import network
from lvqscope.detectors.learned.ellipses import POSITION, SIZE
from lvqscope.detectors.learned.working_image import network_input

_TILE = 768
_MARGIN = 48
"""In pixels of the working image: as far as the network sees."""
_SAME_OBJECT = 0.35
"""Two peaks are one object if they lie closer than this many of the smaller one's sizes."""
_AS_IN_TRAINING = np.array([1, 10, 1], np.float32) / 12
"""The blur that turning gives training crops on average. Without it, smooth debris passes for textured."""
_LOG_SIZES = (-2, 2)
_MOST_RISE = 0.3
"""How far the logarithm of a score may rise between cells. Beside a steep drop, the parabola overshoots."""
_AROUND = np.mgrid[-1:2, -1:2].reshape(2, -1)


def find_ellipses(
    layers: network.Layers, relative: Array, contrast: float, least: float
) -> tuple[Array, Array]:
    """The ellipses in a working image that score above `least`, and their scores, best first."""
    found, block = [], network.block_side(layers)
    for wide, own in tiles(relative.shape, _TILE, _MARGIN):
        # On the network's own grid, so that it makes no difference where the tiles meet.
        tile = Region(wide.left // block * block, wide.top // block * block, wide.right, wide.bottom)
        softened = cv2.sepFilter2D(tile.of(relative), -1, _AS_IN_TRAINING, _AS_IN_TRAINING)
        peaks = _peaks(network.maps_of(layers, network_input(softened, contrast)), least)
        peaks[:, POSITION] += (tile.left, tile.top)
        inside = np.clip(peaks[:, POSITION], 0, np.array(relative.shape[1::-1]) - 1)
        found.append(peaks[[own.holds(x, y) for x, y in inside]])
    peaks = np.concatenate(found)
    peaks = _distinct(peaks[np.argsort(-peaks[:, -1], kind="stable")])
    return peaks[:, :-1], peaks[:, -1]


def _peaks(maps: Array, least: float) -> Array:
    """Rows of an ellipse and its score."""
    heat = expit(maps[..., network.CENTRE])
    rows, columns = np.nonzero((heat > least) & (heat == cv2.dilate(heat, np.ones((3, 3), np.uint8))))
    padded = np.pad(heat, 1)
    around = padded[rows[:, None] + 1 + _AROUND[0], columns[:, None] + 1 + _AROUND[1]]
    logs = np.log(np.maximum(around, 1e-4)).reshape(-1, 3, 3)
    right, rise_x = _summit(*logs[:, 1].T)
    down, rise_y = _summit(*logs[:, :, 1].T)
    cells = maps[rows, columns]
    return np.column_stack(
        [
            (np.column_stack([columns + right, rows + down]) + 0.5) * network.STRIDE - 0.5,
            network.USUAL_SIZE * np.exp(np.clip(cells[:, network.LOG_SIZE], *_LOG_SIZES)),
            cells[:, network.STRETCH],
            np.minimum(heat[rows, columns] * np.exp(np.minimum(rise_x + rise_y, _MOST_RISE)), 1),
        ]
    )


def _summit(before: Array, at: Array, after: Array) -> tuple[Array, Array]:
    """Where the parabola through three values peaks, and how far above the middle one."""
    offset = (after - before) / (2 * np.maximum(2 * at - before - after, 1e-6))
    return offset, offset * (after - before) / 4


def _distinct(peaks: Array) -> Array:
    """Non-maximum suppression, for peaks that are sorted best first."""
    kept = np.ones(len(peaks), bool)
    reach = _SAME_OBJECT * peaks[:, SIZE]
    for index, near in enumerate(KDTree(peaks[:, POSITION]).query_ball_point(peaks[:, POSITION], reach)):
        kept[index] = not any(
            other < index
            and kept[other]
            and np.hypot(*(peaks[index] - peaks[other])[POSITION]) <= reach[other]
            for other in near
        )
    return peaks[kept]
