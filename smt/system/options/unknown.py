"""Options for the tokens that the phrase table does not serve: a copy, and any guesses."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from smt.phrases.table import Matches, Options, Phrases, phrase_keys
from smt.runtime.arrays import Array, Bools, Int64s, UInt64s
from smt.system.oov.dictionary import RARE
from smt.system.oov.model import OovModel
from smt.system.options.entries import (
    COPIED,
    COPIED_FIRST,
    COPIED_PLAIN,
    FOREIGN,
    NEW_WORDS,
    OptionColumns,
)
from smt.system.protect.knowledge import ALWAYS, Knowledge
from smt.system.source import Source
from smt.text.corpus import Corpus

_BATCH = 1000  # Words that are guessed at together. It bounds the memory.
_SHAKY_ODDS, _SHAKY_RATE = -2.8, 0.25


def rare_words(found: Options, corpus: Corpus, forward: int) -> Bools:
    """The tokens in small letters whose translations may all come from one bad link."""
    starts, lengths, counts = found.matches
    chances = np.exp(found.phrases.features[:, forward]) * np.repeat(lengths == 1, counts)
    mass = np.bincount(np.repeat(starts, counts), chances, len(corpus.sentences.words))
    rare: Bools = (mass > 0) & (mass < RARE) & corpus.letters.first(str.islower)
    return rare


@dataclass(frozen=True)
class UnknownWords:
    source: Source
    knowledge: Knowledge
    oov: OovModel | None
    columns: OptionColumns
    listed: Options  # The table's.
    guessable: Bools  # By token.

    def options(self, wanted: Bools) -> Iterator[Options]:
        """For each `wanted` token a copy and, if it is `guessable`, the guesses."""
        tokens = np.flatnonzero(wanted)
        for start in range(0, len(tokens), _BATCH):
            batch = tokens[start : start + _BATCH]
            owners, phrases = zip(*self._kinds(batch, self.guessable[batch]))
            owned = np.concatenate(owners)
            matches = Matches(batch, np.ones_like(batch), np.bincount(owned))
            yield Options(matches, Phrases.join(phrases).take(np.argsort(owned, kind="stable")))

    def _kinds(self, tokens: Int64s, guessable: Bools) -> Iterator[tuple[Array, Phrases]]:
        """Each kind of option, with its words' numbers. A negator just becomes the target's own."""
        source, every = self.source, np.arange(len(tokens))
        words = source.corpus.spellings(tokens)
        copies, ordinary = self._copies(words), np.ones(len(tokens), np.bool_)
        if plain := self.knowledge.target.plain_negator:
            for n in np.flatnonzero(source.negations[tokens] == ALWAYS).tolist():
                if words[n] in self.knowledge.source.negators:
                    copies[n], ordinary[n] = plain, False
        if not self.oov:
            yield every, self.columns.phrases(copies, {COPIED: 1})
            return
        found = self.oov.guess(words, source.first[tokens])
        small = ordinary & np.array([word.rpartition("-")[2].islower() for word in words])
        lowered = found.lowered & ordinary
        features = {COPIED: 1, COPIED_PLAIN: small, COPIED_FIRST: lowered & ~small}
        if FOREIGN in self.columns.names:
            features[FOREIGN] = small & ~self.knowledge.in_target(words)
        yield every, self.columns.phrases(copies, features)

        guesses = self.columns.phrases(found.texts, found.features)
        # A word that training never saw may be invented. A respelling of that kind counts as
        # foreign, and a shaky guess, which is wrong more often than right, is not offered.
        names, own = self.columns.names, found.features
        is_new = guesses.features[:, names.index(NEW_WORDS)] > 0
        if FOREIGN in names:
            guesses.features[:, names.index(FOREIGN)] = is_new & (own["respelt"] > 0)
        shaky = (own["respelling odds"] < 0) & (own["cognate rate"] < _SHAKY_RATE)
        shaky |= own["inflection odds"] < _SHAKY_ODDS
        keys = phrase_keys(guesses.targets) + tokens[found.owners].astype(np.uint64)
        repeats, voted = np.isin(keys, self._listed_keys), own["inflected"] > 0
        # Where a rare word's other forms bear the table out, there is nothing to guess.
        needed = guessable & ordinary
        needed[found.owners[repeats & voted & (np.diff(found.owners, prepend=-1) > 0)]] = False
        kept = np.flatnonzero(needed[found.owners] & (voted | ~repeats) & ~(shaky & is_new))
        yield found.owners[kept], guesses.take(kept)

        patterns, target = self.oov.patterns, self.oov.languages[1]
        others = compress(enumerate(words), (guessable & ordinary & ~lowered).tolist())
        fitting = [(n, option) for n, word in others for option in patterns.options(word, target)]
        if fitting:
            owners, options = zip(*fitting)
            yield np.array(owners), self.columns.listed(options)

    @cached_property
    def _listed_keys(self) -> UInt64s:
        """A hash of each token with each of its translations, for those that may be guessed at."""
        (starts, lengths, counts), phrases = self.listed
        rows = np.flatnonzero(np.repeat((lengths == 1) & self.guessable[starts], counts))
        tokens = np.repeat(starts, counts)[rows].astype(np.uint64)
        keys: UInt64s = phrase_keys(phrases.targets.take(rows)) + tokens
        return keys

    def _copies(self, words: list[str]) -> list[str]:
        """Only a negating word is translated: "icke-linjär" is copied as "non-linjär"."""
        text, languages = "\n".join(["", *words]), (self.knowledge.source, self.knowledge.target)
        for own, other in zip(*(language.negating_words for language in languages)):
            text = text.replace(f"\n{own}", f"\n{other}")
        return text.split("\n")[1:]
