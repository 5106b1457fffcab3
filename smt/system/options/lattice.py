"""Gather the options for a run of sentences: the table's, the glossary's, and guesses."""

from dataclasses import dataclass

import numpy as np

from smt.decode.decoder import Decoder
from smt.decode.lattice import Lattice, walled
from smt.phrases.table import ORIENTATIONS, Matches
from smt.runtime.arrays import Bools, Int64s, offsets_of
from smt.system.oov.model import OovModel, may_be_plain
from smt.system.options.entries import (
    COPIED,
    COPIED_FIRST,
    COPIED_PLAIN,
    Offer,
    Option,
    OutputWords,
    as_entries,
)
from smt.system.source import Source, SourceReader
from smt.text.numbers import convert_number

_USUAL_ORIENTATIONS = np.log([0.7, 0.05, 0.25] * 2)
# As in Moses. A system that has no guesser is one that Moses could run, or has no orientations.
_NO_ORIENTATIONS = np.zeros(len(ORIENTATIONS))


@dataclass(frozen=True)
class TranslationOptions:
    reader: SourceReader
    decoder: Decoder
    guesser: OovModel | None

    def lattice(self, source: Source, output: OutputWords) -> Lattice:
        """The table has no say in a glossary's terms, or in a quantity."""
        table, offers = self.decoder.table, _for_terms(source)
        served = np.zeros(len(source.text.words), np.bool_)
        for offer in offers:
            served[offer.start : offer.start + offer.length] = True
        offers += self._for_words(source, source.quantities & ~served, None)
        served |= source.quantities
        matches, rows = table.match(source.text)
        if offers:
            matches, rows = _avoiding(matches, rows, served)
        served[matches.starts[matches.lengths == 1]] = True
        offers += self._for_words(source, ~served, self.guesser)
        orientations = _USUAL_ORIENTATIONS if self.guesser else _NO_ORIENTATIONS
        extra = as_entries(offers, self.decoder.static_names, table.entries, output, orientations)
        lattice = self.decoder.lattice(source.text, (matches, rows), extra, source.corpus)
        return walled(lattice, source.walls)

    def _for_words(self, source: Source, wanted: Bools, guesser: OovModel | None) -> list[Offer]:
        """For each of these tokens, a copy and any guesses."""
        tokens = np.flatnonzero(wanted)
        words = list(zip(source.corpus.spellings(tokens), source.starts[tokens].tolist()))
        guesses = guesser.guess(words) if guesser else [[]] * len(words)
        return [
            Offer(token, 1, [self._copy(word, first, source.pretokenized), *guessed])
            for token, (word, first), guessed in zip(tokens.tolist(), words, guesses)
        ]

    def _copy(self, word: str, first: bool, pretokenized: bool) -> Option:
        words = [word] if pretokenized else convert_number(word, *self.reader.conventions)
        features = {COPIED: 1.0}
        if self.guesser and word.rpartition("-")[2].islower():
            features[COPIED_PLAIN] = 1.0
        elif self.guesser and first and may_be_plain(word):
            features[COPIED_FIRST] = 1.0
        return Option(tuple(words), features)


def _for_terms(source: Source) -> list[Offer]:
    return [
        Offer(first + term.start, term.length, [Option(words, {}) for words in term.translations])
        for first, terms in zip(source.text.offsets.tolist(), source.terms)
        for term in terms
    ]


def _avoiding(matches: Matches, rows: Int64s, taken: Bools) -> tuple[Matches, Int64s]:
    before = offsets_of(taken)
    free = before[matches.starts + matches.lengths] == before[matches.starts]
    return Matches(*(part[free] for part in matches)), rows[np.repeat(free, matches.counts)]
