"""Text as a Python caller gives it: a file's name, strings, or lists of tokens."""

import os
import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from typing import Any, TypeGuard

from smt.runtime.errors import SmtError, expect, expect_list
from smt.runtime.files.output import PathLike

Sentence = str | Sequence[str]
Text = PathLike | Iterable[Sentence]
Bitext = Text | Iterable[Sequence[Sentence]] | Iterable[Text]  # Also pairs, or the two sides.

_TOKEN = re.compile(r"(?!\ufeff$)[^\s\0]+", re.ASCII)  # What reads back as one token.


def is_file(text: object) -> TypeGuard[PathLike]:
    """A string always names a file. One that looks like a sentence is refused."""
    if isinstance(text, str) and " " in text and not os.path.exists(text):  # noqa: PTH110
        raise SmtError(f"there is no file {text[:200]!r}; a list of sentences can take its place")
    return isinstance(text, str | os.PathLike)


def listed(items: Any, expected: str) -> list[Any]:
    expect_list(items, expected)
    return list(items)


def line_of(sentence: Sentence) -> str:
    """A string, or tokens joined so that they keep their positions."""
    if isinstance(sentence, str):
        return sentence
    tokens = listed(sentence, "a sentence: a string or a list of tokens")
    for token in tokens:
        expect(token, str, "a token, which is a string")
        if not _TOKEN.fullmatch(token):
            raise SmtError(f"a token can neither be empty nor hold white space: {token!r}")
    return " ".join(tokens)


def sides_of(pairs: Any) -> Iterator[list[Sentence]]:
    """The sources, and then the targets."""
    pairs = pairs.items() if isinstance(pairs, Mapping) else pairs
    pairs = [listed(pair, "a (source, target) pair") for pair in listed(pairs, "a list of pairs")]
    if odd := [pair for pair in pairs if len(pair) != 2]:
        raise TypeError(f"expected a (source, target) pair, not {reprlib.repr(odd[0])}")
    return ([pair[side] for pair in pairs] for side in (0, 1))


def files_or_sides(text: Any) -> list[Text]:
    """One argument that is a list of files, a corpus's two sides, or a list of pairs."""
    if isinstance(text, Mapping):
        return [*sides_of(text)]
    items = listed(text, "files, a source and a target, or a list of pairs")
    if all(map(is_file, items)):
        return items
    are_sides = len(items) == 2
    if are_sides and all(isinstance(item, Sized) and len(item) == 2 for item in items):
        are_sides = not any(isinstance(item, tuple) for item in items)
        if are_sides != isinstance(text, tuple):
            raise SmtError(
                "these could be two pairs or two sides; give a list of (source, target) tuples, "
                "or a tuple of two lists"
            )
    return items if are_sides else [*sides_of(items)]
