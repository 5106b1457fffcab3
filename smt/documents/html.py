"""HTML. All but the prose is copied as it was written."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape
from itertools import groupby
from typing import TYPE_CHECKING, Any

from smt.documents.html_source import HIDDEN_TEMPLATE, read_source, shown, tags_of, unescape
from smt.documents.passage import (
    ADDRESS,
    PLACEHOLDER,
    Break,
    Close,
    Document,
    Event,
    Literal,
    Mark,
    Node,
    Open,
    Passage,
    Wrap,
    has_letters,
    nest,
    plain_text,
    render,
    split_out,
)
from smt.documents.reading import Reading

if TYPE_CHECKING:
    from turbohtml import Token


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_CODE = _names("code kbd samp var tt math svg")
_INLINE = _CODE | _names(
    "a abbr acronym b bdi bdo big cite data del dfn em font i ins mark nobr q s small span strike "
    "strong sub sup time u img input wbr br"
)
_SCRIPTS = _names("script style")
_UNTRANSLATED = _CODE | _SCRIPTS | _names("pre textarea xmp")
_VOID = _names("area base br col embed hr img input link meta param source track wbr")
# The open elements that a start tag ends, where their end tags may be left out.
_ENDS = {"li": _names("li"), "option": _names("option"), "tr": _names("tr td th")}
_ENDS |= dict.fromkeys(["td", "th"], _names("td th")) | dict.fromkeys(["dt", "dd"], _names("dt dd"))
_TEXT_ATTRIBUTES = _names("alt title placeholder aria-label label")
_META_TEXTS = _names(
    "description keywords og:title og:description twitter:title twitter:description"
)

# Most tags have none of the attributes that matter here, and need no closer look.
_NOTABLE = re.compile("translate|lang|alt|title|placeholder|label|content|value")
# The tokeniser gives the attributes' values, but not their places.
_ATTRIBUTE = re.compile(r"""(?<=[\s"'/])([^\s/>="']++)\s*=\s*("[^"]*"|'[^']*'|[^\s>]*)""")
_SPECIAL = re.compile(
    rf"(?P<wrap>(?<![ ])[ ]*+[\t\r\n][ \t\r\n]*)|{HIDDEN_TEMPLATE}|{ADDRESS}|{PLACEHOLDER}"
    r"|<[a-zA-Z/][^>]*>?"  # A tag that is cut short, or that stands in a title.
)
_MAY_BE_SPECIAL = re.compile(r"[\t\r\n{%/@<\ufdd0]|www\.")
# A template's conditions and loops, which words must not move across.
_STATEMENT = re.compile(
    r"\{%|<%(?![=-])|<\?php(?!\s+echo\b)|\{\{-?\s*(?:[#/^]|(?:if|else|end|range|with)\b)"
)
_TEMPLATE_START = re.compile(r"\{(?=[{%#])|(?<=\$)\{")


@dataclass
class Source:
    """Source code with passages in it. As a string, it holds their translations."""

    parts: list[Any]
    in_attribute: bool = False

    def __str__(self) -> str:
        quote = _escape_attribute if self.in_attribute else escape_text
        parts = [
            render(part.target, quote) if type(part) is Passage else str(part)
            for part in self.parts
        ]
        return "".join(parts)


class Markup:
    """Reads HTML piece by piece, and keeps track of the elements that are open."""

    def __init__(self, reading: Reading, passages: list[Passage]) -> None:
        self._reading, self._passages = reading, passages
        self.frozen = False
        """Whether text at this point is to stay as it is."""
        self._open = [("", False)]
        """Each element's name, and whether the text around it is frozen."""
        self._counts: defaultdict[str, int] = defaultdict(int)

    def blocks(self, text: str) -> Source:
        parts: list[Any] = []
        run: list[Event] = []  # What has come since the last tag that no sentence runs across.
        start = 0
        for words, tag, token in tags_of(text):
            if words:
                parts.append(words)
                if run or not words.isspace():
                    run += [Literal(shown(unescape(words)), words)] if self.frozen else _text(words)
                else:
                    start += 1
            markup, event = self._tag(tag, token)
            if event is not None:
                run.append(event)
                parts.append(markup)
                continue
            if run:
                if any(type(each) is str and has_letters(each) for each in run):
                    self._passages.append(Passage(_separated(nest(joined_literals(run)))))
                    parts[start:] = self._passages[-1:]
                run = []
            parts.append(markup)
            start = len(parts)
        return Source(parts)

    def inline(self, tag: str) -> Event:
        """One tag in the midst of another format's prose."""
        _, _, token = next(tags_of(tag))
        markup, event = self._tag(tag, token)
        return event or Break(markup)

    def _tag(self, tag: str, token: "Token | None") -> tuple[Any, Event | None]:
        """What to write for a tag, and what it is in a sentence, unless it is a block's."""
        frozen, counts = self.frozen, self._counts
        if token is None or not (name := token.tag):  # A comment, or the end of the file.
            return tag, (Literal("", tag) if frozen else Mark(tag)) if tag else None
        inline = name in _INLINE or (frozen and (counts["svg"] or counts["math"]))
        if tag[1] == "/":
            while counts[name] and self._pop() != name:
                pass
            return tag, (Literal("", tag) if frozen else Close(name, tag)) if inline else None
        while not inline and (self._open[-1][0] == "p" or self._open[-1][0] in _ENDS.get(name, ())):
            self._pop()
        markup, frozen = tag, self.frozen or name in _UNTRANSLATED
        if name not in _SCRIPTS and _NOTABLE.search(tag.lower(), len(name) + 1):
            markup, frozen = self._with_attributes(name, tag, dict(reversed(token.attrs or [])))
        is_empty = name in _VOID or token.self_closing
        if not is_empty:
            self._open.append((name, self.frozen))
            self.frozen = frozen
            counts[name] += 1
        if not inline:
            return markup, None
        if frozen or name in ("img", "input"):
            return markup, Literal("", markup)
        if name == "br":
            return markup, Break(markup)
        return markup, Mark(markup) if is_empty else Open(name, markup)

    def _pop(self) -> str:
        name, self.frozen = self._open.pop()
        self._counts[name] -= 1
        return name

    def _is_frozen(self, name: str, attributes: dict[str, str]) -> bool:
        choice = attributes.get("translate", "").lower()
        if choice == "yes" and name not in _INLINE:
            return False
        language = attributes.get("lang") if name not in ("html", "body") else None
        foreign = (
            language and self._reading.source_language and not self._reading.is_source(language)
        )
        refused = choice == "no" or "notranslate" in attributes.get("class", "").split()
        return self.frozen or refused or bool(foreign) or name in _UNTRANSLATED

    def _with_attributes(self, name: str, tag: str, attributes: dict[str, str]) -> tuple[Any, bool]:
        """A start tag with its texts as passages and its language changed, and if it freezes."""
        frozen = self._is_frozen(name, attributes)
        # A text area's content is the visitor's, but its hint is the page's.
        if self._is_frozen("", attributes) if name == "textarea" else frozen:
            return tag, frozen
        parts: list[Any] = []
        done = 0
        for match in _ATTRIBUTE.finditer(tag):
            key = match[1].lower()
            value = attributes.get(key, "")
            if _is_text(name, key, attributes) and has_letters(value):
                written = match[2][1:-1] if match[2].startswith(("'", '"')) else match[2]
                self._passages.append(
                    Passage(nest(_text(written.replace('"', "&quot;").replace("<", "&lt;"))))
                )
                new: Any = self._passages[-1]
            elif key in ("lang", "xml:lang") and value and self._reading.target_language:
                new = escape(self._reading.target_language)
            else:
                continue
            parts += [tag[done : match.start(2)], '"', new, '"']
            done = match.end()
        return Source([*parts, tag[done:]], in_attribute=True) if parts else tag, frozen


def read_html(data: bytes, reading: Reading) -> Document:
    text, encoding = read_source(data, reading)
    passages: list[Passage] = []
    page = Markup(reading, passages).blocks(text)
    return Document(passages, lambda: shown(str(page)).encode(encoding, "xmlcharrefreplace"))


def _is_text(name: str, key: str, attributes: dict[str, str]) -> bool:
    """Whether an attribute is only shown. A named submit button sends its value to the server."""
    if name == "meta" and key == "content":
        return (attributes.get("name") or attributes.get("property", "")).lower() in _META_TEXTS
    if name == "input" and key == "value":
        kind = attributes.get("type", "").lower()
        return kind in ("button", "reset") or (kind == "submit" and "name" not in attributes)
    return key in _TEXT_ATTRIBUTES


def _text(raw: str) -> Iterable[Event]:
    if not _MAY_BE_SPECIAL.search(raw):
        return [unescape(raw)]
    return (
        unescape(event) if isinstance(event, str) else event
        for event in split_out(raw, _SPECIAL, _special)
    )


def _special(match: re.Match[str]) -> Event:
    if match["wrap"]:
        return Wrap(match[0])
    text = shown(unescape(match[0]))
    is_frame = match[0].startswith("<") or _STATEMENT.match(text)
    return Break(match[0]) if is_frame else Literal(text, match[0])


def joined_literals(events: Iterable[Event]) -> Iterator[Event]:
    """An element that is not translated arrives as its tags and texts, and must move as one."""
    for joins, run in groupby(events, lambda e: type(e) is Literal and type(e.markup) is str):
        if joins:
            parts: list[Any] = list(run)
            yield Literal("".join(p.text for p in parts), "".join(p.markup for p in parts))
        else:
            yield from run


def _separated(nodes: list[Node]) -> list[Node]:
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
            node.content = _separated(node.content)
            last = result[-1] if result else None
            touching = isinstance(last, Mark) and plain_text([last])[-1:].islower()
            if is_menu or (touching and plain_text([node])[:1].isupper()):
                result.append(Break(""))
        result.append(node)
    return result


def escape_text(text: str) -> str:
    """XHTML has no `&nbsp;`, and braces could open a template."""
    text = escape(text, quote=False).replace("\u00a0", "&#160;")
    return _TEMPLATE_START.sub("&#123;", text) if "{" in text else text


def _escape_attribute(text: str) -> str:
    return escape_text(text).replace('"', "&quot;")
