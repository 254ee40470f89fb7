"""Views for which Numba counts no references. Counting them takes up to a third of a short training step."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
from numba import types
from numba.extending import intrinsic, overload

Arrays = TypeVar("Arrays")


def borrowed(arrays: Arrays) -> Arrays:
    """In a kernel, a view of a C-contiguous array, or a tuple of such views.

    A view does not keep its memory alive, so borrow only the kernel's own arguments.
    """
    return arrays


@overload(borrowed, strict=False)  # lambdas cannot repeat the annotations
def _borrowed(arrays: Any) -> Callable[[Any], Any] | None:
    if isinstance(arrays, types.Array) and arrays.layout == "C":
        return lambda arrays: numba.carray(_pointer(arrays.ctypes.data, arrays), arrays.shape)  # type: ignore[call-arg]
    if isinstance(arrays, types.BaseTuple):
        if len(arrays) == 1:
            return lambda arrays: (borrowed(arrays[0]),)
        return lambda arrays: (borrowed(arrays[0]),) + borrowed(arrays[1:])  # noqa: RUF005
    return None


@intrinsic
def _pointer(_: Any, address: Any, array: Any) -> Any:
    """The address, typed as a pointer to the array's values."""
    pointer = types.CPointer(array.dtype)

    def generate(target: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], target.get_value_type(pointer))

    return pointer(address, array), generate
