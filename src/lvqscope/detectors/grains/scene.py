"""A frame of pollen made ready: small, evenly lit, and with lightness and colour joined in one signal."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Detection
from lvqscope.core.names import Polarity
from lvqscope.core.outlines import widened
from lvqscope.core.pixels import blur, rescale, to_grey, values_at, without_hot_pixels
from lvqscope.detectors.rules.background import trend_background
from lvqscope.detectors.rules.field import lit_field
from lvqscope.detectors.rules.scene import Scene
from lvqscope.detectors.rules.seeds import noise_floor

_WORKING_LENGTH = 32
_SMOOTHING = 0.7
_FINEST_DETAIL = 1.5
"""All three in pixels."""
_NOISE_IN_DETAIL = 0.6
_OPPONENT_COLOURS = np.array([[1, -1, 0], [1, 1, -2]], np.float32) / np.sqrt([[2], [6]], dtype=np.float32)
"""Red against green, and yellow against blue."""
_LEAST_LIGHT = 0.5
"""As a share of the frame's brightness: darker corners are not amplified any further."""
_LEAST_BRIGHTNESS = 0.25
"""As a share of the range of values. On a dark field, the brightest objects set the unit."""
_PUREST = 3
"""A channel that spans more than this many times the range of the grey values holds hot pixels."""
_CUT_SHARE = 0.25


@dataclass(frozen=True, kw_only=True)
class GrainScene(Scene):
    chroma: Array
    """The part of `signal` that comes from a hue other than the slide's. Zero in a grey frame."""
    absorbing: bool
    """Whether grains take light away, so that `signal` less `chroma` is the share that they take."""

    @cached_property
    def noise(self) -> float:
        """What noise does not reach. It is judged from the finest detail, as the rest is mostly debris."""
        return _NOISE_IN_DETAIL * noise_floor(self.signal - blur(self.signal, _FINEST_DETAIL), self)

    def cuts(self, detection: Detection) -> bool:
        """Only the outline counts, as a grain of any size may lie close to the border."""
        return bool(np.mean(values_at(self.visible, widened(detection, np.array([1.0]))) == 0) > _CUT_SHARE)


def grain_scene(image: Image, object_length: float, polarity: Polarity) -> GrainScene:
    zoom = min(1.0, _WORKING_LENGTH / object_length)
    length, absorbing = object_length * zoom, polarity == "dark"
    small = rescale(image, zoom)
    grey = without_hot_pixels(to_grey(small))
    darkest, brightest, _, _ = cv2.minMaxLoc(grey)
    small = (
        grey if small.ndim == 2 else np.minimum(small, darkest + _PUREST * (brightest - darkest), out=small)
    )
    visible = lit_field(grey, length, polarity)
    sign = -1 if absorbing else 1
    background = trend_background(small, visible, length, sign)
    level = float(np.median(grey[::4, ::4][visible[::4, ::4] > 0]))
    span = (level if absorbing else brightest) - darkest
    brightness = max(abs(level), _LEAST_BRIGHTNESS * span) or 1.0
    contrast = np.subtract(small, background, out=small)
    # Absorbing objects lose contrast with the light that falls on them.
    contrast /= np.maximum(background, _LEAST_LIGHT * brightness, out=background) if absorbing else brightness
    contrast[visible == 0] = 0
    chroma = _chroma(contrast)
    signal = chroma + sign * blur(to_grey(contrast), _SMOOTHING)
    return GrainScene(signal, visible, length, zoom, brightness, chroma=chroma, absorbing=absorbing)


def _chroma(contrast: Array) -> Array:
    if contrast.ndim == 2:
        return np.zeros_like(contrast)
    # Smoothed while they still have a sign, so that noise cancels.
    opponents = blur(cv2.transform(contrast, _OPPONENT_COLOURS), _SMOOTHING)
    return np.abs(opponents.view(np.complex64)[..., 0])
