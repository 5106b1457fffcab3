"""Tell what each capital letter means: a sentence's start, a heading's style, or a name."""

from typing import NamedTuple

import numpy as np

from smt.runtime.arrays import Array, Bools, Int64s, offsets_of
from smt.system.protect.knowledge import Knowledge
from smt.text.corpus import Corpus
from smt.text.truecase import Casing, Style
from smt.text.vocabulary import UNKNOWN

_SHORTEST_SHOUT = 4  # A shorter word in capitals, on its own, is more likely an acronym.
_SHORTEST_COMPOUND = 8
_PARTICLES = frozenset(["af", "da", "de", "del", "der", "di", "du", "la", "le", "van", "von"])
_LONGEST_LABEL = 2  # Tokens, as in "Table 1".


class Capitals(NamedTuple):
    """By token."""

    first: Bools  # It starts a sentence.
    names: Bools  # Its capital is its own.
    people: Bools  # It is part of a person's name, whatever else the word may mean.
    words: Bools  # It is also an ordinary word.
    styles: Array  # The `Style` that its translation takes. It is looked up without that style.


class _Kinds(NamedTuple):
    """By word, or by token."""

    small: Bools  # A word in small letters, which Title Case would not leave so.
    capitalised: Bools
    upper: Bools
    common: Bools  # Its usual spelling is in small letters.
    real: Bools  # It is listed in small letters.
    only_common: Bools  # And no name is listed with that spelling.
    name: Bools  # A given name, even first in a sentence.
    maybe_name: Bools  # One only before another name, or before what people do.
    title: Bools  # As "Mr", or an initial: a name follows.
    verb: Bools
    negator: Bools
    function: Bools
    whole: Bools  # Not a compound that only starts with a name, as "EU-member".


def read_capitals(corpus: Corpus, protected: Bools, knowledge: Knowledge) -> Capitals:
    words, offsets = corpus.sentences
    kinds = _Kinds(*(kind[words] & ~protected for kind in _kinds(corpus, knowledge)))
    lengths = corpus.sentences.lengths
    places = np.arange(len(words)) - np.repeat(offsets[:-1], lengths)
    first, shouted_lines = Casing.of(corpus)

    def after(kind: Bools) -> Bools:
        return np.roll(kind, 1) & (places > 0)

    def before(kind: Bools) -> Bools:
        return np.roll(kind & (places > 0), -1)

    def in_line(kind: Bools) -> Int64s:
        return np.repeat(np.diff(offsets_of(kind)[offsets]), lengths)

    shouted = np.repeat(shouted_lines, lengths)
    titled = kinds.capitalised & ~kinds.upper
    # A capital after "Table 1", a colon, a dash or a bullet starts what follows.
    numbers = np.array([word[-1].isdigit() for word in corpus.vocabulary.words], np.bool_)[words]
    marks = np.array([word in "–—-|•>:" for word in corpus.vocabulary.words], np.bool_)[words]
    labelled = after(marks | numbers & (places < _LONGEST_LABEL)) & titled
    labelled &= np.where(first, kinds.common, kinds.only_common & ~before(kinds.capitalised))

    is_heading = (in_line(kinds.small) == 0) & (in_line(titled & ~first) > 0)
    evidence = titled & ~first & kinds.only_common
    is_heading &= in_line(evidence) + in_line(evidence & ~kinds.function) > 1
    is_heading &= 2 * in_line(titled & kinds.common) >= in_line(titled)
    unsure = first | is_heading | shouted  # The capital alone says nothing.
    surname = kinds.capitalised & ~(unsure & kinds.only_common)
    people = kinds.name | after(kinds.title) & surname & ~kinds.title & ~kinds.function
    people |= kinds.maybe_name & (~unsure | before(surname & ~shouted | kinds.verb))
    people &= kinds.capitalised & (shouted | ~kinds.upper)
    while (more := after(people) & surname & (shouted | titled) & ~people).any():
        people |= more

    loud = kinds.upper & kinds.common & ~knowledge.in_target(corpus.vocabulary.words)[words]
    letters = np.array([*map(len, corpus.vocabulary.words)], np.int64)[words]
    loud &= (letters >= _SHORTEST_SHOUT) | kinds.negator | after(loud) | before(loud)
    has_small = np.array([word != word.upper() for word in corpus.vocabulary.words], np.bool_)[
        words
    ]
    shouted |= (in_line(loud) > 0) & (in_line(has_small) == 0)
    styles = np.select(
        [shouted, loud, is_heading, labelled & ~people],
        [Style.CAPITALS, Style.LOUD, Style.TITLE_CASE, Style.CAPITALISED],
        Style.PLAIN,
    )
    names = kinds.capitalised & kinds.whole & ~shouted & ~loud & ~labelled
    names &= ~(unsure & kinds.common)
    # An unseen first word is left to be guessed at if it is listed, or long enough for a compound.
    unseen = (knowledge.reader.vocabulary.ids_of(corpus.vocabulary) == UNKNOWN)[words]
    names &= ~(first & unseen & (kinds.real | (letters >= _SHORTEST_COMPOUND)))
    names |= people
    particles = np.array([word in _PARTICLES for word in corpus.vocabulary.words], np.bool_)[words]
    particles &= after(names & titled) & before(names & titled) & ~protected
    people |= particles | before(particles) | after(particles)
    return Capitals(first, names | people, people, kinds.common | kinds.real, styles)


def _kinds(corpus: Corpus, knowledge: Knowledge) -> _Kinds:
    spellings, language = corpus.vocabulary.words, knowledge.source
    kinds = _Kinds(*np.zeros((len(_Kinds._fields), len(spellings)), np.bool_))
    kinds.small[:] = [word.islower() and word not in language.minor_words for word in spellings]
    kinds.title[:] = [word.lower().rstrip(".") in language.titles for word in spellings]
    kinds.verb[:] = [word in language.verbs_of_people for word in spellings]
    numbers = [n for n, word in enumerate(spellings) if word[0].isupper()]
    words = [spellings[n] for n in numbers]
    small, titled = [word.lower() for word in words], [word.title() for word in words]
    truecaser = knowledge.reader.truecaser
    usual = truecaser.lowercase.ids(small)
    is_usual = truecaser.usual.ids(small) != UNKNOWN
    is_listed = knowledge.in_source_list(titled)
    kinds.real[numbers] = is_real = knowledge.in_source_list(small)
    common = is_usual | ((usual == UNKNOWN) & is_real & ~is_listed)
    is_name = np.array([word in language.names for word in titled], np.bool_)
    maybe_name = np.array([word in language.rarer_names for word in titled], np.bool_)
    is_function = np.array([word in language.function_words for word in small], np.bool_)
    kinds.capitalised[numbers] = True
    kinds.upper[numbers] = [word.isupper() and len(word) > 1 for word in words]
    kinds.common[numbers] = common
    kinds.only_common[numbers] = common & (~is_listed | is_function) & ~is_name & ~maybe_name
    kinds.function[numbers] = is_function
    kinds.name[numbers], kinds.maybe_name[numbers] = is_name, maybe_name
    kinds.title[numbers] |= np.array([word[1:] == "." for word in words], np.bool_)
    kinds.negator[numbers] = [word in language.negators for word in small]
    kinds.whole[numbers] = [not word.rpartition("-")[2].islower() for word in words]
    return kinds
