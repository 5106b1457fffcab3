"""CoNLL-U treebanks. Each sentence is there as text and as tokens."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from smt.formats.bitext.units import Units
from smt.formats.lines import name_of, read_lines
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike

_TEXT = re.compile(r"#\s*text\s*=\s*(.*)")
# A word's number; a range, for a token that stands for several words; or an empty node's decimal.
_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
_MISC = 9  # The column.


def read_conllu(path: PathLike, encoding: str | None = None) -> Units:
    return Units(_rows(path, encoding))


def _rows(path: PathLike, encoding: str | None) -> Iterator[dict[str, str]]:
    numbered = enumerate(map(str.strip, read_lines(path, encoding)), 1)
    for is_sentence, lines in groupby(numbered, lambda line: bool(line[1])):
        if is_sentence and (row := _sentence(lines, name_of(path)))["tokens"]:
            yield row


def _sentence(lines: Iterable[tuple[int, str]], name: str) -> dict[str, str]:
    """With no `# text`, the tokens make it: "du" and not its words, "de le"."""
    text, surface, words, covered = "", "", [], 0
    for number, line in lines:
        if line.startswith("#"):
            text = stated[1] if (stated := _TEXT.match(line)) else text
            continue
        cells = line.split("\t") if "\t" in line else re.split(" {2,}", line)
        if len(cells) < 2 or not (found := _ID.fullmatch(cells[0])):
            raise SmtError(f"{name}, line {number}: expected a word's number, a tab and the word")
        first, mark, last = found.groups()
        if not mark:  # Links count words, as the ids do. A word such as "t ex" stays one token.
            words.append("\xa0".join(cells[1].split()) or "\xa0")
        if mark != "." and int(first) > covered:
            is_joined = len(cells) > _MISC and "SpaceAfter=No" in cells[_MISC].split("|")
            surface += cells[1] + " " * (not is_joined)
            covered = int(last or first)
    return {"text": text or surface.rstrip(), "tokens": " ".join(words)}
