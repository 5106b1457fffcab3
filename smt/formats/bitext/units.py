"""What every bilingual format is read into."""

from collections.abc import Iterator
from typing import NamedTuple

# Labels for sides whose languages the file does not name.
SOURCE, TARGET = "source", "target"
# What a review table has after its two sides. These never hold text to learn from.
REVIEW_COLUMNS = ("origin", "confidence", "warnings", "file")


class Units(NamedTuple):
    rows: Iterator[dict[str, str]]  # A sentence in each language, keyed by the file's own labels.
    source: str | None = None  # The label of the source language, if the file says which that is.
    at_hand: int = 0  # Rows already read, which can be taken from a pipe without waiting.


class Segment(str):
    """One side of a row, with what a memory needs to know besides its text."""

    context: str  # Tells equal sources apart, as gettext's `msgctxt` does.

    def __new__(cls, text: str, context: str = "") -> "Segment":
        segment = super().__new__(cls, text)
        segment.context = context
        return segment


class Concept(dict[str, str]):
    """A termbase's row. It has the best term of each language, and knows their synonyms."""

    def __init__(self, terms: dict[str, list[str]], approved: dict[str, list[str]]) -> None:
        super().__init__({label: next(iter(approved[label]), "") for label in terms})
        self.terms = terms
        self.approved = approved  # Those that a translation may use.
