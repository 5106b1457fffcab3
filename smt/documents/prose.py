"""Text to nodes, and nodes to text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, groupby, pairwise
from operator import itemgetter
from typing import Any, TypeVar

from smt.documents.nodes import NO_SPACE, Break, Event, Literal, Mark, Node, Wrap, nest
from smt.system.protect.copies import copies
from smt.system.translation import Span

PLACEHOLDER = r"\{\{ ?[\w.]+ ?\}\}|\{[\w.]+\}|(?<!\d)%(?:\d\$)?[sd]\b"
_PLACEHOLDER = re.compile(PLACEHOLDER)
_NUMBER = r"\d++(?:[\s.,]\d{3})*+(?:[.,]\d++)?+"
_AMOUNT = re.compile(rf"(?=.*\d[\s.,]\d)\W*+{_NUMBER}(?:\s?[-–]\s?{_NUMBER})?\W*+")
_RUN = re.compile(r"\S+")

Part = TypeVar("Part")


def split_out(
    text: str, pattern: re.Pattern[str], make: Callable[[re.Match[str]], Event]
) -> Iterator[Event]:
    """The text, with each match replaced by what `make` gives for it."""
    done = 0
    for match in pattern.finditer(text):
        if match.start() > done:
            yield text[done : match.start()]
        yield make(match)
        done = match.end()
    if done < len(text):
        yield text[done:]


def spliced(text: str, edits: Iterable[tuple[Span, Part]]) -> list[str | Part]:
    """The text in parts, with something new in place of each span. The spans are in order."""
    parts: list[str | Part] = []
    done = 0
    for (start, end), new in edits:
        parts += text[done:start], new
        done = end
    return [*parts, text[done:]]


def prose(text: str) -> list[Node]:
    """Running text, in which unmistakable placeholders are kept as they are."""
    if "{" in text or "%" in text:
        events = split_out(text, _PLACEHOLDER, lambda kept: Literal(kept[0]))
        return nest(whole_copies(events, Literal))
    return [text]


def copies_in(text: str) -> Iterator[Span]:
    """The addresses, identifiers and the like, which the translator copies."""
    for run in _RUN.finditer(text):
        if not run[0].isalpha():
            yield from ((run.start() + start, run.start() + end) for start, end in copies(run[0]))


def whole_copies(events: Iterable[Event], make: Callable[[str], Literal]) -> Iterator[Event]:
    """An address that holds a placeholder would reach the translator in parts.

    So `make` turns all of it, as the file spells it, into one literal.
    """
    for is_text, run in groupby(events, lambda event: isinstance(event, str | Literal)):
        parts: list[Any] = list(run)
        if not is_text or len(parts) == 1:
            yield from parts
            continue
        for copy, group in groupby(_by_copy(parts), itemgetter(0)):
            pieces = [piece for _, piece in group]
            joins = copy and len(pieces) > 1
            yield from [make(render(pieces))] if joins else pieces


def _by_copy(parts: list[str | Literal]) -> Iterator[tuple[int, str | Literal]]:
    """The parts, cut at the ends of copies, each with the number of its copy or else 0."""
    texts = [part if isinstance(part, str) else _as_word(part) for part in parts]
    edges = [edge for span in copies_in("".join(texts)) for edge in span]
    for part, (start, end) in zip(parts, pairwise(accumulate(map(len, texts), initial=0))):
        cuts = edges[bisect_right(edges, start) : bisect_left(edges, end)]
        if isinstance(part, Literal):
            passed = bisect_right(edges, start)
            yield (passed | 1) if cuts or passed % 2 else 0, part
            continue
        for first, last in pairwise([start, *cuts, end]):
            passed = bisect_right(edges, first)
            yield passed if passed % 2 else 0, part[first - start : last - start]


def _as_word(literal: Literal) -> str:
    """A placeholder is one word, and a tag parts words."""
    return " " if literal.text.startswith("<") else "".join(literal.text.split()) or " "


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def is_translatable(text: str) -> bool:
    """It has words, or is an amount whose marks may differ: Swedish "1,125" is English "1.125"."""
    return has_letters(text) or bool(_AMOUNT.fullmatch(text.strip()))


def render(nodes: Iterable[Node], escape: Callable[[str], str] = str) -> str:
    """The nodes as source code, for formats whose markup is text."""
    parts = []
    for node in nodes:
        if isinstance(node, str):
            parts.append(escape(node))
        elif isinstance(node, Mark):
            parts.append(f"{node.opening}{render(node.content, escape)}{node.closing}")
        elif isinstance(node, Literal) and node.markup is None:
            parts.append(escape(node.text))
        else:
            parts.append(str(node.markup))
    return "".join(parts)


def plain_text(nodes: Iterable[Node]) -> str:
    """The words alone."""
    parts = []
    for node in nodes:
        if isinstance(node, Mark):
            parts.append(plain_text(node.content))
        elif isinstance(node, Break | Wrap):
            parts.append("" if node is NO_SPACE else " ")
        else:
            parts.append(node if isinstance(node, str) else node.text)
    return "".join(parts)


def one_line(text: str) -> str:
    """Line ends as spaces: a translation memory's text may have them where a format cannot."""
    return text.replace("\r\n", " ").replace("\n", " ")
