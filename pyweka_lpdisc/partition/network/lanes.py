"""Eight doubles that the processor handles as one value, so that eight layers advance together.

Numba vectorises no loop this short, hence a type of our own. `+`, `-` and `*` act on each lane,
and a plain number counts for all lanes. A mask is an integer with a bit for each lane.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

WIDTH = 8
Lanes = Any

_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_FLAGS = ir.VectorType(ir.IntType(1), WIDTH)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _vector(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _LANES:
        return value
    number = context.cast(builder, value, kind, types.float64)
    vector = _VECTOR(ir.Undefined)
    for lane in range(WIDTH):
        vector = builder.insert_element(vector, number, ir.IntType(32)(lane))
    return vector


def _lowering(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Code that first spreads any plain number among its arguments over all lanes."""
    return lambda context, builder, signature, values: emit(
        builder,
        *(_vector(context, builder, *each) for each in zip(values, signature.args, strict=True)),
    )


def _define_operator(function: Any, instruction: str) -> None:
    emit = _lowering(lambda builder, a, b: getattr(builder, instruction)(a, b))
    operation = intrinsic(lambda _, a, b: (_LANES(a, b), emit))

    def implementation(a, b):  # type: ignore[no-untyped-def]  # Numba compares the signatures
        return operation(a, b)

    overload(function)(lambda a, b: implementation if _LANES in (a, b) else None)


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")


def _extreme(relation: str) -> Any:
    emit = _lowering(lambda build, a, b: build.select(build.fcmp_ordered(relation, a, b), a, b))
    return intrinsic(lambda _, a, b: (_LANES(a, b), emit))


def _below(_: Any, a: Any, b: Any) -> Any:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        return builder.bitcast(builder.fcmp_ordered("<", a, b), ir.IntType(WIDTH))

    return types.uint8(a, b), _lowering(emit)


def _spread(_: Any, number: Any) -> Any:
    return _LANES(number), _lowering(lambda builder, vector: vector)


def _where(_: Any, mask: Any, chosen: Any, other: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.bitcast(values[0], _FLAGS), values[1], values[2])

    return _LANES(types.uint8, chosen, other), emit


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    table = context.make_array(signature.args[0])(context, builder, values[0])
    cell = cgutils.get_item_pointer(context, builder, signature.args[0], table, values[1:3])
    return builder.bitcast(cell, ir.VectorType(cell.type.pointee, WIDTH).as_pointer())


def _load(_: Any, table: Any, row: Any, column: Any) -> Any:
    def emit(context: Any, builder: Any, *rest: Any) -> Any:
        return builder.load(_address(context, builder, *rest), align=8)

    return _LANES(table, types.intp, types.intp), emit


def _store(_: Any, table: Any, row: Any, column: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        whole = ir.VectorType(ir.IntType(32), WIDTH)
        vector = builder.fptosi(values[3], whole) if table.dtype == types.int32 else values[3]
        builder.store(vector, _address(context, builder, signature, values), align=4)

    return types.void(table, types.intp, types.intp, lanes), emit


spread = intrinsic(_spread)
"""spread(number): the number in every lane."""
load = intrinsic(_load)
"""load(table, row, column): eight cells of the row, from that column on."""
store = intrinsic(_store)
"""store(table, row, column, lanes), into a table of doubles or of int32"""
where = intrinsic(_where)
"""where(mask, chosen, other)"""
minimum, maximum = _extreme("<"), _extreme(">")
below = intrinsic(_below)
"""below(a, b): the mask of the lanes in which a < b."""
