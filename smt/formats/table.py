"""CSV and TSV, whatever the separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from typing import NamedTuple

from smt.formats.bitext.units import REVIEW_COLUMNS
from smt.formats.lines import MAX_LINE_CHARACTERS
from smt.runtime.errors import SmtError

Row = list[str]
HEADER_ROWS = 20  # How far down a header may stand, below a title.

_DECLARATION = re.compile(r"sep=(.)\r?\n")
# A spreadsheet may trim spaces and quotes first. A lone sign or a number is no formula.
_FORMULA = re.compile(r"""(?:'+|\s*"?)(?:[=@].|[+-](?![\d.,]*\Z))""", re.DOTALL)
# These find a quotation mark first and then look behind it, which is far quicker.
_FIELD = re.compile(r'"(?<![^\n\t;,| ]")(?:[^"]++|"")*+"(?![^\n\r\t;,|])')
_OPENING, _CLOSING = r'"(?<![^\n\t]")', r'"(?![^\n\r\t])'  # Of a field between tabs.
_TAB_FIELD = re.compile(rf'{_OPENING}((?:[^"]++|"")*+){_CLOSING}')
_R_FIELD = re.compile(rf'{_OPENING}[^"\t\n]*+(?:(?<=\\)"(?![\n\r\t])[^"\t\n]*+)++{_CLOSING}')

csv.field_size_limit(MAX_LINE_CHARACTERS)


class Dialect(NamedTuple):
    separator: str
    quoted: bool  # False for a TSV in which a quotation mark is an ordinary character.
    declaration: str = ""  # Excel's `sep=;` line, if the file has one.
    spaced: bool = False  # Whether a space follows each separator, before a field's opening quote.
    backslashed: bool = False  # Whether a quotation mark in a field is escaped, as R does it.

    def rows(self, blocks: Iterable[str], name: str, above: int = 0) -> Iterator[Row]:
        """The rows in blocks of whole lines, which have so many lines `above` them."""
        if self.backslashed:
            blocks = (_R_FIELD.sub(_with_doubled_quotes, block) for block in blocks)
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
                f"{name}, line {above + start + bool(self.declaration)}: broken quoting ({error}); "
                'a quoted field must end with ", and a " inside it is written twice'
            ) from None

    def format(self, rows: Iterable[Row], newline: str = "\n") -> str:
        if not self.quoted:
            return self.declaration + "".join(self.separator.join(row) + newline for row in rows)
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator=newline).writerows(rows)
        return self.declaration + text.getvalue()


def _with_doubled_quotes(field: re.Match[str]) -> str:
    return field[0][:-1].replace('\\"', '""') + '"'


class Survey:
    """What a table shows of its dialect. The counts add up, so every line has its say."""

    def __init__(self, usual: str) -> None:
        """`usual` is the separator that the file's name suggests."""
        self._usual = usual
        self._first_line = ""
        self._widths: dict[str, Counter[int]] = {separator: Counter() for separator in "\t;,|"}
        self._signs: Counter[str] = Counter()  # Counts of fields and rows, by how they look.

    def add(self, block: str) -> None:
        """Count a block of whole lines."""
        self._first_line = self._first_line or block[: block.find("\n") + 1]
        lines = block.count("\n") or 1
        if self._usual == "\t" or "\t" in block:
            self._count_quotes(block)
        if self._usual == "\t" and 4 * block.count("\t") >= lines:
            self._signs["rows"] += lines
            self._widths["\t"][1] += lines
            return
        text = _FIELD.sub("\0", block)
        rows = [line for line in text.split("\n") if line.strip("\r\t;,|")]
        self._signs["rows"] += len(rows)
        for separator, widths in self._widths.items():
            if separator in text:
                widths.update(filter(None, map(str.count, rows, repeat(separator))))
                spaced, tight = (text.count(separator + field) for field in (" \0", "\0"))
                self._signs[f"space after {separator}"] += spaced - tight

    def dialect(self) -> Dialect:
        """The one under which most rows agree on a width of two or more."""
        if declared := _DECLARATION.match(self._first_line):
            return Dialect(declared[1], True, declared[0])
        if "\t".join(REVIEW_COLUMNS) in self._first_line:
            return Dialect("\t", True)
        signs, widths = self._signs, self._widths
        agreeing = {each: max(counts.values(), default=0) for each, counts in widths.items()}
        separator = max(agreeing, key=agreeing.__getitem__)
        if 2 * agreeing[separator] < max(signs["rows"], 1):
            # Where a spreadsheet separates with semicolons, it saves one column with bare commas.
            is_column = self._usual == "," and 0 < widths[","].total() < 0.75 * signs["rows"]
            separator = ";" if is_column else self._usual
        if separator != "\t":
            return Dialect(separator, True, spaced=signs[f"space after {separator}"] > 0)
        quoted = self._quotes_its_fields()
        return Dialect("\t", quoted, backslashed=quoted and signs["escaped"] > signs["doubled"])

    @property
    def is_mixed(self) -> bool:
        """Whether some fields are quoted in a table that is not."""
        return self._signs["doubled"] > 0 and not self.dialect().quoted

    def _count_quotes(self, block: str) -> None:
        signs = self._signs
        block, escaped = _R_FIELD.subn('"R"', block) if '\\"' in block else (block, 0)
        parts = _TAB_FIELD.split(block)
        rest, fields = "\0".join(parts[::2]), parts[1::2]
        for before, field, after in zip(parts[::2], fields, parts[2::2]):
            if '"' in field:
                signs["doubled"] += 1
            elif "\t" in field and ("\n" in field or before[-1:] != "\t" != after[:1]):
                signs["unclosed"] += 1  # A quotation that runs on into another cell or row.
            elif "\t" in field or "\n" in field:
                signs["with break"] += 1
        signs["escaped"] += escaped
        signs["unclosed"] += len(re.findall(_OPENING, rest))
        signs["bare quotes"] += rest.count('"')
        if not (signs["doubled"] or signs["bare quotes"]):  # Either outweighs these.
            signs["unlike Excel"] += "," in rest or any("," not in field for field in fields)
            signs["quoted rows"] += len(re.findall("\0.*", rest))
            signs["tabbed rows"] += len(re.findall("\t.*", rest))

    def _quotes_its_fields(self) -> bool:
        """Whether a TSV was written as programs write tables, rather than by joining with tabs."""
        signs = self._signs
        if signs["unclosed"]:
            return signs["doubled"] > signs["bare quotes"]  # Then it is a slip, and is reported.
        if signs["doubled"] or signs["bare quotes"]:
            return signs["doubled"] > 0
        like_excel = signs["quoted rows"] and not signs["unlike Excel"]  # It quotes for a comma.
        like_r = 3 * signs["quoted rows"] > 2 * (signs["tabbed rows"] or signs["rows"])
        return bool(signs["with break"] or like_excel or like_r)


def dialect_of(text: str, usual: str) -> Dialect:
    """That of a whole table."""
    survey = Survey(usual)
    survey.add(text)
    return survey.dialect()


def usual_width(rows: Iterable[Row]) -> int:
    """The commonest number of cells in rows that have several, or 1."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return widths.most_common(1)[0][0] if widths else 1


def over_its_columns(header: Row, rows: list[Row]) -> Row:
    """The header, moved a step if the `rows` below begin with numbers that, as in R, have none."""
    is_short = usual_width(rows) == len(header) + 1
    is_numbered = is_short and all(row[0].isdigit() for row in rows if any(row))
    return ["", *header] if header and is_numbered else header


def as_text(cell: str) -> str:
    """Guard against CSV injection: a cell that would run as a formula gains an apostrophe."""
    return "'" + cell if _FORMULA.match(cell) else cell


def without_guard(cell: str) -> str:
    """The inverse of `as_text`. In tokenised text, an apostrophe before a space is a word."""
    guarded = cell[:1] == "'" and cell[1:2] != " " and _FORMULA.match(cell, 1)
    return cell[1:] if guarded else cell
