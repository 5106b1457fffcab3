"""Guess at a compound that nothing has taught, from parts of which the lessons have taught one."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, product, takewhile
from math import prod
from typing import NamedTuple

import numpy as np

from smt.system.adapt.index import Learnt
from smt.system.adapt.phrases import pairings_for
from smt.system.adapt.retrieval import Query, examples_for
from smt.system.adapt.rewards import OTHER
from smt.system.protect.knowledge import Knowledge, Phrase
from smt.text.corpus import Corpus
from smt.text.languages.language import Language
from smt.text.languages.morphology import LONGEST_WORD, SHORTEST_PART
from smt.text.sentences import Sentences
from smt.text.vocabulary import UNKNOWN, Vocabulary

Joint = tuple[str, str]  # How a modifier ends inside a compound, and how it ends alone.

_SENSES = 2  # Of each part.


class Guess(NamedTuple):
    words: Phrase
    rank: int  # The sum of its parts' places among their senses.


def guess_compounds(
    words: Iterable[str], joints: Sequence[Joint], learnt: Learnt, knowledge: Knowledge
) -> dict[str, list[Guess]]:
    """For those of these words, in small letters, that fall into two known parts."""
    source, target = knowledge.source, knowledge.target
    splits = {word: [*_splits(word, joints)] for word in words}
    # As parts, these seldom mean what they do alone.
    affixes = {form.strip("*-") for form in " ".join(source.negative_affixes.values()).split()}
    parts = sorted({*chain(*chain(*splits.values()))} - source.function_words - affixes)
    taught = _taught_senses([*compress(parts, learnt.ids_of(parts) != UNKNOWN)], learnt)
    known = {*compress(parts, knowledge.reader.vocabulary.ids(parts) != UNKNOWN), *taught}

    def rating(split: tuple[str, str]) -> int:
        return prod(len(part) * (3 if part in taught else 1) for part in split)

    best = {}
    for word, own in splits.items():
        if usable := [each for each in own if known >= {*each} and taught.keys() & each]:
            best[word] = max(usable, key=rating)
    listed = knowledge.senses((part,) for part in chain(*best.values()) if part not in taught)
    senses = {part: each.best_first for (part,), each in listed.items()} | taught
    return {word: [*_composed(senses[a], senses[b], target)] for word, (a, b) in best.items()}


def _splits(word: str, joints: Sequence[Joint]) -> Iterator[tuple[str, str]]:
    if len(word) < LONGEST_WORD:
        for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1):
            for inside, alone in joints:
                if word.endswith(inside, SHORTEST_PART, cut):
                    yield word[: cut - len(inside)] + alone, word[cut:]


def _taught_senses(parts: list[str], learnt: Learnt) -> dict[str, list[Phrase]]:
    """Each part that the lessons translate, with its translations, the best first."""
    ids, every = np.arange(len(parts), dtype=np.int32), np.ones(len(parts), np.bool_)
    alone = Corpus(Vocabulary(parts), Sentences(ids, np.arange(len(parts) + 1)))
    query = Query.of(alone, ~every, learnt, None)._replace(wanted=every)
    found, _ = pairings_for(query, learnt, *examples_for(query, learnt, OTHER))
    found = found[np.argsort(-found["weight"], kind="stable")]
    senses: dict[str, list[Phrase]] = {}
    for part, first, length in found[["start", "target_at", "target_length"]].tolist():
        sense = tuple(learnt.spelt(learnt.target.words[first : first + length]))
        senses.setdefault(parts[part], []).append(sense)
    return senses


def _composed(modifiers: list[Phrase], heads: list[Phrase], language: Language) -> Iterator[Guess]:
    """The head's article, if it has one, goes before both."""
    modifiers, heads = ([*filter(language.negators.isdisjoint, own)] for own in (modifiers, heads))
    minor = language.function_words
    article = tuple(takewhile(minor.__contains__, heads[0])) if heads else ()
    cores = enumerate(_cores(modifiers, minor)), enumerate(_cores(heads, minor))
    for (one, modifier), (other, head) in product(*cores):
        for before in dict.fromkeys([(), article]):
            yield Guess(before + modifier + head, one + other)


def _cores(senses: list[Phrase], minor: frozenset[str]) -> list[Phrase]:
    plain = ([word.lower() if word.istitle() else word for word in sense] for sense in senses)
    cores = (tuple(w for w in sense if w not in minor and w[0].isalpha()) for sense in plain)
    return list(dict.fromkeys(filter(None, cores)))[:_SENSES]
