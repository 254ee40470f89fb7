"""Heads and grains drawn from formulas, so that any pose is exact and needs no resampling."""

import numpy as np
from scipy.special import expit

from lvqscope.detectors.grains.crops import GrainCrops
from lvqscope.detectors.heads.crops import HeadCrops

HEADS = HeadCrops(40, "dark")
GRAINS = GrainCrops(70, "dark")


def _coordinates(size, angle, shift):
    """Along and across an object that lies `shift` from the middle of the picture."""
    y, x = np.mgrid[:size, :size] - (size - 1) / 2
    turned = (x - shift[0] - 1j * (y - shift[1])) * np.exp(-1j * np.radians(angle))
    return turned.real, turned.imag


def _stained(density, stain):
    return (0.8 * np.exp(-density[..., None] * np.array(stain))).astype(np.float32)


def head(angle=0.0, shift=(0, 0), size=110, width=24.0, acrosome=0.45, tail=0.3):
    """A head 40 pixels long whose front has the share `acrosome` of the rear's density."""
    along, across = _coordinates(size, angle, shift)
    body = expit((1 - np.hypot(along / 20, across / (width / 2))) * 16)
    density = body * (1 - (1 - acrosome) * expit(along / 2))
    line = tail * np.exp(-((across / 1.8) ** 2)) * expit(-along - 16)
    return _stained(np.maximum(density, line), (0.8, 1.3, 0.5))


def grain(angle=0.0, shift=(0, 0), size=130, corners=3, seed=0, stain=(0.5, 0.9, 1.2)):
    """A grain about 70 pixels long, with a dark wall, a darker rear and waves that `seed` decides."""
    along, across = _coordinates(size, angle, shift)
    radius = np.hypot(along / 34, across / 27) / (1 + 0.07 * np.cos(corners * np.arctan2(across, along)))
    rng = np.random.default_rng(seed)
    waves = rng.normal(0, rng.uniform(0.15, 0.5), (12, 2))
    texture = sum(np.cos(u * along + v * across + rng.uniform(0, 7)) for u, v in waves)
    wall = np.exp(-(((radius - 0.93) / 0.08) ** 2))
    return _stained(expit((1 - radius) * 40) * (0.5 + 0.6 * wall + 0.05 * texture - along / 150), stain)
