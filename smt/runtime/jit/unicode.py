"""Python's own tables of characters, for kernels."""

from collections.abc import Callable

from numba.cpython import unicode_support

from smt.runtime.jit.kernel import helper

LOWER, UPPER, UNCASED, DIGIT, OTHER = (1 << bit for bit in range(5))
LETTER = LOWER | UPPER | UNCASED

_record: Callable[[int], unicode_support.typerecord] = unicode_support._PyUnicode_gettyperecord
_FLAGS = unicode_support._PyUnicode_TyperecordMasks


@helper
def kind_of(character: int) -> int:
    flags = _record(character).flags
    if not flags & _FLAGS.ALPHA_MASK:
        return DIGIT if flags & _FLAGS.DECIMAL_MASK else OTHER
    return LOWER if flags & _FLAGS.LOWER_MASK else UPPER if flags & _FLAGS.UPPER_MASK else UNCASED


@helper
def in_other_case(character: int) -> int:
    """One that becomes several, as "ß" does, stays as it is."""
    record = _record(character)
    step: int = record.upper + record.lower
    return character if record.flags & _FLAGS.EXTENDED_CASE_MASK else character + step
