"""CSV and TSV, whatever the separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from smt.formats.lines import MAX_LINE_CHARACTERS
from smt.runtime.errors import SmtError

Row = list[str]
HEADER_ROWS = 20  # How far down a header may stand, below a title.

_SAMPLE_ROWS = 200
_DECLARATION = re.compile(r"sep=(.)\r?\n")
# A spreadsheet may trim spaces and quotes first. A lone sign or a number is no formula.
_FORMULA = re.compile(r"""(?:'+|\s*"?)(?:[=@].|[+-](?![\d.,]*\Z))""", re.DOTALL)
_FIELD_IN_QUOTES = r'(?:^|\t)"(?:[^"]|"")*+"(?=\t|\r?$)'

csv.field_size_limit(MAX_LINE_CHARACTERS)


class Dialect(NamedTuple):
    separator: str
    quoted: bool  # False for a TSV in which a quotation mark is an ordinary character.
    declaration: str = ""  # Excel's `sep=;` line, if the file has one.
    spaced: bool = False  # Whether a space follows each separator, before a field's opening quote.

    def rows(self, blocks: Iterable[str], name: str) -> Iterator[Row]:
        """The rows in blocks of whole lines."""
        lines = chain.from_iterable(io.StringIO(block, newline="\n") for block in blocks)
        if self.declaration:
            next(lines)
        if not self.quoted:
            yield from (line.rstrip("\r\n").split(self.separator) for line in lines)
            return
        reader = csv.reader(
            lines, delimiter=self.separator, skipinitialspace=self.spaced, strict=True
        )
        start = 1
        try:
            for row in reader:
                start = reader.line_num + 1
                yield row
        except csv.Error as error:
            raise SmtError(
                f"{name}, line {start + bool(self.declaration)}: broken quoting ({error}); "
                'a quoted field must end with ", and a " inside it is written twice'
            ) from None

    def format(self, rows: Iterable[Row], newline: str = "\n") -> str:
        if not self.quoted:
            return self.declaration + "".join(self.separator.join(row) + newline for row in rows)
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator=newline).writerows(rows)
        return self.declaration + text.getvalue()


def dialect_of(sample: str, usual: str) -> Dialect:
    """The dialect under which the first rows agree best on a width of two or more."""
    if declared := _DECLARATION.match(sample):
        return Dialect(declared[1], True, declared[0])
    tabs = Dialect("\t", _quotes_its_fields(sample))
    if usual == "\t" and "\t" in sample:
        return tabs
    dialects = [tabs, *(Dialect(separator, True) for separator in ";,|")]
    dialects += [Dialect(each, True, spaced=True) for each in ";," if f'{each} "' in sample]
    best = max(dialects, key=lambda dialect: _agreement(dialect, sample))
    if _agreement(best, sample) >= 0.5:
        return best
    if usual == "\t":
        return tabs
    # Where a spreadsheet separates with semicolons, it saves one column with its commas bare.
    widths = Counter(min(len(row), 2) for row in _first_rows(Dialect(usual, True), sample))
    return Dialect(";" if 0 < widths[2] < 3 * widths[1] else usual, True)


def usual_width(rows: Iterable[Row]) -> int:
    """The commonest number of cells in rows that have several, or 1."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return widths.most_common(1)[0][0] if widths else 1


def _first_rows(dialect: Dialect, sample: str) -> list[Row]:
    rows: list[Row] = []
    try:
        rows.extend(islice(filter(any, dialect.rows([sample], "")), _SAMPLE_ROWS))
    except SmtError:
        rows.append([])
    return rows


def _agreement(dialect: Dialect, sample: str) -> float:
    rows = _first_rows(dialect, sample)
    width = usual_width(rows)
    return sum(len(row) == width > 1 for row in rows) / max(len(rows), 1)


def _quotes_its_fields(sample: str) -> bool:
    """Whether a TSV was written as spreadsheets write it, rather than by joining with tabs.

    Then every field that opens with a quotation mark is closed properly, and either all rows
    have such fields or one holds something that needed them.
    """
    fields = re.findall(_FIELD_IN_QUOTES, sample, re.MULTILINE)
    rest = re.sub(_FIELD_IN_QUOTES, "\t", sample, flags=re.MULTILINE)
    # The sample may end inside a field.
    if not fields or re.search(r'(?:^|\t)"(?![^"\t]*\Z)', rest, re.MULTILINE):
        return False
    insides = [field.lstrip("\t")[1:-1] for field in fields]
    if any("\t" in inside and "\n" in inside for inside in insides):
        return False  # A quotation that runs over several sentences, and so over several rows.
    needed = any('"' in inside or "\n" in inside for inside in insides)
    return needed or not any(map(str.isalpha, rest))


def as_text(cell: str) -> str:
    """Guard against CSV injection: a cell that would run as a formula gains an apostrophe."""
    return "'" + cell if _FORMULA.match(cell) else cell


def without_guard(cell: str) -> str:
    """The inverse of `as_text`. In tokenised text, an apostrophe before a space is a word."""
    guarded = cell[:1] == "'" and cell[1:2] != " " and _FORMULA.match(cell, 1)
    return cell[1:] if guarded else cell
