"""A small residual U-Net that maps an image to object centres and ellipses, at a quarter of its resolution.

Stored models hold only `widths` and the flat weights, so the order and meaning of the layers are a file
format. The same code runs on NumPy arrays to detect, which spares every such job the import of JAX and a
compilation, and on JAX arrays to train.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lvqscope.core.arrays import Array

Layers: TypeAlias = Mapping[str, tuple[Any, Any]]
"""Each layer's matrix (inputs, outputs) and bias. The inputs of a 3 × 3 layer run by row, column, channel."""

STRIDE = 4
"""Pixels of the image for each cell of the maps."""
CENTRE, LOG_SIZE, STRETCH = 0, 1, slice(2, 4)
"""The maps' channels: the logit of a centre lying here, and its object's size and stretch: see `ellipses`."""
USUAL_SIZE = 24.0
"""In pixels. The maps hold the logarithm of the size over this."""

_COLOURS, _MAPS = 3, 4
_RARE_CENTRES = -4.0
_CELLS_AT_ONCE = 1024
"""So that a strip's neighbourhoods stay in the processor's cache."""


def block_side(layers: Layers) -> int:
    """In pixels, of a cell at the coarsest level. The sides of an image must be multiples of this."""
    return 2 * 2 ** _levels(layers)


def forward(layers: Layers, images: Any, convolution: Callable[[Any, Any], Any]) -> Any:
    """(images, rows, columns, 3) to (images, rows / STRIDE, columns / STRIDE, 4)."""

    def mix(name: str, x: Any) -> Any:
        return x @ layers[name][0] + layers[name][1]

    def filtered(name: str, x: Any) -> Any:
        return _relu(convolution(x, layers[name][0]) + layers[name][1])

    levels = _levels(layers)
    x = filtered("stem", _to_depth(images))
    skipped = []
    for level in range(levels):
        x = mix(f"reduce{level}", _to_depth(x))
        x = x + filtered(f"down{level}", x)
        skipped.append(x)
    for level in reversed(range(levels)):
        if level < levels - 1:
            x = skipped[level] + _to_space(mix(f"enlarge{level}", x))
        x = x + filtered(f"up{level}", x)
    return mix("maps", x)


def maps_of(layers: Layers, image: Array) -> Array:
    """`forward` for one image of any size."""
    multiple = block_side(layers)
    rows, columns = image.shape[:2]
    padded = np.pad(image, ((0, -rows % multiple), (0, -columns % multiple), (0, 0)))
    maps = forward(layers, padded[None], convolve)[0]
    return maps[: math.ceil(rows / STRIDE), : math.ceil(columns / STRIDE)]


def initial_layers(widths: Sequence[int], rng: np.random.Generator) -> Layers:
    layers = {}
    for name, (inputs, outputs) in _shapes(widths).items():
        # Branches start weak, so that the network starts out shallow, and its maps start flat.
        gain = 0.0 if name == "maps" else 0.5 if name.startswith(("down", "up", "enlarge")) else 1.0
        matrix = rng.normal(0, gain / math.sqrt(inputs), (inputs, outputs))
        layers[name] = (matrix.astype(np.float32), np.zeros(outputs, np.float32))
    layers["maps"][1][CENTRE] = _RARE_CENTRES
    return layers


def flattened(layers: Layers, widths: Sequence[int]) -> Array:
    return np.concatenate([np.ravel(part) for name in _shapes(widths) for part in layers[name]])


def unflattened(weights: Array, widths: Sequence[int]) -> Layers:
    """`widths` has the channels of the stem, and then of each level of the U."""
    layers = {}
    for name, (inputs, outputs) in _shapes(widths).items():
        matrix, bias, weights = np.split(weights, [inputs * outputs, (inputs + 1) * outputs])
        layers[name] = (matrix.reshape(inputs, outputs), bias)
    return layers


def _shapes(widths: Sequence[int]) -> dict[str, tuple[int, int]]:
    shapes = {"stem": (9 * 4 * _COLOURS, widths[0]), "maps": (widths[1], _MAPS)}
    for level, (finer, width) in enumerate(pairwise(widths)):
        shapes[f"reduce{level}"] = (4 * finer, width)
        shapes[f"down{level}"] = shapes[f"up{level}"] = (9 * width, width)
        if level:
            shapes[f"enlarge{level - 1}"] = (width, 4 * finer)
    return shapes


def _levels(layers: Layers) -> int:
    return sum(name.startswith("down") for name in layers)


def _relu(x: Any) -> Any:
    return x * (x > 0)


def _to_depth(x: Any) -> Any:
    """Each 2 × 2 block becomes one cell with four times the channels."""
    images, rows, columns, channels = x.shape
    blocks = x.reshape(images, rows // 2, 2, columns // 2, 2 * channels).swapaxes(2, 3)
    return blocks.reshape(images, rows // 2, columns // 2, 4 * channels)


def _to_space(x: Any) -> Any:
    """The inverse of `_to_depth`."""
    images, rows, columns, channels = x.shape
    blocks = x.reshape(images, rows, columns, 2, channels // 2).swapaxes(2, 3)
    return blocks.reshape(images, 2 * rows, 2 * columns, channels // 4)


def convolve(x: Array, matrix: Array) -> Array:
    """A 3 × 3 convolution with zeros beyond the border."""
    padded = np.pad(x, ((0, 0), (1, 1), (1, 1), (0, 0)))
    windows = np.moveaxis(sliding_window_view(padded, (3, 3), axis=(1, 2)), 3, -1)
    result = np.empty((*x.shape[:3], matrix.shape[1]), np.float32)
    rows = max(_CELLS_AT_ONCE // x.shape[2], 1)
    for top in range(0, x.shape[1], rows):
        strip = result[:, top : top + rows]
        strip[:] = (windows[:, top : top + rows].reshape(-1, len(matrix)) @ matrix).reshape(strip.shape)
    return result
