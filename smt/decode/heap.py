"""A binary max-heap of integers, in an array that the caller owns."""

import numpy as np

from smt.runtime.arrays import Array
from smt.runtime.jit.kernel import helper, inlined

ITEM = np.dtype([("priority", np.float64), ("value", np.int64)], align=True)


@inlined
def _put(heap: Array, place: int, priority: float, value: int) -> None:
    item = heap[np.uint64(place)]
    item.priority, item.value = priority, value


@inlined
def _priority(heap: Array, place: int) -> float:
    return float(heap[np.uint64(place)].priority)


@inlined
def _move(heap: Array, source: int, place: int) -> None:
    item = heap[np.uint64(source)]
    _put(heap, place, item.priority, item.value)


@helper
def _sink(heap: Array, size: int, place: int, priority: float, value: int) -> None:
    while 2 * place + 1 < size:
        child = 2 * place + 1
        child += _priority(heap, min(child + 1, size - 1)) > _priority(heap, child)
        if _priority(heap, child) <= priority:
            break
        _move(heap, child, place)
        place = child
    _put(heap, place, priority, value)


@inlined
def heapify(heap: Array, size: int) -> None:
    for place in range(size // 2 - 1, -1, -1):
        _sink(heap, size, place, heap[place].priority, heap[place].value)


@inlined
def replace_top(heap: Array, size: int, priority: float, value: int) -> None:
    _sink(heap, size, 0, priority, value)


@inlined
def drop_top(heap: Array, size: int) -> int:
    """Remove the best item, and return the new size."""
    replace_top(heap, size - 1, heap[size - 1].priority, heap[size - 1].value)
    return size - 1


@inlined
def push(heap: Array, size: int, priority: float, value: int) -> int:
    """Add an item, and return the new size."""
    place = size
    while place and _priority(heap, (place - 1) // 2) < priority:
        _move(heap, (place - 1) // 2, place)
        place = (place - 1) // 2
    _put(heap, place, priority, value)
    return size + 1
