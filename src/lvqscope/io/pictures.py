"""Small pictures for pages, as the bytes of a file."""

import base64

import cv2
import numpy as np

from lvqscope.core.arrays import Array


def jpeg(picture: Array, quality: int = 85) -> bytes:
    """Encode a uint8 grey or RGB picture."""
    return cv2.imencode(".jpg", _blue_first(picture), [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def lossless(picture: Array) -> bytes:
    """The same as a PNG."""
    return cv2.imencode(".png", _blue_first(picture))[1].tobytes()


def embedded(picture: bytes) -> str:
    """A PNG, WebP or JPEG as the `src` of an image."""
    kind = {b"\x89PNG": "png", b"RIFF": "webp"}.get(picture[:4], "jpeg")
    return f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"


def stretched(values: Array) -> Array:
    """Any grey or RGB values as uint8, using the range without letting a few extreme pixels set it."""
    step = max(int(np.sqrt(values.size / 100_000)), 1)
    low, high = np.quantile(values[::step, ::step], [0.0005, 0.9995])
    return np.clip((values - low) * (255 / (high - low or 1)), 0, 255).astype(np.uint8)


def _blue_first(picture: Array) -> Array:
    return picture if picture.ndim == 2 else cv2.cvtColor(picture, cv2.COLOR_RGB2BGR)
