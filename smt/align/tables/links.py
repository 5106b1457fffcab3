"""Count the links between words, for dictionaries and for the lexical weights of phrases."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from smt.align.tables.batches import alignable
from smt.formats.links.links import Links
from smt.formats.models.dictionaries import LinkedWords
from smt.runtime.arrays import Array, Float64s, Int64s
from smt.runtime.counting import KeyCounts
from smt.text.parallel import ParallelCorpus
from smt.text.sentences import Sentences
from smt.text.vocabulary import Vocabulary

LinkedText = tuple[ParallelCorpus, Links]


class WordLinks(NamedTuple):
    """Links, and one to NULL for each unlinked token. Tokens and words count from 1; NULL is 0."""

    tokens: list[Int64s]  # [side][link]
    keys: Int64s  # [link]: source word << 32 | target word

    @classmethod
    def of(cls, sides: Sequence[Sentences], links: Links) -> "WordLinks":
        owners, ends = links.owners, (links.source, links.target)
        linked = [side.offsets[owners] + end + 1 for side, end in zip(sides, ends)]
        words = [np.append(0, side.words + 1) for side in sides]
        left, right = (
            np.flatnonzero(np.bincount(tokens, minlength=len(each))[1:] == 0) + 1
            for tokens, each in zip(linked, words)
        )
        source = np.concatenate([linked[0], left, np.zeros_like(right)])
        target = np.concatenate([linked[1], np.zeros_like(left), right])
        return cls([source, target], words[0][source] << 32 | words[1][target])


class LinkTable(NamedTuple):
    """A row for each pair of words that were linked, in the order of their keys."""

    keys: Int64s
    counts: Int64s
    forward: Float64s  # w(target | source), by relative frequency.
    reverse: Float64s

    @classmethod
    def of(cls, parts: Iterable[WordLinks]) -> "LinkTable":
        return cls.counted(*KeyCounts.sum(KeyCounts.of(part.keys) for part in parts))

    @classmethod
    def counted(cls, keys: Int64s, counts: Array) -> "LinkTable":
        shares = (counts / np.bincount(ids, counts)[ids] for ids in np.divmod(keys, 1 << 32))
        return cls(keys, counts, *shares)


def dictionary_entries(parts: Iterable[LinkedText]) -> list[LinkedWords]:
    """The most linked source word first, each with its commonest translation first."""
    vocabularies = Vocabulary(), Vocabulary()

    def links_in(corpus: ParallelCorpus, links: Links) -> WordLinks:
        tried = alignable(corpus.source.sentences.lengths, corpus.target.sentences.lengths)
        sides = [
            side.sentences.where(tried).mapped(vocabulary.ids_of(side.vocabulary, grow=True))
            for side, vocabulary in zip((corpus.source, corpus.target), vocabularies)
        ]
        return WordLinks.of(sides, links.take(np.flatnonzero(tried)))

    keys, counts, forward, reverse = LinkTable.of(links_in(*part) for part in parts)
    source, target = np.divmod(keys, 1 << 32)
    totals = np.bincount(source, counts * (target > 0))
    order = np.lexsort((target, -counts, source, -totals[source]))
    names = [np.array([None, *vocabulary.words], object) for vocabulary in vocabularies]
    columns = names[0][source], names[1][target], forward, reverse, counts
    return [*map(LinkedWords, *(column[order].tolist() for column in columns))]
