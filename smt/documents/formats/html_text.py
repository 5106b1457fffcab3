"""The running text of HTML: what it holds besides words, and how it is written back."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape
from itertools import groupby
from typing import Any

from smt.documents.document import Passage
from smt.documents.formats.html_source import HIDDEN_TEMPLATE, shown, unescape
from smt.documents.nodes import Break, Event, Literal, Mark, Node, Wrap
from smt.documents.prose import (
    PLACEHOLDER,
    has_letters,
    plain_text,
    render,
    split_out,
    whole_copies,
)

_SPECIAL = re.compile(
    rf"(?P<wrap>(?<![ ])[ ]*+[\t\r\n][ \t\r\n]*)|{HIDDEN_TEMPLATE}|{PLACEHOLDER}"
    r"|<[a-zA-Z/][^>]*>?"  # A tag that is cut short, or that stands in a title.
)
_MAY_BE_SPECIAL = re.compile(r"[\t\r\n{%<\ufdd0]")
# A template's conditions and loops, which words must not move across.
_STATEMENT = re.compile(
    r"\{%|<%(?![=-])|<\?php(?!\s+echo\b)|\{\{-?\s*(?:[#/^]|(?:if|else|end|range|with)\b)"
)
_TEMPLATE_START = re.compile(r"\{(?=[{%#])|(?<=\$)\{")


@dataclass
class HtmlSource:
    """HTML source with passages in it. As a string, it holds their translations."""

    parts: list[Any]
    in_attribute: bool = False

    def __str__(self) -> str:
        quote = _escape_attribute if self.in_attribute else _escape_text
        parts = (render(p.target, quote) if type(p) is Passage else str(p) for p in self.parts)
        return "".join(parts)


def text_events(raw: str) -> Iterable[Event]:
    if not _MAY_BE_SPECIAL.search(raw):
        return [unescape(raw)]
    events = whole_copies(split_out(raw, _SPECIAL, _special), _literal)
    return (unescape(event) if isinstance(event, str) else event for event in events)


def _special(match: re.Match[str]) -> Event:
    if match["wrap"]:
        return Wrap(match[0])
    literal = _literal(match[0])
    return (
        Break(match[0]) if match[0].startswith("<") or _STATEMENT.match(literal.text) else literal
    )


def _literal(raw: str) -> Literal:
    return Literal(shown(unescape(raw)), raw)


def joined_literals(events: Iterable[Event]) -> Iterator[Event]:
    """An element that is not translated arrives as its tags and texts, and must move as one."""
    for joins, run in groupby(events, lambda e: type(e) is Literal and type(e.markup) is str):
        if joins:
            parts: list[Any] = list(run)
            yield Literal("".join(p.text for p in parts), "".join(p.markup for p in parts))
        else:
            yield from run


def separated(nodes: list[Node]) -> list[Node]:
    """Cut between elements that only a style sheet sets apart, such as the links of a menu."""
    marks = [node for node in nodes if isinstance(node, Mark) and node.content]
    if not marks:
        return nodes
    links = [mark for mark in marks if mark.closing.lower() == "</a>"]
    is_menu = len(links) == len(marks) > 1 and not any(
        isinstance(node, str) and has_letters(node) for node in nodes
    )
    result: list[Node] = []
    for node in nodes:
        if isinstance(node, Mark) and node.content:
            node.content = separated(node.content)
            last = result[-1] if result else None
            touching = isinstance(last, Mark) and plain_text([last])[-1:].islower()
            if is_menu or (touching and plain_text([node])[:1].isupper()):
                result.append(Break(""))
        result.append(node)
    return result


def _escape_text(text: str) -> str:
    """XHTML has no `&nbsp;`, and braces could open a template."""
    text = escape(text, quote=False).replace("\u00a0", "&#160;")
    return _TEMPLATE_START.sub("&#123;", text) if "{" in text else text


def _escape_attribute(text: str) -> str:
    return _escape_text(text).replace('"', "&quot;")
