"""A token to a line, with a blank line after each sentence: CoNLL-U, and BIO columns."""

import re
from collections.abc import Sequence
from itertools import chain

from smt.labels.bio import is_bio
from smt.runtime.errors import SmtError

CONLLU = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_LABELS = ["UPOS", "XPOS", "FEATS", "DEPREL"]
_ID = re.compile(r"\d+([-.]\d+)?")
_BLANKS = {"_", "-", ""}


class Columns:
    """A file's words and labels. Comments, multiword tokens and empty nodes stay as they are."""

    def __init__(self, lines: list[str], name: str) -> None:
        self.name, self._lines = name, lines
        rows = [line for line in lines if line.strip() and not _is_heading(line)]
        spaced = sum(" " in row.strip() and "\t" not in row for row in rows)
        self._separator = " " if 2 * spaced >= len(rows) else "\t"  # A few words hold a space.
        self._width = len(self._fields(rows[0])) if rows else 1
        self._added = 0  # Columns, after the file's own.
        self._sentences = [each for each in self._read() if each]
        ids = [row[0] for sentence in self._sentences for row in sentence.values()]
        self._word = int(self._width > 1 and all(map(_ID.fullmatch, ids)))
        if self._word:
            self._sentences = [
                {number: row for number, row in sentence.items() if row[0].isdecimal()}
                for sentence in self._sentences
            ]
        self._is_conllu = self._word and self._width == len(CONLLU)

    def _fields(self, line: str) -> list[str]:
        if self._separator == "\t":
            return line.rstrip(" ").split("\t")
        return re.findall(r"[^ \t]+", line)

    def _read(self) -> list[dict[int, list[str]]]:
        """Each sentence's rows, by their lines."""
        sentences: list[dict[int, list[str]]] = [{}]
        for number, line in enumerate(self._lines):
            row = self._fields(line)
            fits = len(row) == self._width
            if not line.strip() or line.startswith("-DOCSTART-"):
                sentences.append({})
            elif line.startswith("#") and (not fits or re.match(r"# [^\t]*=", line)):
                continue  # "#" may also be a word.
            elif fits:
                sentences[-1][number] = row
            else:
                raise SmtError(
                    f"{self.name}, line {number + 1}: {len(row)} columns, where the first token "
                    f"has {self._width}; expected a token to a line"
                )
        return sentences

    @property
    def text(self) -> list[list[str]]:
        return self._column(self._word)

    def _column(self, column: int) -> list[list[str]]:
        return [[row[column].strip() for row in each.values()] for each in self._sentences]

    def find(self, name: str | None) -> int:
        """The column of this name or number. The default is UPOS, the last of BIO, or the last."""
        choices = {str(n + 1): n for n in range(self._word + 1, self._width)}
        if self._is_conllu:
            choices = {
                key: n
                for n, own in enumerate(CONLLU)
                if own in _LABELS
                for key in (own, str(n + 1))
            }
        if not choices:
            raise SmtError(f"{self.name} has no column of labels; the labelled file comes first")
        if name is None:
            spans = [n for n in choices.values() if is_bio(chain(*self._column(n)))]
            return choices["UPOS"] if self._is_conllu else max(spans or choices.values())
        if name.upper() not in choices:
            raise SmtError(
                f"{self.name} has no labels in column {name}; choose from {', '.join(choices)}"
            )
        return choices[name.upper()]

    def labels(self, column: int) -> list[list[str]]:
        labels = self._column(column)
        kinds = set(chain(*labels))
        if kinds <= _BLANKS:
            raise SmtError(
                f"column {column + 1} of {self.name} is empty; the labelled file comes first"
            )
        odd = {tag for tag in kinds if not is_bio([tag])}
        bare = {tag.strip('"') for tag in kinds}  # As a spreadsheet may save them.
        if odd and "O" in bare and any(tag[:2] in ("B-", "I-") for tag in bare):
            rows = ((n, row[column].strip()) for each in self._sentences for n, row in each.items())
            number, tag = next(each for each in rows if each[1] in odd)
            raise SmtError(f"{self.name}, line {number + 1}: {tag!r} is not a BIO tag")
        return labels

    def put(self, source: "Columns", column: int, labels: Sequence[Sequence[str]]) -> None:
        """Fill the source's column, where that means the same here, or else add one."""
        place = column - source._word + self._word
        if self._is_conllu and not source._is_conllu:
            raise SmtError(f"{self.name} is CoNLL-U, so {source.name} must be too")
        if not self._is_conllu:
            old = set(chain(*self._column(place))) if place < self._width else {"none"}
            if not (old <= _BLANKS or (is_bio(old) and is_bio(chain(*labels)))):
                place = self._width + self._added
                self._added += 1
        for sentence, own in zip(self._sentences, labels):
            for (number, row), label in zip(sentence.items(), own):
                row[place : place + 1] = [label]
                self._lines[number] = self._separator.join(row)

    def lines(self) -> list[str]:
        return self._lines


def _is_heading(line: str) -> bool:
    return line.startswith(("#", "-DOCSTART-"))
