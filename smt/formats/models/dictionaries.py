"""Tables of word translations: our TSV, Moses's `lex.*` and fast_align's `-p`."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from smt.formats.escape import escape
from smt.formats.lines import name_of, read_blocks
from smt.formats.table import Dialect, as_text
from smt.runtime.arrays import Float64s
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike

FAST_ALIGN_NULL = "<eps>"
_NUMBER = rb"[-+]?(?:(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d++)?|inf)"
_NO_ROW = re.compile(rb"(?im)^(?![^\S\n]*+(?:(?:\S++[^\S\n]++){2}%b[^\S\n]*+)?$)" % _NUMBER)


class LinkedWords(NamedTuple):
    """How often two words were linked. None stands for no word, so the other was left unlinked."""

    source: str | None
    target: str | None
    forward: float  # P(target | source)
    reverse: float  # P(source | target)
    links: int


class Rendering(NamedTuple):
    """P(generated | given), where None is NULL."""

    given: str | None
    generated: str
    probability: float


class TableRows(NamedTuple):
    """Rows of a fast_align table. The words stand one to a line, still escaped."""

    given: bytes
    generated: bytes
    probabilities: Float64s


def format_tsv(entries: Iterable[LinkedWords]) -> bytes:
    """A header, and a row for each pair of words. A word like a formula gains an apostrophe."""
    rows = [["source", "target", "p(target|source)", "p(source|target)", "count"]]
    rows += (
        [as_text(source), as_text(target), f"{forward:.6g}", f"{reverse:.6g}", str(links)]
        for source, target, forward, reverse, links in entries
        if source is not None and target is not None
    )
    return Dialect("\t", quoted=True).format(rows).encode()


def format_moses(entries: Iterable[LinkedWords]) -> tuple[bytes, bytes]:
    """`lex.f2e`, with lines of `e f p(e|f)`, and `lex.e2f`, with lines of `f e p(f|e)`."""
    f2e, e2f = [], []
    for entry in entries:
        source, target = (
            "NULL" if word is None else escape(word) for word in (entry.source, entry.target)
        )
        f2e.append(f"{target} {source} {entry.forward:.7f}\n")
        e2f.append(f"{source} {target} {entry.reverse:.7f}\n")
    return "".join(f2e).encode(), "".join(e2f).encode()


def format_fast_align(renderings: Iterable[Rendering]) -> bytes:
    rows = []
    for given, word, chance in renderings:
        condition = FAST_ALIGN_NULL if given is None else escape(given)
        rows.append(f"{condition}\t{escape(word)}\t{math.log(chance):.6g}\n")
    return "".join(rows).encode()


def read_fast_align(path: PathLike, encoding: str | None = None) -> Iterator[TableRows]:
    """The table, a block of rows at a time."""
    lines = 0
    for block in read_blocks(path, encoding):
        if fault := _NO_ROW.search(block):
            number = lines + block.count(b"\n", 0, fault.start()) + 1
            raise SmtError(
                f"{name_of(path)}, line {number}: expected two words and the logarithm of a "
                "probability, as fast_align's -p writes them"
            )
        lines += block.count(b"\n")
        fields = block.split()
        logarithms = np.array(fields[2::3], np.float64)
        if logarithms.max(initial=0) > 1e-6:
            raise SmtError(f"{name_of(path)}: {logarithms.max():g} is no probability's logarithm")
        yield TableRows(b"\n".join(fields[::3]), b"\n".join(fields[1::3]), np.exp(logarithms))
