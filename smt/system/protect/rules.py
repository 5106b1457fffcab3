"""The spans that rules alone can find: things to copy, and values to rewrite."""

from collections.abc import Sequence

from smt.system.protect.span import Protected


class Rules:
    def __init__(self, source: str | None, target: str | None) -> None:
        self._languages = source, target

    def spans(self, lines: Sequence[str]) -> list[list[Protected]]:
        """For each line, in order and with no overlap."""
        return [[] for _ in lines]

    @property
    def value_words(self) -> frozenset[str]:
        """Target tokens that state a value, which no phrase may add out of nothing."""
        return frozenset()
