"""How a model turns a line into tokens. It is stored with the model, so every command agrees."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from smt.runtime.errors import SmtError
from smt.runtime.files.store import Bundle
from smt.text.corpus import Corpus
from smt.text.raw.truecase import Truecaser
from smt.text.sentences import Sentences
from smt.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from smt.text.raw.tokenizer import Tokenizer

SPACE = "<space>"
UNITS = ("words", "tokens", "characters")


@dataclass(frozen=True)
class Splitter:
    """Into `words` at white space, the translator's `tokens`, or `characters` and spaces."""

    unit: str = "words"  # "words", "tokens" or "characters".
    language: str | None = None  # The tokeniser's.
    truecaser: Truecaser | None = field(default=None, repr=False)  # Recases a first word.

    @classmethod
    def for_raw_text(cls, corpus: Corpus, language: str | None = None) -> "Splitter":
        """Tokenise as the translator does, and truecase by this corpus's usage."""
        return cls("tokens", language, Truecaser.train(cls("tokens", language).split(corpus)))

    @classmethod
    def for_known_words(cls, words: list[str], language: str | None = None) -> "Splitter":
        """The same, but the usual spelling of a word is its first in this list."""
        usual = {word.lower(): word for word in reversed(words)}
        return cls("tokens", language, Truecaser(Vocabulary(usual.values()), Vocabulary(usual)))

    def split(self, corpus: Corpus) -> Corpus:
        if self.unit == "words":
            return corpus
        if self.unit == "characters":
            return _characters(corpus)
        tokens = self._tokenizer.tokenize(corpus)
        return self.truecaser.apply(tokens) if self.truecaser else tokens

    def join(self, tokens: list[str]) -> str:
        if self.unit == "characters":
            return "".join(" " if token == SPACE else token for token in tokens)
        return " ".join(tokens)

    def to_bundle(self) -> Bundle:
        parts = {"truecaser": self.truecaser.to_bundle()} if self.truecaser else {}
        return Bundle({"unit": self.unit, "language": self.language}, parts=parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Splitter":
        truecaser = Truecaser.from_bundle(bundle.parts["truecaser"]) if bundle.parts else None
        unit, language = bundle.settings["unit"], bundle.settings["language"]
        if unit not in UNITS or not isinstance(language, str | None):
            raise ValueError("the way to split text is unknown")
        return cls(unit, language, truecaser)

    @cached_property
    def _tokenizer(self) -> "Tokenizer":
        from smt.text.raw.tokenizer import Tokenizer  # Its regular expressions are slow to import.

        return Tokenizer(self.language)


WORDS = Splitter("words")
CHARACTERS = Splitter("characters")


def check_one_split(tokenize: bool, characters: bool) -> None:
    if tokenize and characters:
        raise SmtError("give --tokenize or --characters, not both")


def _characters(corpus: Corpus) -> Corpus:
    spelt = corpus.respelt(" ".join([SPACE, *word]) for word in corpus.vocabulary.words)
    words, offsets = spelt.sentences
    begun = spelt.sentences.lengths > 0
    shifts = np.append(0, np.cumsum(begun))
    return spelt.with_sentences(Sentences(np.delete(words, offsets[:-1][begun]), offsets - shifts))
