"""What a format's reader is told besides the bytes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from smt.formats.encoding import decode
from smt.runtime.errors import SmtError
from smt.text.labels import code_of


@dataclass(frozen=True)
class Reading:
    name: str
    format: str
    source_language: str | None = None
    target_language: str | None = None
    encoding: str | None = None
    columns: Sequence[str] = ()
    paragraphs: bool = False

    def text(self, data: bytes, declared: str | None = None) -> str:
        return "".join(decode([data], self.name, self.encoding, declared))

    def lines(self, data: bytes) -> tuple[str, str]:
        """The text with line feeds alone, and the line ending to write in their place."""
        text = self.text(data)
        return re.sub(r"\r\r\n|\r\n?", "\n", text), "\r\n" if "\r\n" in text else "\n"

    def is_source(self, language: str) -> bool:
        return self.source_language is not None and same_language(language, self.source_language)

    def check_target(self, language: str | None) -> None:
        """Refuse to fill a file with a language other than the one that it says it wants."""
        if self.target_language and language and not same_language(language, self.target_language):
            raise SmtError(
                f"{self.name} is a translation into {language}, "
                f"but the model translates into {self.target_language}"
            )


def same_language(first: str, second: str) -> bool:
    return (code_of(first) or first) == (code_of(second) or second)
