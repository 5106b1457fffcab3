"""Mend the links that an HMM's liking for straight order gets wrong.

In "Where did you buy it?", the Swedish verb stands where "did" does, and is often linked to that
while "buy" has no link. A word such as "did", which goes with many source words, is *loose*. Any
other target word that has no link gets one, to a source word that often translates it and has only
loose partners. A source word then gives up the loose partners that stand apart from its others.
"""

import numpy as np

from smt.align.tables.links import LinkTable, WordLinks
from smt.formats.links.links import Links
from smt.phrases.linked import spans_of, stems_of
from smt.runtime.arrays import Bools, Int64s, offsets_of, ranges, ranks_of
from smt.runtime.counting import places_in
from smt.runtime.job import Job
from smt.text.parallel import ParallelCorpus
from smt.text.sentences import Sentences

_FREQUENT_WORDS, _LOYALTY = 400, 0.25
_LEAST_SHARE = 0.02  # The geometric mean of the pair's shares of each word's links.


def relinked(corpus: ParallelCorpus, links: Links, job: Job) -> Links:
    stems = stems_of(corpus)

    def sides(span: tuple[int, int]) -> list[Sentences]:
        return [side.sentences.between(*span) for side in (stems.source, stems.target)]

    def mended(span: tuple[int, int]) -> Links:
        source, target = sides(span)
        return _mended(source, target, links.between(*span), is_loose[target.words], table)

    spans = spans_of(corpus)
    table = LinkTable.of(WordLinks.of(sides(span), links.between(*span)) for span in spans)
    is_loose = _loose_words(table, stems.target.word_counts())
    return Links.join(list(job.map(mended, spans)))


def _loose_words(table: LinkTable, counts: Int64s) -> Bools:
    """By target word: it is frequent, and no source word has much of a share in its links."""
    source, target = np.divmod(table.keys, 1 << 32)
    loyalty = np.zeros(len(counts) + 1)
    np.maximum.at(loyalty, target, table.reverse * (source > 0))
    return np.asarray((ranks_of(counts) < _FREQUENT_WORDS) & (loyalty[1:] < _LOYALTY))


def _mended(
    source: Sentences, target: Sentences, links: Links, loose: Bools, table: LinkTable
) -> Links:
    """Tokens are counted through all the pairs, and `loose` is by target token."""
    left = source.offsets[links.owners] + links.source
    right = target.offsets[links.owners] + links.target
    # Pair each unlinked target token with each source token that has only loose partners.
    lonely = np.flatnonzero(~loose & (np.bincount(right, minlength=len(loose)) == 0))
    free = np.flatnonzero(np.bincount(left[~loose[right]], minlength=len(source.words)) == 0)
    bounds, pairs = np.searchsorted(free, source.offsets), target.owners[lonely]
    sizes = np.diff(bounds)[pairs]
    new_left, new_right = free[ranges(bounds[pairs], sizes)], lonely.repeat(sizes)

    keys = (source.words[new_left].astype(np.int64) + 1) << 32 | target.words[new_right] + 1
    rows = places_in(table.keys, keys).clip(max=len(table.keys) - 1)
    shares = np.sqrt(table.forward[rows] * table.reverse[rows]) * (table.keys[rows] == keys)
    chosen = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares >= _LEAST_SHARE)]
    for tokens in new_right, new_left:  # Each keeps its best.
        chosen = chosen[np.sort(np.unique(tokens[chosen], return_index=True)[1])]
    left, right = np.append(left, new_left[chosen]), np.append(right, new_right[chosen])

    # A source word gives up the loose partners that stand apart from its others.
    partners = np.full(len(source.words), -1)
    np.maximum.at(partners, left[~loose[right]], right[~loose[right]])
    apart = np.abs(right - partners[left]) >= np.bincount(left)[left]
    kept = np.flatnonzero(~(loose[right] & (partners[left] >= 0) & apart))
    kept = kept[np.lexsort((right[kept], left[kept]))]
    owners = source.owners[left[kept]]
    return Links(
        (left[kept] - source.offsets[owners]).astype(np.int32),
        (right[kept] - target.offsets[owners]).astype(np.int32),
        offsets_of(np.bincount(owners, minlength=source.size)),
    )
