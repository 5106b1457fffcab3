"""The sentences that links refer to."""

import os
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from smt.align.aligner import tokens_of
from smt.formats.bitext.snum import check_numbers
from smt.formats.in_step import check_same_length
from smt.formats.lines import is_regular, name_of
from smt.formats.links.alignments import Alignments
from smt.runtime.arrays import Array, Int64s
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike
from smt.runtime.job import Job
from smt.text.corpora.bilingual import is_bilingual, read_language
from smt.text.corpora.sources import Corpora
from smt.text.corpus import Corpus
from smt.text.parallel import Languages, ParallelCorpus

TextInput = ParallelCorpus | PathLike | tuple[PathLike, PathLike]


@dataclass(frozen=True)
class LinkedText:
    name: str
    corpus: ParallelCorpus
    numbers: Int64s | None = None  # Each pair's number, where its file names them.
    files: tuple[PathLike, ...] = ()
    encoding: str | None = None

    @classmethod
    def read(cls, text: TextInput, encoding: str | None = None) -> "LinkedText":
        """Two sides, or one bilingual file, which may be named twice."""
        if isinstance(text, ParallelCorpus):
            return cls("the text", text)
        if isinstance(text, str | os.PathLike):
            corpus = Corpora([text], encoding=encoding).read()
            _check_not_empty(text, corpus.source)
            return cls(name_of(text), corpus, None, (text,), encoding)
        if not isinstance(text, tuple | list) or len(text) != 2:
            raise TypeError("expected text as two files, source and target, or a ParallelCorpus")
        if text[0] == text[1] and (not is_regular(text[0]) or is_bilingual(text[0])):
            return cls.read(text[0], encoding)
        read = partial(_read_side, encoding=encoding)
        (numbers, source), (others, target) = Job.current().map(read, text)
        first, second = map(name_of, text)
        check_same_length(first, len(source), second, len(target))
        check_numbers(first, numbers, second, others)
        named = np.array(numbers or others, np.int64) if numbers or others else None
        return cls(first, ParallelCorpus(source, target), named, tuple(text), encoding)

    @classmethod
    def inside(cls, alignments: Alignments) -> "LinkedText | None":
        """The sentences that a file of alignments carries with it."""
        if alignments.text is None:
            return None
        sides = (Corpus.from_blocks([block]) for block in alignments.text)
        return cls(alignments.name, ParallelCorpus(*sides), alignments.numbers)

    @property
    def size(self) -> int:
        return len(self.corpus)

    def languages(self) -> Languages:
        """Those that `smt align --tokenize` takes these files to be in."""
        return (
            Corpora(self.files, encoding=self.encoding).languages() if self.files else (None, None)
        )

    def tokenized(self) -> "LinkedText":
        return replace(self, corpus=tokens_of(self.corpus, self.languages()))

    def extents(self) -> Int64s:
        """A row for each pair: its numbers of source and target words."""
        return lengths_of(self.corpus)

    def take(self, pairs: Array) -> ParallelCorpus:
        """These pairs, with the word ids of the whole text."""
        sides = self.corpus.source, self.corpus.target
        return ParallelCorpus(*(Corpus(s.vocabulary, s.sentences.take(pairs)) for s in sides))


PairFile = Alignments | LinkedText  # Either holds sentence pairs, and may number them.


def lengths_of(corpus: ParallelCorpus) -> Int64s:
    return np.stack([corpus.source.sentences.lengths, corpus.target.sentences.lengths], axis=1)


def _read_side(path: PathLike, encoding: str | None) -> tuple[list[int], Corpus]:
    numbers: list[int] = []
    side = Corpus.from_blocks(read_language(path, None, encoding, False, numbers))
    _check_not_empty(path, side)
    return numbers, side


def _check_not_empty(path: PathLike, side: Corpus) -> None:
    if not len(side.sentences.words):
        raise SmtError(f"{name_of(path)} is empty; --text takes the sentences that were aligned")
