"""A worksheet's cells, their addresses, and the strings in them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from smt.documents.formats.ooxml.package import beside
from smt.formats.xml import Element, local_name

LAST_COLUMN, LAST_ROW = 1 << 14, 1 << 20

_CORNER = r"(\$?)([A-Za-z]{1,3})?(\$?)(\d{1,7})?"
_AREA = re.compile(f"{_CORNER}(?::{_CORNER})?")
_ADDRESS = re.compile(r"([A-Z]{1,3})\d")
# What XML cannot hold is spelt like `_x000D_`, and so is the `_` of text that looks like that.
_ESCAPE = re.compile(r"_x(?![Dd][89A-Fa-f])([0-9A-Fa-f]{4})_")
_TO_ESCAPE = re.compile(r"[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x(?![Dd][89A-Fa-f])[0-9A-Fa-f]{4}_)")


class Cell(NamedTuple):
    """A cell with text: its own, in `string`, or else a formula's last result."""

    row: int
    column: int
    text: str
    element: Element
    string: Element | None

    def address(self) -> str:
        letters, column = "", self.column
        while column:
            column, letter = divmod(column - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{letters}{self.row}"


class Area(NamedTuple):
    """Rows and columns count from 1, and the last ones are included."""

    sheet: str
    left: int
    top: int
    right: int
    bottom: int


def area_of(sheet: str, reference: str, wider: int = 0, taller: int = 0) -> Area | None:
    """Where a formula serves several cells, its relative references reach so much further."""
    match = _AREA.fullmatch(reference)
    if not match or not (":" in reference or (match[2] and match[4])):
        return None
    fixed_column, last_column, fixed_row, last_row = match.groups()[4 * (":" in reference) :][:4]
    right = _column_number(last_column) + wider * (not fixed_column) if last_column else LAST_COLUMN
    bottom = int(last_row) + taller * (not fixed_row) if last_row else LAST_ROW
    return Area(sheet, _column_number(match[2] or "A"), int(match[4] or 1), right, bottom)


def _column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def text_cells(sheet: Element, shared: dict[str, tuple[Element, str]]) -> Iterator[Cell]:
    """`shared` has the workbook's strings by number. A cell with no address follows the last."""
    row_number, value_tag = 0, beside(sheet, "v")
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        given = row.get("r", "")
        row_number, column = int(given[:8]) if given.isdecimal() else row_number + 1, 0
        for cell in row:
            address = _ADDRESS.match(cell.get("r") or "")
            column = _column_number(address[1]) if address else column + 1
            if (kind := cell.get("t")) not in ("s", "str", "inlineStr"):
                continue
            value = cell.findtext(value_tag) or ""
            if kind == "s":
                string, text = shared.get(value.strip(), (None, ""))
            elif (string := cell.find("{*}is")) is not None:
                text = text_of(string)
            else:
                string, text = cell.find(value_tag), unescape(value)
            if text:
                is_result = cell.find("{*}f") is not None
                yield Cell(row_number, column, text, cell, None if is_result else string)


def text_of(string: Element) -> str:
    """The text of a string, less its phonetic guides."""
    runs = (each for each in string if local_name(each) in ("t", "r"))
    return unescape("".join(text.text or "" for run in runs for text in run.iter("{*}t")))


def unescape(text: str) -> str:
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text)


def escape(text: str) -> str:
    return _TO_ESCAPE.sub(lambda sign: f"_x{ord(sign[0]):04X}_", text)
