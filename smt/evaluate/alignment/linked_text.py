"""The sentences that links refer to."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from smt.formats.in_step import check_same_length
from smt.formats.lines import name_of, read_blocks
from smt.formats.links import naacl
from smt.formats.links.alignments import Alignments
from smt.formats.links.files import first_lines, lines_of
from smt.runtime.arrays import Array, Int64s
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike, is_standard_stream
from smt.runtime.job import Job
from smt.text.corpus import Corpus
from smt.text.parallel import ParallelCorpus

TextInput = ParallelCorpus | tuple[PathLike, PathLike]


@dataclass(frozen=True)
class LinkedText:
    name: str
    corpus: ParallelCorpus
    numbers: Int64s | None = None  # Each pair's number, where its file names them.

    @classmethod
    def read(cls, text: TextInput, encoding: str | None = None) -> "LinkedText":
        """Two files of tokens, with a sentence a line, bare or in `<s snum=N> ... </s>`."""
        if isinstance(text, ParallelCorpus):
            return cls("the text", text)
        if not isinstance(text, tuple | list) or len(text) != 2:
            raise TypeError("expected text as two files, source and target, or a ParallelCorpus")
        if all(map(is_standard_stream, text)):
            raise SmtError("only one file can come from standard input")
        read = partial(_read_side, encoding=encoding)
        (numbers, source), (others, target) = Job.current().map(read, text)
        first, second = map(name_of, text)
        check_same_length(first, len(source), second, len(target))
        if numbers is not None and others is not None and (numbers != others).any():
            raise SmtError(f"{first} and {second} must have the same snum numbers, in one order")
        return cls(first, ParallelCorpus(source, target), others if numbers is None else numbers)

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


def _read_side(path: PathLike, encoding: str | None) -> tuple[Int64s | None, Corpus]:
    head, blocks = first_lines(read_blocks(path, encoding))
    if head and naacl.SENTENCE_START.match(head[0]):
        numbers, block = naacl.parse_naacl_text(lines_of(blocks), name_of(path))
        return numbers, Corpus.from_blocks([block])
    return None, Corpus.from_blocks(blocks)
