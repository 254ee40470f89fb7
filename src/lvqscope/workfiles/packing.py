"""An array as few bytes: Zstandard, after steps that leave it small numbers with like bytes side by side."""

import json
from types import EllipsisType
from typing import NamedTuple

import numpy as np
from imagecodecs import zstd_decode, zstd_encode

from lvqscope.core.arrays import Array

_LEVEL = 1  # higher ones only search longer for repeats, of which measurements have none


class FixedPoint(NamedTuple):
    """Says that rows of floats are to be kept as multiples of `step`."""

    step: float
    shape: tuple[int, ...] = (-1,)
    """Of one row, as a picture or a curve."""
    smooth_along: tuple[int, ...] = ()
    """Axes of that shape along which only differences are kept. One named twice gives second differences."""


def pack(array: Array, fixed: FixedPoint | None = None) -> bytes:
    """Without `fixed`, nothing is lost."""
    stored = _residuals(array, fixed) if fixed else array
    planes = _planes(np.ascontiguousarray(stored))
    header = {"type": stored.dtype.str, "shape": array.shape, "fixed": fixed}
    # A frame for each plane, so that each gets a code that suits it. Frames may be joined and read as one.
    frames = [zstd_encode(plane.tobytes(), _LEVEL) for plane in planes]
    return b"".join([json.dumps(header).encode(), b"\n", *frames])


def unpack(packed: bytes, rows: Array | EllipsisType = ...) -> Array:
    """The array or, at less cost, some of its rows."""
    header, frames = packed.split(b"\n", 1)
    kind, shape, fixed = json.loads(header).values()
    stored = np.empty((shape[0] + 1, *shape[1:]) if fixed else shape, kind)
    planes = _planes(stored)
    decoded = np.frombuffer(zstd_decode(frames, out=stored.nbytes), np.uint8).reshape(planes.shape)
    for plane, values in zip(planes, decoded, strict=True):
        plane[:] = values
    return _values(stored, rows, FixedPoint(*fixed)) if fixed else stored[rows]


def _planes(array: Array) -> Array:
    """A view with the first byte of every number, then the second, and so on. Text stays in one piece."""
    return array.reshape(-1).view(np.uint8).reshape(-1, array.itemsize if array.dtype.kind in "iuf" else 1).T


def _residuals(values: Array, fixed: FixedPoint) -> Array:
    """The mean row, then what each row differs from it by, as 0, −1, 1, −2, … ↦ 0, 1, 2, 3, …"""
    steps = np.rint(values / fixed.step)
    reach = int(np.abs(steps).max()) << len(fixed.smooth_along) + 2
    steps = steps.astype(np.min_scalar_type(-reach - 1)).reshape(len(values), *fixed.shape)
    for axis in fixed.smooth_along:
        steps = np.diff(steps, axis=axis + 1, prepend=steps.dtype.type(0))
    mean = np.rint(steps.mean(axis=0, keepdims=True)).astype(steps.dtype)
    signed = np.concatenate([mean, steps - mean])
    return (signed << 1) ^ (signed >> 8 * signed.itemsize - 1)


def _values(residuals: Array, rows: Array | EllipsisType, fixed: FixedPoint) -> Array:
    mean, own = ((part >> 1) ^ -(part & 1) for part in (residuals[:1], residuals[1:][rows]))
    steps = (own + mean).reshape(len(own), *mean.reshape(fixed.shape).shape)
    for axis in fixed.smooth_along:
        steps = np.cumsum(steps, axis=axis + 1, dtype=steps.dtype)
    return steps.reshape(own.shape).astype(np.float32) * fixed.step
