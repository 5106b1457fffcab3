"""Sentences in `<s snum=N> words </s>`, as in the 2003 HLT-NAACL shared task."""

import re
from collections.abc import Iterable, Iterator

from smt.runtime.errors import SmtError

_START = re.compile(rb"""\s*<s\s+snum\s*=\s*["']?(\d{1,15})["']?\s*>""", re.I)


def untagged(
    blocks: Iterable[bytes], name: str, numbers: list[int] | None = None
) -> Iterator[bytes]:
    """The lines, less their tags if the first has them. `numbers` gains each sentence's."""
    is_tagged, seen, done = None, set(), 0
    for block in blocks:
        if is_tagged is None and not block.isspace():
            is_tagged = bool(_START.match(block))
        if not is_tagged:
            yield block
            continue
        sentences = []
        for line in block[:-1].split(b"\n"):
            done += 1
            if not line.strip():
                continue
            start = _START.match(line)
            if not (start and line.rstrip().lower().endswith(b"</s>")):
                raise SmtError(f"{name}, line {done}: expected `<s snum=N> words </s>`")
            if (number := int(start[1])) in seen:
                raise SmtError(f"{name}, line {done}: a second sentence {number}")
            seen.add(number)
            if numbers is not None:
                numbers.append(number)
            sentences.append(line.rstrip()[start.end() : -len("</s>")].strip() + b"\n")
        if sentences:
            yield b"".join(sentences)


def check_numbers(first: str, numbers: list[int], second: str, others: list[int]) -> None:
    """As far as both sides have been read."""
    if any(one != other for one, other in zip(numbers, others)):
        raise SmtError(f"{first} and {second} must have the same snum numbers, in one order")
