"""Gradient descent on crops of the marked frames. The only module that needs JAX."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from scipy.spatial import KDTree
from threadpoolctl import threadpool_limits

from lvqscope.core.arrays import Array
from lvqscope.core.progress import progress
from lvqscope.detectors.learned import network
from lvqscope.detectors.learned.crops import Batch, Crops
from lvqscope.detectors.learned.ellipses import POSITION, SIZE
from lvqscope.detectors.learned.peaks import find_ellipses
from lvqscope.detectors.learned.sheets import Sheet

_MATRIX_RATE, _BIAS_RATE = 0.02, 0.004
_MOMENTUM = 0.9
_WEIGHT_DECAY = 0.05

# Shares of the training.
_WARM_UP = 0.03
_TRUSTING = 0.25
"""The doubt of the marks grows until here. From the start it would let the network ignore them all."""
_SEARCHES = (0.08, 0.16, 0.3, 0.45, 0.6, 0.8)

_DOUBT = 0.1
"""However sure the network is that a mark is wrong or forgotten, a cell costs only the logarithm of this."""
_MOST_WEIGHT = 2.0
"""Of the cells of a small object."""
_SEARCHED_PIXELS = 3_000_000
_SUSPECT_SCORE = 0.12
_OFF_THE_MARK = 0.4
"""In a suspect's own sizes."""


def trained_layers(
    layers: network.Layers, sheets: Sequence[Sheet], contrast: float, steps: int, rng: np.random.Generator
) -> network.Layers:
    # How XLA and BLAS split sums among threads would change the result. XLA reads this when it starts.
    os.environ["PJRT_NPROC"] = "1"
    crops = Crops(sheets, contrast, rng)
    searches = {round(share * steps) for share in _SEARCHES}
    state = _start(layers)
    with threadpool_limits(1):
        for step in progress(range(steps), "Training the detector"):
            if step in searches:
                crops.suspect(list(_mistakes(jax.device_get(layers), sheets, contrast, rng)))
            layers, state = _descend(layers, state, crops.batch(), (step + 0.5) / steps)
    return jax.device_get(layers)


def _optimiser(pace: Any = 1.0) -> optax.GradientTransformation:
    """Muon, which trains a network without batch normalisation in few steps."""
    return optax.contrib.muon(
        pace * _MATRIX_RATE, beta=_MOMENTUM, weight_decay=_WEIGHT_DECAY, adam_learning_rate=pace * _BIAS_RATE
    )


@jax.jit
def _start(layers: network.Layers) -> Any:
    return _optimiser().init(layers)


@jax.jit
def _descend(layers: network.Layers, state: Any, batch: Batch, done: float) -> tuple[network.Layers, Any]:
    """One step, when the share `done` of them is over."""
    gradients = jax.grad(_loss)(layers, batch, _DOUBT * jnp.minimum(done / _TRUSTING, 1))
    pace = jnp.minimum(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
    updates, state = _optimiser(pace).update(gradients, state, layers)
    return optax.apply_updates(layers, updates), state


def _loss(layers: network.Layers, batch: Batch, doubt: jax.Array) -> jax.Array:
    """A bounded cross-entropy of the centres, and near them the absolute errors of size and stretch."""
    maps = network.forward(layers, batch.images, convolve)
    chance = jax.nn.sigmoid(maps[..., network.CENTRE])
    centres = -batch.heat * jnp.log(doubt + chance) - (1 - batch.heat) * jnp.log(doubt + 1 - chance)
    stretch = (maps[..., network.STRETCH] * batch.box_axis).sum(axis=-1)
    shapes = jnp.abs(maps[..., network.LOG_SIZE] - batch.log_size) + jnp.abs(stretch - batch.stretch)
    # A small object has fewer cells to speak for it.
    by_size = jnp.minimum(jnp.exp(-batch.log_size), _MOST_WEIGHT)
    weights = 1 + jnp.minimum(4 * batch.heat, 1) * (by_size - 1)
    return jnp.mean(weights * (centres + batch.heat**2 * shapes))


def convolve(x: jax.Array, matrix: jax.Array) -> jax.Array:
    """What `network.convolve` is to NumPy."""
    kernel = matrix.reshape(3, 3, x.shape[-1], -1)
    return jax.lax.conv_general_dilated(x, kernel, (1, 1), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC"))


def _mistakes(
    layers: network.Layers, sheets: Sequence[Sheet], contrast: float, rng: np.random.Generator
) -> Iterator[tuple[Sheet, Array]]:
    """Hard-negative mining: for some of the sheets, what looks like an object and has no mark."""
    pixels = 0
    for index in rng.permutation(len(sheets)):
        sheet = sheets[index]
        found, _ = find_ellipses(layers, sheet.relative, contrast, _SUSPECT_SCORE)
        distances, _ = KDTree(sheet.ellipses[:, POSITION]).query(found[:, POSITION])
        yield sheet, found[distances > _OFF_THE_MARK * found[:, SIZE]]
        pixels += sheet.relative[..., 0].size
        if pixels > _SEARCHED_PIXELS:
            return
