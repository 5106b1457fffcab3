"""XLIFF 1.2 and 2: empty targets are filled and marked for review."""

import copy
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from smt.documents.document import Document, Passage, ReadOptions
from smt.documents.formats.messages import Message, escaper, has_choices, message_events
from smt.documents.nodes import Break, Close, Event, Literal, Mark, Node, Open, nest
from smt.formats.bitext.xliff import CODES, Segment, segments_of, write_notes
from smt.formats.xml import Element, local_name, parse_xml, prose_of, serialize_xml, xml_text
from smt.runtime.errors import SmtError

_CONTAINERS = frozenset(["g", "pc", "mrk"])
_STARTS = frozenset(["bpt", "bx", "sc", "sm"])
_ENDS = frozenset(["ept", "ex", "ec", "em"])


def read_xliff(data: bytes, reading: ReadOptions) -> Document:
    root = parse_xml(data, reading.name, reading.encoding)
    if local_name(root) != "xliff":
        raise SmtError(f"{reading.name} is not XLIFF: it starts with <{local_name(root)}>")
    work: list[tuple[Segment, Passage, Callable[[Element], None]]] = []
    for segment in segments_of(root):
        source, target = segment.side("source"), segment.side("target")
        if source is None or _is_empty(source) or segment.inherited("translate") == "no":
            continue
        # A tool that has cut the source into sentences wants the target cut likewise.
        if (cut := segment.side("seg-source")) is not None:
            source = cut
        if target is None or _is_empty(target):
            reading.check_target(segment.languages()[1])
            work.append((segment, *_read_source(source)))

    def write() -> bytes:
        for segment, _, fill in work:
            fill(segment.start_target(reading.target_language))
        write_notes({segment: "\n".join(passage.notes()) for segment, passage, _ in work})
        return serialize_xml(root)

    return Document([passage for _, passage, _ in work], write, has_notes=True)


def _read_source(source: Element) -> tuple[Passage, Callable[[Element], None]]:
    """Its passage, and what writes the translation into a target element."""
    text = prose_of(source, CODES)
    if len(source):  # It has inline codes.
        passage = Passage(nest(_events(source, has_choices(text))))
        return passage, lambda target: _fill(target, passage.target, escaper(text))
    message = Message(text)
    return message.passage, lambda target: _fill(target, [message.translated()], str)


def _is_empty(element: Element) -> bool:
    inside = element.iterdescendants()
    return not "".join(map(str, element.itertext())).strip() and all(
        local_name(each) == "mrk" for each in inside
    )


def _events(element: Element, choices: bool) -> Iterator[Event]:
    yield from message_events(element.text or "", choices)
    for child in element:
        name = local_name(child)
        protected = child.get("translate") == "no" or child.get("mtype") == "protected"
        pair = child.get("rid") or child.get("startRef") or child.get("id")
        if name in _CONTAINERS and not protected:
            cut = [Break("")] if child.get("mtype") == "seg" else []
            yield from (*cut, Open(child, child), *_events(child, choices), Close(child, None))
        elif name in _STARTS or name in _ENDS:
            yield (Open if name in _STARTS else Close)(pair, child)
        else:
            yield Literal(child.get("equiv-text") or child.get("equiv") or child.text or "", child)
        yield from message_events(child.tail or "", choices)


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
