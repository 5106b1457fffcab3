"""What every bilingual format is read into."""

from collections.abc import Iterator
from typing import NamedTuple

# Labels for sides whose languages the file does not name.
SOURCE, TARGET = "source", "target"


class Units(NamedTuple):
    rows: Iterator[dict[str, str]]
    """One sentence in each of its languages, by the file's own label for the language."""
    source: str | None = None
    """The label that the file calls its source."""
    at_hand: int = 0
    """Rows already read, which can be taken from a pipe without waiting."""
