"""Ask the processor for memory ahead of its use, so that cache misses overlap."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from smt.runtime.arrays import Array

AHEAD = 32  # How many steps of a loop it takes for a line of memory to arrive.


def prefetch(array: Array, index: Any) -> None:
    """Start loading `array[index]`. An index out of bounds does no harm."""


def _emit(typing_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        offset = context.cast(builder, arguments[1], index, types.intp)
        address = builder.bitcast(builder.gep(data, [offset]), cgutils.voidptr_t)
        flags = [cgutils.int32_t(flag) for flag in (0, 3, 1)]  # Read; keep close; data.
        shape = ir.FunctionType(ir.VoidType(), [address.type, *(flag.type for flag in flags)])
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(function, [address, *flags])

    return types.void(array, index), generate


_instruction = intrinsic(_emit)
overload(prefetch, jit_options={"forceinline": True, "_nrt": False}, strict=False)(
    lambda array, index: lambda array, index: _instruction(array, index)
)
