"""How finely measured values are kept. The digits beyond are noise, and would fill most of a results folder.

A run and `analyse` round alike, so they give the same answers. Each step is a power of two, which makes its
multiples exact in float32.
"""

from collections.abc import Mapping

import numpy as np

from lvqscope.core.arrays import Array

OUTLINE_STEP = 2**-8
"""In pixels."""

FEATURE_STEPS: Mapping[str, float] = {
    # Hundreds of columns of like spread, whose errors average out.
    "patch": 2**-6,
    "edges": 2**-5,
    "ridges": 2**-5,
    # Columns that each count for themselves, some with a spread of 0.001.
    "classic": 2**-18,
    "texture": 2**-12,
    "profile": 2**-12,
    "patterns": 2**-14,
    "colour": 2**-12,
    "rings": 2**-12,
    "appendages": 2**-10,
    "embedding": 2**-8,
}


def rounded(values: Array, step: float) -> Array:
    return np.rint(values / step) * step
