"""Gradient descent on crops of the marked frames. The only module that needs JAX."""

import os
from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from scipy.spatial import KDTree

from lvqscope.core.arrays import Array
from lvqscope.core.progress import progress
from lvqscope.detectors.learned import network
from lvqscope.detectors.learned.crops import Batch, Crops, Sheet
from lvqscope.detectors.learned.ellipses import POSITION, SIZE
from lvqscope.detectors.learned.peaks import find_ellipses

_LEARNING_RATE = 0.012
_ADAM_RATE = 0.004
_WEIGHT_DECAY = 0.05
_FORGOTTEN = 0.05
"""The share of objects that the loss expects to have no mark."""
_SHAPE_WEIGHT = 1.0
_SEARCHES = 6
_SEARCHED_PIXELS = 1_500_000
_SUSPECT = 0.12


def trained_layers(
    sheets: Sequence[Sheet], contrast: float, widths: Sequence[int], steps: int, rng: np.random.Generator
) -> network.Layers:
    # XLA reads this when it starts. How it splits sums among threads would change the result.
    os.environ["PJRT_NPROC"] = "1"
    crops = Crops(sheets, contrast, rng)
    layers = network.initial_layers(widths, rng)
    optimiser = _optimiser(steps)

    @jax.jit
    def descend(layers: network.Layers, state: Any, batch: Batch) -> tuple[network.Layers, Any]:
        updates, state = optimiser.update(jax.grad(_loss)(layers, batch), state, layers)
        return optax.apply_updates(layers, updates), state

    state = jax.jit(optimiser.init)(layers)
    suspects: dict[int, Array] = {}
    for step in progress(range(1, steps + 1), "Training the detector"):
        layers, state = descend(layers, state, crops.batch())
        if step % (steps // _SEARCHES + 1) == 0:
            suspects |= _search(jax.device_get(layers), sheets, contrast, rng)
            crops.suspects = np.concatenate(list(suspects.values()))
    return jax.device_get(layers)


def _optimiser(steps: int) -> optax.GradientTransformation:
    """Muon, which gets as far as Adam in a fraction of the steps, without batch normalisation."""

    def schedule(peak: float) -> optax.Schedule:
        return lambda step: peak * jnp.minimum((step + 1) / (0.03 * steps), (1 - step / steps) / 0.97)

    return optax.contrib.muon(
        schedule(_LEARNING_RATE),
        beta=0.9,
        weight_decay=_WEIGHT_DECAY,
        adam_learning_rate=schedule(_ADAM_RATE),
    )


def _loss(layers: network.Layers, batch: Batch) -> jax.Array:
    maps = network.forward(layers, batch.images, _convolve)
    logits = maps[..., network.CENTRE]
    # However sure the network is of an unmarked object, it pays no more than the logarithm of _FORGOTTEN.
    unmarked = jnp.log(_FORGOTTEN + (1 - _FORGOTTEN) * jax.nn.sigmoid(-logits))
    centres = -batch.heat * jax.nn.log_sigmoid(logits) - (1 - batch.heat) * unmarked
    stretch = (maps[..., network.STRETCH] * batch.box_axis).sum(axis=-1)
    shapes = jnp.abs(maps[..., network.LOG_SIZE] - batch.log_size) + jnp.abs(stretch - batch.stretch)
    return jnp.mean(centres + _SHAPE_WEIGHT * batch.heat**2 * shapes)


def _convolve(x: jax.Array, matrix: jax.Array) -> jax.Array:
    kernel = matrix.reshape(3, 3, x.shape[-1], -1)
    return jax.lax.conv_general_dilated(x, kernel, (1, 1), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC"))


def _search(
    layers: network.Layers, sheets: Sequence[Sheet], contrast: float, rng: np.random.Generator
) -> dict[int, Array]:
    """Hard-negative mining: for some of the sheets, what looks like an object and has no mark."""
    suspects, pixels = {}, 0
    for index in rng.permutation(len(sheets)).tolist():
        sheet = sheets[index]
        found, _ = find_ellipses(layers, sheet.relative, contrast, _SUSPECT)
        unmarked = KDTree(sheet.ellipses[:, POSITION]).query(found[:, POSITION])[0] > 0.4 * found[:, SIZE]
        suspects[index] = np.insert(found[unmarked, POSITION], 0, index, axis=1)
        pixels += sheet.relative[..., 0].size
        if pixels > _SEARCHED_PIXELS:
            break
    return suspects
