"""Tell what each capital letter means: a sentence's start, a heading's style, or a name."""

from collections.abc import Container, Iterable
from functools import cached_property

import numpy as np

from smt.runtime.arrays import Array, Bools, Int64s, counts_in
from smt.system.protect.knowledge import Knowledge
from smt.text.corpus import Corpus
from smt.text.raw.truecase import Casing, Style
from smt.text.vocabulary import UNKNOWN

_SHORTEST_SHOUT = 4  # A shorter word in capitals, on its own, is more likely an acronym.
_SHORTEST_COMPOUND = 8
_LONGEST_LABEL = 2  # Tokens, as in "Table 1".
_BEFORE_A_LABEL = frozenset([*"–—-|•>", "P.S.", "PS", "N.B.", "NB", "OBS"])
_PARTICLES = frozenset(["af", "da", "de", "del", "der", "di", "du", "la", "le", "van", "von"])


class Capitals:
    """Every array is by token. A token that is already protected counts as no word at all."""

    def __init__(self, corpus: Corpus, protected: Bools, knowledge: Knowledge) -> None:
        self._corpus, self._protected, self._knowledge = corpus, protected, knowledge
        self._language, (self._words, offsets) = knowledge.source, corpus.sentences
        self._letters, self._places = corpus.letters, corpus.sentences.places
        self._after, self._before = corpus.sentences.after, corpus.sentences.before
        self.first, in_capitals = Casing.of(corpus)
        self._shouted = np.repeat(in_capitals, np.diff(offsets))

        self._capital = self._letters.first(str.isupper) & ~protected
        self._tokens = np.flatnonzero(self._capital)
        distinct, self._numbers = np.unique(self._words[self._tokens], return_inverse=True)
        self._written = corpus.vocabulary.decode(distinct)
        self._small = [word.lower() for word in self._written]
        self._titled = [word.title() for word in self._written]
        self._upper = self._capitalised([w.isupper() and len(w) > 1 for w in self._written])
        self._title = self._capital & ~self._upper
        self._function = self._among(self._small, self._language.function_words)
        self._negator = self._among(self._small, self._language.negators)
        self._given_name = self._among(self._titled, self._language.names)
        self._rarer_name = self._among(self._titled, self._language.rarer_names)
        self._name_part = self._among(self._written, self._language.name_parts)

        self._unseen = self._capitalised(knowledge.reader.vocabulary.ids(self._written) == UNKNOWN)
        truecaser = knowledge.reader.truecaser
        unseen = self._capitalised(truecaser.lowercase.ids(self._small) == UNKNOWN)
        self._listed_name = listed_name = self._capitalised(knowledge.in_source_list(self._titled))
        self.foreign = self._capitalised(knowledge.in_target_list(self._small)) & self._title
        # The list has "rona" and "milan", but a word that rare is more often the name.
        rare_name = unseen & self._capitalised(knowledge.in_target_list(self._titled))
        self._real = self._capitalised(knowledge.in_source_list(self._small)) & ~rare_name
        # Its usual spelling is in small letters and, for the second, no name is spelt so.
        self._common = self._capitalised(truecaser.usual.ids(self._small) != UNKNOWN)
        self._common |= unseen & self._real & ~listed_name
        self._only_common = self._common & (~listed_name | self._function)
        self._only_common &= ~self._given_name & ~self._rarer_name
        self.ordinary = self._common | self._real  # It is also an ordinary word.

    @cached_property
    def styles(self) -> Array:
        """The `Style` that its translation takes. It is looked up without that style."""
        shouted = self._shouted
        if self._loud.any():
            in_small = self._in_line(self._letters.has_small & ~self._protected)
            shouted = shouted | (self._in_line(self._loud) > 0) & (in_small == 0)
        styled = shouted, self._loud, self._in_heading, self._labelled & ~self.people
        return np.select(styled, [Style.CAPITALS, Style.LOUD, Style.TITLE_CASE, Style.CAPITALISED])

    @cached_property
    def people(self) -> Bools:
        """It is part of a person's name, whatever else the word may mean."""
        language, shouted = self._language, self._shouted
        titles = self._letters.small.among(t + stop for t in language.titles for stop in ("", "."))
        titles &= ~self._protected
        titles |= self._capitalised([word[1:] == "." for word in self._written])
        verbs = self._where(language.verbs_of_people)
        verbs |= self._where(language.copulas) & self._after(self._function)  # "Hans är här"
        # Anything can take an auxiliary, and a negation must not be lost: "Inga har kommit".
        verbs &= ~(self._where(language.function_words) & self._after(self._negator))
        surname = (self._title | self._capital & shouted) & ~(self._unsure & self._only_common)
        surname &= ~self._closed
        people = self._given_name | self._after(titles) & surname & ~titles
        people |= self._rarer_name & (~self._unsure | self._before(surname & ~shouted | verbs))
        people &= shouted | self._title
        while (more := self._after(people) & surname & ~people).any():
            people |= more
        named = (self._proper | people) & self._title
        particles = self._where(_PARTICLES) & self._before(named)
        opening = self._among(self._small, _PARTICLES) | self.foreign & self._unseen  # "Tour de"
        particles &= self._after(named | opening)
        return people | particles | self._before(particles) | self._after(particles)

    @property
    def names(self) -> Bools:
        return self._proper | self.people

    @cached_property
    def _proper(self) -> Bools:
        """Its capital is its own, and it is not just the start of a compound such as "EU-land"."""
        tails = [word.rpartition("-")[2] for word in self._written]
        proper = self._capitalised([not tail.islower() for tail in tails])
        # "Ki-moon" ends in no word, and goes on from another name.
        no_word = self._capitalised(~self._knowledge.in_source_list(tails))
        proper |= no_word & self._after(proper & ~self.first)
        proper &= ~(self._shouted | self._loud | self._labelled | self._unsure & self._common)
        # An unseen first word is left to be guessed at if it is listed, or as long as a compound.
        compound = self._as_long(_SHORTEST_COMPOUND) & ~self._listed_name
        proper &= ~(self.first & self._unseen & (self._real | compound))
        # "Red Hat" is English, though its first word is Swedish too.
        opens = self.first & self.foreign & self._before(proper & self.foreign & ~self._given_name)
        return proper | opens & ~self._function | self._name_part & self._before(proper)

    @cached_property
    def _unsure(self) -> Bools:
        """Its capital alone says nothing."""
        return self.first | self._in_heading | self._shouted

    @cached_property
    def _in_heading(self) -> Bools:
        """Its line is in Title Case, and of words rather than names."""
        minor = self._letters.among(self._language.minor_words)
        in_small = self._in_line(self._letters.is_lower & ~minor & ~self._protected)
        evidence = self._title & ~self.first & self._only_common
        is_plain = self._in_line(evidence) + self._in_line(evidence & ~self._function) > 1
        is_plain &= 2 * self._in_line(self._title & self._common) >= self._in_line(self._title)
        return np.where(in_small, False, is_plain)

    @cached_property
    def _labelled(self) -> Bools:
        """It starts what follows "Table 1", "Note:", a dash or a bullet; or it can be no name."""
        labels = self._letters.last(str.isdigit) & (self._places < _LONGEST_LABEL)
        labels |= self._where([":"]) & (self._places <= _LONGEST_LABEL)
        alone = self._only_common & ~self._before(self._capital)
        after_label = self._after(labels | self._where(_BEFORE_A_LABEL))
        labelled = after_label & (self.first & self._common | alone)
        stray = self._closed & self._as_long(2) & ~self.first
        stray &= self._negator | ~self._after(self._capital & ~self.first)
        return self._title & (labelled | stray & ~self._before(self._capital | self._protected))

    @cached_property
    def _closed(self) -> Bools:
        """It is a function word or a negator, and no name is spelt so."""
        return (self._function | self._negator) & ~(self._rarer_name | self._name_part)

    @cached_property
    def _loud(self) -> Bools:
        """It is in capitals, and no acronym."""
        is_acronym = self._capitalised(self._knowledge.in_target(self._written))
        is_acronym |= ~self._unseen & ~self._closed
        loud = self._upper & self._common & ~is_acronym
        sure = self._as_long(_SHORTEST_SHOUT) | self._negator
        return loud & (sure | self._after(loud) | self._before(loud))

    def _where(self, listed: Iterable[str]) -> Bools:
        return self._letters.among(listed) & ~self._protected

    def _capitalised(self, passing: Bools | list[bool]) -> Bools:
        """From a test of each distinct capitalised word."""
        by_token = np.zeros(len(self._words), np.bool_)
        by_token[self._tokens] = np.asarray(passing)[self._numbers]
        return by_token

    def _among(self, forms: list[str], listed: Container[str]) -> Bools:
        return self._capitalised([form in listed for form in forms])

    def _as_long(self, letters: int) -> Bools:
        return self._capital & (self._letters.lengths >= letters)

    def _in_line(self, tokens: Bools) -> Int64s:
        """How many of these its line has."""
        offsets = self._corpus.sentences.offsets
        return np.repeat(counts_in(offsets, tokens), np.diff(offsets))
