"""Sixteen float32 numbers as one value, so that a kernel works on sixteen sentence pairs at once.

An array's last axis holds the lanes. Arithmetic is lane by lane and never reordered, so a pair's
result does not depend on its neighbours. LLVM splits the vectors to suit the processor.
"""

import ctypes
import functools
import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from smt.runtime.arrays import Float32s
from smt.runtime.disk import zeros
from smt.runtime.jit.kernel import INLINED

LANES = 16
Lanes = Any  # A value of this kind exists only in compiled code.

_LONG_PAIR = 1 << 21  # Numbers in one array.
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def lane_array(*shape: int) -> Float32s:
    """Uninitialised lanes, each within one cache line, or on disk if memory is short."""
    size = math.prod(shape) * LANES
    if size > _LONG_PAIR:
        return zeros((*shape, LANES), np.float32)
    room = np.empty(size + LANES, np.float32)
    start = -ctypes.addressof(ctypes.c_char.from_buffer(room.data)) // 4 % LANES
    return room[start : start + size].reshape(*shape, LANES)


def lane_zeros(*shape: int) -> Float32s:
    array = lane_array(*shape)
    array.fill(0)
    return array


class _Operand(NamedTuple):
    value: Any
    kind: Any


class _Code(NamedTuple):
    """Where an instruction is being written."""

    context: Any
    builder: Any

    def array(self, operand: _Operand) -> Any:
        return self.context.make_array(operand.kind)(*self, operand.value)

    def vector(self, operand: _Operand) -> Any:
        """Lanes as they are, or a number repeated in every lane."""
        if operand.kind == _LANES:
            return operand.value
        number = self.context.cast(self.builder, *operand, types.float32)
        first = self.builder.insert_element(_VECTOR(None), number, ir.IntType(32)(0))
        return self.builder.shuffle_vector(first, first, _INTEGERS(None))

    def address(self, array: _Operand, index: _Operand) -> Any:
        """That of the lanes at an index, which is a number or a tuple."""
        indices = [index]
        if isinstance(index.kind, types.BaseTuple):
            indices = [*map(_Operand, cgutils.unpack_tuple(self.builder, index.value), index.kind)]
        place = [self.context.cast(self.builder, *each, types.intp) for each in indices]
        place.append(self.context.get_constant(types.intp, 0))
        first = cgutils.get_item_pointer(
            *self, array.kind, self.array(array), place, boundscheck=self.context.enable_boundscheck
        )
        return self.builder.bitcast(first, _VECTOR.as_pointer())


def _instruction(result: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make a function that writes LLVM code into one that kernels call with its operands."""

    def define(write: Callable[..., Any]) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return write(_Code(context, builder), *map(_Operand, values, signature.args))

        return intrinsic(functools.wraps(write)(lambda _, *kinds: (result(*kinds), emit)))

    return define


@_instruction(_LANES)
def load(code: _Code, array: _Operand, index: _Operand) -> Lanes:
    return code.builder.load(code.address(array, index), align=4, typ=_VECTOR)


@_instruction(types.void)
def store(code: _Code, array: _Operand, index: _Operand, lanes: _Operand) -> None:
    code.builder.store(code.vector(lanes), code.address(array, index), align=4)


@_instruction(types.void)
def add(code: _Code, array: _Operand, index: _Operand, lanes: _Operand) -> None:
    address = code.address(array, index)
    before = code.builder.load(address, align=4, typ=_VECTOR)
    code.builder.store(code.builder.fadd(before, lanes.value), address, align=4)


@_instruction(_LANES)
def repeat(code: _Code, number: _Operand) -> Lanes:
    return code.vector(number)


@_instruction(_LANES)
def larger(code: _Code, left: _Operand, right: _Operand) -> Lanes:
    sides = code.vector(left), code.vector(right)
    return code.builder.select(code.builder.fcmp_ordered(">", *sides), *sides)


@_instruction(types.int64)
def lanes_above(code: _Code, left: _Operand, right: _Operand) -> Any:
    """A bit for each lane."""
    above = code.builder.fcmp_ordered(">", left.value, right.value)
    return code.builder.zext(code.builder.bitcast(above, ir.IntType(LANES)), ir.IntType(64))


@_instruction(_LANES)
def common_bits(code: _Code, left: _Operand, right: _Operand) -> Lanes:
    """How many there are, with each lane read as a set of 32 bits."""
    builder, kind = code.builder, ir.FunctionType(_INTEGERS, [_INTEGERS])
    both = builder.and_(*(builder.bitcast(each.value, _INTEGERS) for each in (left, right)))
    count = cgutils.get_or_insert_function(builder.module, kind, f"llvm.ctpop.v{LANES}i32")
    return builder.sitofp(builder.call(count, [both]), _VECTOR)


@_instruction(_LANES)
def pick(code: _Code, table: _Operand, places: _Operand) -> Lanes:
    """`table[int(place)]` in each lane."""
    builder, first = code.builder, code.array(table).data
    indices, picked = builder.fptosi(places.value, _INTEGERS), _VECTOR(None)
    for lane in map(ir.IntType(32), range(LANES)):
        value = builder.load(builder.gep(first, [builder.extract_element(indices, lane)]))
        picked = builder.insert_element(picked, value, lane)
    return picked


def _define(name: str, *operators: Any) -> None:
    @_instruction(_LANES)
    def apply(code: _Code, left: _Operand, right: _Operand) -> Lanes:
        return getattr(code.builder, name)(code.vector(left), code.vector(right))

    def write(left, right):  # type: ignore[no-untyped-def]
        return apply(left, right)

    for each in operators:
        overload(each, jit_options=INLINED, strict=False)(
            lambda left, right: write if _LANES in (left, right) else None
        )


_define("fadd", operator.add, operator.iadd)
_define("fsub", operator.sub, operator.isub)
_define("fmul", operator.mul, operator.imul)
_define("fdiv", operator.truediv)
