"""What an XLIFF source holds: a message, embedded HTML, or text with inline codes."""

import copy
import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from lxml import etree

from smt.documents.document import Passage, ReadOptions
from smt.documents.formats.catalogues.messages import Message, escaper, has_choices, message_events
from smt.documents.nodes import Break, Close, Event, Literal, Mark, Node, Open, nest
from smt.documents.prose import render
from smt.formats.bitext.inline import content_of, is_container, text_of
from smt.formats.bitext.units import Code, Content
from smt.formats.bitext.xliff import XliffSegment
from smt.formats.xml import Element, line_of, local_name, xml_text

# Signs of HTML that needs the HTML reader: blocks, code, shortcodes and attributes with words.
# Most need an end tag, since a lone <table> or <option> may be a placeholder in a usage line.
_HTML = re.compile(
    r"<!--|<(?:p|li)>|\[/\w+\]"
    r"|</(?:p|div|li|[uod]l|d[td]|t[rdh]|h[1-6]|blockquote|figure|figcaption|section|article|title"
    r"|button|label|option|textarea|pre|code|kbd|samp|var|script|style|svg|math|su[bp])>"
    r"|<\w+\s[^<>]*?\b(?:(?:alt|title|placeholder|label|translate|lang)=|notranslate)",
    re.IGNORECASE,
)


class SourceContent(NamedTuple):
    passages: list[Passage]
    fill: Callable[[Element], None]  # Writes their translation into an empty target.


def read_source(segment: XliffSegment, reading: ReadOptions) -> SourceContent:
    if segment.is_text():
        source = _read(segment.source, segment.tags, reading)
    else:
        source = _read_coded(content_of(segment.source), reading, is_text=False)
    context = segment.context()
    for passage in source.passages:
        passage.context = context
    return source


def _read(element: Element, tags: re.Pattern[str] | None, reading: ReadOptions) -> SourceContent:
    content = content_of(element, tags)
    if any(isinstance(each, Code) for each in content):
        return _read_coded(content, reading)
    text = text_of(content)
    if _HTML.search(text) and not has_choices(text):
        passages, translated = _read_html(text, reading, line_of(element))
    else:
        message = Message(text)
        passages, translated = [message.passage], message.translated
    is_cdata = b"<![CDATA[" in etree.tostring(element, with_tail=False)

    def fill(target: Element) -> None:
        text = xml_text(translated())
        target.text = etree.CDATA(text) if is_cdata and "]]>" not in text else text

    return SourceContent(passages, fill)


def _read_html(
    text: str, reading: ReadOptions, line: int | None
) -> tuple[list[Passage], Callable[[], str]]:
    from smt.documents.formats.web.html import read_fragment

    passages: list[Passage] = []
    page = read_fragment(text, reading, passages, line)
    whole = Passage([], spelling=text)  # A memory may have all of it, tags included.
    for passage in passages:
        passage.source, passage.within = list(_with_placeholders(passage.source)), whole

    def translated() -> str:
        if whole.recalled:
            return render(whole.target)
        for passage in passages:
            passage.target = _escaped(passage.target, escaper(text, tags=False))
        return page()

    return [whole, *passages], translated


def _escaped(nodes: list[Node], escape: Callable[[str], str]) -> list[Node]:
    for node in nodes:
        if isinstance(node, Mark):
            node.content = _escaped(node.content, escape)
    return [escape(node) if isinstance(node, str) else node for node in nodes]


def _with_placeholders(nodes: list[Node]) -> Iterator[Node]:
    """A program's HTML has a message's placeholders too."""
    for node in nodes:
        if isinstance(node, Mark):
            node.content = list(_with_placeholders(node.content))
        elif isinstance(node, Literal):
            node.ordered = any(getattr(each, "ordered", 0) for each in message_events(node.text))
        if not isinstance(node, str):
            yield node
            continue
        for each in message_events(node):
            if isinstance(each, Literal):
                yield Literal(each.text, ordered=each.ordered)
            else:
                yield render(nest([each]))


def _read_coded(content: Content, reading: ReadOptions, is_text: bool = True) -> SourceContent:
    """Unless it `is_text`, only the words that are marked translate="yes" are translated."""
    text = text_of(content)
    flows: list[tuple[Element, SourceContent]] = []
    content = [_with_flows(each, flows, reading) for each in content]
    passage = Passage(nest(_events(content, has_choices(text), is_text)))

    def fill(target: Element) -> None:
        for element, flow in flows:
            element.text, element[:] = None, []
            flow.fill(element)
        _fill(target, passage.target, escaper(text))

    return SourceContent([passage, *(each for _, flow in flows for each in flow.passages)], fill)


def _with_flows(
    part: str | Code, flows: list[tuple[Element, SourceContent]], reading: ReadOptions
) -> str | Code:
    """A code may hold sub-flows, such as an image's description. Its copy gets them translated."""
    if isinstance(part, str) or isinstance(part.markup, str):
        return part
    if is_container(part) or not len(part.markup):
        return part
    twin = copy.deepcopy(part.markup)
    for old, new in zip(part.markup, twin):
        if local_name(old) == "sub":
            flows.append((new, _read(old, None, reading)))
    return part._replace(markup=twin)


def _events(content: Content, choices: bool, is_text: bool) -> Iterator[Event]:
    translate: dict[object, str] = {}  # What each open marker says. The innermost one counts.
    for are_words, run in groupby(content, lambda each: isinstance(each, str)):
        parts: list[Any] = list(run)
        if are_words:
            text = "".join(parts)
            match next(reversed(translate.values()), None):
                case "no":
                    yield Literal(text, text)
                case None if not is_text:
                    yield Break(text)
                case _:
                    yield from message_events(text, choices)
            continue
        for code in parts:
            if code.role == "start":
                if not isinstance(code.markup, str) and (choice := code.markup.get("translate")):
                    translate[code.key] = choice
                yield Open(code.key, code.markup)
            elif code.role == "end":
                translate.pop(code.key, None)
                yield Close(code.key, None if is_container(code) else code.markup)
            elif code.role == "point":
                yield Mark(code.markup)
            elif code.role == "break":
                yield Break(code.markup)
            else:
                yield Literal(code.text, code.markup, code.ordered)


def _fill(parent: Element, nodes: list[Node], escape: Callable[[str], str]) -> None:
    for is_text, run in groupby(_items(nodes, escape), lambda item: isinstance(item, str)):
        items: list[Any] = list(run)
        if not is_text:
            for element in items:
                parent.append(element)
                element.tail = None
        elif (last := next(parent.iterchildren(reversed=True), None)) is not None:
            last.tail = xml_text("".join(items))
        else:
            parent.text = xml_text("".join(items))


def _items(nodes: list[Node], escape: Callable[[str], str]) -> Iterator[str | Element]:
    """The texts and elements that follow each other at one level."""
    for node in nodes:
        if isinstance(node, str):
            yield escape(node)
        elif not isinstance(node, Mark):
            yield copy.deepcopy(node.markup)
        elif node.closing is None:
            container = node.opening.makeelement(node.opening.tag, node.opening.attrib)
            _fill(container, node.content, escape)
            yield container
        else:
            yield copy.deepcopy(node.opening)
            yield from _items(node.content, escape)
            yield copy.deepcopy(node.closing)
