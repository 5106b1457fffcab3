"""A Word paragraph as nodes, and back: its runs, links, fields and tracked changes."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lxml import etree

from smt.documents.document import Passage
from smt.documents.formats.ooxml.controls import has_own_value
from smt.documents.formats.ooxml.package import Package, beside, quoted
from smt.documents.formats.ooxml.runs import PRESERVE, Run, RunStyle, styled
from smt.documents.nodes import Break, Close, Event, Literal, Mark, Node, Open, check_depth, nest
from smt.documents.prose import has_letters, is_translatable, prose
from smt.formats.xml import Element, local_name, xml_text

_CODE_STYLE = re.compile("SourceText|SourceCode|Verbatim|Preformatted|HTMLCode", re.IGNORECASE)
_CONTAINERS = {"hyperlink", "ins", "moveTo", "smartTag", "customXml", "dir", "bdo", "sdt"}
_WORDS = {"drawing", "pict", "object", "sym", "oMath", "ruby", "pgNum"}
_BREAKS = {"br", "cr", "tab", "ptab", "fldChar", "instrText", "oMathPara"}
# Spelling marks and cached page breaks, which hold only for the old text.
_STALE = {"proofErr", "lastRenderedPageBreak"}
_HYPHENS = {"noBreakHyphen": "\u2011", "softHyphen": "\u00ad"}
_HYPHEN_NAMES = {hyphen: name for name, hyphen in _HYPHENS.items()}
_HYPHEN = re.compile("([\u2011\u00ad])")
_KEPT_TEXT = dict.fromkeys(["del", "moveFrom"], "deleted texts of tracked changes")
_KEPT_TEXT["ruby"] = "words with phonetic guides"

# Fields that show a part of the sentence, and those that show a text of their own.
_RUNNING_FIELDS = {"HYPERLINK", "REF"}
_TEXT_FIELDS = {"FORMTEXT", "FILLIN", "QUOTE", "IF", "TOC", "STYLEREF", "AUTOTEXT", "AUTOTEXTLIST"}
_TEXT_FIELDS |= {"TITLE", "SUBJECT", "KEYWORDS", "COMMENTS", "INCLUDETEXT"}
_NUMBER_FIELDS = {"PAGE", "PAGEREF", "NUMPAGES", "SEQ", "NOTEREF"}  # Roman numerals are no words.
_ENTRY_FIELDS = {"XE", "TC", "TA"}  # Unseen entries of an index or a table of contents.


class _Item(NamedTuple):
    """A child of a paragraph or, with its run's style, of a run."""

    name: str
    element: Element
    style: RunStyle | None


class _Container(NamedTuple):
    element: Element
    holder: Element  # The element whose children are the runs.


class Paragraphs:
    """Reads the paragraphs of one part, in its namespace: the usual or the strict one."""

    def __init__(self, package: Package, root: Element) -> None:
        self._package, self._root, self._prefix = package, root, beside(root, "")

    def add_all(self) -> list[Element]:
        """Add a passage for each paragraph with words, and return those paragraphs."""
        found = [each for each in self._root.iter(self._tag("p")) if self._is_prose(each)]
        for paragraph in found:
            self._add(paragraph)
        # Runs and texts may come in two versions, for newer and older programs.
        for version in self._root.iter("{*}Choice", "{*}Fallback"):
            if version.find(self._tag("r")) is not None:
                self._add(version)
            for text in version.iterchildren(self._tag("t")):
                self._package.add_text(text)
        return found

    def _add(self, holder: Element, depth: int = 0) -> None:
        nodes = nest(self._events(list(self._items(holder)), depth))
        passage = self._package.add(
            nodes, lambda target: self._refill(holder, target, RunStyle(None))
        )
        if (style := holder.find(f"{self._tag('pPr')}/{self._tag('pStyle')}")) is not None:
            passage.role = style.get(self._tag("val"), "")

    def _tag(self, name: str) -> str:
        return self._prefix + name

    def _words_in(self, element: Element) -> str:
        return "".join(e.text or "" for e in element.iter(self._tag("t"), self._tag("delText")))

    def _is_prose(self, paragraph: Element) -> bool:
        has_words = is_translatable(self._words_in(paragraph))
        return has_words and not self._is_code(paragraph.find(self._tag("pPr")))

    def _is_code(self, properties: Element | None) -> bool:
        styles = () if properties is None else properties.iterchildren("{*}pStyle", "{*}rStyle")
        return any(_CODE_STYLE.search(style.get(self._tag("val")) or "") for style in styles)

    def _items(self, parent: Element) -> Iterator[_Item]:
        for child in parent:
            name = local_name(child)
            if name == "r":
                style = RunStyle(child.find(self._tag("rPr")))
                items = (_Item(local_name(each), each, style) for each in child)
                yield from (item for item in items if item.name not in ("rPr", *_STALE))
            elif not name.endswith("Pr") and name not in _STALE:
                yield _Item(name, child, None)

    def _events(self, items: list[_Item], depth: int) -> list[Event]:
        return styled(list(self._with_fields(items, depth)), self._words)

    def _words(self, run: Run) -> list[Node]:
        return [Literal(run.text)] if self._is_code(run.style.properties) else prose(run.text)

    def _with_fields(self, items: list[_Item], depth: int) -> Iterator[Run | Event]:
        """A field runs from a mark at its start, through its code and its result, to an end."""
        check_depth(depth)
        ends, results, begins = {}, {}, []
        for number, item in enumerate(items):
            kind = item.name == "fldChar" and item.element.get(self._tag("fldCharType"))
            if kind == "begin":
                begins.append(number)
            elif kind == "separate" and begins:
                results[begins[-1]] = number + 1
            elif kind == "end" and begins:
                ends[begins.pop()] = number
        number = 0
        while number < len(items):
            if end := ends.get(number):
                middle = results.get(number, end)
                yield from self._field(items[number:middle], items[middle:end], items[end], depth)
            else:
                yield from self._convert(items[number], depth)
            number = (end or number) + 1

    def _field(
        self, head: list[_Item], result: list[_Item], end: _Item, depth: int
    ) -> Iterator[Run | Event]:
        code = "".join(item.element.text or "" for item in head if item.name == "instrText")
        text = "".join(self._words_in(item.element) for item in result)
        kind = self._kind_of_field(code, text)
        if kind in _RUNNING_FIELDS:
            yield Open(end.element, head)
            yield from self._with_fields(result, depth + 1)
            yield Close(end.element, [end])
        elif kind in _TEXT_FIELDS:
            own = self._package.add(nest(self._events(result, depth + 1)))
            yield Literal(text, [*head, own, end])
        elif kind in _ENTRY_FIELDS:
            yield Mark([*head, *result, end], None)
        else:
            yield Literal(text, [*head, *result, end])

    def _simple_field(self, item: _Item, depth: int) -> list[Event]:
        text = self._words_in(item.element)
        kind = self._kind_of_field(item.element.get(self._tag("instr"), ""), text)
        if kind in _RUNNING_FIELDS:
            return self._container(item.element, item.element, depth)
        if kind in _TEXT_FIELDS:
            self._add(item.element, depth + 1)
        return [Literal(text, [item])]

    def _kind_of_field(self, code: str, result: str) -> str:
        """The field's keyword, or nothing for one that is copied as a word."""
        kind, *arguments = code.replace('"', " ").upper().split() or [""]
        if kind == "DOCPROPERTY" and arguments and arguments[0] in _TEXT_FIELDS:
            kind = arguments[0]
        if kind in (*_ENTRY_FIELDS, "MACROBUTTON", "GOTOBUTTON"):
            self._package.skip("words in the codes of fields, left as they are", quoted(code))
            return kind
        if not has_letters(result) or kind in _NUMBER_FIELDS:
            return ""
        if kind not in _RUNNING_FIELDS | _TEXT_FIELDS:
            self._package.skip("fields that Word fills in, left as they are", quoted(result))
        return kind

    def _convert(self, item: _Item, depth: int) -> Sequence[Run | Event]:
        name, element, style = item
        if style and (name == "t" or name in _HYPHENS):
            return [Run(_HYPHENS.get(name) or element.text or "", style)]
        if name == "fldSimple":
            return self._simple_field(item, depth)
        holder = element.find(self._tag("sdtContent")) if name == "sdt" else element
        if name == "sdt" and holder is not None and has_own_value(element):
            self._add(holder, depth + 1)
            return [Literal(self._words_in(holder), [item])]
        if name in _CONTAINERS and holder is not None:
            return self._container(element, holder, depth)
        if name in _BREAKS:
            return [Break([item])]
        if name in _KEPT_TEXT and has_letters(words := self._words_in(element)):
            self._package.skip(f"{_KEPT_TEXT[name]}, left as they are", quoted(words))
        floats = next(element.iterchildren("{*}anchor"), None) is not None
        return [Literal("", [item]) if name in _WORDS and not floats else Mark([item], None)]

    def _container(self, element: Element, holder: Element, depth: int) -> list[Event]:
        inside = self._events(list(self._items(holder)), depth + 1)
        return [Open(element, _Container(element, holder)), *inside, Close(element, None)]

    def _refill(self, parent: Element, nodes: list[Node], style: RunStyle) -> None:
        for child in list(parent):
            if not local_name(child).endswith("Pr"):
                parent.remove(child)
        self._write(parent, nodes, style)

    def _write(self, parent: Element, nodes: list[Node], style: RunStyle) -> None:
        for node in nodes:
            if isinstance(node, str):
                self._write_text(parent, node, style)
            elif isinstance(node, Literal) and node.markup is None:
                self._write_text(parent, node.text, style)
            elif not isinstance(node, Mark):
                self._write_items(parent, node.markup)
            elif isinstance(node.opening, RunStyle):
                self._write(parent, node.content, node.opening)
            elif isinstance(node.opening, _Container):
                parent.append(node.opening.element)
                self._refill(node.opening.holder, node.content, style)
            else:
                self._write_items(parent, node.opening)
                self._write(parent, node.content, style)
                self._write_items(parent, node.closing or [])

    def _write_items(self, parent: Element, items: list[_Item | Passage]) -> None:
        for item in items:
            if isinstance(item, Passage):
                self._write(parent, item.target, RunStyle(None))
            elif item.style:
                item.style.new_run(parent, self._tag("r")).append(item.element)
            else:
                parent.append(item.element)

    def _write_text(self, parent: Element, text: str, style: RunStyle) -> None:
        run = style.new_run(parent, self._tag("r"))
        for part in filter(None, _HYPHEN.split(text)):
            if part in _HYPHEN_NAMES:
                etree.SubElement(run, self._tag(_HYPHEN_NAMES[part]))
            else:
                etree.SubElement(run, self._tag("t"), PRESERVE).text = xml_text(part)
