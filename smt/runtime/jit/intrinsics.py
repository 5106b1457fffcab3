"""Single instructions that Numba lacks."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe import numbers
from numba.extending import intrinsic, overload

from smt.runtime.arrays import Array, Int32s
from smt.runtime.jit.kernel import INLINED

AHEAD = 32  # How many steps of a loop it takes for a line of memory to arrive.
WINDOW = 16  # Words compared in one instruction.


def prefetch(array: Array, index: Any) -> None:
    """Start loading `array[index]`, so that cache misses overlap. A bad index does no harm."""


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
overload(prefetch, jit_options=INLINED, strict=False)(
    lambda array, index: lambda array, index: _instruction(array, index)
)


def _first_equal(_: Any, words: Any, start: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        window, bits = ir.VectorType(ir.IntType(32), WINDOW), ir.IntType(WINDOW)
        first = context.make_array(signature.args[0])(context, builder, values[0]).data
        address = builder.bitcast(builder.gep(first, [values[1]]), window.as_pointer())
        sought = builder.insert_element(window(None), values[2], ir.IntType(32)(0))
        sought = builder.shuffle_vector(sought, sought, window(None))
        equal = builder.icmp_signed("==", builder.load(address, align=4, typ=window), sought)
        place = builder.cttz(builder.bitcast(equal, bits), ir.IntType(1)(0))
        return builder.zext(place, ir.IntType(64))

    return types.int64(words, types.int64, types.int32), emit


# Where a word is among the WINDOW words from `start`, or WINDOW: a search without branches.
first_equal: Callable[[Int32s, int, int], int] = intrinsic(_first_equal)


trailing_zeros: Callable[[Any], Any] = numbers.trailing_zeros
