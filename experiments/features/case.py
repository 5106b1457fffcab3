"""What a timed feature is, and the text that the features are timed on."""

import functools
import lzma
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from experiments.harness import data_folder

MOST_PAIRS = 300_000


class Work(NamedTuple):
    """One job, done two ways. A feature that has only one of them leaves the other out."""

    command: Sequence[object] | None
    """The arguments of `smt`."""
    call: Callable[[], object] | None


class Case(NamedTuple):
    name: str
    usual: int
    """The usual input's size, in lines."""
    prepare: Callable[[Path, int], Work]
    """Write an input of so many lines into an empty folder. This is not timed."""


@functools.cache
def _last_lines(side: str) -> list[str]:
    with lzma.open(data_folder() / f"align/fr-en/train.{side}.xz", "rt", encoding="utf-8") as file:
        return [line.strip() for line in deque(file, MOST_PAIRS)]


def hansards(count: int, start: int = 0) -> tuple[list[str], list[str]]:
    """French and English lines from the end of the Hansards, where no setting was chosen."""
    assert start + count <= MOST_PAIRS
    return _last_lines("src")[start : start + count], _last_lines("en")[start : start + count]


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def write_hansards(folder: Path, count: int, start: int = 0) -> tuple[Path, Path]:
    french, english = hansards(count, start)
    return write_lines(folder / "text.fr", french), write_lines(folder / "text.en", english)
