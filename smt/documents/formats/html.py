"""HTML. All but the prose is copied as it was written."""

import re
from collections import defaultdict
from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING, Any

from smt.documents.document import Document, Passage, ReadOptions
from smt.documents.formats.html_source import read_source, shown, tags_of, unescape
from smt.documents.formats.html_text import HtmlSource, joined_literals, separated, text_events
from smt.documents.nodes import Break, Close, Event, Literal, Mark, Open, nest
from smt.documents.prose import has_letters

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


class Markup:
    """Reads HTML piece by piece, and keeps track of the elements that are open."""

    def __init__(self, reading: ReadOptions, passages: list[Passage]) -> None:
        self._reading, self._passages = reading, passages
        self.frozen = False  # Whether text at this point is left untranslated.
        self._open = [("", False)]  # Each open element's name, and `frozen` outside it.
        self._counts: defaultdict[str, int] = defaultdict(int)

    def blocks(self, text: str) -> HtmlSource:
        parts: list[Any] = []
        # What has come since the last block's tag: as it was written, and as prose.
        written: list[Any] = []
        events: list[Event] = []
        for words, tag, token in tags_of(text):
            if words and not events and words.isspace():
                parts.append(words)
            elif words:
                written.append(words)
                events += self._words(words)
            markup, event = self._tag(tag, token)
            if event is not None:
                written.append(markup)
                events.append(event)
                continue
            if events:
                parts += self._passage(events) or written
                written, events = [], []
            parts.append(markup)
        return HtmlSource(parts)

    def inline(self, tag: str) -> Event:
        """One tag in the midst of another format's prose."""
        _, _, token = next(tags_of(tag))
        markup, event = self._tag(tag, token)
        return event or Break(markup)

    def _words(self, words: str) -> Iterable[Event]:
        return [Literal(shown(unescape(words)), words)] if self.frozen else text_events(words)

    def _passage(self, events: list[Event]) -> list[Passage]:
        """A new passage, if there is anything to translate."""
        if not any(type(each) is str and has_letters(each) for each in events):
            return []
        self._passages.append(Passage(separated(nest(joined_literals(events)))))
        return self._passages[-1:]

    def _tag(self, tag: str, token: "Token | None") -> tuple[Any, Event | None]:
        """What to write for a tag, and its event in the sentence: None for a block's tag."""
        if token is None:
            return tag, None
        name, frozen = token.tag, self.frozen
        if name is None:  # A comment or a declaration.
            return tag, Literal("", tag) if frozen else Mark(tag)
        inline = name in _INLINE or (frozen and self._counts["svg"] + self._counts["math"] > 0)
        if tag[1] != "/":
            return self._start(name, tag, token, inline)
        while self._counts[name] and self._pop() != name:
            pass
        if not inline:
            return tag, None
        return tag, Literal("", tag) if frozen else Close(name, tag)

    def _start(self, name: str, tag: str, token: "Token", inline: bool) -> tuple[Any, Event | None]:
        while not inline and (self._open[-1][0] == "p" or self._open[-1][0] in _ENDS.get(name, ())):
            self._pop()
        markup, frozen = tag, self.frozen or name in _UNTRANSLATED
        if name not in _SCRIPTS and _NOTABLE.search(tag.lower(), len(name) + 1):
            markup, frozen = self._with_attributes(name, tag, dict(reversed(token.attrs or [])))
        is_empty = name in _VOID or token.self_closing
        if not is_empty:
            self._open.append((name, self.frozen))
            self._counts[name] += 1
            self.frozen = frozen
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
        """A start tag with passages for its texts and a new `lang`, and `frozen` inside it."""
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
                new: Any = Passage(nest(text_events(written.replace('"', "&quot;"))))
                self._passages.append(new)
            elif key in ("lang", "xml:lang") and value and self._reading.target_language:
                new = escape(self._reading.target_language)
            else:
                continue
            parts += [tag[done : match.start(2)], '"', new, '"']
            done = match.end()
        return HtmlSource([*parts, tag[done:]], in_attribute=True) if parts else tag, frozen


def read_html(data: bytes, reading: ReadOptions) -> Document:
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
