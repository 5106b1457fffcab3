"""Word documents: the body, tables, text boxes, headers, footers, notes and comments."""

import copy
import io
import locale
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from lxml import etree

from smt.documents.document import Document, Passage, ReadOptions
from smt.documents.nodes import Break, Close, Event, Literal, Mark, Node, Open, nest
from smt.documents.prose import has_letters, prose
from smt.formats.archive import open_archive, unpacked_size
from smt.formats.xml import Element, local_name, parse_xml, serialize_xml, xml_text
from smt.runtime.errors import SmtError

MAX_UNPACKED_BYTES = 1 << 30

_PART = re.compile(r"word/(?:document|header|footer|footnotes|endnotes|comments|styles)\d*\.xml")
_CODE_STYLE = re.compile("SourceText|SourceCode|Verbatim|Preformatted|HTMLCode", re.IGNORECASE)
_CONTAINERS = {"hyperlink", "ins", "moveTo", "smartTag", "customXml", "dir", "bdo", "sdt"}
_WORDS = {"drawing", "pict", "object", "sym", "fldSimple", "oMath", "ruby", "pgNum"}
_BREAKS = {"br", "cr", "tab", "ptab", "fldChar", "instrText", "oMathPara"}
# Spelling marks and cached page breaks, which hold only for the old text.
_STALE = {"proofErr", "lastRenderedPageBreak"}
_HYPHENS = {"noBreakHyphen": "\u2011", "softHyphen": "\u00ad"}
_HYPHEN = re.compile("([\u2011\u00ad])")
_PRESERVE = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}


class _RunStyle(NamedTuple):
    properties: Element | None


class _Item(NamedTuple):
    """A child of a paragraph or, with its run's style, of a run."""

    name: str
    element: Element
    style: _RunStyle | None


class _Container(NamedTuple):
    element: Element
    holder: Element  # The element whose children are the runs.


def read_docx(data: bytes, reading: ReadOptions) -> Document:
    with open_archive(io.BytesIO(data), reading.name) as archive:
        if unpacked_size(archive) > MAX_UNPACKED_BYTES:
            raise SmtError(f"{reading.name} would unpack to over {MAX_UNPACKED_BYTES >> 30} GB")
        members = {member.filename: (member, archive.read(member)) for member in archive.infolist()}
    if not any(re.fullmatch(r"word/document\d*\.xml", name) for name in members):
        raise SmtError(f"{reading.name} is not a Word document: it has no word/document.xml")
    parts = {
        name: parse_xml(content, f"{name} in {reading.name}")
        for name, (_, content) in members.items()
        if _PART.fullmatch(name)
    }
    paragraphs = []
    for root in parts.values():
        word = _Word(etree.QName(root).namespace or "")
        word.change_language(root, reading)
        for paragraph in root.iter(word.tag("p")):
            if word.is_prose(paragraph):
                paragraphs.append((word, paragraph, Passage(nest(word.events(paragraph)))))

    def write() -> bytes:
        for word, paragraph, passage in paragraphs:
            word.refill(paragraph, passage.target, _RunStyle(None))
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w") as archive:
            for name, (member, content) in members.items():
                archive.writestr(member, serialize_xml(parts[name]) if name in parts else content)
        return out.getvalue()

    return Document([passage for _, _, passage in paragraphs], write)


def _text_of(items: list[_Item]) -> str:
    return "".join(_HYPHENS.get(item.name) or item.element.text or "" for item in items)


def _plainness(style: _RunStyle) -> float:
    """A style's weight in the vote for the base style, which added words and spaces take."""
    names = set() if style.properties is None else set(map(local_name, style.properties))
    return 0.01 if names & {"u", "strike", "highlight"} else 0.3 if names & {"b", "i"} else 1.0


class _Word:
    """WordprocessingML, in its usual or its strict namespace."""

    def __init__(self, namespace: str) -> None:
        self._prefix = f"{{{namespace}}}"
        self._value = self.tag("val")

    def tag(self, name: str) -> str:
        return self._prefix + name

    def change_language(self, root: Element, reading: ReadOptions) -> None:
        """Set the proofing language, or the spelling checker would underline every word."""
        if reading.target_language:
            code = locale.normalize(reading.target_language).partition(".")[0].replace("_", "-")
            for language in root.iter(self.tag("lang")):
                if reading.is_source(language.get(self._value) or ""):
                    language.set(self._value, code)

    def is_prose(self, paragraph: Element) -> bool:
        texts = (text.text or "" for text in paragraph.iter(self.tag("t")))
        return any(map(has_letters, texts)) and not self._is_code(paragraph.find(self.tag("pPr")))

    def _is_code(self, properties: Element | None) -> bool:
        styles = () if properties is None else properties.iterchildren("{*}pStyle", "{*}rStyle")
        return any(_CODE_STYLE.search(style.get(self._value) or "") for style in styles)

    def events(self, parent: Element) -> list[Event]:
        return self._styled(list(self._fields(list(self._items(parent)))))

    def _items(self, parent: Element) -> Iterator[_Item]:
        for child in parent:
            name = local_name(child)
            if name == "r":
                style = _RunStyle(child.find(self.tag("rPr")))
                items = (_Item(local_name(each), each, style) for each in child)
                yield from (item for item in items if item.name not in ("rPr", *_STALE))
            elif not name.endswith("Pr") and name not in _STALE:
                yield _Item(name, child, None)

    def _fields(self, items: list[_Item]) -> Iterator[_Item | Event]:
        """A field moves as one word, unless it is a link, whose text is prose."""
        kinds = [item.element.get(self.tag("fldCharType")) for item in items]
        ends, results, begins = {}, {}, []
        for number, kind in enumerate(kinds):
            if kind == "begin":
                begins.append(number)
            elif kind == "separate" and begins:
                results[begins[-1]] = number + 1
            elif kind == "end" and begins:
                ends[begins.pop()] = number
        number, link_ends = 0, set()
        while number < len(items):
            start, number = number, number + 1
            if start in ends:
                head = items[start : results.get(start, start)]
                if "".join(item.element.text or "" for item in head).split()[:1] == ["HYPERLINK"]:
                    yield Open(items[ends[start]].element, head)
                    link_ends.add(ends[start])
                    number = results[start]
                else:
                    number = ends[start] + 1
                    field = items[start:number]
                    yield Literal(_text_of([item for item in field if item.name == "t"]), field)
            elif start in link_ends:
                yield Close(items[start].element, [items[start]])
            else:
                yield items[start]

    def _styled(self, items: list[_Item | Event]) -> list[Event]:
        """The commonest style marks the whole, and each stretch in another is a mark inside it."""
        stretches: list[tuple[object, list[Any]]]
        stretches = [(key, list(run)) for key, run in groupby(items, self._style_key)]
        sizes: defaultdict[object, float] = defaultdict(float)
        for key, run in stretches:
            if key is not None:
                sizes[key] += len(_text_of(run)) * _plainness(run[0].style)
        usual = max(sizes, key=sizes.__getitem__, default=None)
        events: list[Event] = []
        base = None
        for key, run in stretches:
            if key is None:
                for item in run:
                    events += self._convert(item) if isinstance(item, _Item) else [item]
                continue
            text, style = _text_of(run), run[0].style
            words: list[Node] = [Literal(text)] if self._is_code(style.properties) else prose(text)
            if key == usual:
                base = base or style
                events += words
            else:
                events.append(Mark(style, None, words))
        return [Open(usual, base), *events, Close(usual, None)] if base else events

    def _style_key(self, item: _Item | Event) -> object:
        """A key for a text's formatting, less its proofing language. None if it is no text."""
        if not (isinstance(item, _Item) and item.style and item.name in ("t", *_HYPHENS)):
            return None
        properties = item.style.properties
        inside = () if properties is None else properties.iterdescendants()
        return tuple((each.tag, *each.items()) for each in inside if each.tag != self.tag("lang"))

    def _convert(self, item: _Item) -> list[Event]:
        element = item.element
        holder = element.find(self.tag("sdtContent")) if item.name == "sdt" else element
        if item.name in _CONTAINERS and holder is not None:
            container = _Container(element, holder)
            return [Open(element, container), *self.events(holder), Close(element, None)]
        if item.name in _BREAKS:
            return [Break([item])]
        floats = next(element.iterchildren("{*}anchor"), None) is not None
        return [Literal("", [item]) if item.name in _WORDS and not floats else Mark([item], None)]

    def refill(self, parent: Element, nodes: list[Node], style: _RunStyle) -> None:
        for child in list(parent):
            if not local_name(child).endswith("Pr"):
                parent.remove(child)
        self._write(parent, nodes, style)

    def _write(self, parent: Element, nodes: list[Node], style: _RunStyle) -> None:
        for node in nodes:
            if isinstance(node, str):
                self._write_text(parent, node, style)
            elif isinstance(node, Literal) and node.markup is None:
                self._write_text(parent, node.text, style)
            elif not isinstance(node, Mark):
                self._write_items(parent, node.markup)
            elif isinstance(node.opening, _RunStyle):
                self._write(parent, node.content, node.opening)
            elif isinstance(node.opening, _Container):
                parent.append(node.opening.element)
                self.refill(node.opening.holder, node.content, style)
            else:
                self._write_items(parent, node.opening)
                self._write(parent, node.content, style)
                self._write_items(parent, node.closing or [])

    def _write_items(self, parent: Element, items: list[_Item]) -> None:
        for _, element, style in items:
            (self._run(parent, style) if style else parent).append(element)

    def _write_text(self, parent: Element, text: str, style: _RunStyle) -> None:
        run = self._run(parent, style)
        names = {hyphen: name for name, hyphen in _HYPHENS.items()}
        for part in filter(None, _HYPHEN.split(text)):
            if part in names:
                etree.SubElement(run, self.tag(names[part]))
            else:
                etree.SubElement(run, self.tag("t"), _PRESERVE).text = xml_text(part)

    def _run(self, parent: Element, style: _RunStyle) -> Element:
        run = etree.SubElement(parent, self.tag("r"))
        if style.properties is not None:
            run.append(copy.deepcopy(style.properties))
        return run
