"""HTML. All but the prose is copied as it was written."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from html import escape
from typing import TYPE_CHECKING, Any

from smt.documents.document import Document, Passage, ReadOptions
from smt.documents.formats.web.html_source import masked, read_source, shown, tags_of, unescape
from smt.documents.formats.web.html_text import (
    HtmlSource,
    closed_shortcodes,
    joined_literals,
    separated,
    text_events,
)
from smt.documents.nodes import Break, Close, Event, Literal, Mark, Open, nest
from smt.documents.prose import has_letters, is_translatable, spliced
from smt.text.languages.locales import new_direction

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
_UNTRANSLATED = _CODE | _SCRIPTS | _names("pre xmp")
_SHOWN_BUT_KEPT = dict.fromkeys(["text", "tspan", "textpath"], "texts in SVG drawings")
_SHOWN_BUT_KEPT["textarea"] = "texts that a form submits"
_VOID = _names("area base br col embed hr img input link meta param source track wbr")
# The open elements that a start tag ends, where their end tags may be left out.
_ENDS = {"li": _names("li"), "option": _names("option"), "tr": _names("tr td th")}
_ENDS |= dict.fromkeys(["td", "th"], _names("td th")) | dict.fromkeys(["dt", "dd"], _names("dt dd"))
_TEXT_ATTRIBUTES = _names(
    "alt title placeholder label abbr aria-label aria-description aria-placeholder "
    "aria-roledescription aria-valuetext"
)
# An icon font draws a picture for the name that such an element holds.
_ICONS = _names("mat-icon md-icon v-icon")
_ICON_FONT = re.compile(
    r"(?:material|google)[- ](?:icons|symbols)(?:-(?:outlined|round|rounded|sharp|two-tone))?"
    r"(?![\w-])",
    re.IGNORECASE,
)
_META_TEXTS = _names(
    "description keywords og:title og:description twitter:title twitter:description"
)

# Most tags have none of the attributes that matter here, and need no closer look.
_NOTABLE = re.compile(
    "translate|lang|alt|title|placeholder|label|content|value|abbr|description|icons|symbols"
)
# The tokeniser gives the attributes' values, but not their places.
_ATTRIBUTE = re.compile(r"""(?<=[\s"'/])([^\s/>="']++)\s*=\s*("[^"]*"|'[^']*'|[^\s>]*)""")


def read_html(data: bytes, reading: ReadOptions) -> Document:
    text, encoding = read_source(data, reading)
    passages: list[Passage] = []
    translated = read_fragment(text, reading, passages, line=1)
    return Document(passages, lambda: translated().encode(encoding, "xmlcharrefreplace"))


def read_fragment(
    text: str, reading: ReadOptions, passages: list[Passage], line: int | None = None
) -> Callable[[], str]:
    """Add the passages of a page or a part of one, and return what will give its translation."""
    source = Markup(reading, passages).blocks(masked(text), line)
    return lambda: shown(str(source))


class Markup:
    """Reads HTML piece by piece, and keeps track of the elements that are open."""

    def __init__(self, reading: ReadOptions, passages: list[Passage]) -> None:
        self._reading, self._passages = reading, passages
        self.frozen = False  # Whether text at this point is left untranslated.
        self._open = [("", False)]  # Each open element's name, and `frozen` outside it.
        self._counts: defaultdict[str, int] = defaultdict(int)
        self._shortcodes: frozenset[str] = frozenset()
        self._line: int | None = None

    def blocks(self, text: str, line: int | None = None) -> HtmlSource:
        """`line` is where the text starts in the file, to name what is left as it is."""
        self._line, self._shortcodes = line, closed_shortcodes(text)
        parts: list[Any] = []
        option = None  # Where the last tag is in `parts`, if it starts an option with no value.
        role = ""  # The name in the last block's tag.
        # What has come since the last block's tag: as it was written, and as prose.
        written: list[Any] = []
        events: list[Event] = []
        for words, tag, token in tags_of(text):
            if words and not events and words.isspace():
                parts.append(words)
            elif words:
                written.append(words)
                events += self._words(words)
            if self._line:
                self._line += words.count("\n")
            markup, event = self._tag(tag, token)
            if self._line:
                self._line += tag.count("\n")
            if event is not None:
                written.append(markup)
                events.append(event)
                continue
            if events:
                passage = self._passage(events, role)
                if passage and option is not None:
                    parts[option] = _with_attribute(parts[option], "value", _submitted(written))
                parts += passage or written
                written, events = [], []
            role = (token and token.tag) or role
            is_bare = token and token.tag == "option" and "value" not in dict(token.attrs or [])
            option = len(parts) if is_bare and tag[1] != "/" else None
            parts.append(markup)
        return HtmlSource(parts)

    def inline(self, tag: str) -> Event:
        """One tag in the midst of another format's prose."""
        _, _, token = next(tags_of(tag))
        markup, event = self._tag(tag, token)
        return event or Break(markup)

    def _words(self, words: str) -> Iterable[Event]:
        if not self.frozen:
            return text_events(words, self._shortcodes)
        text, element = shown(unescape(words)), self._open[-1][0]
        if element in _SHOWN_BUT_KEPT and has_letters(text) and not self._counts["math"]:
            self._skip(_SHOWN_BUT_KEPT[element])
        return [Literal(text, words)]

    def _skip(self, kind: str) -> None:
        self._reading.skipped.add(f"{kind}, left as they are", self._line)

    def _passage(self, events: list[Event], role: str) -> list[Passage]:
        """A new passage, if there is anything to translate."""
        if not any(type(each) is str and is_translatable(each) for each in events):
            return []
        self._passages.append(Passage(separated(nest(joined_literals(events))), role=role))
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
        markup: Any = tag
        frozen = self.frozen or name in _UNTRANSLATED
        attributes = {}
        if name not in _SCRIPTS and _NOTABLE.search(tag.lower(), len(name) + 1):
            attributes = dict(reversed(token.attrs or []))
            frozen = self._is_frozen(name, attributes)
            markup = tag if frozen else self._with_attributes(name, tag, attributes)
        if name == "html":
            direction = new_direction(self._reading.source_language, self._reading.target_language)
            markup = _with_attribute(markup, "dir", direction) if direction else markup
        # A text area's content is the visitor's and an icon's is a name, but their hints are prose.
        font = attributes and f"{attributes.get('class')} {attributes.get('style')}"
        is_icon = name in _ICONS or bool(font and _ICON_FONT.search(font))
        frozen = frozen or is_icon or name == "textarea"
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
        return markup, Mark(markup) if is_empty else Open(name, markup, raised=name == "sup")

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
        if foreign and not (self.frozen or refused or name in _UNTRANSLATED or name in _VOID):
            self._skip("elements in other languages")
        return self.frozen or refused or bool(foreign) or name in _UNTRANSLATED

    def _with_attributes(self, name: str, tag: str, attributes: dict[str, str]) -> Any:
        """A start tag with passages for its texts, and a new `lang`."""
        edits = []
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
                if key == "value" and has_letters(value) and self._shows_value(name, attributes):
                    self._skip("texts that a form submits")
                continue
            edits.append((match.span(2), HtmlSource(['"', new, '"'], in_attribute=True)))
        return HtmlSource(spliced(tag, edits)) if edits else tag

    def _shows_value(self, name: str, attributes: dict[str, str]) -> bool:
        if name == "option":
            return self._counts["datalist"] > 0
        return name == "input" and attributes.get("type", "").lower() == "submit"


def _with_attribute(tag: Any, key: str, value: str) -> HtmlSource:
    """The start tag with this attribute, in place of any other of its name."""

    def less_old(text: str) -> str:
        return _ATTRIBUTE.sub(lambda old: "" if old[1].lower() == key else old[0], text)

    parts = tag.parts if isinstance(tag, HtmlSource) else [tag]
    first, *rest = (less_old(part) if isinstance(part, str) else part for part in parts)
    name = re.split(r"[\s/>]", first, maxsplit=1)[0]
    return HtmlSource([f'{name} {key}="{value}"{first[len(name) :]}', *rest])


def _submitted(written: list[Any]) -> str:
    """What a browser sends for an option that has no value: its text."""
    text = "".join(each for each in written if isinstance(each, str) and each[0] != "<")
    return re.sub(r"[ \t\r\n]+", " ", text).strip(" ").replace('"', "&quot;")


def _is_text(name: str, key: str, attributes: dict[str, str]) -> bool:
    """Whether an attribute is only shown. A named submit button sends its value to the server."""
    if name == "meta" and key == "content":
        return (attributes.get("name") or attributes.get("property", "")).lower() in _META_TEXTS
    if name == "input" and key == "value":
        kind = attributes.get("type", "").lower()
        return kind in ("button", "reset") or (kind == "submit" and "name" not in attributes)
    return key in _TEXT_ATTRIBUTES
