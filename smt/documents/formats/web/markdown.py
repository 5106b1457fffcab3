"""Markdown. Each translation replaces its text in the original, so the rest keeps its layout."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise
from typing import Any

from markdown_it.token import Token

from smt.documents.document import Document, Passage, ReadOptions
from smt.documents.formats.web.html import Markup
from smt.documents.formats.web.html_text import HtmlSource, joined_literals
from smt.documents.formats.web.markdown_anchors import Anchors
from smt.documents.formats.web.markdown_syntax import parse_blocks, parse_inline
from smt.documents.nodes import Break, Close, Event, Literal, Mark, Node, Open, Wrap, nest
from smt.documents.prose import (
    has_letters,
    is_translatable,
    one_line,
    plain_text,
    prose,
    render,
    spliced,
)
from smt.system.translation import Span

_PUNCTUATION = re.compile(r"[\\`*_\[\]<>&~$!{:]")
_BLOCK_START = re.compile(
    r"^[ ]*(?:\d{1,9}(?=[.)](?:\s|$))|(?=[-+*:~](?:\s|$)|#{1,6}(?:\s|$)|>|~~~|:::|!!!|\?\?\?"
    r"|[-=_*:|][-=_*:| ]*$))",
    re.MULTILINE,
)
_CLOSING_HASHES = re.compile(r"(?<=\s)(?=#+$)")
_DEFINITION = re.compile(r"\A(\[[^\]]+\]):")
_SHOWN_SETTING = re.compile(r"^(?:title|description|summary):", re.MULTILINE)
_TAGS = {"*": "em", "_": "em", "**": "strong", "__": "strong", "~~": "del"}


@dataclass
class _Inline:
    """A block's text, or an image's. As a string, it is the translation in Markdown."""

    passage: Passage
    references: dict[str, Any]
    escapes: dict[str, str]  # How the source wrote each character that it escaped.
    before: str = ""
    after: str = ""

    def __str__(self) -> str:
        """Escape no more than is needed to read back the same text and marks."""
        nodes = self.passage.target
        text = render(_tidied(nodes), self._escape)
        if _PUNCTUATION.search(text) and not self._reads_back(text):
            text = render(_tidied(nodes), self._escape_all)
            if not self._reads_back(text):
                text = render(_tidied(nodes, as_html=True), self._escape_all)
        return self.before + text + self.after

    def _escape(self, text: str) -> str:
        return one_line(text).translate(str.maketrans(self.escapes))

    def _escape_all(self, text: str) -> str:
        every = {mark: "\\" + mark for mark in _PUNCTUATION.findall(text) if mark != ":"}
        return one_line(text).translate(str.maketrans(self.escapes | every))

    def _reads_back(self, text: str) -> bool:
        nodes = _Reader(ReadOptions("", ""), self.references).inline(text).passage.source
        return _shape(nodes) == _shape(_tidied(self.passage.target))


def _shape(nodes: list[Node]) -> str:
    """The words, and where the markup lies among them."""
    return "".join(
        f"\0{_shape(node.content)}\1"
        if isinstance(node, Mark)
        else "".join(plain_text([node]).split())
        for node in nodes
    )


def _tidied(nodes: list[Node], as_html: bool = False) -> list[Node]:
    """Drop emphasis that lost its words. Tags can mark what delimiters cannot, as in a*"b"*."""
    result: list[Node] = []
    for node in nodes:
        if isinstance(node, Mark):
            tag = _TAGS.get(node.opening) if isinstance(node.opening, str) else None
            opening, closing = node.opening, node.closing
            if tag and as_html:
                opening, closing = f"<{tag}>", f"</{tag}>"
            if node.content or not tag:
                result.append(Mark(opening, closing, _tidied(node.content, as_html)))
        else:
            result.append(node)
    return result


class _Reader:
    def __init__(self, reading: ReadOptions, references: dict[str, Any]) -> None:
        self.passages: list[Passage] = []
        self._reading, self._references = reading, references

    def inline(self, text: str, line: int | None = None) -> _Inline:
        tokens = parse_inline(text, self._references)
        for token in tokens:
            if token.attrs and has_letters(str(token.attrs.get("title", ""))):
                self._reading.skipped.add("titles of links, left as they are", line)
        return self._inline_of(tokens)

    def _inline_of(self, tokens: list[Token], before: str = "", after: str = "") -> _Inline:
        special = (token for token in tokens if token.type == "text_special")
        escapes = {
            token.content: token.markup
            for token in special
            if len(token.content) == 1 and not token.content.isalnum() and token.content != " "
        }
        self.passages.append(passage := Passage(nest(joined_literals(self._events(tokens)))))
        return _Inline(passage, self._references, escapes, before, after)

    def _events(self, tokens: list[Token]) -> Iterator[Event]:
        html = Markup(self._reading, self.passages)
        stream = iter(tokens)
        for token in stream:
            if token.type == "html_inline":
                yield html.inline(token.content)
                continue
            if token.markup == "autolink":
                address, end = next(stream), next(stream)
                events: list[Any] = [Literal(address.content, end.meta["raw"])]
            else:
                events = self._convert(token)
            if html.frozen:
                raw = token.meta.get("raw") if token.type != "link_close" else None
                source = raw or token.markup.strip() or render(nest(events))
                events = [Literal(token.content, source)]
            yield from events

    def _convert(self, token: Token) -> list[Any]:
        raw = token.meta.get("raw", "")
        match token.type:
            case "text" | "text_special":
                return prose(token.content) if token.content else []
            case "softbreak":
                return [Wrap("\n")]
            case "hardbreak":
                return [Break(raw or "  \n")]
            case "point":
                return [Mark(raw)]
            case "label":
                return [Break(raw)]
            case "image":
                description = self._inline_of(token.children or [], "![", token.meta["tail"])
                return [Literal("", description)]
            case "link_open":
                return [Open("[", "[")]
            case "link_close":
                return [Close("[", token.meta["tail"])]
        if token.nesting:
            return [(Open if token.nesting > 0 else Close)(token.markup, token.markup)]
        return [Literal(token.content or raw, raw)]


@dataclass
class _TextBlock:
    """A paragraph, heading or cell. `gaps` are the line ends and indents between its lines."""

    inline: _Inline
    gaps: list[str]
    kind: str
    anchors: str = ""  # For a heading whose address changes with its text.

    def __str__(self) -> str:
        passage = self.inline.passage
        has_moved = self.anchors and plain_text(passage.source) != plain_text(passage.target)
        return (self.anchors if has_moved else "") + self._escaped(str(self.inline))

    def _escaped(self, text: str) -> str:
        if self.kind in ("td", "th"):
            return text.replace("|", "\\|")
        if self.kind == "#":
            return _CLOSING_HASHES.sub(r"\\", text)
        text = _DEFINITION.sub(r"\1\\:", _BLOCK_START.sub(r"\g<0>\\", text))
        first, *rest = re.sub(r"\n\s*\n", "\n", text).split("\n")
        gaps = chain(self.gaps, self.gaps[-1:] * len(rest))
        return first + "".join(gap + line for gap, line in zip(gaps, rest))


@dataclass
class _HtmlBlock:
    source: HtmlSource
    margin: str  # What the list or quotation around it puts before each later line.

    def __str__(self) -> str:
        first, *rest = re.split(r"(?<=\n)(?!\Z)", str(self.source))
        return first + "".join(
            (self.margin if line.strip() else self.margin.rstrip()) + line for line in rest
        )


def read_markdown(data: bytes, reading: ReadOptions) -> Document:
    text, newline = reading.lines(data)
    references: dict[str, Any] = {}
    tokens = parse_blocks(text, references)
    reader = _Reader(reading, references)
    html = Markup(reading, reader.passages)
    anchors = Anchors(text, reading.linked)
    lines = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    edits: list[tuple[Span, _TextBlock | _HtmlBlock]] = []
    done = 0  # The end of the last text, since a row's cells share a line.
    for previous, token in pairwise([Token("", "", 0), *tokens]):
        if not token.map:
            continue
        first, last = token.map  # The two are equal for a definition list's term.
        if token.type == "front_matter" and _SHOWN_SETTING.search(token.content):
            reading.skipped.add("front matter with a title or description, left as it is", 1)
        elif token.type == "html_block":
            content = token.content.lstrip(" \t")
            start = text.rindex(content.partition("\n")[0], lines[first], lines[first + 1])
            margin = re.sub(r"[^>\t]", " ", text[lines[first] : start]).expandtabs(4)
            margin = margin[: len(margin) - len(token.content) + len(content)]
            edits.append(
                ((start, lines[last]), _HtmlBlock(html.blocks(content, first + 1), margin))
            )
        elif token.type != "inline" or not token.content or html.frozen:
            continue
        elif previous.type == "admonition_title_open":
            # Its title may be made up from its kind, which is a keyword.
            if '"' in text[lines[first] : lines[first + 1]]:
                reading.skipped.add("titles of notes, left as they are", first + 1)
        else:
            kind = "#" if previous.markup.startswith("#") else previous.tag
            spans = _locate(
                text, token.content, kind, lines[first : max(last, first + 1) + 1], done
            )
            written = "\n".join(text[start:end] for start, end in spans)
            content, done = token.content if kind in ("td", "th") else written, spans[-1][1]
            if is_translatable(content):
                gaps = [text[end:start] for (_, end), (start, _) in pairwise(spans)]
                block = _TextBlock(reader.inline(content, first + 1), gaps, kind)
                block.inline.passage.role = "li" if previous.hidden else previous.tag
                if previous.type == "heading_open":
                    block.anchors = anchors.of(plain_text(block.inline.passage.source))
                edits.append(((spans[0][0], done), block))

    def write() -> bytes:
        return "".join(map(str, spliced(text, edits))).replace("\n", newline).encode()

    return Document(reader.passages, write)


def _locate(text: str, content: str, kind: str, lines: list[int], done: int) -> list[Span]:
    """Where each line of a block's content lies in the file; `lines` holds the lines' starts."""
    if kind in ("td", "th"):
        cell = content.replace("|", "\\|")
        start = text.index(cell, max(done, lines[0]))
        return [(start, start + len(cell))]
    spans = []
    for line, (first, last) in zip(content.split("\n"), pairwise(lines)):
        line = line.lstrip(" \t")
        start = text.rindex(line, first, last)
        spans.append((start, start + len(line)))
    return spans
