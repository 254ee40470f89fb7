"""Many thumbnails in a few pictures, which take a fifth of the room of single ones."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.io.pictures import embedded

_COLUMNS = _ROWS = 16
_PER_SPRITE = _COLUMNS * _ROWS
_QUALITY = 60
_ZOOMS = (1, 2 / 3)
"""The second serves where the first would leave objects out."""


def sprites_within(thumbnails: Sequence[bytes], budget: float, bytes_beside: float) -> dict[str, Any]:
    """The `count` of thumbnails that fit, each with `bytes_beside` of other data, and their `pictures`.

    A picture is a grid of `columns` and `rows`, filled row by row with tiles of one `shape`.
    """
    for zoom in _ZOOMS:
        pictures = [_sprite(thumbnails[:_PER_SPRITE], zoom)]
        each = len(pictures[0]) / min(len(thumbnails), _PER_SPRITE) + bytes_beside
        if (count := min(max(int(budget / each), _PER_SPRITE), len(thumbnails))) == len(thumbnails):
            break
    starts = range(_PER_SPRITE, count, _PER_SPRITE)
    pictures += [_sprite(thumbnails[start : min(start + _PER_SPRITE, count)], zoom) for start in starts]
    shape = _tile(thumbnails[0], 1).shape[:2]
    return {"count": count, "pictures": pictures, "columns": _COLUMNS, "rows": _ROWS, "shape": shape}


def _sprite(thumbnails: Sequence[bytes], zoom: float) -> str:
    tiles = np.array([_tile(thumbnail, zoom) for thumbnail in thumbnails])
    tiles = np.pad(tiles, [(0, -len(tiles) % _COLUMNS), (0, 0), (0, 0), (0, 0)])
    grid = np.vstack([np.hstack(list(row)) for row in np.split(tiles, len(tiles) // _COLUMNS)])
    return embedded(cv2.imencode(".webp", grid, [cv2.IMWRITE_WEBP_QUALITY, _QUALITY])[1].tobytes())


def _tile(thumbnail: bytes, zoom: float) -> Array:
    picture = cv2.imdecode(np.frombuffer(thumbnail, np.uint8), cv2.IMREAD_COLOR)
    assert picture is not None
    return cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
