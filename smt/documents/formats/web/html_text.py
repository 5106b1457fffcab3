"""The running text of HTML: what it holds besides words, and how it is written back."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape
from itertools import chain, groupby
from typing import Any

from smt.documents.document import Passage
from smt.documents.formats.web.html_source import HIDDEN_TEMPLATE, shown, unescape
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
# As WordPress and forums write them: `[gallery ids="1,2"]`, `[quote=Åsa]` and `[/quote]`.
_SHORTCODE = re.compile(
    r"""\[/?(?P<name>[a-z][a-z\d_-]*+)(?P<settings>(?:\s++[\w-]++)*+\s*+="""
    r"""(?:"[^"]{0,2000}"|[^\[\]])*+|\s*/)?\]"""
)
_OWN_SHORTCODES = {"audio", "gallery", "playlist", "video"}  # WordPress's, which may stand bare.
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


def closed_shortcodes(page: str) -> frozenset[str]:
    return frozenset(re.findall(r"\[/([\w-]+)\]", page))


def text_events(raw: str, closed: frozenset[str] = frozenset()) -> Iterable[Event]:
    """`closed` holds the names of the shortcodes that have an end tag."""
    if "[" not in raw:
        return _text_events(raw)
    parts = split_out(raw, _SHORTCODE, lambda code: _shortcode(code, closed))
    runs = groupby(parts, lambda part: isinstance(part, str))
    return chain.from_iterable(
        _text_events("".join(map(str, run))) if is_text else run for is_text, run in runs
    )


def _shortcode(code: re.Match[str], closed: frozenset[str]) -> Event:
    """A plain word in brackets, such as [sic], is prose."""
    name = code["name"]
    if name in closed:
        return Break(code[0])
    is_code = code["settings"] or name in _OWN_SHORTCODES or not name.isalpha()
    return _literal(code[0]) if is_code else code[0]


def _text_events(raw: str) -> Iterable[Event]:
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
