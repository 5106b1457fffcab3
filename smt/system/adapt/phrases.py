"""Extract, from each sentence's examples, the phrase pairs that fit it.

An occurrence weighs more the more its example is like the sentence, the more of its neighbours it
shares, the more emphasis it has, and the fewer later occurrences there are.
"""

from typing import NamedTuple

import numpy as np

from smt.phrases.extract import LONGEST_PHRASE, MOST_WIDENINGS, OCCURRENCE, extract_at
from smt.phrases.side import LinkedSide
from smt.runtime.arrays import Array, Float32s, Int32s, Int64s, Record
from smt.runtime.jit.kernel import helper, inlined, kernel
from smt.system.adapt.index import END, Learnt
from smt.system.adapt.retrieval import Query

# Of an occurrence's weight, as logarithms: similarity, a neighbour, case, a later one, emphasis.
TILTS = np.array([4.0, 0.7, 1.5, -0.25, 4.0])
_ALIKE = 0.4  # The similarity of an example that gives all of its phrases.

PAIRING = np.dtype(
    [
        ("key", np.uint64),
        ("target_at", np.int64),
        ("pair", np.int32),  # Its latest example, which `target_at` is in.
        ("start", np.int32),  # In the query.
        ("shift", np.int32),  # Where its source starts there.
        ("next", np.int32),  # Another for the same span.
        ("weight", np.float32),  # Summed over its occurrences.
        ("total", np.float32),  # The same for all of its span's.
        ("similarity", np.float32),  # The greatest.
        ("count", np.int16),
        ("length", np.int8),
        ("target_length", np.int8),
        ("neighbours", np.int8),  # The most, of the two words around it, that an example shares.
        ("latest", np.bool_),  # Its span's latest occurrence has it.
        ("cased", np.bool_),  # An occurrence has the same capitals.
        ("before", np.int8),
        ("after", np.int8),
    ],
    align=True,
)
_SPAN = np.dtype([("first", np.int32), ("seen", np.int32), ("total", np.float32)])
_FIRST_ROOM = 4  # Pairings for each token.


class _Work(NamedTuple):
    query: Query
    small: Int32s  # The lessons' source tokens, in small letters.
    source: LinkedSide
    target: LinkedSide
    emphasis: Float32s
    tilts: Array
    spans: Array  # [token of the sentence, length - 1]
    occurrences: Array
    found: Array


def pairings_for(
    query: Query, learnt: Learnt, pairs: Int32s, offsets: Int64s
) -> tuple[Array, Float32s]:
    """Each PAIRING, by span; and each example's similarity, from 0 to 1."""
    longest = np.diff(query.offsets).max(initial=0)
    similarities, room = np.empty(len(pairs), np.float32), _FIRST_ROOM * len(query.words)
    while True:
        work = _Work(
            query,
            learnt.chains.words,
            learnt.source,
            learnt.target,
            learnt.emphasis,
            TILTS,
            np.empty((longest, LONGEST_PHRASE), _SPAN),
            np.empty(MOST_WIDENINGS, OCCURRENCE),
            np.empty(room + MOST_WIDENINGS, PAIRING),
        )
        if (count := _pair(work, pairs, offsets, similarities)) <= room:
            found = work.found[:count]
            spans = found["start"].astype(np.int64) * LONGEST_PHRASE + found["length"]
            return found.take(np.argsort(spans, kind="stable")), similarities
        room *= 4


@kernel
def _pair(work: _Work, pairs: Int32s, offsets: Int64s, similarities: Float32s) -> int:
    """Return how many pairings there are, unless they do not fit."""
    count = 0
    for sentence in range(len(offsets) - 1):
        run, earlier = (work.query.offsets[sentence], work.query.offsets[sentence + 1]), count
        for spans in work.spans[: run[1] - run[0]]:
            for span in spans:
                span.first, span.seen, span.total = END, 0, 0
        for example in range(offsets[sentence], offsets[sentence + 1]):
            similarities[example] = _similarity(work, run, pairs[example])
            count = _from_example(work, run, pairs[example], similarities[example], count)
        for each in work.found[earlier:count]:
            each.total = work.spans[each.start - run[0], each.length - 1].total
    return count


@inlined
def _same(work: _Work, run: tuple[int, int], token: int, pair: int, other: int) -> bool:
    """Whether two tokens are one word, or are both just outside their sentences."""
    inside = run[0] <= token < run[1]
    if inside != (work.source.offsets[pair] <= other < work.source.offsets[pair + 1]):
        return False
    return not inside or work.query.words[token] == work.small[other]


@helper
def _similarity(work: _Work, run: tuple[int, int], pair: int) -> float:
    """The share, by rarity, of its words and bigrams that the example has; less if that is long."""
    first, stop = work.source.offsets[pair], work.source.offsets[pair + 1]
    shared = total = 0.0
    for token in range(run[0], run[1]):
        alone = left = right = False
        for other in range(first, stop):
            if work.small[other] == work.query.words[token]:
                alone = True
                left |= _same(work, run, token - 1, pair, other - 1)
                right |= _same(work, run, token + 1, pair, other + 1)
        shared += work.query.rarities[token] * (2 * alone + left + right)
        total += work.query.rarities[token] * 4
    return float(shared / total * np.sqrt(min((run[1] - run[0]) / (stop - first), 1.0)))


@helper
def _from_example(
    work: _Work, run: tuple[int, int], pair: int, similarity: float, count: int
) -> int:
    query, source, target = work.query, _alone(work.source, pair), _alone(work.target, pair)
    first, stop = source.offsets[0], source.offsets[1]
    for token in range(run[0], run[1]):
        for other in range(first, stop):
            length, cased, wanted = 0, True, similarity >= _ALIKE
            while work.small[other + length] == query.words[token + length]:
                at = other + length
                capital = at > first and source.words[at] != work.small[at]
                cased &= capital == query.capitals[token + length]
                cased &= (at == first) <= (token + length == run[0])
                wanted |= query.wanted[token + length]
                length += 1
                if count + MOST_WIDENINGS > len(work.found):
                    return count
                if wanted:
                    neighbours = int(_same(work, run, token - 1, pair, other - 1))
                    neighbours += _same(work, run, token + length, pair, other + length)
                    span = work.spans[token - run[0], length - 1]
                    clues = similarity, neighbours, cased, span.seen
                    ways = extract_at(source, target, other, length, work.occurrences)
                    count = _note(work, span, (token, length, pair), clues, ways, count)
                if length == min(LONGEST_PHRASE, run[1] - token, stop - other):
                    break
    return count


@inlined
def _alone(side: LinkedSide, pair: int) -> LinkedSide:
    """Spares `extract_at` its search for the sentence."""
    words, offsets, low, high, links, costs, literals = side
    return LinkedSide(words, offsets[pair : pair + 2], low, high, links, costs, literals)


@inlined
def _note(
    work: _Work,
    span: Record,
    where: tuple[int, int, int],
    clues: tuple[float, int, bool, int],
    ways: int,
    count: int,
) -> int:
    """Add the `ways` to translate one occurrence, which differ in the unlinked words around."""
    (similarity, neighbours, cased, later), tilts = clues, work.tilts
    likeness = tilts[0] * similarity + tilts[1] * neighbours + tilts[2] * (cased - 1)
    weight = np.exp(likeness + tilts[3] * later + tilts[4] * work.emphasis[where[2]])
    span.total, span.seen = span.total + weight, later + (ways > 0)
    for way in work.occurrences[:ways]:
        place = span.first
        while place != END and work.found[place].key != way.target_key:
            place = work.found[place].next
        if place == END:
            place, new, count = count, work.found[count], count + 1
            new.next, span.first = span.first, place
            new.key, new.target_at, new.shift = way.target_key, way.target_at, way.source_start
            (new.start, new.length, new.pair), new.target_length = where, way.target_length
            new.before, new.after, new.latest = way.before, way.after, later == 0
            new.weight, new.similarity, new.neighbours, new.cased = 0, 0, 0, False
            new.count = 0
        each = work.found[place]
        each.weight += weight / np.sqrt(ways)
        each.count += 1
        each.similarity = max(each.similarity, similarity)
        each.neighbours, each.cased = max(each.neighbours, neighbours), each.cased | cased
    return count
