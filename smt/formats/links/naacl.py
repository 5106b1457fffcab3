"""The files of the 2003 HLT-NAACL shared task: a link a line, and sentences in `<s snum=N>`."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from smt.formats.in_step import count_lines
from smt.formats.links.alignments import Alignments
from smt.formats.links.links import MAX_POSITION, LinkArrays, Links, MarkedLinks, put_link
from smt.formats.links.pharaoh import read_number
from smt.formats.scan import LINE_FEED, is_space, skip_blanks
from smt.runtime.arrays import Bytes, Int64s, split_work
from smt.runtime.errors import SmtError
from smt.runtime.jit.kernel import kernel

LINK = re.compile(rb"\s*\d+\s+\d+\s+\d+(?:\s+[SP])?(?:\s+[\d.][\d.e+-]*)?\s*", re.I)

_MAX_NUMBER = 10**15
_LINKS_AT_ONCE = 50_000
_COMMENT, _SURE, _POSSIBLE = ord("#"), tuple(b"Ss"), tuple(b"Pp")
_IN_CONFIDENCE = tuple(b"0123456789.eE+-")


def parse_naacl(block: bytes, name: str) -> Alignments:
    """Lines of `sentence source target [S|P] [confidence]`. Confidences are not kept."""
    room = count_lines(block)
    sentences, out = np.empty(room, np.int64), MarkedLinks.room_for(room, 0)
    count, line = _parse(np.frombuffer(block, np.uint8), sentences, out.arrays)
    if line < room:
        raise SmtError(
            f"{name}, line {line + 1}: expected a NAACL link, `sentence source target [S|P] "
            f"[confidence]`, with positions up to {MAX_POSITION:,}"
        )
    order = np.argsort(sentences[:count], kind="stable")
    starts = np.flatnonzero(np.diff(sentences[order], prepend=-1))
    links = Links(out.links.source[order], out.links.target[order], np.append(starts, count))
    numbers = sentences[order[starts]]
    return Alignments.from_one_based(name, numbers, MarkedLinks(links, out.sure[order]))


@kernel
def _parse(text: Bytes, sentences: Int64s, out: LinkArrays) -> tuple[int, int]:
    """Return the numbers of links and of lines read."""
    place = count = 0
    for line in range(len(sentences)):
        place = skip_blanks(text, place)
        if text[place] == _COMMENT:
            while text[place] != LINE_FEED:
                place += 1
        elif text[place] != LINE_FEED:
            sentences[count], place = read_number(text, place, _MAX_NUMBER)
            source, place = read_number(text, skip_blanks(text, place), MAX_POSITION)
            target, end = read_number(text, skip_blanks(text, place), MAX_POSITION)
            place = skip_blanks(text, end)
            put_link(out, count, source, target, text[place] not in _POSSIBLE)
            if text[place] in _SURE or text[place] in _POSSIBLE:
                place = skip_blanks(text, place + 1)
            while text[place] in _IN_CONFIDENCE:
                place += 1
            place = skip_blanks(text, place)
            in_range = sentences[count] <= _MAX_NUMBER and max(source, target) <= MAX_POSITION
            if not (in_range and is_space(text[end]) and text[place] == LINE_FEED):
                return count, line
            count += 1
        place += 1
    return count, len(sentences)


def format_naacl(alignments: Alignments, numbers: Int64s) -> Iterator[bytes]:
    kinds = [alignments.marked.shifted(1), *filter(None, [alignments.nulls])]
    for span in split_work(alignments.links.offsets, _LINKS_AT_ONCE):
        parts = (marked.take(np.arange(*span)) for marked in kinds)
        rows = np.hstack([(each.owners, each.source, each.target, sure) for each, sure in parts])
        rows = rows[:, np.lexsort(rows[::-1])]
        rows[0], rows[3] = numbers[span[0] + rows[0]], np.where(rows[3], _SURE[0], _POSSIBLE[0])
        yield b"%d %d %d %c\n" * rows.shape[1] % tuple(rows.T.ravel().tolist())


def format_naacl_text(lines: Iterable[str], numbers: Int64s) -> Iterator[bytes]:
    return (f"<s snum={number}> {line} </s>\n".encode() for number, line in zip(numbers, lines))
