"""Teach Numba the functions of `lanes.py`, each as one vector instruction.

Numba vectorises no loop as short as eight lanes, so the lanes get a type of their own.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from pyweka_lpdisc.solver.kernels import lanes

_VECTOR = ir.VectorType(ir.DoubleType(), lanes.WIDTH)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _define(function: Any, typer: Any, emit: Any, *kinds: Any) -> None:
    type_callable(function)(lambda context: typer)
    lower_builtin(function, *kinds)(emit)


def _spreading(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Return code that first spreads any plain number among its arguments over all lanes."""

    def vector(context: Any, builder: Any, value: Any, kind: Any) -> Any:
        if kind == _LANES:
            return value
        number, spread = context.cast(builder, value, kind, types.float64), _VECTOR(ir.Undefined)
        for lane in range(lanes.WIDTH):
            spread = builder.insert_element(spread, number, ir.IntType(32)(lane))
        return spread

    return lambda context, builder, signature, values: emit(
        builder,
        *(vector(context, builder, *pair) for pair in zip(values, signature.args, strict=True)),
    )


def _define_binary(function: Any, emit: Callable[..., Any], result: Any = _LANES) -> None:
    type_callable(function)(lambda context: lambda a, b: result if _LANES in (a, b) else None)
    for kinds in ((_LANES, _LANES), (_LANES, types.Number), (types.Number, _LANES)):
        lower_builtin(function, *kinds)(_spreading(emit))


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    table, *kinds = signature.args[:3]
    at = [context.cast(builder, *pair, types.intp) for pair in zip(values[1:3], kinds, strict=True)]
    array = context.make_array(table)(context, builder, values[0])
    cell = cgutils.get_item_pointer(context, builder, table, array, at)
    return builder.bitcast(cell, ir.VectorType(cell.type.pointee, lanes.WIDTH).as_pointer())


def _load(context: Any, builder: Any, *rest: Any) -> Any:
    return builder.load(_address(context, builder, *rest), align=8)


def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    whole = ir.VectorType(ir.IntType(32), lanes.WIDTH)
    is_whole = signature.args[0].dtype.bitwidth == 32
    vector = builder.fptosi(values[3], whole) if is_whole else values[3]
    builder.store(vector, _address(context, builder, signature, values), align=4)
    return context.get_dummy_value()


def _where(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    mask = context.cast(builder, values[0], signature.args[0], types.uint8)
    flags = builder.bitcast(mask, ir.VectorType(ir.IntType(1), lanes.WIDTH))
    return builder.select(flags, values[1], values[2])


_define_binary(operator.add, lambda build, a, b: build.fadd(a, b))
_define_binary(operator.sub, lambda build, a, b: build.fsub(a, b))
_define_binary(operator.mul, lambda build, a, b: build.fmul(a, b))
_define_binary(lanes.minimum, lambda build, a, b: build.select(build.fcmp_ordered("<", a, b), a, b))
_define_binary(lanes.maximum, lambda build, a, b: build.select(build.fcmp_ordered(">", a, b), a, b))
_define_binary(
    lanes.below,
    lambda build, a, b: build.bitcast(build.fcmp_ordered("<", a, b), ir.IntType(lanes.WIDTH)),
    types.uint8,
)
_ANY = types.VarArg(types.Any)
_define(lanes.spread, lambda number: _LANES, _spreading(lambda builder, vector: vector), _ANY)
_define(lanes.load, lambda table, row, column: _LANES, _load, _ANY)
_define(lanes.store, lambda table, row, column, values: types.none, _store, _ANY)
_define(lanes.where, lambda mask, chosen, other: _LANES, _where, _ANY)
