"""Split an unseen compound into a modifier and a head, as the corpus's own compounds split."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from smt.runtime.arrays import Array, Record
from smt.runtime.jit.kernel import helper
from smt.system.oov.dictionary import Sense
from smt.system.oov.inflections import translations
from smt.system.oov.lexicon import Lexicon, is_known, source_polarity
from smt.system.oov.morphology import (
    FUNCTION_WORD,
    NEGATIVE,
    SHORTEST_AFTER_NUMBER,
    has_list,
    has_role,
    lemma_of,
    numbers_in,
)
from smt.system.oov.strings import (
    EMPTY,
    HYPHEN,
    cut,
    is_alpha,
    is_lower,
    joined,
    length,
    spaced,
    split_last,
    trimmed,
)
from smt.system.options.entries import checked_words
from smt.text.languages.morphology import SHORTEST_PART
from smt.text.languages.tagger import edit_between

LONGEST_WORD = 48
# `share` is that of its kind of joint. A split with no rating is not used.
SPLIT = np.dtype([("modifier", np.int64), ("head", np.int64), ("share", float), ("rating", float)])
MOST_SPLITS = 4

_LEAST_SHARE = 0.003
_SHORTEST_COMPOUND = 7  # A shorter word often falls into words by chance: "mat-ris".
_JOINTS_AFTER_COMPOUND = 2  # Only the commonest are tried.
_CLOSE_RATING = 0.8
_GUESSED = 0.5  # The trust in a part that is only another form of a known word.
_SURE_PART, _LONG_WORD = 5, 12


@dataclass(frozen=True)
class Compounds:
    joints: list[tuple[str, str, float]]
    """How a modifier ends inside a compound, how it ends alone, and the share of such joints."""
    joiner: str | None
    """The word between the parts where their translations swap: "head *of* modifier"."""

    @classmethod
    def learn(cls, dictionary: dict[str, list[Sense]]) -> "Compounds":
        """Count the splits of known words whose translation holds both parts' translations."""
        best = {word: senses[0].core for word, senses in dictionary.items()}
        sources: dict[str, list[str]] = {}
        for word, core in best.items():
            if len(core) == 1:
                sources.setdefault(core[0], []).append(word)
        joints: Counter[tuple[str, str]] = Counter()
        joiners: Counter[str] = Counter()
        for word, core in best.items():
            for at in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1) if len(core) > 1 else ():
                left, head = word[:at], word[at:]
                if best.get(head) not in (core[:1], core[-1:]):
                    continue
                swapped = best[head] == core[:1]
                found = [edit_between(left, alone) for alone in sources.get(core[-swapped], [])]
                if close := [joint for joint in found if max(map(len, joint)) <= 2]:
                    joints[min(close, key=lambda joint: len("".join(joint)))] += 1
                    joiners.update(core[1:2] if swapped and len(core) > 2 else ())
        total = joints.total()
        shares = [
            (*joint, n / total) for joint, n in joints.most_common() if n > _LEAST_SHARE * total
        ]
        return cls(shares, next((word for word, _ in joiners.most_common(1)), None))

    @classmethod
    def from_settings(cls, joints: list[tuple[str, str, float]], joiner: str | None) -> "Compounds":
        if not all(0 < share <= 1 for _, _, share in joints):
            raise ValueError("a joint's share is out of range")
        checked_words(filter(len, (ending for joint in joints for ending in joint[:2])))
        checked = [(inside, alone, share) for inside, alone, share in joints]
        return cls(checked, joiner and checked_words([joiner])[0])


@helper
def find_splits(lexicon: Lexicon, word: int, splits: Array) -> None:
    """Fill blank `splits` with the likeliest cuts into two real words that keep the facts."""
    strings, best = lexicon.strings, 0.0
    left, head = split_last(strings, word, HYPHEN)
    if source_polarity(lexicon, word) == NEGATIVE:
        return  # A cut would part the affix from its base.
    if left and is_lower(strings, head):
        _insert(splits, left, head, 1.0, 1.0)
    elif is_lower(strings, word) and is_alpha(strings, word):
        lemma = lemma_of(strings, lexicon.source, word)
        if not lemma or length(strings, lemma) >= _SHORTEST_COMPOUND:
            for at in range(SHORTEST_PART, length(strings, word) - SHORTEST_PART + 1):
                _try_cut(lexicon, word, lemma, at, splits)
    for split in splits:
        best = max(best, split.rating)
        if split.rating <= _CLOSE_RATING * best or not _keeps_number(lexicon, word, split):
            split.rating = 0


@helper
def _try_cut(lexicon: Lexicon, word: int, lemma: int, at: int, splits: Array) -> None:
    """rating = |modifier| × |head| × share^0.3 × trust(modifier) × trust(head).

    A short word needs one part that is in the dictionary.
    """
    strings, rest = lexicon.strings, length(lexicon.strings, word) - at
    left, head = cut(strings, word, at)
    if not is_word(lexicon, head, False):
        return
    if lemma and lemma != word:  # An ending is no head: the lemma must split there too.
        own = cut(strings, lemma, at)[1]
        if length(strings, own) < SHORTEST_PART or not is_word(lexicon, own, False):
            return
    modifier, share = modifier_of(lexicon, left, True)
    is_long = at + rest >= _LONG_WORD and min(at, rest) >= _SURE_PART
    if not (is_long or is_known(lexicon, head) or (modifier and rest > SHORTEST_PART)):
        return
    if not modifier:
        modifier, share = modifier_of(lexicon, left, False)
    for joint in lexicon.source.joints[:_JOINTS_AFTER_COMPOUND]:
        if not modifier and halves(lexicon, trimmed(strings, left, EMPTY, joint.inside))[0]:
            modifier, share = trimmed(strings, left, EMPTY, joint.inside), joint.share
    if modifier:
        rating = at * rest * share**0.3 * _trust(lexicon, modifier) * _trust(lexicon, head)
        _insert(splits, modifier, head, share, rating)


@helper
def halves(lexicon: Lexicon, word: int) -> tuple[int, int]:
    """The most even cut of a part into a known modifier and a head that has guesses; or EMPTY."""
    strings, size, best, found = lexicon.strings, length(lexicon.strings, word), 0, (EMPTY, EMPTY)
    if size <= _SHORTEST_COMPOUND or not is_lower(strings, word):
        return found
    for at in range(SHORTEST_PART, size - SHORTEST_PART + 1):
        left, head = cut(strings, word, at)
        if at * (size - at) > best and is_word(lexicon, head, False):
            modifier = modifier_of(lexicon, left, True)[0]
            if modifier and min(_trust(lexicon, modifier), _trust(lexicon, head)) >= _GUESSED:
                best, found = at * (size - at), (modifier, head)
    return found if best and source_polarity(lexicon, word) != NEGATIVE else (EMPTY, EMPTY)


@helper
def modifier_of(lexicon: Lexicon, left: int, seen: bool) -> tuple[int, float]:
    """The word that a compound's first part stands for, or EMPTY; and its joint's share."""
    strings = lexicon.strings
    for joint in lexicon.source.joints:
        stem = trimmed(strings, left, EMPTY, joint.inside)
        if stem:
            word = joined(strings, stem, EMPTY, joint.alone)
            if length(strings, word) >= SHORTEST_PART and is_word(lexicon, word, seen):
                return word, joint.share
    return EMPTY, 0.0


@helper
def is_word(lexicon: Lexicon, word: int, seen: bool) -> bool:
    """Whether the dictionary has it or, unless it must have been `seen`, it is otherwise real."""
    if is_known(lexicon, word):
        return True
    if seen:
        return False
    if has_list(lexicon.source):
        return lemma_of(lexicon.strings, lexicon.source, word) != EMPTY
    return len(translations(lexicon, word)) > 0


@helper
def _trust(lexicon: Lexicon, part: int) -> float:
    if has_role(lexicon.source, part, FUNCTION_WORD):
        return 0.0  # As an affix, it seldom means what it does alone.
    if is_known(lexicon, part):
        return 1.0
    if len(translations(lexicon, part)):
        return _GUESSED
    return 0.1 if length(lexicon.strings, part) >= _SURE_PART else 0.0


@helper
def _insert(splits: Array, modifier: int, head: int, share: float, rating: float) -> None:
    """Keep the splits in order of rating."""
    for place in range(len(splits) - 1, -1, -1):
        split = splits[place]
        if split.rating < rating:
            if place + 1 < len(splits):
                splits[place + 1] = split
            split.modifier, split.head, split.share, split.rating = modifier, head, share, rating


@helper
def _keeps_number(lexicon: Lexicon, word: int, split: Record) -> bool:
    strings, source = lexicon.strings, lexicon.source
    numbers = numbers_in(strings, source, word)
    if not numbers:
        return True
    lemma = lemma_of(strings, source, split.head) or split.head
    is_long = min(length(strings, lemma), length(strings, split.head)) >= SHORTEST_AFTER_NUMBER
    parts = spaced(strings, split.modifier, split.head)
    return is_long and numbers == numbers_in(strings, source, parts)
