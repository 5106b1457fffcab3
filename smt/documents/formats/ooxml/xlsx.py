"""Excel workbooks. A cell's text stays a string, so no translation can become a formula."""

import copy
import re
from functools import partial
from itertools import chain, count

from lxml import etree

from smt.documents.document import Document, ReadOptions
from smt.documents.formats.ooxml.cells import Cell, area_of, escape, text_of, unescape
from smt.documents.formats.ooxml.drawings import add_drawings, add_properties
from smt.documents.formats.ooxml.package import Package, beside, quoted, set_text
from smt.documents.formats.ooxml.runs import PRESERVE, RichText
from smt.documents.formats.ooxml.workbook import Sheet, Workbook, needed_texts
from smt.documents.formats.table import TOP_ROWS, find_columns, read_cell
from smt.documents.nodes import Break, Event, Literal, Node, nest
from smt.documents.prose import has_letters, plain_text, render, split_out
from smt.formats.table import Row
from smt.formats.xml import Element, local_name, xml_text
from smt.runtime.errors import SmtError

_LONGEST_CELL, _LONGEST_HEADER = 32_767, 255
# The attributes that are shown, and the most characters that each may have.
_SHOWN: dict[str, dict[str, int | None]] = {
    "dataValidation": {"promptTitle": 32, "prompt": 255, "errorTitle": 32, "error": 255},
    "hyperlink": {"tooltip": 255},
    "table": {"altText": 255, "altTextSummary": None},
}
# In a page's header: an ampersand, a value such as the page number, or a change of place or font.
_HEADER_CODE = re.compile(r'&(?:(&)|(P(?:[+-]\d+)?|[NDTFAZG])|"[^"]*"|K.{6}|\d+|.)', re.DOTALL)
_FORMULA = re.compile(r"=\w")  # One that is shown as text, say as an example.
_DEFAULT_SHEET_NAME = re.compile(r"[^\W\d]+ ?\d+")


def read_xlsx(data: bytes, reading: ReadOptions) -> Document:
    package = Package(data, reading)
    workbook = Workbook(package)
    strings = _Strings(package, workbook)
    for sheet, cells in _chosen_cells(workbook, reading):
        strings.add_cells(sheet, cells)
    for sheet in workbook.sheets:
        strings.add_copies(sheet)
    if reading.columns:
        for chart in package.parts_of("chartSpace").values():
            for label in chart.iterfind(".//{*}strCache//{*}v"):
                strings.follow(label)
    else:
        _add_surroundings(package, workbook)
        add_drawings(package, strings.follow)
        add_properties(package)
    for calculation in workbook.root.iterchildren("{*}calcPr"):
        calculation.set("fullCalcOnLoad", "1")  # Stored results may hold the old texts.
    return package.document()


def _chosen_cells(workbook: Workbook, reading: ReadOptions) -> list[tuple[Sheet, list[Cell]]]:
    """All of them, or the named columns of each sheet that has these."""
    sheets = [sheet for sheet in workbook.sheets if sheet.cells]
    if not reading.columns:
        return [(sheet, sheet.cells) for sheet in sheets]
    chosen, errors = [], []
    for sheet in sheets:
        numbers, rows = _top_rows(sheet)
        try:
            first, columns = find_columns(rows, reading)
        except SmtError as error:
            errors.append(error)
            reading.skipped.add("sheets without these columns, left as they are", sheet.name)
            continue
        header = numbers[first - 1] if first else 0
        cells = [cell for cell in sheet.cells if cell.row > header and cell.column - 1 in columns]
        chosen.append((sheet, cells))
    if errors and not chosen:
        raise errors[0]
    return chosen


def _top_rows(sheet: Sheet) -> tuple[list[int], list[Row]]:
    """The first rows that have text, and their numbers."""
    rows: dict[int, Row] = {}
    for cell in sheet.cells:
        if len(rows) == TOP_ROWS and cell.row not in rows:
            break
        row = rows.setdefault(cell.row, [])
        row += [""] * (cell.column - len(row))
        row[cell.column - 1] = cell.text
    return list(rows), list(rows.values())


class _Strings:
    """Translates cells, and keeps in step what else in the workbook repeats their texts."""

    def __init__(self, package: Package, workbook: Workbook) -> None:
        self._package = package
        self._needed = needed_texts(package, workbook)
        self._texts = workbook.texts
        self._strings: dict[Element, Element] = {}  # By cell, for the cells that are translated.
        self._done: set[Element] = set()
        self._by_text: dict[str, Element] = {}

    def add_cells(self, sheet: Sheet, cells: list[Cell]) -> None:
        for cell in cells:
            string = cell.string
            if string is None or not has_letters(cell.text) or _FORMULA.match(cell.text):
                continue
            place = f"{sheet.name}!{cell.address()}"
            if cell.text in self._needed:
                kind = "cells that formulas, lists, filters or pivot tables need, left as they are"
                self._package.skip(kind, place)
                continue
            if local_name(string) == "v":
                string = _set_inline(cell.element, _new_string(string, cell.text))
            elif self._package.reading.columns:  # Cells that stay may share the string.
                string = _set_inline(cell.element, copy.deepcopy(string))
            self._strings[cell.element] = string
            if string not in self._done:
                self._done.add(string)
                self._by_text.setdefault(cell.text, string)
                _add_string(self._package, string, place)

    def follow(self, element: Element, key: str | None = None) -> None:
        """A copy of a cell's text, in an element or its attribute, gets the cell's translation."""
        text = unescape((element.get(key) if key else element.text) or "")
        if (string := self._by_text.get(text)) is not None:
            self._package.edits.append(lambda: set_text(element, key, escape(text_of(string))))
        elif text not in self._texts and not self._package.reading.columns:
            self._package.add_text(element, key)

    def add_copies(self, sheet: Sheet) -> None:
        for cell in sheet.cells:
            formula = cell.element.findtext("{*}f") if cell.string is None else None
            if formula and '"' not in formula:
                for result in cell.element.iterchildren("{*}v"):
                    self.follow(result)
        for link in sheet.root.iterfind("{*}hyperlinks/*"):
            if link.get("display") in self._texts:
                self.follow(link, "display")
        for table in sheet.tables:
            for column in table.iter("{*}tableColumn"):
                self.follow(column, "totalsRowLabel")
        if sheet.tables:
            self._package.edits.append(partial(self._rename_columns, sheet))

    def _rename_columns(self, sheet: Sheet) -> None:
        """A table's columns must be named as their headings are, and no two alike."""
        cells = {(cell.row, cell.column): cell.element for cell in sheet.cells}
        for table in sheet.tables:
            area = area_of(sheet.name, table.get("ref", ""))
            if area is None or table.get("headerRowCount") == "0":
                continue
            headings = {
                column: cell
                for number, column in enumerate(table.iter("{*}tableColumn"), area.left)
                if (cell := cells.get((area.top, number))) is not None and cell in self._strings
            }
            kept = (each for each in table.iter("{*}tableColumn") if each not in headings)
            taken = {unescape(each.get("name", "")).lower() for each in kept}
            for column, cell in headings.items():
                text = text_of(self._strings[cell])
                names = chain([text], (f"{text} {number}" for number in count(2)))
                name = next(each for each in names if each.lower() not in taken)
                taken.add(name.lower())
                column.set("name", escape(name).replace("\n", "_x000a_"))
                if name != text:
                    _set_inline(cell, _new_string(cell, name))


def _new_string(neighbour: Element, text: str) -> Element:
    string = etree.Element(beside(neighbour, "is"))
    etree.SubElement(string, beside(neighbour, "t"), PRESERVE).text = escape(text)
    return string


def _set_inline(cell: Element, string: Element) -> Element:
    etree.strip_elements(cell, "{*}v", "{*}is")
    cell.set("t", "inlineStr")
    string.tag = beside(cell, "is")
    cell.insert(0, string)
    return string


def _add_string(package: Package, string: Element, place: str) -> None:
    """Translate a cell's or a note's string. One without formatting is read like a CSV cell."""
    if string.find("{*}r") is not None:
        rich = RichText(string, unescape)

        def write_runs(nodes: list[Node]) -> None:
            if package.fits(plain_text(nodes), _LONGEST_CELL, place):
                rich.write(nodes, escape)

        package.add(rich.nodes, write_runs)
        return
    translated = read_cell(text_of(string), package.reading, package.passages)

    def write() -> None:
        if package.fits(text := translated(), _LONGEST_CELL, place):
            etree.strip_elements(string, "{*}t", "{*}rPh")
            string.insert(0, _new_string(string, text)[0])

    package.edits.append(write)


def _add_surroundings(package: Package, workbook: Workbook) -> None:
    """The texts outside the cells: hints, page headers, comments and buttons."""
    for sheet in workbook.sheets:
        if has_letters(sheet.name) and not _DEFAULT_SHEET_NAME.fullmatch(sheet.name):
            package.skip("names of sheets, left as they are", sheet.name)
        for holder in [sheet.root, *sheet.tables]:
            for element in holder.iter(*(f"{{*}}{name}" for name in _SHOWN)):
                for key, limit in _SHOWN[local_name(element)].items():
                    package.add_text(element, key, limit)
        for header in sheet.root.iterfind(".//{*}headerFooter/*"):
            _add_page_header(package, header)
    _add_comments(package)
    _add_controls(package)
    for styles in package.parts_of("styleSheet").values():
        for code in (each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/*")):
            if any(re.search(r"[^\W\d]{4}", text) for text in code.split('"')[1::2]):
                package.skip("number formats with words, left as they are", quoted(code))


def _add_comments(package: Package) -> None:
    for root in package.parts_of("comments").values():
        for comment in root.iter("{*}comment"):
            for string in comment.iterchildren("{*}text"):
                if has_letters(text_of(string)):
                    _add_string(package, string, comment.get("ref", ""))
    for root in package.parts_of("ThreadedComments").values():
        for comment in root.iter("{*}threadedComment"):
            # A mention is stored as an offset into the text, which translation would move.
            if comment.find("{*}mentions") is not None:
                package.skip("comments that mention people, left as they are", comment.get("ref"))
            elif (text := comment.find("{*}text")) is not None:
                package.add_text(text)


def _add_controls(package: Package) -> None:
    """The captions of buttons and check boxes. Excel does not always write them as proper XML."""
    for name, content in package.files.items():
        if name.endswith(".vml") and b"<font" in content:
            try:
                for caption in package.root(name).iter("font"):
                    package.add_text(caption)
            except SmtError:
                package.skip("sheets' buttons and check boxes, left as they are", name)


def _add_page_header(package: Package, header: Element) -> None:
    def write(nodes: list[Node]) -> None:
        text = render(nodes, lambda words: xml_text(words).replace("&", "&&"))
        text = re.sub(r"\0(?=\d)", " ", text).replace("\0", "")
        if package.fits(text, _LONGEST_HEADER, quoted(plain_text(nodes))):
            header.text = text

    nodes = nest(split_out(header.text or "", _HEADER_CODE, _header_event))
    if has_letters(plain_text(nodes)):
        package.add(nodes, write)


def _header_event(code: re.Match[str]) -> Event:
    """A null marks the end of a font's size, so that a space can part it from a digit."""
    if code[1] or code[2]:
        return code[1] or Literal("", code[0])
    return Break(code[0] + "\0" * code[0][1:].isdigit())
