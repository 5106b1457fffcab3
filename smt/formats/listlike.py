"""The base of corpora and links, which are flat arrays that read as lists."""

import operator
import reprlib
from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Self, TypeVar, overload

import numpy as np

from smt.runtime.arrays import Array

Item = TypeVar("Item")


class ListLike(Sequence[Item]):
    _unit: ClassVar[str] = "pair"  # What an item is called.

    @abstractmethod
    def _item(self, number: int) -> Item: ...

    @abstractmethod
    def take(self, numbers: Array) -> Self:
        """The items with these numbers, in this order."""

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> Item | Self:
        if isinstance(index, slice):
            return self.take(np.arange(*index.indices(len(self))))
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"there is no {self._unit} {index} among {len(self):,}")
        return self._item(index % len(self))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self) | list):
            return NotImplemented
        return len(self) == len(other) and all(map(operator.eq, self, other))

    def __repr__(self) -> str:
        count = f"{len(self):,} {self._unit}{'s' * (len(self) != 1)}"
        start = "".join(f" {reprlib.repr(item)}" for item in self[:2])
        return f"<{type(self).__name__} of {count}{start and ':'}{start}{' ...' * (len(self) > 2)}>"
