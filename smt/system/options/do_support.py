"""Do-support: "did your parents buy", and "did not buy", for a language that needs it.

Where the order model moves a finite verb past its subject in a question, or past a negator, the
verb's options become infinitives. Those of the subject or negator get the auxiliary, in its tense.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from smt.phrases.table import Matches, Options, Phrases
from smt.runtime.arrays import Int32s, Int64s, offsets_of
from smt.system.protect.knowledge import Knowledge
from smt.system.source import Source
from smt.text.languages.morphology import Morphology
from smt.text.raw.truecase import SENTENCE_ENDS
from smt.text.vocabulary import UNKNOWN

_REMEMBERED = 1 << 14


class Sites(NamedTuple):
    verbs: Int64s  # In order.
    ends: Int64s  # The last token that each moves past.
    auxiliaries: Int32s  # [token]: two target words that may stand before it, or UNKNOWN.


class DoSupport:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, (source, target) = knowledge, knowledge.reader.languages
        self._source, self._target = Morphology(source, ()), Morphology(target, ())
        self._supports = knowledge.target.grammar.supports
        self._auxiliaries = lru_cache(_REMEMBERED)(self._auxiliaries_for)
        self._infinitive = lru_cache(_REMEMBERED)(self._infinitive_of)

    def sites(self, source: Source, places: Int64s) -> Sites | None:
        """`places` are the order model's."""
        found = list(self._moved_verbs(source, places)) if self._supports else []
        if not found:
            return None
        verbs, hosts, words = map(np.array, zip(*found))
        auxiliaries = np.full((len(places), 2), UNKNOWN, np.int32)
        auxiliaries[hosts] = words
        return Sites(verbs, places[verbs], auxiliaries)

    def applied(self, options: Options, sites: Sites | None) -> Options:
        if sites is None:
            return options
        (starts, lengths, counts), phrases = options
        copies = np.maximum((sites.auxiliaries[starts] != UNKNOWN).sum(axis=1), 1)
        # A phrase that holds the verb and only part of what it passes would keep the rest behind.
        stops = starts + lengths - 1
        site = np.searchsorted(sites.verbs, stops) - 1
        copies[(site >= 0) & (starts <= sites.verbs[site]) & (stops < sites.ends[site])] = 0
        rows = np.arange(phrases.size).repeat(copies.repeat(counts))
        firsts, lasts = (each.repeat(counts)[rows] for each in (starts, stops))
        phrases = phrases.take(rows)
        self._make_infinitive(phrases, np.flatnonzero(np.isin(lasts, sites.verbs)), lasts - firsts)
        is_second = np.diff(rows, prepend=-1) == 0
        phrases = self._prefixed(phrases, sites.auxiliaries[firsts, is_second.astype(np.intp)])
        matches = Matches(*(each[copies > 0] for each in (starts, lengths, counts * copies)))
        return Options(matches, phrases)

    def _moved_verbs(self, source: Source, places: Int64s) -> Iterator[tuple[int, int, Int32s]]:
        """Each with the token that its auxiliary goes before, and that word's two forms."""
        moved = np.flatnonzero(places[1:] == np.arange(len(places) - 1))
        moved = moved[(places[moved] > moved) & (source.span_of[moved] < 0)]
        if not len(moved):
            return
        letters, knowledge = source.corpus.letters, self._knowledge
        ends = np.union1d(np.flatnonzero(letters.among(SENTENCE_ENDS)), source.text.offsets[1:] - 1)
        asks = letters.among("?")[ends[np.searchsorted(ends, moved)]]
        hosts = np.where(asks, moved + 1, places[moved])
        negated = letters.among([knowledge.source.plain_negator])
        # A negator further on brings an auxiliary of its own.
        later = offsets_of(negated)[places[moved] + 1] - offsets_of(negated)[hosts + 1]
        needs = (asks | negated[hosts]) & (later == 0)
        verbs, hosts = moved[needs], hosts[needs]
        words = source.corpus.spellings(verbs)
        senses = knowledge.senses(zip(words))
        for verb, host, word in zip(verbs.tolist(), hosts.tolist(), words):
            best = senses[word,].best_first[:1]
            is_full = best and best[0][0] not in knowledge.target.function_words  # Unlike "can".
            if is_full and self._auxiliaries(word)[0] != UNKNOWN:
                yield verb, host, self._auxiliaries(word)

    def _auxiliaries_for(self, verb: str) -> Int32s:
        """UNKNOWN, unless it is a finite verb."""
        lemmas = filter(self._source.lemma, self._source.possible_lemmas(verb))
        forms = (form for lemma in lemmas for form in self._source.forms((lemma,), "verb"))
        tenses = {f for form in forms if form.words == (verb,) for f in form.features}
        own = next((words for tense, words in self._supports.items() if tense in tenses), "")
        ids = self._knowledge.target_words.ids([] if "passive" in tenses else own.split())
        return np.append(ids, [UNKNOWN] * (2 - len(ids))).astype(np.int32)

    def _make_infinitive(self, phrases: Phrases, rows: Int64s, bits: Int64s) -> None:
        """Of the words in these rows that are linked to the source word with this bit."""
        for row in rows.tolist():
            for place in range(phrases.offsets[row], phrases.offsets[row + 1]):
                if phrases.links[place] >> bits[row] & 1:
                    phrases.words[place] = self._infinitive(int(phrases.words[place]))

    def _infinitive_of(self, word: int) -> int:
        known = self._knowledge.target_words
        if word >= len(known) or (spelt := known.words[word]) in self._target.function_words:
            return word
        listed, target = self._target.lemma(spelt), self._target
        for lemma in listed or spelt, *sorted(target.possible_lemmas(spelt)):
            if lemma != spelt and (lemma == listed or spelt in target.spellings(lemma, "verb")):
                return max(int(known.ids([lemma])[0]), 0) or word
        return word

    def _prefixed(self, phrases: Phrases, auxiliaries: Int32s) -> Phrases:
        """An option that starts with a form of the auxiliary has that one replaced."""
        rows = np.flatnonzero(auxiliaries != UNKNOWN)
        firsts, known = phrases.offsets[rows], self._knowledge.target_words
        forms = known.ids(" ".join(self._supports.values()).split())
        has_one = np.isin(phrases.words[firsts], forms)
        phrases.words[firsts[has_one]] = auxiliaries[rows[has_one]]
        rows, firsts = rows[~has_one], firsts[~has_one]
        return phrases._replace(
            words=np.insert(phrases.words, firsts, auxiliaries[rows]),
            offsets=phrases.offsets + offsets_of(np.bincount(rows, minlength=phrases.size)),
            links=np.insert(phrases.links, firsts, 0),
        )
