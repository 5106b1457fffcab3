"""CSV and TSV: the named columns are translated in place."""

import re
from collections.abc import Callable, Sequence

from smt.documents.document import Document, Passage, ReadOptions
from smt.documents.formats.web.html import read_fragment
from smt.documents.prose import has_letters, one_line, prose, render
from smt.formats.encoding import encoding_of, has_byte_order_mark
from smt.formats.table import (
    HEADER_ROWS,
    Dialect,
    Row,
    as_text,
    dialect_of,
    over_its_columns,
    usual_width,
)
from smt.runtime.errors import SmtError
from smt.text.corpora.columns import header_row
from smt.text.languages.labels import matching

TOP_ROWS = 10 * HEADER_ROWS  # So many show which columns there are.

_HTML = re.compile(r"</[a-z]\w*>|<br ?/?>", re.IGNORECASE)


def table_of(data: bytes, reading: ReadOptions) -> tuple[Dialect, list[Row], str]:
    """Its dialect, its rows and its line ending."""
    text = reading.text(data)
    newline = "\r\n" if "\r\n" in text else "\n" if "\n" in text or "\r" not in text else "\r"
    text = text.replace("\r", "\n") if newline == "\r" else text
    dialect = dialect_of(text, "\t" if reading.format == "tsv" else ",")
    return dialect, list(dialect.rows([text], reading.name)), newline


def read_table(data: bytes, reading: ReadOptions) -> Document:
    dialect, rows, newline = table_of(data, reading)
    first, columns = find_columns(rows[:TOP_ROWS], reading) if any(map(any, rows)) else (0, [])
    passages: list[Passage] = []
    cells = [
        (row, column, read_cell(row[column], reading, passages))
        for row in rows[first:]
        for column in columns
        if column < len(row) and has_letters(row[column]) and not row[column].startswith("=")
    ]

    def write() -> bytes:
        for row, column, translated in cells:
            cell = translated()
            if not dialect.quoted and cell != row[column]:
                cell = one_line(cell).replace("\t", " ")
            # A leading sign that the source had too, such as a list's dash, is the author's own.
            own = _opening(cell) == _opening(row[column])
            row[column] = cell if own else as_text(cell)
        # Excel reads a file with no byte-order mark in the system's code page.
        marked = has_byte_order_mark(data) or encoding_of(reading.name, reading.encoding)
        return dialect.format(rows, newline).encode("utf-8-sig" if marked else "utf-8")

    return Document(passages, write)


def read_cell(cell: str, reading: ReadOptions, passages: list[Passage]) -> Callable[[], str]:
    """Add a cell's passages, and return what will give its translation."""
    if _HTML.search(cell):  # As web shops export their descriptions.
        return read_fragment(cell, reading, passages)
    passages.append(passage := Passage(prose(cell)))
    return lambda: render(passage.target)


def _opening(cell: str) -> str:
    return cell.lstrip().lstrip('"')[:1]


def find_columns(rows: list[Row], reading: ReadOptions) -> tuple[int, list[int]]:
    """The first row below the header, and the columns to translate."""
    wanted = list(reading.columns)
    if not wanted and usual_width(rows) == 1:
        wanted = ["1"]
    # A number too large for a column's, such as a year, may be its heading.
    headings = {cell for row in rows[:HEADER_ROWS] for cell in row if len(cell) > 2}
    numbers = [each for each in wanted if each.isdecimal() and each not in headings]
    names = [each for each in wanted if each not in numbers]
    if wanted and not names:
        header = header_row(rows, [])
        return 0 if header is None else header + 1, _numbered(wanted, rows, reading.name)
    names = names or list(filter(None, [reading.source_language]))
    is_list = all(sum(map(bool, row)) < 2 for row in rows)  # Otherwise a lone cell is a title.
    for number, row in enumerate(rows[:HEADER_ROWS]):
        cells = over_its_columns(row, rows[number + 1 :])
        found = [_matches(name, cells) for name in names]
        if names and all(found) and (sum(map(bool, row)) > 1 or is_list):
            columns = {column for each in found for column in each}
            return number + 1, sorted(columns | set(_numbered(numbers, rows, reading.name)))
    top = next((row for row in rows if len(row) == usual_width(rows) and all(row)), rows[0])
    choices = ", ".join(f"{number} ({cell[:30]})" for number, cell in enumerate(top, 1))
    problem = f"{reading.name} has no column {' and '.join(names)}; " if wanted else ""
    raise SmtError(
        f"{problem}name the columns of {reading.name} to translate with --columns; "
        f"its choices are {choices}"
    )


def _matches(name: str, row: Row) -> list[int]:
    found = matching(name, [cell for cell in row if len(cell) < 200])
    return [column for column, cell in enumerate(row) if cell in found]


def _numbered(numbers: Sequence[str], rows: list[Row], name: str) -> list[int]:
    width = max(map(len, rows))
    for number in numbers:
        if not 0 < int(number) <= width:
            raise SmtError(f"{name} has no column {number}; its columns are 1 to {width}")
    return sorted({int(number) - 1 for number in numbers})
