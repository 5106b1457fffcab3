"""A word-aligned corpus, laid out token by token for phrase extraction."""

import re
import zlib
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smt.formats.links.links import Links
from smt.runtime.arrays import Array, Bytes, Float32s, Float64s, Int32s, Int64s, split_work
from smt.runtime.counting import KeyCounts, places_in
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
    low: NDArray[np.int16]
    """The first linked position, or UNLINKED."""
    high: NDArray[np.int16]
    """The last linked position, or -1."""
    links: Bytes
    """Bit `k` is set if position `low + k` is linked."""
    lexical: Float32s
    """ln of the mean of P(this word | linked word), or of P(this word | NULL)."""
    literals: Int64s
    """By word id: what a translation must carry over. The sums over a phrase pair are equal."""


class _Ends(NamedTuple):
    """One side of a run of sentence pairs: its tokens, and where each link ends among them."""

    first: int
    """Where the run starts in the corpus."""
    words: Int32s
    tokens: Int64s
    positions: Int32s
    """Within their sentences."""

    @property
    def fertility(self) -> Int64s:
        return np.bincount(self.tokens, minlength=len(self.words))


class _WordCounts(NamedTuple):
    """By word id. A token with no link counts as linked once, to NULL."""

    links: Int64s
    null_links: Int64s


def smoothed_sides(corpus: ParallelCorpus, links: Links, job: Job) -> list[LinkedSide]:
    """Each lexical weight is the mean of the word's and its stem's, which has been seen more."""
    stems = ParallelCorpus(*map(_stems, (corpus.source, corpus.target)))
    by_stem = [side.lexical for side in linked_sides(stems, links, job)]
    sides = list(linked_sides(corpus, links, job))
    for side, weights in zip(sides, by_stem):
        for own, other in zip(blocks(side.lexical), blocks(weights)):
            own[:] = (own + other) / 2
    return sides


def _stems(corpus: Corpus) -> Corpus:
    return corpus.respelt(word.lower()[:_STEM] for word in corpus.vocabulary.words)


def linked_sides(corpus: ParallelCorpus, links: Links, job: Job) -> tuple[LinkedSide, LinkedSide]:
    """One pass counts the links between words, and a second describes each token."""
    spans = split_work(
        corpus.source.sentences.offsets + corpus.target.sentences.offsets, CHUNK_TOKENS
    )
    ends_of = partial(_ends, corpus, links)
    sides = _blank_side(corpus.source), _blank_side(corpus.target)
    words = [_WordCounts(*np.zeros((2, len(side.literals)), np.int64)) for side in sides]

    def count(ends: tuple[_Ends, _Ends]) -> KeyCounts:
        for counts, own in zip(words, ends):
            fertility = own.fertility
            np.add.at(counts.links, own.words, np.maximum(fertility, 1))
            np.add.at(counts.null_links, own.words[fertility == 0], 1)
        return KeyCounts.of(_word_pairs(*ends))

    pairs = KeyCounts.sum(map(count, map(ends_of, spans)))
    given_null = [each.null_links / max(each.null_links.sum(), 1) for each in words]

    def describe(span: tuple[int, int]) -> None:
        ends = ends_of(span)
        together = pairs.counts[places_in(pairs.keys, _word_pairs(*ends))]
        for own, other in (0, 1), (1, 0):
            given_other = together / words[other].links[ends[other].words[ends[other].tokens]]
            _note_links(sides[own], ends[own], ends[other].positions)
            _note_weights(sides[own], ends[own], given_other, given_null[own])

    list(job.map(describe, spans))
    return sides


def _blank_side(corpus: Corpus) -> LinkedSide:
    words, offsets = corpus.sentences
    return LinkedSide(
        words,
        offsets,
        low=zeros(len(words), np.int16),
        high=zeros(len(words), np.int16),
        links=zeros(len(words), np.uint8),
        lexical=zeros(len(words), np.float32),
        literals=np.array([literal(word) for word in corpus.vocabulary.words], np.int64),
    )


def _ends(corpus: ParallelCorpus, links: Links, span: tuple[int, int]) -> tuple[_Ends, _Ends]:
    links = links.between(*span)
    owners = links.owners

    def of(side: Corpus, positions: Int32s) -> _Ends:
        words, offsets = side.sentences.between(*span)
        return _Ends(side.sentences.offsets[span[0]], words, offsets[owners] + positions, positions)

    return of(corpus.source, links.source), of(corpus.target, links.target)


def _word_pairs(source: _Ends, target: _Ends) -> Int64s:
    return source.words[source.tokens].astype(np.int64) << 32 | target.words[target.tokens]


def _note_links(side: LinkedSide, ends: _Ends, partners: Array) -> None:
    run = slice(ends.first, ends.first + len(ends.words))
    low, high, partners = side.low[run], side.high[run], partners.astype(np.int16)
    low[:], high[:] = UNLINKED, -1
    np.minimum.at(low, ends.tokens, partners)
    np.maximum.at(high, ends.tokens, partners)
    bits = np.uint8(1) << (partners - low[ends.tokens]).clip(max=8).astype(np.uint8)
    np.add.at(side.links[run], ends.tokens, bits)


def _note_weights(
    side: LinkedSide, ends: _Ends, given_partner: Float64s, given_null: Float64s
) -> None:
    fertility = ends.fertility
    means = np.bincount(ends.tokens, given_partner, len(fertility)) / np.maximum(fertility, 1)
    weights = np.where(fertility, means, given_null[ends.words])
    side.lexical[ends.first :][: len(weights)] = np.log(weights)


def literal(word: str) -> int:
    """Addresses, quotes and brackets count whole; a number by its runs of digits, as 3,5 is 3.5."""
    if word.isalpha():
        return 0
    parts = [word] if _LITERAL.match(word) else _DIGITS.findall(word)
    return sum(zlib.crc32(part.encode()) for part in parts)
