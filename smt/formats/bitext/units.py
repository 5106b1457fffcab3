"""What every bilingual format is read into."""

import zlib
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple
from unicodedata import normalize

# Labels for sides whose languages the file does not name.
SOURCE, TARGET = "source", "target"
# What a review table has after its two sides. These never hold text to learn from.
REVIEW_COLUMNS = ("origin", "confidence", "warnings", "file")
MATCH = "match"  # The last, with any fuzzy matches.
DRAFT = "draft"  # A further one, with the `stamp_of` a machine translation.


class Units(NamedTuple):
    rows: Iterator[dict[str, str]]  # A sentence in each language, keyed by the file's own labels.
    source: str | None = None  # The label of the source language, if the file says which that is.
    at_hand: int = 0  # Rows already read, which can be taken from a pipe without waiting.


# A "point" is half of a pair whose other half is in another segment. A "protected" code holds
# words that are not to be translated.
Role = Literal["start", "end", "point", "alone", "break", "protected"]


class Code(NamedTuple):
    """Markup inside a segment."""

    role: Role
    name: str = ""  # The same in each language.
    markup: Any = ""  # The element or the text that the file has for it.
    text: str = ""  # What it stands for.
    key: tuple[object, str] = None, ""  # The parent and the label that a pair shares.
    ordered: bool = False  # Must keep its order among ordered codes.

    @property
    def stands_alone(self) -> bool:
        return self.role in ("alone", "break")

    def detached(self) -> "Code":
        """With no hold on the file's tree."""
        return Code(self.role, self.name, text=self.text)


Content = Sequence[str | Code]


class Segment(str):
    """One side of a row, with what a memory needs to know besides its text."""

    __slots__ = "content", "context", "line"

    context: str  # Tells equal sources apart, as gettext's `msgctxt` does.
    content: Content  # Its texts and codes, if it has codes.
    line: int | None  # In the file, if the row lacks a side.

    def __new__(cls, text: str, context: str = "", content: Content = ()) -> "Segment":
        segment = str.__new__(cls, text)
        segment.context, segment.content, segment.line = context, content, None
        return segment


class Untouched(Segment):
    """A machine translation in a review file, which nobody has corrected."""

    __slots__ = ()


def stamp_of(text: str) -> str:
    """It starts with a letter, or a spreadsheet might take it for a number."""
    plain = " ".join(normalize("NFC", text).split())
    return f"x{zlib.crc32(plain.encode(errors='replace')):08x}"


def with_drafts_marked(row: dict[str, str], stamp: str | None) -> dict[str, str]:
    for label, text in row.items() if stamp else ():
        if stamp_of(text) == stamp:
            row[label] = Untouched(text, getattr(text, "context", ""))
    return row


class Concept(dict[str, str]):
    """A termbase's row. It has the best term of each language, and knows their synonyms."""

    def __init__(self, terms: dict[str, list[str]], approved: dict[str, list[str]]) -> None:
        super().__init__({label: next(iter(approved[label]), "") for label in terms})
        self.terms = terms
        self.approved = approved  # Those that a translation may use.
