"""Gather the options for a run of sentences: the table's, the glossary's, and guesses."""

from dataclasses import dataclass

import numpy as np

from smt.decode.decoder import Decoder, Problem
from smt.phrases.table import Matches
from smt.runtime.arrays import Bools, Int64s, offsets_of
from smt.system.oov.model import OovModel, may_be_plain
from smt.system.options.entries import (
    COPIED,
    COPIED_FIRST,
    COPIED_PLAIN,
    Option,
    OutputWords,
    SpanOptions,
    as_entries,
)
from smt.system.source import Source, SourceReader
from smt.text.numbers import convert_number


@dataclass(frozen=True)
class TranslationOptions:
    reader: SourceReader
    decoder: Decoder
    oov: OovModel | None

    def problem(self, source: Source, output: OutputWords) -> Problem:
        """Glossary terms and quantities bypass the phrase table."""
        table, extras = self.decoder.table, _for_terms(source)
        served = np.zeros(len(source.text.words), np.bool_)
        for span in extras:
            served[span.start : span.start + span.length] = True
        extras += self._for_words(source, source.quantities & ~served, None)
        served |= source.quantities
        matches, rows = table.match(source.text)
        if extras:
            matches, rows = _avoiding(matches, rows, served)
        served[matches.starts[matches.lengths == 1]] = True
        extras += self._for_words(source, ~served, self.oov)
        extra = as_entries(extras, self.decoder.static_names, table.entries, output)
        return self.decoder.problem(
            source.text, source.corpus, (matches, rows), extra, source.walls
        )

    def _for_words(self, source: Source, wanted: Bools, oov: OovModel | None) -> list[SpanOptions]:
        """For each of these tokens, a copy and any guesses."""
        tokens = np.flatnonzero(wanted)
        words = list(zip(source.corpus.spellings(tokens), source.casing.starts[tokens].tolist()))
        guesses = oov.guess(words) if oov else [[]] * len(words)
        return [
            SpanOptions(token, 1, [self._copy(word, first, source.pretokenized), *guessed])
            for token, (word, first), guessed in zip(tokens.tolist(), words, guesses)
        ]

    def _copy(self, word: str, first: bool, pretokenized: bool) -> Option:
        words = [word] if pretokenized else convert_number(word, *self.reader.conventions)
        features = {COPIED: 1.0}
        if self.oov and word.rpartition("-")[2].islower():
            features[COPIED_PLAIN] = 1.0
        elif self.oov and first and may_be_plain(word):
            features[COPIED_FIRST] = 1.0
        return Option(tuple(words), features)


def _for_terms(source: Source) -> list[SpanOptions]:
    return [
        SpanOptions(
            first + term.start, term.length, [Option(words, {}) for words in term.translations]
        )
        for first, terms in zip(source.text.offsets.tolist(), source.terms)
        for term in terms
    ]


def _avoiding(matches: Matches, rows: Int64s, taken: Bools) -> tuple[Matches, Int64s]:
    before = offsets_of(taken)
    free = before[matches.starts + matches.lengths] == before[matches.starts]
    return Matches(*(part[free] for part in matches)), rows[np.repeat(free, matches.counts)]
