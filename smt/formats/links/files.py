"""Read word alignments in any format that we know, told apart by their first lines."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from smt.formats.lines import name_of, read_blocks
from smt.formats.links import giza, naacl, records, rwth
from smt.formats.links.alignments import Alignments
from smt.formats.links.links import MarkedLinks
from smt.formats.links.pharaoh import map_parsed, parse_links
from smt.formats.table import as_text, without_guard
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike
from smt.runtime.job import SERIAL, Job

_LINES_INSPECTED = 20
_ONLY_LINKS = re.compile(rb"(?:\s*+\d++[-?p]\d++)++\s*")
_BARS = re.compile(rb"\|\|\|(?<!\S...)(?!\S)")  # A search for a literal start is quick.
# It ends a cell whose apostrophe smt added. A heading or a column would break other tools' readers.
_GUARDED = " "
_SPREADSHEET_QUOTES = re.compile(rb'"(?! )((?:[^"]|"")*+)"')


def read_alignments(
    path: PathLike, encoding: str | None = None, *, job: Job = SERIAL
) -> Alignments:
    """Read `i-j` links, NAACL, RWTH, GIZA++, JSON, or columns of source, target and links.

    Columns are set off by tabs, or by `|||` as in the output of fast_align's `-s` and `-f`.
    """
    name = name_of(path)
    head, blocks = first_lines(read_blocks(path, encoding))
    if head and giza.HEADER.match(head[0]):
        return giza.parse_giza(lines_of(blocks), name)
    if head and rwth.HEADER.match(head[0]):
        return rwth.parse_rwth(lines_of(blocks), name)
    if head and records.START.match(head[0]):
        return records.parse_records(lines_of(blocks), name)
    uncommented = [line for line in head if not line.startswith(b"#")]
    if 2 * sum(bool(naacl.LINK.fullmatch(line)) for line in uncommented) > len(uncommented):
        return naacl.parse_naacl(b"".join(blocks), name)
    others = [line for line in head if not _ONLY_LINKS.fullmatch(line)]
    if any(line.count(b"\t") >= 2 for line in others):
        return _parse_columns(map(_cells, lines_of(blocks)), name)
    if bars := max((len(_BARS.findall(line)) for line in others), default=0):
        rows = map(_BARS.split, lines_of(blocks))
        if bars == 1:
            return Alignments(name, parse_links(b"".join(row[0] + b"\n" for row in rows), name))
        return _parse_columns(rows, name)
    try:
        parts = map_parsed(MarkedLinks.ordered, zip(blocks), [name], job)
        return Alignments(name, MarkedLinks.join(parts))
    except SmtError as error:
        if others != head:
            raise
        known = "NAACL, RWTH, GIZA++ A3.final, JSON, and source, target and links set off by tabs"
        raise SmtError(f"{error}. The other formats are {known}") from None


def first_lines(blocks: Iterator[bytes]) -> tuple[list[bytes], Iterator[bytes]]:
    """The first few lines that are not blank, and all the blocks again."""
    seen: list[bytes] = []
    head: list[bytes] = []
    while len(head) < _LINES_INSPECTED and (block := next(blocks, None)):
        seen.append(block)
        head += filter(bytes.strip, block.split(b"\n"))
    return head[:_LINES_INSPECTED], chain(seen, blocks)


def lines_of(blocks: Iterable[bytes]) -> Iterator[bytes]:
    return chain.from_iterable(block[:-1].split(b"\n") for block in blocks)


def _parse_columns(rows: Iterator[list[bytes]], name: str) -> Alignments:
    """Source, target and links; any further columns, such as a score, are passed over."""
    top = list(islice(rows, _LINES_INSPECTED))
    headings = _count_headings(top)
    if not headings:
        _refuse_title(top, name)
    source, target, links, lines = bytearray(), bytearray(), bytearray(), []
    for line, row in enumerate(chain(top[headings:], rows), headings + 1):
        # An editor may strip the tab before an empty last column.
        cells = [cell + b"\n" for cell in [*row, b"", b""][:3]]
        links += cells[2]
        if len(row) > 1:
            source += cells[0]
            target += cells[1]
            lines.append(line)
        elif row[0].strip():
            raise SmtError(f"{name}, line {line}: expected three columns: source, target, links")
    pair_lines = np.array(lines, np.int64)
    marked = parse_links(bytes(links), name, headings + 1).take(pair_lines - headings - 1)
    return Alignments(name, marked, text=(bytes(source), bytes(target)), lines=pair_lines)


def _count_headings(rows: list[list[bytes]]) -> int:
    """The rows down to the last one that has words in place of links, before any that has links."""
    headings = 0
    for line, row in enumerate(rows, 1):
        cell = row[2].strip() if len(row) > 2 else b""
        # A stray tab pushes the links to the right, and must not make a heading of their row.
        if re.search(rb"\d\S\d", cell) or any(map(_ONLY_LINKS.fullmatch, row[3:])):
            return headings
        headings = line if re.search(rb"[^\W\d]|[\x80-\xff]", cell) else headings
    return min(headings, 1)  # Words all the way down are in the wrong column, and are reported.


def _refuse_title(rows: list[list[bytes]], name: str) -> None:
    """A spreadsheet pads a title with tabs, and so it looks like a pair that has no target."""
    filled = ((line, row) for line, row in enumerate(rows, 1) if b"".join(row).strip())
    line, row = next(filled, (0, []))
    if row and not b"".join(row[1:]).strip():
        raise SmtError(
            f"{name}, line {line} has only a first column, so it may be a title or a pair; put a "
            "row of headings (source, target, links) above the first pair"
        )


def _cells(line: bytes) -> list[bytes]:
    cells = line.split(b"\t")
    return [_from_cell(cell) if cell.startswith((b'"', b"'")) else cell for cell in cells]


def _from_cell(cell: bytes) -> bytes:
    """In tokenised text a space follows an opening quote; a spreadsheet's has none."""
    if quoted := _SPREADSHEET_QUOTES.fullmatch(cell):
        cell = quoted[1].replace(b'""', b'"')
    is_ours = cell.startswith(b"'") and cell.endswith(_GUARDED.encode())
    return without_guard(cell.decode()).encode() if is_ours else cell


def format_columns(rows: Iterator[tuple[str, ...]]) -> Iterator[bytes]:
    """TSV that reads back the same. Tools find as many tokens, and spreadsheets no formula."""
    top = list(islice(rows, 1))
    if top and not top[0][1]:  # Without a target, the first row could be taken for a title.
        top.insert(0, ("source", "target", "links"))
    return (b"\t".join(map(_to_cell, row)) + b"\n" for row in chain(top, rows))


def _to_cell(text: str) -> bytes:
    guarded = as_text(text)
    cell = (guarded + _GUARDED * (guarded != text)).encode()
    return b'"%s"' % cell.replace(b'"', b'""') if _SPREADSHEET_QUOTES.fullmatch(cell) else cell
