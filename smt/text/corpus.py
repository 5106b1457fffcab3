"""One language's text: a vocabulary, and sentences of its ids."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from smt.formats.lines import block_of
from smt.formats.listlike import ListLike
from smt.runtime.arrays import Array, Bools, Int64s
from smt.runtime.disk import blocks
from smt.runtime.files.output import PathLike
from smt.text.given import Sentence, line_of, listed
from smt.text.letters import Letters
from smt.text.sentences import Sentences
from smt.text.vocabulary import Vocabulary


@dataclass(frozen=True, repr=False, eq=False)
class Corpus(ListLike[list[str]]):
    """Text split at white space. `corpus[n]` lists the tokens of sentence `n`."""

    _unit = "sentence"

    vocabulary: Vocabulary
    sentences: Sentences
    tokenized: bool = False  # Whether an aligner takes these tokens as they are.

    @classmethod
    def from_blocks(cls, blocks: Iterable[bytes]) -> "Corpus":
        vocabulary = Vocabulary()
        parts = (vocabulary.encode(block, grow=True) for block in blocks)
        return cls(vocabulary, Sentences.join(parts))

    @classmethod
    def from_lines(cls, lines: Iterable[Sentence]) -> "Corpus":
        """Text in memory.

        Args:
            lines: Strings, or lists of tokens. A line break in a string counts as a space.
        """
        lines = listed(lines, "a list of sentences")
        kinds = {isinstance(line, str) for line in lines}
        corpus = cls.from_blocks([block_of(map(line_of, lines))])
        if len(kinds) > 1:
            raise TypeError("expected strings or lists of tokens, not some of each")
        return replace(corpus, tokenized=False in kinds)

    @classmethod
    def read(cls, path: PathLike, encoding: str | None = None, raw: bool = False) -> "Corpus":
        """A file of one language.

        Args:
            path, encoding: The file, with a sentence a line, and its encoding if not Unicode.
            raw: Take the text, not the tokens, of a file that has both, as CoNLL-U does.
        """
        from smt.text.corpora.bilingual import read_language  # A translator starts without it.

        return cls.from_blocks(read_language(path, None, encoding, raw))

    @classmethod
    def join(cls, corpora: Sequence["Corpus"]) -> "Corpus":
        """The corpora end to end. The words of the first keep their ids."""
        if len(corpora) == 1:
            return corpora[0]
        vocabulary = Vocabulary()
        parts = (
            corpus.sentences.mapped(vocabulary.ids_of(corpus.vocabulary, grow=True))
            for corpus in corpora
        )
        return cls(vocabulary, Sentences.join(parts))

    def __len__(self) -> int:
        return self.sentences.size

    def _item(self, number: int) -> list[str]:
        return self.vocabulary.decode(self.sentences.sentence(number))

    def take(self, numbers: Array) -> "Corpus":
        return replace(self, sentences=self.sentences.take(numbers))

    def between(self, start: int, stop: int) -> "Corpus":
        """Unlike a slice, this copies no words."""
        return replace(self, sentences=self.sentences.between(start, stop))

    def where(self, keep: Bools) -> "Corpus":
        """The sentences for which `keep` is true, with only their words in the vocabulary."""
        return replace(self.with_sentences(self.sentences.where(keep)), tokenized=self.tokenized)

    def lines(self) -> Iterator[str]:
        """Each sentence, with a space between its tokens."""
        parts = (self.vocabulary.spell(part) for _, part in self.sentences.parts())
        return chain.from_iterable(parts)

    def in_ids_of(self, vocabulary: Vocabulary) -> Sentences:
        """The sentences in another vocabulary, with UNKNOWN for the words that it lacks."""
        return self.sentences.mapped(vocabulary.ids_of(self.vocabulary))

    def spellings(self, tokens: Int64s) -> list[str]:
        """The words at these places, counted through the whole corpus."""
        return self.vocabulary.decode(self.sentences.words[tokens])

    @cached_property
    def letters(self) -> Letters:
        """For tests of every token's spelling."""
        return Letters(self.vocabulary, self.sentences.words)

    def replaced(self, tokens: Int64s | list[int], spellings: Iterable[str]) -> "Corpus":
        """With other words at these places. It shares this vocabulary, which grows."""
        words = self.sentences.words.copy()
        words[tokens] = self.vocabulary.add(spellings)
        return Corpus(self.vocabulary, Sentences(words, self.sentences.offsets))

    def word_counts(self) -> Int64s:
        counts = np.zeros(len(self.vocabulary), np.int64)
        for words in blocks(self.sentences.words):
            np.add.at(counts, words, 1)
        return counts

    def with_sentences(self, sentences: Sentences) -> "Corpus":
        """Other sentences in this vocabulary, less the words that they do not use."""
        used = np.zeros(len(self.vocabulary), np.bool_)
        for words in blocks(sentences.words):
            used[words] = True
        if used.all():
            return Corpus(self.vocabulary, sentences)
        kept = Vocabulary(self.vocabulary.decode(np.flatnonzero(used).astype(np.int32)))
        return Corpus(kept, sentences.mapped(np.cumsum(used, dtype=np.int32) - 1))

    def respelt(self, spellings: Iterable[str]) -> "Corpus":
        """The corpus with word `w` replaced by the tokens (none, one or more) of `spellings[w]`."""
        pieces = Corpus.from_blocks([block_of(spellings)])
        if (pieces.sentences.lengths == 1).all():
            return Corpus(pieces.vocabulary, self.sentences.mapped(pieces.sentences.words))

        def expanded(part: Sentences) -> Sentences:
            tokens = pieces.sentences.take(part.words)
            return Sentences(tokens.words, tokens.offsets[part.offsets])

        parts = (expanded(part) for _, part in self.sentences.parts())
        return Corpus(pieces.vocabulary, Sentences.join(parts))


def tokens_where(corpus: Corpus, test: Callable[[str], bool], among: Bools | None = None) -> Bools:
    """Whether each token, or each `among` some, passes. Each distinct word is tested once."""
    words, passing = corpus.sentences.words, np.full(len(corpus.vocabulary), among is None)
    if among is not None:
        passing[words[among]] = True
    passing[passing] = [*map(test, corpus.vocabulary.decode(np.flatnonzero(passing)))]
    return passing[words]
