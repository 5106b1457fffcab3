"""A bounded cache for work that is quicker in batches."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Remembered(Generic[Key, Value]):
    """A function of many keys at once, which is asked only for new ones. Threads may share it.

    It starts afresh once it holds more than `most`.
    """

    def __init__(self, compute: Callable[[list[Key]], Iterable[Value]], most: int) -> None:
        self._compute, self._most = compute, most
        self._known: dict[Key, Value] = {}

    def __call__(self, keys: Iterable[Key]) -> dict[Key, Value]:
        if len(self._known) > self._most:
            self._known = {}
        known, distinct = self._known, dict.fromkeys(keys)
        if new := [key for key in distinct if key not in known]:
            known.update(zip(new, list(self._compute(new))))
        return {key: known[key] for key in distinct}
