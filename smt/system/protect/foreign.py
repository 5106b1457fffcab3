"""Find stretches that are already in the target language, such as a title or a slogan."""

from collections.abc import Callable, Iterator
from itertools import groupby

import numpy as np

from smt.runtime.arrays import Bools, owners_of
from smt.system.protect.knowledge import Knowledge
from smt.system.protect.span import Protected
from smt.text.raw.tokens import Tokens
from smt.text.vocabulary import UNKNOWN

_INSIDE = frozenset(",'&-")  # Marks that a stretch may hold.
_ENOUGH_WITNESSES = 2

Native = Callable[[list[str]], Bools]  # Which words lessons have shown to be the source language's.


def foreign_stretches(
    tokens: Tokens, knowledge: Knowledge, native: Native | None = None
) -> Iterator[Protected]:
    """A stretch has only target words, and some that cannot be the source language's.

    Those witnesses are the target's function words, and its other words in small letters that
    neither the training text nor the word list has in the source language.
    """
    corpus, letters = tokens.corpus, tokens.corpus.letters
    function_words = knowledge.target.function_words - knowledge.source.function_words
    witnesses = letters.small.among(function_words)
    unseen = corpus.in_ids_of(knowledge.reader.vocabulary).words == UNKNOWN
    if native:
        learnt = native(corpus.vocabulary.words)[corpus.sentences.words] & unseen
        unseen, witnesses = unseen & ~learnt, witnesses & ~learnt
    plain = np.flatnonzero(unseen & letters.is_lower & (letters.lengths > 2))
    words = corpus.spellings(plain)
    witnesses[plain] |= knowledge.in_target(words) & ~knowledge.in_source_list(words)
    offsets = corpus.sentences.offsets
    for line in np.unique(owners_of(offsets, np.flatnonzero(witnesses))).tolist():
        first, stop = offsets[line : line + 2]
        own = witnesses[first:stop].tolist(), unseen[first:stop].tolist()
        for start, end in _stretches(corpus[line], *own, knowledge):
            edges = int(tokens.starts[first + start]), int(tokens.ends[first + end - 1])
            yield Protected(*edges, "copy", (tokens.between(first + start, first + end),))


def _stretches(
    words: list[str], witnesses: list[bool], unseen: list[bool], knowledge: Knowledge
) -> Iterator[tuple[int, int]]:
    known = knowledge.in_target([word.lower() for word in words]).tolist()
    fits = [
        (word[-1].isalpha() and (is_known or word[0].isupper())) or word in _INSIDE
        for word, is_known in zip(words, known)
    ]
    for run in _runs(fits, range(len(words))):
        if _is_quoted(run, words):
            if len(run) > 1 and any(witnesses[n] for n in run):
                yield run.start, run.stop
            continue
        inside = {n: _may_be_inside(n, run, words, witnesses, knowledge) for n in run}
        for part in _runs(inside, run):
            named = [n for n in part if n and words[n][0].isupper()]
            new = [n for n in part if words[n].islower() and unseen[n]]
            sure = sorted({*named, *new, *(n for n in part if witnesses[n])})
            count = sum(witnesses[n] for n in part)
            joins_names = count and len(named) > 1 and sure[-1] == named[-1]
            if count > _ENOUGH_WITNESSES and len(part) >= len(words) - 1:
                yield part.start, part.stop  # The whole line, but for its stop.
            elif count >= _ENOUGH_WITNESSES or joins_names:
                yield sure[0], sure[-1] + 1


def _may_be_inside(
    place: int, run: range, words: list[str], witnesses: list[bool], knowledge: Knowledge
) -> bool:
    """Between two foreign names, the source's own "and" or "in" is still the source's."""
    if words[place].lower() not in knowledge.source.function_words and words[place] != ",":
        return True
    around = [n for n in (place - 1, place + 1) if n in run and words[n].islower()]
    return len(around) == 2 and any(witnesses[n] for n in around)


def _runs(fits: list[bool] | dict[int, bool], places: range) -> list[range]:
    runs = [list(run) for fitting, run in groupby(places, fits.__getitem__) if fitting]
    return [range(run[0], run[-1] + 1) for run in runs]


def _is_quoted(run: range, words: list[str]) -> bool:
    match words[run.stop : run.stop + 2]:
        case ['"', *_] | ["." | "!" | "?", '"']:
            return run.start > 0 and words[run.start - 1] == '"'
    return False
