"""A format's reader takes bytes and a `ReadOptions`, and returns a `Document` of passages."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import NamedTuple

from smt.documents.formats import FORMATS
from smt.documents.nodes import Literal, Node, Unreadable
from smt.documents.review.assessment import Assessment
from smt.formats.encoding import decode
from smt.formats.skipped import Skipped
from smt.runtime.errors import SmtError
from smt.text.languages.labels import code_of


@dataclass(slots=True)
class Passage:
    """A paragraph, cell or message. The engine fills in its `target`."""

    source: list[Node]
    target: list[Node] = field(default_factory=list)
    spelling: str = ""  # The source with its markup, for formats whose memories keep that.
    assessment: Assessment | None = None  # Made only if an output needs it.
    context: str = ""  # Tells equal sources apart in a memory, as gettext's `msgctxt` does.
    within: "Passage | None" = None  # An earlier passage that makes this needless if `recalled`.
    role: str = ""  # The kind of block, such as "h2", where the format says.
    time: tuple[float, float] | None = None  # When a subtitle starts and ends, in seconds.
    recalled: bool = False  # Whether the memory had its whole `spelling`.

    def recall(self, target: str) -> None:
        """Take this for the translation of the whole `spelling`, inside the same white space."""
        source = self.spelling.strip()
        written = self.spelling.replace(source, target, 1)
        self.target, self.recalled = [Literal(written, written)], True
        self.assessment = Assessment(source, target.strip(), "memory", context=self.context)

    def notes(self) -> list[str]:
        return self.assessment.notes() if self.assessment else []


class Document(NamedTuple):
    passages: list[Passage]
    render: Callable[[], bytes]  # The whole file, once each passage has its target.
    has_notes: bool = False  # Whether it shows each passage's assessment.


@dataclass(frozen=True)
class ReadOptions:
    """The file's name and format, and the user's options."""

    name: str
    format: str
    source_language: str | None = None
    target_language: str | None = None
    encoding: str | None = None
    columns: Sequence[str] = ()
    paragraphs: bool = False
    linked: Sequence[str] = ()  # The places in this file that other files link to.
    skipped: Skipped = field(default_factory=lambda: Skipped("the text"))  # Words left as they are.

    def text(self, data: bytes, declared: str | None = None) -> str:
        return "".join(decode([data], self.name, self.encoding, declared))

    def lines(self, data: bytes) -> tuple[str, str]:
        """The text with line feeds alone, and the line ending to write in their place."""
        text = self.text(data)
        return re.sub(r"\r\r\n|\r\n?", "\n", text), "\r\n" if "\r\n" in text else "\n"

    def is_source(self, language: str) -> bool:
        return self.source_language is not None and _same_language(language, self.source_language)

    def is_target(self, language: str | None) -> bool:
        """Whether a file that declares this language, or none, can take the model's output."""
        wanted = self.target_language
        return not wanted or not language or _same_language(language, wanted)

    def check_target(self, language: str | None) -> None:
        """Refuse a file that declares another target language than the model's."""
        if not self.is_target(language):
            raise SmtError(
                f"{self.name} is a translation into {language}, "
                f"but the model translates into {self.target_language}"
            )


def read_document(data: bytes, reading: ReadOptions) -> Document:
    """The document in `data`, after a warning about whatever its reader passed over."""
    # Importing a parser only now keeps it out of the time that one line takes.
    module = import_module(f"smt.documents.formats.{FORMATS[reading.format][0]}")
    read = getattr(module, f"read_{module.__name__.rpartition('.')[2]}")
    try:
        with Skipped(reading.name) as skipped:
            document: Document = read(data, replace(reading, skipped=skipped))
    except Unreadable as error:
        raise SmtError(f"{reading.name}: {error}") from None
    return document


def _same_language(first: str, second: str) -> bool:
    return (code_of(first) or first) == (code_of(second) or second)
