"""Lines of `source ||| target`, as fast_align reads them."""

import re
from collections.abc import Iterable, Iterator

from smt.formats.escape import unescape
from smt.runtime.errors import SmtError

_BARS = re.compile(r"\|\|\|(?<![^ \t\n]\|\|\|)(?![^ \t\n])")
_ESCAPED_BARS = re.compile(r"(?<![^ \t\n])\\+\|\|\|(?![^ \t\n])")
_NO_BARS = "no ||| between the sides"
_SAMPLE_LINES = 200


def first_pairs(block: str) -> list[list[str]]:
    """The sides of the first lines if most of them have bars, and otherwise nothing."""
    lines = [line for line in block.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES] if line.strip()]
    pairs = [line.split("|||", 1) for line in lines if "|||" in line]
    return pairs if 2 * len(pairs) > len(lines) else []


def split_at_bars(blocks: Iterable[str], name: str) -> Iterator[tuple[bytes, ...]]:
    """Each block of lines as two. The first bars of a line split it; any later ones are a word."""
    done = 0
    for block in blocks:
        lines = block[:-1].split("\n")
        pairs = [line.split(" ||| ") for line in lines]
        for number, pair in enumerate(pairs):
            if len(pair) != 2:
                pair[:] = _BARS.split(lines[number], 1) if lines[number].strip() else ["", ""]
                if len(pair) != 2:
                    is_tight = "|||" in lines[number]
                    fault = "||| needs a space on each side" if is_tight else _NO_BARS
                    raise SmtError(f"{name}, line {done + number + 1}: {fault}")
        sides = ["\n".join(side) + "\n" for side in zip(*pairs)]
        if "\\|||" in block:
            sides = [_ESCAPED_BARS.sub(lambda word: unescape(word[0]), side) for side in sides]
        done += len(lines)
        yield tuple(map(str.encode, sides))
