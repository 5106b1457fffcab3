"""The stretches that a sentence shares with an example, each with its part of the translation.

They are the example's phrase pairs (Och and Ney 2004) of any length, less those that could change a
fact. Links can be wrong, so the two sides must also have the same literals and negators, and what
the sentence lacks of the example must be seen to stay behind.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from smt.phrases.table import MAX_SOURCE_WORDS
from smt.system.fuzzy.examples import LinkedEntry, Token
from smt.system.protect.knowledge import ALWAYS, NEVER

Trait = Callable[[Token], bool]
_DIGITS = re.compile(r"\d+")


class Stretch(NamedTuple):
    start: int  # In the tokens of all the sentences.
    length: int
    words: tuple[str, ...]
    links: tuple[int, ...]  # As in `Phrases.links`.


# The marks of a name and of a value, which a translation keeps even if it respells them.
_TRAITS: list[Trait] = [lambda token: token.text[0].isupper(), lambda token: token.is_value]


def _shared_tokens(sentence: list[Token], example: LinkedEntry) -> dict[int, int]:
    """From the example's tokens to the sentence's. A name's case counts: Sten is not "sten"."""
    before, after = ([token.key for token in side] for side in (example.source, sentence))
    blocks = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    pairs = ((old + n, new + n) for old, new, size in blocks for n in range(size))
    return {
        old: new
        for old, new in pairs
        if example.source[old].text == sentence[new].text
        or example.source[old].span == sentence[new].span == -1
    }


def stretches_of(
    sentence: list[Token], example: LinkedEntry, wanted: set[int], first: int
) -> Iterator[Stretch]:
    """Those that hold any of the `wanted` tokens of the sentence, which starts at `first`."""
    source, target, links, _ = example
    if {sentence[n].key for n in wanted}.isdisjoint(token.key for token in source):
        return
    shared = _shared_tokens(sentence, example)
    kept = sum(1 << old for old in shared)
    lost = [token for old, token in enumerate(source) if old not in shared]
    if _is_hidden(lost, sentence, source, target):
        return
    traits = [trait for trait in _TRAITS if any(map(trait, lost))]
    for start, new in shared.items():
        if _splits_span(source, start) or _splits_span(sentence, new):
            continue
        for length in range(1, MAX_SOURCE_WORDS + 1):
            stop, end = start + length, new + length
            if shared.get(stop - 1) != end - 1:
                break
            if wanted.isdisjoint(range(new, end)):
                continue
            if _splits_span(source, stop) or _splits_span(sentence, end):
                continue
            for part in _translations(links, (1 << stop) - (1 << start), kept):
                given, words = sentence[new:end], tuple(token.text for token in target[part])
                is_whole = length == len(source) == len(sentence) and len(words) == len(target)
                is_faithful = is_whole or (
                    _same_facts(given, source[start:stop], target[part])
                    and _same_kinds(given, target[part], traits)
                )
                if is_faithful and _has_terms(given, words):
                    yield Stretch(
                        first + new, length, words, tuple(bits >> start for bits in links[part])
                    )


def may_follow(sentence: list[Token], example: LinkedEntry) -> bool:
    """Whether the example's n-grams are safe to reward.

    They would bring back a lost "not", or the order of "from 1 to 5" in "from 5 to 1".
    """
    shared = _shared_tokens(sentence, example)
    kept = set(shared.values())
    added = {token.key for new, token in enumerate(sentence) if new not in kept}
    lost = (token for old, token in enumerate(example.source) if old not in shared)
    return not any(each.negation > NEVER or each.is_value or each.key in added for each in lost)


def _same_kinds(sentence: list[Token], target: list[Token], traits: list[Trait]) -> bool:
    """Both have content or neither, and the target has no further token with a lost one's trait."""
    if any(x.is_content for x in sentence) != any(y.is_content for y in target):
        return False
    return all(sum(map(trait, target)) <= sum(map(trait, sentence)) for trait in traits)


def _is_hidden(
    lost: list[Token], sentence: list[Token], source: list[Token], target: list[Token]
) -> bool:
    """Whether a lost fact may be inside any word, as in "inte möjligt" and "impossible"."""
    if _numbers(source) - _numbers(sentence) - _numbers(target):
        return True
    negators = sum(token.negation == ALWAYS for token in source)
    is_negated = any(token.negation == ALWAYS for token in lost)
    return is_negated and negators > sum(token.negation > NEVER for token in target)


def _numbers(tokens: list[Token]) -> Counter[str]:
    return Counter(each for token in tokens for each in _DIGITS.findall(token.text))


def _splits_span(tokens: list[Token], cut: int) -> bool:
    return 0 < cut < len(tokens) and tokens[cut].span == tokens[cut - 1].span >= 0


def _translations(links: list[int], inside: int, kept: int) -> list[slice]:
    """The runs of target tokens that translate the source tokens `inside`, and no others.

    A word with no link may go with the word after it. Only if that is not `kept` may it go with the
    word before, so that it is never used twice.
    """
    linked = [j for j, bits in enumerate(links) if bits & inside]
    if not linked or any(bits & ~inside for bits in links[linked[0] : linked[-1] + 1]):
        return []
    start, stop = low, high = linked[0], linked[-1] + 1
    while low > 0 and not links[low - 1]:
        low -= 1
    while high < len(links) and not links[high]:
        high += 1
    if high < len(links) and not links[high] & ~kept:
        high = stop
    return [slice(first, last) for first in sorted({low, start}) for last in sorted({stop, high})]


def _has_terms(sentence: list[Token], words: tuple[str, ...]) -> bool:
    text = f" {' '.join(words)} ".casefold()
    terms = (token.term for token in sentence if token.term)
    return all(any(f" {form} ".casefold() in text for form in forms) for forms in terms)


def _same_facts(sentence: list[Token], source: list[Token], target: list[Token]) -> bool:
    """Negation is judged in the `sentence`, since a word's context may decide if it negates."""
    literals = [
        sorted(each for token in side for each in token.literals) for side in (source, target)
    ]
    sure = [sum(token.negation == ALWAYS for token in side) for side in (sentence, target)]
    possible = [sum(token.negation > NEVER for token in side) for side in (sentence, target)]
    return literals[0] == literals[1] and sure[0] <= possible[1] and sure[1] <= possible[0]
