"""Lines of `source ||| target`, as fast_align reads them."""

import re
from collections.abc import Iterable, Iterator

from smt.formats.escape import unescape
from smt.runtime.errors import SmtError

_BARS = re.compile(r"\|\|\|(?<![^ \t\n]\|\|\|)(?![^ \t\n])")
_ESCAPED_BARS = re.compile(r"(?<![^ \t\n])\\+\|\|\|(?![^ \t\n])")
_SAMPLE_LINES = 200


def first_pairs(block: str) -> list[list[str]]:
    """The sides of the first lines if most of them have bars, and otherwise nothing."""
    lines = [line for line in block.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES] if line.strip()]
    pairs = [_BARS.split(line, 1) for line in lines if _BARS.search(line)]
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
                    raise SmtError(f"{name}, line {done + number + 1}: no ||| between the sides")
        sides = ["\n".join(side) + "\n" for side in zip(*pairs)]
        if "\\|||" in block:
            sides = [_ESCAPED_BARS.sub(lambda word: unescape(word[0]), side) for side in sides]
        done += len(lines)
        yield tuple(map(str.encode, sides))
