"""The ARPA text format of backoff language models.

    \\data\\
    ngram 1=COUNT            one line for each order

    \\1-grams:               one section for each order
    LOG10-PROBABILITY  WORDS  [LOG10-BACKOFF]

    \\end\\

Any white space may separate fields, and any text may come before `\\data\\`. Outside this module
logarithms are natural.
"""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from smt.formats.escape import escape, unescape
from smt.formats.in_step import count_lines
from smt.formats.lines import name_of, read_blocks
from smt.formats.models.printing import PackedTexts, write_decimal, write_text
from smt.formats.scan import LINE_FEED, is_space, skip_blanks, token_end
from smt.runtime.arrays import Bytes, Float32s, Int32s
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike
from smt.runtime.jit.kernel import helper, inlined, kernel

UNKNOWN, STOP, START = MARKERS = ("<unk>", "</s>", "<s>")
FOOTER = b"\n\\end\\\n"

_LN_10 = math.log(10)
_LOG_ZERO = -99  # What toolkits write for it.
_LARGEST = 9999
_LARGEST_BACKOFF = 1000 * _LN_10  # Those of all the orders may add up.
_MOST_DIGITS = 100
_POWERS_OF_TEN = 10.0 ** np.arange(-300, 301)
_MINUS, _PLUS, _POINT, _ZERO, _TAB, _SPACE, _SMALL_E = b"-+.0\t e"
_MINUS_INFINITY = tuple(b"-inf")
_HEADING = re.compile(rb"^[ \t]*(\\(?:data\\|end\\|\d{1,9}-grams:))[ \t\r]*\n", re.MULTILINE)
_SIZE = re.compile(rb"\s*ngram\s+(\d{1,9})\s*=\s*(\d{1,18})\s*")
_NOT_ARPA = {
    b"mmap lm http": "a binary file of KenLM's; give the ARPA file that it was built from",
    b"blmt": "a binary file of IRSTLM's; turn it into ARPA with compile-lm --text yes",
}
_PROBLEMS = (
    "",
    "it does not start with a log probability",
    "its log probability is above 0",
    "it has too few words",
    "it has too many words, or its backoff is not a number",
    "its backoff is above 1000",
)


class ArpaBlock(NamedTuple):
    """Lines of one section, not yet parsed."""

    order: int
    text: bytes
    first_line: int
    lines: int


class ArpaEntries(NamedTuple):
    """Word `k` of entry `n` is `text[spans[n, k, 0]:spans[n, k, 1]]`."""

    text: Bytes
    spans: Int32s
    log_probabilities: Float32s
    backoffs: Float32s


def spelling(word: str) -> str:
    """How an ordinary word is written, so that it is not taken for a marker."""
    return escape(word) if word.lstrip("\\") in (*MARKERS, "<UNK>") else word


def word_spelt(written: str) -> str:
    """The ordinary word, in NFC, that a file spells so."""
    written = unicodedata.normalize("NFC", written)
    return unescape(written) if written.lstrip("\\") in (*MARKERS, "<UNK>") else written


class ArpaReader:
    """Cuts a file into chunks, section by section, for any thread to parse."""

    def __init__(self, path: PathLike, encoding: str | None = None) -> None:
        self.name = name_of(path)
        self.sizes: list[int] = []  # As the header declares them.
        self.first_line = ""  # Of any text before the header.
        _refuse_binary(path)
        self._pieces = _pieces(read_blocks(path, encoding, normalize=False))
        self._heading, self._line = b"", 0
        self._skip_preamble()
        self._read_header()

    def section(self, order: int) -> Iterator[ArpaBlock]:
        """The lines up to the next heading."""
        self._heading = b""
        for text, is_heading in self._pieces:
            if is_heading:
                self._heading, self._line = text, self._line + 1
                return
            lines = count_lines(text)
            yield ArpaBlock(order, text, self._line + 1, lines)
            self._line += lines

    def close_section(self, order: int, entries: int) -> None:
        self._expect_section(order + 1)
        if entries != (declared := self.sizes[order - 1]):
            problem = f"{entries:,} {order}-grams end here, but the header says {declared:,}"
            raise self.error(self._line, problem)

    def parse(self, chunk: ArpaBlock) -> ArpaEntries:
        text = np.frombuffer(chunk.text, np.uint8)
        spans = np.empty((chunk.lines, chunk.order, 2), np.int32)
        entries = ArpaEntries(text, spans, *np.zeros((2, chunk.lines), np.float32))
        size, place, problem = _parse(entries)
        if problem:
            line = self.line_at(chunk, place)
            raise self.error(line, f"this is no {chunk.order}-gram: {_PROBLEMS[problem]}")
        scores, backoffs = entries.log_probabilities[:size], entries.backoffs[:size]
        return ArpaEntries(text, spans[:size], scores, backoffs)

    def line_at(self, chunk: ArpaBlock, place: int) -> int:
        return chunk.first_line + chunk.text.count(b"\n", 0, place)

    def error(self, line: int, problem: str) -> SmtError:
        return SmtError(f"{self.name}, line {line}: {problem}")

    def _skip_preamble(self) -> None:
        while self._heading != b"\\data\\":
            for chunk in self.section(0):
                first, _, _ = chunk.text.lstrip().partition(b"\n")
                self.first_line = self.first_line or first.decode().rstrip()
            if not self._heading:
                raise SmtError(f"{self.name} is not a model: it is no folder, and has no \\data\\")
        if self.first_line.startswith(("iARPA", "qARPA")):  # They look alike, but mean otherwise.
            raise SmtError(
                f"{self.name} is in IRSTLM's own {self.first_line[:5]} format; "
                "turn it into ARPA with compile-lm --text yes"
            )

    def _read_header(self) -> None:
        for chunk in self.section(0):
            for number, line in enumerate(chunk.text.split(b"\n"), chunk.first_line):
                if (size := _SIZE.fullmatch(line)) and int(size[1]) == len(self.sizes) + 1:
                    self.sizes.append(int(size[2]))
                elif line.strip():
                    raise self.error(number, f"expected `ngram {len(self.sizes) + 1}=COUNT`")
        if not self.sizes:
            raise self.error(self._line, "expected `ngram 1=COUNT` before this")
        self._expect_section(1)

    def _expect_section(self, order: int) -> None:
        expected = f"\\{order}-grams:" if order <= len(self.sizes) else "\\end\\"
        if not self._heading:
            raise self.error(self._line, f"the file is cut short: it ends before {expected}")
        if self._heading != expected.encode():
            raise self.error(self._line, f"expected {expected}, not {self._heading.decode()}")


def _refuse_binary(path: PathLike) -> None:
    if Path(path).is_file():
        with Path(path).open("rb") as file:
            start = file.read(16)
        for magic, what in _NOT_ARPA.items():
            if start.startswith(magic):
                raise SmtError(f"{name_of(path)} is {what}")


def _pieces(blocks: Iterator[bytes]) -> Iterator[tuple[bytes, bool]]:
    for block in blocks:
        for number, text in enumerate(_HEADING.split(block) if b"\\" in block else [block]):
            if text:
                yield text, number % 2 == 1


@inlined
def _digits(text: Bytes, place: int, value: float) -> tuple[float, int]:
    while _ZERO <= text[np.uint64(place)] <= _ZERO + 9:
        value = 10 * value + (text[np.uint64(place)] - _ZERO)
        place += 1
    return value, place


@helper
def _logarithm(text: Bytes, start: int) -> tuple[float, int]:
    """The base-10 logarithm at `start` as a natural one, or NaN; and where it ends."""
    first = start + (text[start] == _MINUS or text[start] == _PLUS)
    value, end = _digits(text, first, 0.0)
    digits, power = end - first, 0.0
    if text[end] == _POINT:
        value, last = _digits(text, end + 1, value)
        digits, power, end = digits + last - end - 1, float(end + 1 - last), last
    if digits == 0:
        for offset, letter in enumerate(_MINUS_INFINITY):
            if text[start + offset] | 32 != letter:
                return np.nan, end
        return -np.inf, token_end(text, start)
    if text[end] | 32 == _SMALL_E:
        first = end + 1 + (text[end + 1] == _MINUS or text[end + 1] == _PLUS)
        exponent, end = _digits(text, first, 0.0)
        power += -exponent if text[first - 1] == _MINUS else exponent
        digits *= end > first
    value *= _POWERS_OF_TEN[int(min(max(power, -300), 300)) + 300] * _LN_10
    if not (0 < digits <= _MOST_DIGITS and is_space(text[end]) and value < 1e38):
        return np.nan, end
    return -value if text[start] == _MINUS else value, end


@kernel
def _parse(entries: ArpaEntries) -> tuple[int, int, int]:
    """Returns the number of entries and, if a line is wrong, a place in it and its problem."""
    text, spans = entries.text, entries.spans
    size = place = 0
    while place < len(text):
        place = skip_blanks(text, place)
        if text[place] != LINE_FEED:
            value, place = _logarithm(text, place)
            if not value < 1e-4:  # Rounding can leave a certain word just above 0.
                return size, place, 2 if value > 0 else 1
            entries.log_probabilities[size] = min(value, 0)
            for word in range(spans.shape[1]):
                start = skip_blanks(text, place + (text[np.uint64(place)] != LINE_FEED))
                if text[np.uint64(start)] == LINE_FEED:
                    return size, place, 3
                place = token_end(text, start)
                spans[size, word, 0], spans[size, word, 1] = start, place
            place = skip_blanks(text, place)
            if text[place] != LINE_FEED:
                value, place = _logarithm(text, place)
                place = skip_blanks(text, place)
                if np.isnan(value) or text[place] != LINE_FEED:
                    return size, place, 4
                if value > _LARGEST_BACKOFF:
                    return size, place, 5
                entries.backoffs[size] = value
            size += 1
        place += 1
    return size, place, 0


def header(sizes: Sequence[int], comment: str = "") -> bytes:
    """A `comment` starts with #, which KenLM demands."""
    lines = [" ".join(comment.split())] if comment else []
    lines += ["\\data\\", *(f"ngram {order}={size}" for order, size in enumerate(sizes, 1)), ""]
    return "\n".join(lines).encode()


def heading(order: int) -> bytes:
    return f"\n\\{order}-grams:\n".encode()


class ArpaFormatter:
    """Writes entries whose ids number `words`, and then the MARKERS."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = PackedTexts.of([*map(spelling, words), *MARKERS])

    def lines(self, rows: Int32s, log_probabilities: Float32s, backoffs: Float32s) -> Bytes:
        """One line for each row of ids. `backoffs` is empty for the top order."""
        out = self._words.room(rows, 2 * len(rows))
        return out[: _format(self._words, rows, log_probabilities, backoffs, out)]


@helper
def _write_logarithm(value: float, out: Bytes, place: int) -> int:
    value = _LOG_ZERO if np.isinf(value) else max(value / _LN_10, -_LARGEST)
    if abs(value) < 5e-8:
        out[place] = _ZERO
        return place + 1
    return write_decimal(value, 7, out, place)


@kernel
def _format(
    words: PackedTexts, rows: Int32s, scores: Float32s, backoffs: Float32s, out: Bytes
) -> int:
    place = 0
    for entry in range(len(rows)):
        place = _write_logarithm(min(scores[entry], 0.0), out, place)
        for column in range(rows.shape[1]):
            out[np.uint64(place)] = _SPACE if column else _TAB
            place = write_text(words, rows[entry, column], out, place + 1)
        if len(backoffs):
            out[place] = _TAB
            place = _write_logarithm(backoffs[entry], out, place + 1)
        out[place] = LINE_FEED
        place += 1
    return place
