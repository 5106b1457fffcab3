"""What a timed feature is, and the text and the translators that the features are timed on."""

import lzma
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import smt
from experiments.harness import data_folder

MOST_PAIRS, TRAINED_ON = 150_000, 10_000

Post = Callable[..., None]
"""Send a path's parameters to a server of `trained()`, and wait for its answer."""


class Work(NamedTuple):
    """One job, done in up to three ways, each of them once."""

    command: Sequence[object] | None = None
    """The arguments of `smt`."""
    call: Callable[[], object] | None = None
    request: Callable[[Post], object] | None = None


class Case(NamedTuple):
    name: str
    large: int
    """The large input's size, in lines."""
    prepare: Callable[[Path, int], Work]
    """Write an input of so many lines into an empty folder. This is not timed."""


@cache
def _last_lines(side: str) -> list[str]:
    with lzma.open(data_folder() / f"align/fr-en/train.{side}.xz", "rt", encoding="utf-8") as file:
        return [line.strip() for line in deque(file, MOST_PAIRS)]


def hansards(count: int, start: int = 0) -> tuple[list[str], list[str]]:
    """French and English lines from the end of the Hansards, where no setting was chosen."""
    assert start + count <= MOST_PAIRS
    return _last_lines("src")[start : start + count], _last_lines("en")[start : start + count]


def unseen(count: int) -> tuple[list[str], list[str]]:
    """Lines that no model learnt from. Each size gets its own, which no server has cached."""
    return hansards(count, TRAINED_ON + count)


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def write_sides(folder: Path, sides: Iterable[list[str]], name: str = "text") -> list[Path]:
    return [write_lines(folder / f"{name}.{code}", side) for code, side in zip(("fr", "en"), sides)]


def flags(options: dict) -> list[object]:
    """Keyword arguments, as options of the same names."""
    words = []
    for name, value in options.items():
        words.append(f"--{name.replace('_', '-')}")
        if value is not True:
            words.append(",".join(map(str, value)) if isinstance(value, list) else value)
    return words


@cache
def _shelf() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


def made_once(name: str, make: Callable[[Path], object]) -> Path:
    """A file or a model that several features share."""
    if not (path := Path(_shelf().name, name)).exists():
        make(path)
    return path


def trained(system: str = "phrase") -> Path:
    def train(path: Path) -> None:
        smt.train(*write_sides(path.parent, hansards(TRAINED_ON)), system=system).save(path)

    return made_once(system, train)
