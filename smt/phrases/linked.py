"""Turn a corpus and its links into `LinkedSide`s, with their lexical weights."""

import re
import zlib
from functools import partial
from itertools import pairwise

import numpy as np

from smt.align.tables.links import LinkTable, WordLinks
from smt.formats.links.links import Links
from smt.phrases.side import COST_STEPS, UNLINKED, LinkedSide
from smt.phrases.weighting import Weighting
from smt.runtime.arrays import Float32s, split_work
from smt.runtime.counting import places_in
from smt.runtime.disk import blocks, zeros
from smt.runtime.job import Job
from smt.text.corpus import Corpus
from smt.text.parallel import ParallelCorpus

CHUNK_TOKENS = 1 << 18
_STEM = 5  # Letters.

_DIGITS = re.compile(r"[0-9]+")
_LITERAL = re.compile(r".*(://|@\w)|www\.|[\ue000-\uf8ff\"()\[\]]")


def smoothed_sides(
    corpus: ParallelCorpus, links: Links, job: Job, weighting: Weighting | None = None
) -> tuple[LinkedSide, LinkedSide]:
    """`linked_sides`, with each log lexical weight averaged with its stem's, for smoothing."""
    weights = lexical_weights(corpus, links, job, weighting)
    for side, by_stem in zip(weights, lexical_weights(stems_of(corpus), links, job, weighting)):
        for own, other in zip(blocks(side), blocks(by_stem)):
            own[:] = (own + other) / 2
    return linked_sides(corpus, links, job, weights)


def stems_of(corpus: ParallelCorpus) -> ParallelCorpus:
    sides = corpus.source, corpus.target
    return ParallelCorpus(
        *(s.respelt(w.lower()[:_STEM] for w in s.vocabulary.words) for s in sides)
    )


def lexical_weights(
    corpus: ParallelCorpus, links: Links, job: Job, weighting: Weighting | None = None
) -> list[Float32s]:
    """For each token of each side, ln of the mean of w(its word | a word that it is linked to).

    An unlinked token is linked to NULL (Koehn, Och and Marcu 2003).
    """
    sides = corpus.source.sentences, corpus.target.sentences
    weights = [zeros(len(side.words), np.float32) for side in sides]

    def links_in(span: tuple[int, int]) -> WordLinks:
        return WordLinks.of([side.between(*span) for side in sides], links.between(*span))

    def weigh(span: tuple[int, int]) -> None:
        found = links_in(span)
        rows = places_in(table.keys, found.keys)
        chances = table.reverse[rows], table.forward[rows]
        for side, out, tokens, w in zip(sides, weights, found.tokens, chances):
            means = np.bincount(tokens, w)[1:] / np.bincount(tokens)[1:]
            out[side.offsets[span[0]] : side.offsets[span[1]]] = np.log(means)

    def table_of(start: int, stop: int) -> LinkTable:
        spans = np.clip(spans_of(corpus), start, stop).tolist()
        return LinkTable.of(links_in((first, last)) for first, last in spans if first < last)

    table = table_of(0, len(corpus))
    if weighting and not weighting.is_even:
        counts = np.zeros(len(table.keys))
        for (start, stop), weight in zip(pairwise(weighting.offsets), weighting.weights):
            if start < stop:
                own = table_of(start, stop)
                counts[places_in(table.keys, own.keys)] += weight * own.counts
        table = LinkTable.counted(table.keys, counts)
    list(job.map(weigh, spans_of(corpus)))
    return weights


def linked_sides(
    corpus: ParallelCorpus, links: Links, job: Job, weights: list[Float32s] | None = None
) -> tuple[LinkedSide, LinkedSide]:
    weights = weights or lexical_weights(corpus, links, job)
    source, target = map(_blank_side, (corpus.source, corpus.target), weights)
    for side, own in (source, links), (target, links.inverted()):
        list(job.map(partial(_note_links, side, own), spans_of(corpus)))
    return source, target


def spans_of(corpus: ParallelCorpus) -> list[tuple[int, int]]:
    tokens = corpus.source.sentences.offsets + corpus.target.sentences.offsets
    return split_work(tokens, CHUNK_TOKENS)


def _blank_side(corpus: Corpus, lexical: Float32s) -> LinkedSide:
    low, high, links, costs = (
        zeros(len(lexical), kind) for kind in (np.int8, np.int8, np.uint8, np.uint8)
    )
    for own, weights in zip(blocks(costs), blocks(lexical)):
        own[:] = np.rint(weights * -COST_STEPS).clip(max=255)
    literals = np.array([literal(word) for word in corpus.vocabulary.words], np.int64)
    return LinkedSide(*corpus.sentences, low, high, links, costs, literals)


def _note_links(side: LinkedSide, links: Links, span: tuple[int, int]) -> None:
    """Fill in a span of sentences, for the side that is the source of these links."""
    links, run = links.between(*span), slice(*side.offsets[list(span)])
    tokens = side.offsets[span[0] + links.owners] + links.source
    partners = links.target.astype(np.int8)
    side.low[run], side.high[run] = UNLINKED, -1
    np.minimum.at(side.low, tokens, partners)
    np.maximum.at(side.high, tokens, partners)
    bits = np.uint8(1) << (partners - side.low[tokens]).clip(max=8).astype(np.uint8)
    np.add.at(side.links, tokens, bits)


def literal(word: str) -> int:
    """A hash of what a translation must copy: an address, quote or bracket, or runs of digits."""
    if word.isalpha():
        return 0
    parts = [word] if _LITERAL.match(word) else _DIGITS.findall(word)
    return sum(zlib.crc32(part.encode()) for part in parts)
