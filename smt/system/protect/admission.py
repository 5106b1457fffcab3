"""Hold the search to the facts, by taking away each table option that would change one.

An option is admitted if it has as many negators as its source phrase, and covers each protected
span that it touches whole, with one of that span's renderings. A span may give rise to no other
content word, no word of value may stand without a link, and "a.m." and "p.m." nowhere.
"""

import math
from typing import NamedTuple

import numpy as np

from smt.phrases.table import Matches, Options, Phrases
from smt.runtime.arrays import Array, Bools, Int64s, offsets_of
from smt.runtime.jit.kernel import inlined, kernel
from smt.system.protect.knowledge import ALWAYS, ESTABLISHED, FORBIDDEN, NEVER
from smt.text.sentences import Sentences

FUNCTION_WORD, CONTENT_WORD, VALUE_WORD, DAY_HALF = range(4)  # The last is as in "p.m.".


class Facts(NamedTuple):
    negations: Array  # [source token]: from FORBIDDEN to ALWAYS.
    negators: Array  # [target word]: likewise. Empty where none is known.
    word_kinds: Array  # [target word]: from FUNCTION_WORD to DAY_HALF. New ones share the last.
    spans: Int64s  # [source token]: the protected span that it is in, or -1.
    allowed: Int64s  # Span `n` has the renderings `allowed[n]:allowed[n + 1]`.
    renderings: Sentences


def admitted(options: Options, forward: int, facts: Facts) -> Bools:
    """Which options keep the facts. `forward` is their column for ln P(target | source)."""
    keep = np.zeros(options.phrases.size, np.bool_)
    _admit(*options, offsets_of(options.matches.counts), forward, facts, keep)
    return keep


@kernel
def _admit(
    matches: Matches, entries: Phrases, offsets: Int64s, forward: int, facts: Facts, keep: Bools
) -> None:
    for match, start in enumerate(matches.starts):
        stop, own = start + matches.lengths[match], range(offsets[match], offsets[match + 1])
        if _splits_span(facts.spans, start) or _splits_span(facts.spans, stop):
            continue
        least, most, may_add = 0, 0, True  # Negators that an option must have, and may have.
        for negation in facts.negations[start:stop]:
            least += negation == ALWAYS
            most += negation > NEVER
            may_add &= negation != FORBIDDEN
        most += may_add and _usually_adds_negator(entries, own, forward, facts, most)
        for row in own:
            first, last = entries.offsets[row], entries.offsets[row + 1]
            words, links = entries.words[first:last], entries.links[first:last]
            sure, possible = _negators(facts, words)
            fits = sure <= most and possible >= least
            keep[row] = fits and _keeps_values(facts, start, stop, words, links)


@inlined
def _keeps_values(facts: Facts, start: int, stop: int, words: Array, links: Array) -> bool:
    unprotected = 0  # A bit for each such token, as in `links`.
    rendered = 0  # Content words that the spans' renderings account for.
    for token in range(start, stop):
        if facts.spans[token] < 0:
            unprotected |= 1 << token - start
        elif not _splits_span(facts.spans, token):
            own = _rendered(facts, facts.spans[token], words)
            if own < 0:
                return False
            rendered += own
    for place in range(len(words)):
        kind, linked = _kind(facts, words[place]), links[place]
        if kind == DAY_HALF or (kind == VALUE_WORD and not linked):
            return False
        from_span = linked & unprotected == 0 and (linked != 0 or unprotected == 0)
        rendered -= kind != FUNCTION_WORD and from_span
    return rendered >= 0


@inlined
def _kind(facts: Facts, word: int) -> int:
    return int(facts.word_kinds[min(word, len(facts.word_kinds) - 1)])


@inlined
def _splits_span(spans: Int64s, cut: int) -> bool:
    return bool(0 < cut < len(spans) and spans[cut] >= 0 and spans[cut] == spans[cut - 1])


@inlined
def _negators(facts: Facts, words: Array) -> tuple[int, int]:
    sure = possible = 0
    for word in words:
        if word < len(facts.negators):
            sure += facts.negators[word] == ALWAYS
            possible += facts.negators[word] != NEVER
    return sure, possible


@inlined
def _usually_adds_negator(
    entries: Phrases, rows: range, forward: int, facts: Facts, negations: int
) -> bool:
    """As Swedish "förbjudet" may be "not allowed", and "eller hur" is "isn't it"."""
    adding = 0.0
    for row in rows:
        words = entries.words[entries.offsets[row] : entries.offsets[row + 1]]
        if _negators(facts, words)[0] > negations:
            adding += math.exp(entries.features[row, forward])
    return adding >= ESTABLISHED


@inlined
def _rendered(facts: Facts, span: int, words: Array) -> int:
    """The most content words in any of its renderings that these words hold, or -1."""
    (wanted, offsets), most = facts.renderings, -1
    for rendering in range(facts.allowed[span], facts.allowed[span + 1]):
        first, length = offsets[rendering], offsets[rendering + 1] - offsets[rendering]
        for start in range(len(words) - length + 1):
            same = content = 0
            while same < length and words[start + same] == wanted[first + same]:
                content += _kind(facts, words[start + same]) != FUNCTION_WORD
                same += 1
            if same == length:
                most = max(most, content)
    return most
