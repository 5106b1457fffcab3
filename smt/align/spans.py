"""Where a span of the source lies in the target: the rule for documents' markup and for labels.

Each cell of the target votes for the span by its links, and the span takes the free run of cells
with the highest sum. So it stays in one piece, and no cell is taken twice.
"""

from collections.abc import Callable, Container

_ADDED_WORD = -0.01  # The vote of an unlinked word, so a span takes it only between its own words.


def vote(inside: float, total: float) -> float:
    """The share of a cell's links that lead into the span, or -1 if all lead elsewhere."""
    return inside / total if inside else -1.0 if total else _ADDED_WORD


def best_run(
    linked: list[int], room: range, taken: Container[int], vote_of: Callable[[int], float]
) -> range:
    """The best run in `room`, around the cells that are `linked` to a span (Kadane's algorithm)."""
    if not linked:
        return range(0)
    low, high = min(linked), max(linked)
    while low - 1 in room and vote_of(low - 1) > 0:
        low -= 1
    while high + 1 in room and vote_of(high + 1) > 0:
        high += 1
    best, best_sum, total, start = range(0), 0.0, 0.0, low
    for cell in range(low, high + 1):
        total = -1.0 if cell in taken else total + vote_of(cell)
        if total < 0:
            total, start = 0.0, cell + 1
        elif total >= best_sum:
            best, best_sum = range(start, cell + 1), total
    return best
