"""What speaks for and against each word of a translation. None of it depends on the weights."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smt.decode.candidates import Candidates
from smt.decode.decoder import Decoder, Problem
from smt.decode.features.language_model import LanguageModels
from smt.decode.features.nnjm import NNJM
from smt.runtime.arrays import GOLDEN, Array, Bools, Float64s, Int32s, Int64s, UInt64s
from smt.system.options.entries import OutputWords
from smt.system.source import Source
from smt.text.vocabulary import Vocabulary

_LOWEST = -16.0  # For logarithms, which may be infinite.
_LONGEST = 16  # In letters. An address may be far longer than any word that was learnt from.
_UNIT = 4.0  # Of logarithms and lengths, so that all clues have about the same spread.


class Clues(NamedTuple):
    """A value for each output word. Stored networks depend on their order and their scales."""

    forward: Array  # The word's share of its phrase's ln P(target | source).
    reverse: Array
    lexical: Array
    nnjm: Array
    unigram: Array
    in_context: Array
    likeness: Array  # The share of its letter pairs that its source word has too.
    length: Array
    source_length: Array
    phrase_length: Array
    capital: Array
    protected: Array
    mark: Array
    new: Array  # The target vocabulary lacks it.
    new_and_plain: Array  # It also has no capital, and is neither protected nor a mark.
    unknown: Array  # The source vocabulary lacks its source word.
    bias: Array


class WordEvidence(NamedTuple):
    """The words of some translations, end to end."""

    clues: Float64s  # [word, clue]
    letters: Int64s  # [word]
    lengths: Int64s  # [translation]: its number of words.

    def averaged(self, values: Array) -> Float64s:
        """For each translation, the mean over its characters of its words' values. 0 if none."""
        size = len(self.lengths)
        owners = np.repeat(np.arange(size), self.lengths)
        letters = np.bincount(owners, self.letters, size)
        return np.bincount(owners, self.letters * values, size) / np.maximum(letters, 1.0)


class _Spellings(NamedTuple):
    letters: Int64s
    capital: Bools
    mark: Bools
    pairs: UInt64s  # A hashed bit for each pair of adjacent letters, the two ends included.

    @classmethod
    def of(cls, words: list[str]) -> "_Spellings":
        codes = np.frombuffer("\n".join(["", *words, ""]).encode("utf-32-le"), np.uint32)
        breaks = np.flatnonzero(codes == ord("\n"))
        starts = breaks[:-1]
        small = codes | np.uint64(32)  # In most alphabets this bit tells the case.
        hashes = (small[:-1] << 21 | small[1:]) * GOLDEN
        initials = codes[starts + 1].view("U1")
        return cls(
            breaks[1:] - starts - 1,
            np.strings.isupper(initials),
            ~np.strings.isalnum(initials),
            np.bitwise_or.reduceat(np.uint64(1) << (hashes >> 58), starts),
        )

    def take(self, rows: Array) -> "_Spellings":
        return _Spellings(self.letters[rows], self.capital[rows], self.mark[rows], self.pairs[rows])


class Examiner:
    """Gathers the evidence for a model with this target vocabulary."""

    def __init__(self, decoder: Decoder, target: Vocabulary) -> None:
        self._table_scores, self._language = decoder.table.names, decoder.feature(LanguageModels)
        self._known = _Spellings.of(target.words)

    def evidence(
        self, source: Source, problem: Problem, found: Candidates, output: OutputWords
    ) -> WordEvidence:
        """For the candidates that were `found` in the `problem` of `source`."""
        targets, options, table = found.targets, problem.lattice.options, self._table_scores
        # A word's source is the last token that it is linked to, or else the first of its phrase.
        tokens = problem.lattice.starts[found.options] + np.frexp(found.links | 1)[1] - 1
        own = self._spelt(targets.words, output)
        theirs = _Spellings.of(source.corpus.vocabulary.words)
        theirs = theirs.take(source.corpus.sentences.words[tokens])
        new, protected = targets.words >= len(output.known), source.span_of[tokens] >= 0
        # What a language model gives to a new word says only how small its corpus was.
        unigram, in_context = np.where(new, _LOWEST, self._language.word_scores(targets))
        phrase_lengths = options.offsets[1:][found.options] - options.offsets[found.options]

        def share(scores: Array, names: Sequence[str], *wanted: str) -> Array:
            """Of whichever `wanted` score this kind of system has, or 0."""
            columns = [names.index(name) for name in wanted if name in names]
            return _scaled((scores[found.options, columns[0]] if columns else 0) / phrase_lengths)

        clues = Clues(
            forward=share(options.features, table, "phrase forward", "word forward"),
            reverse=share(options.features, table, "phrase reverse", "word reverse"),
            lexical=share(options.features, table, "lexical forward", "word forward"),
            nnjm=share(problem.estimates, problem.estimated, NNJM[1]),
            unigram=_scaled(unigram) + 2,
            in_context=_scaled(in_context) + 2,
            likeness=2.0 * np.bitwise_count(own.pairs & theirs.pairs) / np.bitwise_count(own.pairs),
            length=np.log(np.minimum(own.letters, _LONGEST) / _UNIT),
            source_length=np.log(np.minimum(theirs.letters, _LONGEST) / _UNIT),
            phrase_length=np.log(phrase_lengths),
            capital=own.capital,
            protected=protected,
            mark=own.mark,
            new=new,
            new_and_plain=new & ~(own.capital | protected | own.mark),
            unknown=source.unknown[tokens],
            bias=np.ones(len(tokens)),
        )
        return WordEvidence(np.array(clues).T, own.letters, targets.lengths)

    def _spelt(self, words: Int32s, output: OutputWords) -> _Spellings:
        known, rows = len(output.known), words.copy()
        new = np.flatnonzero(words >= known)
        rows[new] = known + np.arange(len(new))
        added = _Spellings.of(output.spellings(words[new]))
        return _Spellings._make(map(np.concatenate, zip(self._known, added))).take(rows)


def _scaled(logarithms: Array) -> Array:
    scaled: Array = logarithms.clip(_LOWEST, -_LOWEST) / _UNIT
    return scaled
