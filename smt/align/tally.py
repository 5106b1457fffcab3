"""A bilingual dictionary, counted from the links of aligned text."""

import numpy as np

from smt.align.models.batches import alignable
from smt.align.tables.counts import COUNT, PairCounts
from smt.formats.links.links import Links
from smt.formats.models.dictionaries import Entry
from smt.text.parallel import ParallelCorpus
from smt.text.vocabulary import Vocabulary


class LinkTally:
    """How often each pair of words is linked, and how often each word is left unlinked."""

    def __init__(self) -> None:
        self._vocabularies = Vocabulary(), Vocabulary()
        self._counts = PairCounts()  # Ids are raised by one, and 0 is no word.

    def add(self, corpus: ParallelCorpus, links: Links) -> None:
        linked, unlinked = [], []
        owners, sides = links.owners, (corpus.source, corpus.target)
        tried = alignable(*(side.sentences.lengths for side in sides))
        for vocabulary, side, positions in zip(self._vocabularies, sides, links.arrays[:2]):
            words = vocabulary.ids_of(side.vocabulary, grow=True)[side.sentences.words] + 1
            places = side.sentences.offsets[owners] + positions
            linked.append(words[places])
            free = np.repeat(tried, side.sentences.lengths)
            free[places] = False
            unlinked.append(words[free])
        for source, target in linked, (unlinked[0], 0), (0, unlinked[1]):
            counts = np.ones(np.broadcast(source, target).size, COUNT)
            counts["source"], counts["target"] = source, target
            self._counts.add(counts)

    def entries(self) -> list[Entry]:
        """The most linked source word first, each with its commonest translation first."""
        counts = self._counts.totals()
        source, target, links = counts["source"], counts["target"], counts["forward"]
        totals = np.bincount(source, links * (target > 0))
        counts = counts[np.lexsort((target, -links, source, -totals[source]))]
        source, target, links = counts["source"], counts["target"], counts["forward"]
        spellings = [[None, *vocabulary.words] for vocabulary in self._vocabularies]
        columns = (
            *([names[w] for w in ids.tolist()] for names, ids in zip(spellings, (source, target))),
            *((links / np.bincount(ids, links)[ids]).tolist() for ids in (source, target)),
            links.astype(np.int64).tolist(),
        )
        return list(map(Entry._make, zip(*columns)))
