"""Names for the array types that pass between packages."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

Image: TypeAlias = NDArray[Any]
"""float32, (rows, columns) if grey or (rows, columns, 3) if RGB. The scale of the values means nothing."""

Features: TypeAlias = Mapping[str, Array]
"""A float32 (objects, columns) matrix for each component. NaN marks a value missing from a user's table."""
