"""Find the header of a table, and its columns of sentences."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from smt.formats.bitext.units import (
    DRAFT,
    MATCH,
    REVIEW_COLUMNS,
    SOURCE,
    TARGET,
    Units,
    with_drafts_marked,
)
from smt.formats.lines import is_regular, name_of, read_text, whole_lines
from smt.formats.table import HEADER_ROWS, Row, Survey, over_its_columns, usual_width, without_guard
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike
from smt.text.languages.labels import matching, meaning_of

log = logging.getLogger(__name__)

_LETTER = re.compile(r"[^\W\d_]")
# An address, Tatoeba's credit, or a number or time such as 1e-5 or 2020-01-31T10:00Z.
_NOT_PROSE = re.compile(r"https?://\S+|CC-BY .*|-?\d[\d\WeETZ]*")
_SAMPLE_ROWS = 200
# Headings of the tables that smt writes. Only there is an apostrophe a guard against formulas.
_OWN_HEADINGS = set(REVIEW_COLUMNS), {"p(target|source)", "p(source|target)"}


def table_units(
    path: PathLike,
    blocks: Iterator[str],
    usual: str,
    wanted: Sequence[str | None],
    encoding: str | None,
) -> Units:
    """The rows in the `blocks` of a table, labelled by its header or else by column number."""
    name, survey = name_of(path), Survey(usual)
    if is_regular(path):
        lines = whole_lines(read_text(path, encoding), name, normalize=False)
        for block in lines:
            is_in_field = block.count('"') % 2
            survey.add(block + next(lines, "") if is_in_field else block)
        if survey.is_mixed:
            log.warning("%s quotes only some of its fields, so all quotation marks are text", name)
        return row_units(survey.dialect().rows(blocks, name), name, wanted)
    # Only what has come is read ahead, so that a pipe is answered line by line.
    first = next(blocks, "")
    rows = _piped_rows(chain([first], blocks), survey, name)
    ahead = first.count("\n")
    return row_units(rows, name, wanted, min(ahead, _SAMPLE_ROWS))


def _piped_rows(blocks: Iterator[str], survey: Survey, name: str) -> Iterator[Row]:
    """A pipe cannot be read twice, so its quoting is undone from the block that first shows it."""
    above = 0
    for block in blocks:
        survey.add(block)
        dialect = survey.dialect()
        yield from dialect.rows(chain([block], blocks if dialect.quoted else ()), name, above)
        above += block.count("\n")


def row_units(
    rows: Iterator[Row], name: str, wanted: Sequence[str | None], ahead: int = _SAMPLE_ROWS
) -> Units:
    """The first `ahead` rows show where the header is, and which columns hold text."""
    sample = list(islice(rows, ahead))
    names = [each for each in wanted if each]
    header: Row = []
    above = 0
    if (at := header_row(sample, names)) is not None:
        above = at + 1
        header, sample = [cell.strip() for cell in sample[at]], sample[above:]
    header = over_its_columns(header, sample)
    width = max(len(header), usual_width(sample))
    labels = _labels(header, sample, width, names)
    if not header and len(labels) == 2 and not any(each.isdecimal() for each in names):
        labels = dict(zip(labels, (SOURCE, TARGET)))
    stamps = {header.index(DRAFT): DRAFT} if {*REVIEW_COLUMNS, DRAFT} <= set(header) else {}
    units = _labelled(enumerate(chain(sample, rows), above + 1), labels | stamps, width, name)
    if any(headings <= set(header) for headings in _OWN_HEADINGS):
        units = ({label: without_guard(text) for label, text in unit.items()} for unit in units)
    if stamps:
        units = (with_drafts_marked(unit, unit.pop(DRAFT)) for unit in units)
    return Units(units, next(iter(labels.values()), None), at_hand=len(sample))


def header_row(sample: list[Row], names: list[str]) -> int | None:
    """The row that names languages, or the columns that the user asked for."""
    for number, row in enumerate(sample[:HEADER_ROWS]):
        cells = [cell.strip() for cell in row if len(cell) < 100]
        meanings = {"id" if cell.lower() == "id" else meaning_of(cell) for cell in cells} - {None}
        named = sum(bool(matching(each, cells)) for each in names if not each.isdecimal())
        by_own_name = named and (len(row) == 1 or not all(map(meaning_of, names)))
        alone = len(row) == 1 and usual_width(sample) > 1
        if set(REVIEW_COLUMNS) <= set(cells):
            return number
        if not alone and (len(meanings) > 1 or named > 1 or (by_own_name and named == len(names))):
            return number
    # A word at the top of a column of numbers is a heading, whatever it says.
    width = usual_width(sample)
    full = [number for number, row in enumerate(sample) if len(row) == width and all(row)]
    if len(full) > 2:
        top, *rest = (sample[number] for number in full)
        numbered = any(all(row[column].isdigit() for row in rest) for column in range(width))
        if numbered and all(map(_LETTER.search, top)):
            return full[0]
    return None


def _labels(header: Row, sample: list[Row], width: int, names: list[str]) -> dict[int, str]:
    """The columns that the user may mean."""
    if names and all(each.isdecimal() for each in names):
        numbered = {int(each) - 1 for each in names if 0 < int(each) <= width}
        columns = numbered | set(_prose_columns(sample, width))
        return {column: str(column + 1) for column in sorted(columns)}
    labels = {column: str(column + 1) for column in range(width)}
    labels |= {
        column: cell for column, cell in enumerate(header) if header.count(cell) == 1 and cell
    }
    if set(REVIEW_COLUMNS) <= set(header):
        own = *REVIEW_COLUMNS, DRAFT, MATCH
        labels = {column: label for column, label in labels.items() if label not in own}
    known = [column for column, label in labels.items() if meaning_of(label)]
    named = [column for column, label in labels.items() if any(matching(n, [label]) for n in names)]
    columns = set(known if len(known) > 1 else _prose_columns(sample, width)) | set(named)
    return {column: labels[column] for column in sorted(columns & labels.keys())}


def _prose_columns(sample: list[Row], width: int) -> list[int]:
    """Those that hold words, rather than numbers, addresses or one repeated tag."""
    rows = [row for row in sample if len(row) >= width and any(row)]
    if width <= 2:
        worded = [n for n in range(width) if not all(row[n].isdigit() for row in rows)]
        return worded or list(range(width))
    columns = []
    for column in range(width):
        cells = [row[column] for row in rows]
        prose = [cell for cell in cells if _LETTER.search(cell) and not _NOT_PROSE.fullmatch(cell)]
        repeated = len(cells) > 2 and len(set(cells)) == 1
        if 2 * len(prose) > len(cells) and not repeated:
            columns.append(column)
    return columns


def _labelled(
    rows: Iterable[tuple[int, Row]], labels: dict[int, str], width: int, name: str
) -> Iterator[dict[str, str]]:
    columns = list(labels.items())
    for number, row in rows:
        if len(row) != width:
            if any(cell.strip() for cell in row[width:]):
                raise SmtError(
                    f"{name}, row {number}: {len(row)} cells where the other rows have {width}; "
                    "take out the extra separator or, in a CSV, put its sentence in quotation marks"
                )
            row = row + [""] * width
        yield {label: row[column] for column, label in columns}
