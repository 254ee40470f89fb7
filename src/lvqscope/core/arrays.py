"""The array types that pass between packages, and small steps on them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

Image: TypeAlias = NDArray[Any]
"""float32, (rows, columns) if grey or (rows, columns, 3) if RGB. The scale of the values means nothing."""

Features: TypeAlias = Mapping[str, Array]
"""A float32 (objects, columns) matrix for each component. NaN marks a value missing from a user's table."""

Item = TypeVar("Item")


def subset(features: Features, chosen: Array) -> Features:
    """The objects where `chosen` is true; not a copy if that is all of them."""
    return features if chosen.all() else {name: matrix[chosen] for name, matrix in features.items()}


def places_in(classes: Iterable[str], names: Iterable[str]) -> Array:
    """Where each of `names` stands among `classes`, or −1."""
    places = {name: place for place, name in enumerate(classes)}
    return np.array([places.get(name, -1) for name in names], dtype=np.intp)


def dense(codes: Array) -> Array:
    """The same groups, numbered from 0 without gaps."""
    return np.unique(codes, return_inverse=True)[1]


def spread(items: Sequence[Item], count: int) -> list[Item]:
    """Up to `count` of the items, evenly spaced."""
    count = min(count, len(items))
    return [items[index * len(items) // count] for index in range(count)]


def prefixed(prefix: str, entries: Mapping[str, Any]) -> dict[str, Any]:
    """The same entries under `prefix/`, to be stored beside others."""
    return {f"{prefix}/{name}": entry for name, entry in entries.items()}


def below(prefix: str, entries: Mapping[str, Array]) -> dict[str, Array]:
    """The inverse of `prefixed`. No other entry is read."""
    start = f"{prefix}/"
    return {name.removeprefix(start): entries[name] for name in entries if name.startswith(start)}


def median(values: Array) -> Array:
    """Along the last axis. On a few hundred values, `np.median` takes three times as long as a sort."""
    ordered, count = np.sort(values), values.shape[-1]
    return (ordered[..., (count - 1) // 2] + ordered[..., count // 2]) / 2
