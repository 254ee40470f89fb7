"""Small pictures for pages, as JPEG bytes."""

import cv2

from lvqscope.arrays import Array


def jpeg(picture: Array, quality: int = 85) -> bytes:
    """Encode a uint8 grey or RGB picture."""
    blue_first = picture if picture.ndim == 2 else cv2.cvtColor(picture, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", blue_first, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
