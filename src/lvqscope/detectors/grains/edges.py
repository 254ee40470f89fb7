"""The slopes of a scene at three scales, and how well they bear out an outline."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.detectors.grains.points import radii_of, sampled, to_complex
from lvqscope.detectors.grains.scene import GrainScene

LARGEST_RADIUS = 26
"""In pixels of a level. Larger grains are looked at on the next one, which smooths their ornament away."""

_LEVELS = 3
_PLAIN_SLOPE = 0.04
"""For each pixel, as a share of the typical grain's strength."""
_STRONGEST_ABSORBER = 0.5
"""Black grains or soot must not raise the demands on a pale grain beside them."""
_ABOVE_NOISE = 0.25
_FLATTEST_SHARE, _ABOVE_FLATTEST = 0.1, 5
"""A plain edge is this many times steeper than the flattest tenth of the field, even in a blank frame."""
_SOBEL_GAIN = 8
_HARMONICS = 2
"""A smooth curve has no more than these, which allows ovals and rounded triangles."""
_SLACK = np.array([-1.1, 0, 1.1], np.float32)
"""In pixels of a level: how far from an outline its edge may run."""
_SELECTIVITY = 8
"""The power of the cosine by which a slanting edge counts. At 24° it counts half."""
_ACROSS_EDGE = np.arange(-6, 7, dtype=np.float32)
_AT_EDGE = slice(3, -3)


@dataclass(frozen=True)
class Edges:
    levels: list[Array]
    """Which way the signal falls and how steeply, where 1 is a plain edge. Each halves the size."""

    @classmethod
    def of(cls, scene: GrainScene, strength: float) -> Self:
        strength = min(strength, _STRONGEST_ABSORBER) if scene.absorbing else strength
        signal = scene.signal
        levels: list[Array] = []
        for _ in range(_LEVELS):
            levels.append(cv2.merge([cv2.Sobel(signal, cv2.CV_32F, dx, 1 - dx) for dx in (1, 0)]))
            signal = cv2.pyrDown(signal)
        slopes = np.abs(to_complex(levels[0][::4, ::4]))[scene.visible[::4, ::4] > 0] / _SOBEL_GAIN
        flattest = float(np.quantile(slopes, _FLATTEST_SHARE))
        plain = max(_PLAIN_SLOPE * strength, _ABOVE_NOISE * scene.noise, _ABOVE_FLATTEST * flattest)
        for level in levels:
            level *= -1 / (_SOBEL_GAIN * plain)
        return cls(levels)

    def falls_at(self, points: Array, normals: Array, radii: Array) -> tuple[Array, Array]:
        """How steep the slope is at `points` (grains, rays, steps), and its cosine with each ray's normal.

        The cosine is 0 where the signal rises outwards.
        """
        falls, levels = np.empty(points.shape, np.complex64), _level_of(radii)
        for level in np.unique(levels).tolist():
            chosen = levels == level
            falls[chosen] = to_complex(sampled(self.levels[level], points[chosen] * 0.5**level))
        slopes = np.abs(falls)
        outwards = (falls * normals.conj().astype(np.complex64)[..., None]).real
        return slopes, np.maximum(outwards, 0) / (slopes + 1e-6)

    def support(self, outlines: Array) -> Array:
        """For each point of each outline, from 0 to 1: whether an edge runs along a smooth curve there.

        The edge's direction counts for more than its contrast, so a pale grain does as well as a dark one.
        """
        slopes, cosines = self._across(outlines, _SLACK)
        return (np.minimum(slopes * cosines, 1) * cosines**_SELECTIVITY).max(axis=2)

    def blur(self, outlines: Array) -> Array:
        """How wide each outline's edge is: its height over its steepest slope, in pixels of its level."""
        falls = np.multiply(*self._across(outlines, _ACROSS_EDGE))
        return np.median(falls.sum(axis=2) / (falls[..., _AT_EDGE].max(axis=2) + 1e-6), axis=1)

    def _across(self, outlines: Array, offsets: Array) -> tuple[Array, Array]:
        radii, normals = radii_of(outlines), _smooth_normals(outlines)
        steps = (normals * 2 ** _level_of(radii)[:, None]).astype(np.complex64)
        return self.falls_at(outlines[..., None] + steps[..., None] * offsets, normals, radii)


def _level_of(radii: Array) -> Array:
    return np.searchsorted(LARGEST_RADIUS * 2 ** np.arange(_LEVELS - 1), radii)


def _smooth_normals(outlines: Array) -> Array:
    """The outward directions that remain if only each outline's lowest harmonics are kept."""
    harmonics = np.fft.fftfreq(outlines.shape[1], 1 / outlines.shape[1])
    spectrum = np.fft.fft(outlines)
    normals = np.fft.ifft(spectrum * harmonics * (np.abs(harmonics) <= _HARMONICS))
    turning = np.sign(np.abs(spectrum[:, 1:2]) - np.abs(spectrum[:, -1:]))
    return turning * normals / (np.abs(normals) + 1e-9)
