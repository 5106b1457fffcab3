"""Excel workbooks, through openpyxl."""

import warnings
from collections.abc import Iterator
from io import BytesIO
from unicodedata import normalize

import openpyxl
from openpyxl.utils.escape import unescape

from smt.formats.archive import open_archive
from smt.formats.lines import name_of, read_whole
from smt.formats.table import Row
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike

MAX_CELLS = 20_000_000  # Empty ones count, as a tiny file can describe billions.


def read_sheets(path: PathLike) -> dict[str, list[Row]]:
    """The rows of each sheet that has any, all of one width, under its name for messages."""
    name, file = name_of(path), BytesIO(read_whole(path))
    sheets: dict[str, list[Row]] = {}
    with open_archive(file, name), warnings.catch_warnings(action="ignore"):
        cells = 0
        for title, row in _rows(file, name):
            _check_size(cells := cells + len(row) + 1, name)
            while row and not row[-1]:
                row.pop()
            if row:
                sheets.setdefault(f"{name}, sheet {title!r}", []).append(row)
    widths = {title: max(map(len, rows)) for title, rows in sheets.items()}
    _check_size(sum(widths[title] * len(rows) for title, rows in sheets.items()), name)
    return {
        title: [row + [""] * (widths[title] - len(row)) for row in rows]
        for title, rows in sheets.items()
    }


def _rows(file: BytesIO, name: str) -> Iterator[tuple[str, Row]]:
    try:
        for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # Some writers get them wrong.
            for row in sheet.iter_rows():
                texts = ("" if c.value is None or c.data_type == "e" else c.value for c in row)
                yield sheet.title, [normalize("NFC", unescape(str(text))) for text in texts]
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise SmtError(f"{name} is damaged, or no Excel workbook: {error}") from None


def _check_size(cells: int, name: str) -> None:
    if cells > MAX_CELLS:
        raise SmtError(f"{name} has over {MAX_CELLS:,} cells; save its sheets as CSV")
