"""A word-aligned corpus, laid out token by token for phrase extraction."""

import re
import zlib
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smt.align.tables.links import LinkTable, WordLinks
from smt.formats.links.links import Links
from smt.runtime.arrays import Bytes, Float32s, Int32s, Int64s, split_work
from smt.runtime.counting import places_in
from smt.runtime.disk import blocks, zeros
from smt.runtime.job import Job
from smt.text.corpus import Corpus
from smt.text.parallel import ParallelCorpus

UNLINKED = np.iinfo(np.int16).max
CHUNK_TOKENS = 1 << 18
_STEM = 5  # Letters.

_DIGITS = re.compile(r"[0-9]+")
_LITERAL = re.compile(r".*(://|@\w)|www\.|[\ue000-\uf8ff\"()\[\]]")


class LinkedSide(NamedTuple):
    """One side's sentences, and what each token is linked to in the other side's sentence."""

    words: Int32s
    offsets: Int64s
    low: NDArray[np.int16]  # The first linked position, or UNLINKED.
    high: NDArray[np.int16]  # The last linked position, or -1.
    links: Bytes  # Bit `k` is set if position `low + k` is linked.
    lexical: Float32s  # See `lexical_weights`.
    literals: Int64s  # [word]: its `literal`. The sums over the sides of a phrase pair are equal.


def smoothed_sides(corpus: ParallelCorpus, links: Links, job: Job) -> list[LinkedSide]:
    """`linked_sides`, with each log lexical weight averaged with its stem's, for smoothing."""
    stems = ParallelCorpus(*map(_stems, (corpus.source, corpus.target)))
    by_stem = lexical_weights(stems, links, job)
    sides = list(linked_sides(corpus, links, job))
    for side, weights in zip(sides, by_stem):
        for own, other in zip(blocks(side.lexical), blocks(weights)):
            own[:] = (own + other) / 2
    return sides


def _stems(corpus: Corpus) -> Corpus:
    return corpus.respelt(word.lower()[:_STEM] for word in corpus.vocabulary.words)


def lexical_weights(corpus: ParallelCorpus, links: Links, job: Job) -> list[Float32s]:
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

    table = LinkTable.of(map(links_in, _spans(corpus)))
    list(job.map(weigh, _spans(corpus)))
    return weights


def linked_sides(corpus: ParallelCorpus, links: Links, job: Job) -> tuple[LinkedSide, LinkedSide]:
    weights = lexical_weights(corpus, links, job)
    source, target = map(_blank_side, (corpus.source, corpus.target), weights)
    for side, own in (source, links), (target, links.inverted()):
        list(job.map(partial(_note_links, side, own), _spans(corpus)))
    return source, target


def _spans(corpus: ParallelCorpus) -> list[tuple[int, int]]:
    tokens = corpus.source.sentences.offsets + corpus.target.sentences.offsets
    return split_work(tokens, CHUNK_TOKENS)


def _blank_side(corpus: Corpus, lexical: Float32s) -> LinkedSide:
    low, high, links = (zeros(len(lexical), kind) for kind in (np.int16, np.int16, np.uint8))
    literals = np.array([literal(word) for word in corpus.vocabulary.words], np.int64)
    return LinkedSide(*corpus.sentences, low, high, links, lexical, literals)


def _note_links(side: LinkedSide, links: Links, span: tuple[int, int]) -> None:
    """Fill in a span of sentences, for the side that is the source of these links."""
    links, run = links.between(*span), slice(*side.offsets[list(span)])
    tokens = side.offsets[span[0] + links.owners] + links.source
    partners = links.target.astype(np.int16)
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
