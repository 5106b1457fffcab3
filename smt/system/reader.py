"""The source side of a translator: its words, and how its text is cut into tokens."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from unicodedata import normalize

from smt.formats.models.moses_escape import unescape
from smt.runtime.files.store import Bundle
from smt.text.corpus import Corpus
from smt.text.languages.lookup import language_named
from smt.text.raw.tokenizer import Tokenizer
from smt.text.raw.tokens import Tokens
from smt.text.raw.truecase import Truecaser
from smt.text.vocabulary import Vocabulary

_TOKEN = re.compile(r"[^ \t\n\r\f\v\0]+")
# A line that a spreadsheet saved as a cell: in quotes, with its own quotes doubled.
_QUOTED_CELL = re.compile(r'"([^"]*(?:""[^"]*)+)"')
_STRAY_GENITIVE = re.compile(r"(?<=\w)' s\b")  # "The Commission' s", which training mends too.


def _split_at_spaces(line: str) -> list[str]:
    return _TOKEN.findall(line)


@dataclass(frozen=True)
class SourceReader:
    vocabulary: Vocabulary
    truecaser: Truecaser
    languages: tuple[str | None, str | None]
    from_moses: bool = False  # It then reads Moses's escapes, and moves words across any mark.

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.languages[0])

    def tidied(self, lines: Sequence[str]) -> list[str]:
        """With accents composed. After that every character keeps its place, so that spans hold."""
        composed = (normalize("NFC", line).replace("\0", " ") for line in lines)
        if "'s" in language_named(self.languages[0]).enclitics:
            composed = (_STRAY_GENITIVE.sub("'s ", line) for line in composed)
        return [
            " " + cell[1].replace('""', '" ') + " "
            if (cell := _QUOTED_CELL.fullmatch(line))
            else line
            for line in composed
        ]

    def given_tokens(self, lines: Sequence[str]) -> Tokens:
        """Of text that the user has tokenised."""
        lines = [normalize("NFC", line) for line in lines]
        found = _TOKEN.finditer("\n".join(lines))
        spell = unescape if self.from_moses else str
        return Tokens.given(lines, ((spell(each[0]), *each.span()) for each in found))

    def splitting(self, pretokenized: bool) -> Callable[[str], list[str]]:
        return _split_at_spaces if pretokenized else self.tokenizer.split

    def split(self, lines: Sequence[str], pretokenized: bool) -> Corpus:
        """Tokens as in training, with nothing protected."""
        if pretokenized:
            return self.given_tokens(lines).corpus
        return self.truecaser.apply(Tokens.of(self.tidied(lines), self.tokenizer).corpus)

    def to_bundle(self) -> Bundle:
        parts = {"vocabulary": self.vocabulary.to_bundle(), "truecaser": self.truecaser.to_bundle()}
        return Bundle({"languages": self.languages, "from_moses": self.from_moses}, parts=parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "SourceReader":
        source, target = (str(code) if code else None for code in bundle.settings["languages"])
        vocabulary = Vocabulary.from_bundle(bundle.parts["vocabulary"])
        truecaser = Truecaser.from_bundle(bundle.parts["truecaser"])
        return cls(vocabulary, truecaser, (source, target), bool(bundle.settings["from_moses"]))
