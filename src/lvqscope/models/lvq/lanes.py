"""Sixteen float32 values that a kernel loads, computes with and stores as one (SIMD).

The compiler vectorises plain loops too, but it wraps each in tests for overlap and in a loop for the rest.
On a row of twenty values those take longer than the arithmetic.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
"""As many as the widest vector register holds. Other processors use several registers."""

_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_intrinsic: Any = intrinsic  # its stubs count the typing context among the arguments of a call
_FLAGS = ("contract",)  # a product and a sum may become one instruction


class _Lanes(types.Type):
    pass


_lanes = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, kind: Any, arguments: Any, vector: Any) -> Any:
    """Of a `vector` in the array and at the position that are the first two `arguments`."""
    values = context.make_array(kind)(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(values, [arguments[1]]), vector.as_pointer())


def _picked(builder: Any, first: Any, second: Any, places: Any) -> Any:
    indices = ir.Constant(ir.VectorType(ir.IntType(32), len(places)), list(places))
    return builder.shuffle_vector(first, second, indices)


@_intrinsic
def load(_: Any, array: Any, position: Any) -> Any:
    """The values of a C-contiguous float32 array from a flat position on. No bounds are checked."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, arguments, _VECTOR), align=4)

    return _lanes(array, types.intp), generate


@_intrinsic
def store(_: Any, array: Any, position: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, array, arguments, _VECTOR), align=4)

    return types.none(array, types.intp, _lanes), generate


@_intrinsic
def repeated(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], ir.IntType(32)(0))
        return _picked(builder, first, first, [0] * LANES)

    return _lanes(types.float32), generate


@_intrinsic
def store_sums(_: Any, array: Any, position: Any, four: Any) -> Any:
    """Store the sum of each of four. Adding them up together takes half the instructions."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        def halved(one: Any) -> Any:
            count = one.type.count
            return builder.fadd(
                *(_picked(builder, one, one, range(at, at + count // 2)) for at in (0, count // 2))
            )

        def paired(first: Any, second: Any) -> Any:
            even = [0, 2, 8, 10, 4, 6, 12, 14]  # neighbours are added in the order of x86's `hadd`
            return builder.fadd(
                *(_picked(builder, first, second, [at + odd for at in even]) for odd in (0, 1))
            )

        a, b, c, d = (halved(builder.extract_value(arguments[2], index)) for index in range(4))
        sums = halved(paired(paired(a, b), paired(c, d)))
        builder.store(sums, _address(context, builder, array, arguments, sums.type), align=4)

    return types.none(array, types.intp, four), generate


def _define(operation: Any, instruction: str) -> None:
    @_intrinsic
    def apply(_: Any, first: Any, second: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            return getattr(builder, instruction)(*arguments, flags=_FLAGS)

        return _lanes(_lanes, _lanes), generate

    @overload(operation, strict=False)
    def for_lanes(first: Any, second: Any) -> Any:
        return (lambda first, second: apply(first, second)) if first == second == _lanes else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
