"""A hidden layer as one value, held in vector registers.

Numba vectorises loops, but keeps their sums in memory, which makes a small network several times
slower. These few operations use LLVM's vector type, which it fits to whatever the CPU has.
"""

from collections.abc import Callable
from typing import Any, NewType

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from planner.kernel.layout import Floats, Words

WIDTH = 32
Lanes = NewType("Lanes", object)

_CACHE_LINE = 64
_FLOAT = ir.FloatType()
_VECTOR = ir.VectorType(_FLOAT, WIDTH)
_FAST = ("fast",)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def new_rows(count: int) -> Floats:
    """A zeroed matrix of `WIDTH` columns, aligned so that no load straddles a cache line."""
    raw = np.zeros(count * WIDTH + _CACHE_LINE, np.float32)
    start = -raw.ctypes.data % _CACHE_LINE // raw.itemsize
    return raw[start : start + count * WIDTH].reshape(count, WIDTH)


def _address(context: Any, builder: Any, signature: Any, arguments: Any, at: int = 0) -> Any:
    """Of a row, given the argument `at` which its matrix comes, followed by its number."""
    data = context.make_array(signature.args[at])(context, builder, arguments[at]).data
    offset = builder.mul(arguments[at + 1], arguments[at + 1].type(WIDTH))
    vector = ir.VectorType(context.get_data_type(signature.args[at].dtype), WIDTH)
    return builder.bitcast(builder.gep(data, [offset]), vector.as_pointer())


def _zero(_: Any) -> Any:
    return _LANES(), lambda *_: _VECTOR(None)


def _load(_: Any, matrix: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return _LANES(matrix, types.intp), emit


def _store(_: Any, matrix: Any, row: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return types.void(matrix, types.intp, _LANES), emit


def _add_scaled(_: Any, total: Any, lanes: Any, factor: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        index = ir.IntType(32)
        first = builder.insert_element(_VECTOR(ir.Undefined), arguments[2], index(0))
        spread = builder.shuffle_vector(first, first, ir.VectorType(index, WIDTH)(None))
        return builder.fadd(
            arguments[0], builder.fmul(arguments[1], spread, flags=_FAST), flags=_FAST
        )

    return _LANES(_LANES, _LANES, types.float32), emit


def _add_product(_: Any, total: Any, first: Any, second: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fadd(arguments[0], builder.fmul(*arguments[1:], flags=_FAST), flags=_FAST)

    return _LANES(_LANES, _LANES, _LANES), emit


def _add_overlaps(_: Any, total: Any, first: Any, row: Any, second: Any, other_row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        rows = [_address(context, builder, signature, arguments, at) for at in (1, 3)]
        both = builder.and_(*(builder.load(address, align=8) for address in rows))
        kind = ir.FunctionType(both.type, [both.type])
        count = cgutils.get_or_insert_function(builder.module, kind, f"llvm.ctpop.v{WIDTH}i64")
        counts = builder.trunc(builder.call(count, [both]), ir.VectorType(ir.IntType(32), WIDTH))
        return builder.fadd(arguments[0], builder.sitofp(counts, _VECTOR), flags=_FAST)

    return _LANES(_LANES, first, types.intp, second, types.intp), emit


def _rectified_dot(_: Any, hidden: Any, weights: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (hidden, weights), zero = arguments, _VECTOR(None)
        rectified = builder.select(builder.fcmp_ordered(">", hidden, zero), hidden, zero)
        kind = ir.FunctionType(_FLOAT, [_FLOAT, _VECTOR])
        name = f"llvm.vector.reduce.fadd.v{WIDTH}f32"
        add_up = cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.call(add_up, [_FLOAT(0), builder.fmul(rectified, weights)], fastmath=_FAST)

    return types.float32(_LANES, _LANES), emit


zero: Callable[[], Lanes] = intrinsic(_zero)
load: Callable[[Floats, int], Lanes] = intrinsic(_load)
"""One row of a contiguous array, taken as a matrix of `WIDTH` columns."""
store: Callable[[Floats, int, Lanes], None] = intrinsic(_store)
add_scaled: Callable[[Lanes, Lanes, float], Lanes] = intrinsic(_add_scaled)
"""`total + lanes * factor`."""
add_product: Callable[[Lanes, Lanes, Lanes], Lanes] = intrinsic(_add_product)
"""`total + first * second`."""
add_overlaps: Callable[[Lanes, Words, int, Words, int], Lanes] = intrinsic(_add_overlaps)
"""`total`, plus the number of bits that each word of one row shares with that of another."""
rectified_dot: Callable[[Lanes, Lanes], float] = intrinsic(_rectified_dot)
"""`max(hidden, 0) · weights`."""
