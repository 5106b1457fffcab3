"""Two sides of a corpus, line for line."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from smt.formats.bitext.snum import check_numbers
from smt.formats.in_step import check_same_length
from smt.formats.lines import name_of
from smt.formats.listlike import ListLike
from smt.runtime.arrays import Array, Bools
from smt.runtime.errors import SmtError, expect
from smt.runtime.files.output import PathLike, is_standard_stream
from smt.runtime.job import Job
from smt.text.corpus import Corpus
from smt.text.given import Sentence
from smt.text.sentences import GrowingSentences
from smt.text.vocabulary import Vocabulary

Languages = tuple[str | None, str | None]  # The source's code and the target's, where known.


@dataclass(frozen=True, repr=False, eq=False)
class ParallelCorpus(ListLike[tuple[list[str], list[str]]]):
    """`corpus[n]` is the source tokens and the target tokens of pair `n`."""

    source: Corpus
    target: Corpus

    def __post_init__(self) -> None:
        for side in self.source, self.target:
            expect(side, Corpus, "a Corpus for each side (`read` and `from_lines` take text)")
        check_same_length("the source", len(self.source), "the target", len(self.target))

    @classmethod
    def from_lines(cls, source: Iterable[Sentence], target: Iterable[Sentence]) -> "ParallelCorpus":
        """Text in memory.

        Args:
            source, target: The two sides, as for `Corpus.from_lines`.
        """
        return cls(Corpus.from_lines(source), Corpus.from_lines(target))

    @classmethod
    def read(
        cls, source: PathLike, target: PathLike, encoding: str | None = None, raw: bool = False
    ) -> "ParallelCorpus":
        """Two files, each of one language.

        Args:
            source, target, encoding, raw: The two sides, as for `Corpus.read`.
        """
        if is_standard_stream(source) and is_standard_stream(target):
            raise SmtError("only one side of a corpus can come from standard input")
        from smt.text.corpora.bilingual import read_language  # A translator starts without it.

        numbers: tuple[list[int], list[int]] = [], []

        def read(side: int) -> Corpus:
            path = (source, target)[side]
            return Corpus.from_blocks(read_language(path, None, encoding, raw, numbers[side]))

        left, right = Job.current().map(read, [0, 1])
        check_same_length(name_of(source), len(left), name_of(target), len(right))
        check_numbers(name_of(source), numbers[0], name_of(target), numbers[1])
        return cls(left, right)

    @classmethod
    def join(cls, corpora: Sequence["ParallelCorpus"]) -> "ParallelCorpus":
        sources, targets = [each.source for each in corpora], [each.target for each in corpora]
        return cls(Corpus.join(sources), Corpus.join(targets))

    @classmethod
    def from_blocks(cls, pairs: Iterable[Sequence[bytes]]) -> "ParallelCorpus":
        vocabularies, sides = (Vocabulary(), Vocabulary()), (GrowingSentences(), GrowingSentences())
        for blocks in pairs:
            for vocabulary, sentences, block in zip(vocabularies, sides, blocks):
                sentences.append(vocabulary.encode(block, grow=True))
        return cls(*map(Corpus, vocabularies, map(GrowingSentences.finish, sides)))

    def __len__(self) -> int:
        return len(self.source)

    def _item(self, number: int) -> tuple[list[str], list[str]]:
        return self.source[number], self.target[number]

    def take(self, numbers: Array) -> "ParallelCorpus":
        return ParallelCorpus(self.source.take(numbers), self.target.take(numbers))

    def between(self, start: int, stop: int) -> "ParallelCorpus":
        return ParallelCorpus(self.source.between(start, stop), self.target.between(start, stop))

    def where(self, keep: Bools) -> "ParallelCorpus":
        return ParallelCorpus(self.source.where(keep), self.target.where(keep))

    def reversed(self) -> "ParallelCorpus":
        """With the sides swapped."""
        return ParallelCorpus(self.target, self.source)
