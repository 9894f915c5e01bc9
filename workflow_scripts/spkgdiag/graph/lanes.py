"""Sixteen queries side by side, in one vector register. Numba would not use one unprompted."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

LANES = 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _Lanes(types.Type):  # type: ignore[misc]
    pass


_LANES = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


@intrinsic
def load(_: Any, table: Any, row: Any) -> Any:
    """A row of a contiguous float32 table [rows, LANES]."""

    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        cells = context.make_array(table)(context, builder, given[0]).data
        rows = builder.bitcast(cells, _VECTOR.as_pointer())
        return builder.load(builder.gep(rows, [given[1]]), align=4)

    return _LANES(table, types.intp), build


@intrinsic
def add(_: Any, first: Any, second: Any) -> Any:
    return _LANES(first, second), lambda context, builder, signature, given: builder.fadd(*given)


@intrinsic
def reaching(_: Any, values: Any, scale: Any, needed: Any) -> Any:
    """A bit for each lane in which `values * scale >= needed`."""

    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        alone = builder.insert_element(_VECTOR(None), given[1], ir.IntType(32)(0))
        scales = builder.shuffle_vector(alone, alone, ir.VectorType(ir.IntType(32), LANES)(None))
        reached = builder.fcmp_ordered(">=", builder.fmul(given[0], scales), given[2])
        return builder.bitcast(reached, ir.IntType(LANES))

    return types.uint16(values, types.float32, needed), build
