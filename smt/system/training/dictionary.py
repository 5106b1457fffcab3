"""A bilingual dictionary as evidence: short pairs for the aligner and the phrase table.

It is not running text, so the language models, the NNJM and the order model never read it.
"""

import logging
from collections.abc import Sequence

import numpy as np

from smt.formats.links.links import Links
from smt.phrases.extract import LONGEST_PHRASE
from smt.runtime.arrays import offsets_of, ranges
from smt.runtime.errors import SmtError
from smt.text.corpora.cleaning import Cleaning, length_faults
from smt.text.corpora.left_out import LeftOut, Part, Parts
from smt.text.parallel import Languages, ParallelCorpus
from smt.text.raw.tokenizer import Tokenizer
from smt.text.vocabulary import UNKNOWN

log = logging.getLogger(__name__)

Dictionaries = Sequence[tuple[str, ParallelCorpus]]  # Each with its name.

_COUNT = 2  # An entry outweighs one chance link. A headword's first entry counts once more.


def with_entries(
    corpus: ParallelCorpus, dictionaries: Dictionaries, languages: Languages, pretokenized: bool
) -> tuple[ParallelCorpus, Parts]:
    """The tokenised corpus and then the entries, and the parts that those make."""
    corpora, parts = [corpus], []
    for name, entries in dictionaries:
        if _known_words(entries.reversed(), corpus) > 2 * _known_words(entries, corpus) + 1:
            log.warning(f"The entries of {name} are the other way round, so they are turned")
            entries = entries.reversed()
        if not pretokenized:
            source, target = map(Tokenizer, languages)
            entries = ParallelCorpus(
                source.tokenize(entries.source), target.tokenize(entries.target)
            )
        usable, left_out = Cleaning.of(length_faults(entries, LONGEST_PHRASE))
        if not usable.any():
            raise SmtError(
                f"{name} has no entry with from 1 to {LONGEST_PHRASE} words on each side"
            )
        LeftOut([Part(name, len(entries))]).add(left_out).report()
        entries = entries.where(usable)
        log.info(f"{name}: {len(entries):,} dictionary entries")
        firsts = np.unique([*entries.source.lines()], return_index=True)[1]
        counted = np.sort(np.append(np.arange(len(entries)).repeat(_COUNT), firsts))
        corpora.append(entries.take(counted))
        parts.append(Part(name, len(counted), np.flatnonzero(usable)[counted]))
    return ParallelCorpus.join(corpora), parts


def _known_words(entries: ParallelCorpus, corpus: ParallelCorpus) -> int:
    sides = (entries.source, corpus.source), (entries.target, corpus.target)
    return sum(int((b.vocabulary.ids_of(a.vocabulary) != UNKNOWN).sum()) for a, b in sides)


def entries_linked(links: Links, pairs: ParallelCorpus, first: int) -> Links:
    """From pair `first` on, link every word to every other: an entry holds only as a whole."""
    if first == len(pairs):
        return links
    source, target = (side.sentences.lengths[first:] for side in (pairs.source, pairs.target))
    sizes = source * target
    cells = np.divmod(ranges(np.zeros_like(sizes), sizes), target.repeat(sizes))
    whole = Links(cells[0].astype(np.int32), cells[1].astype(np.int32), offsets_of(sizes))
    return Links.join([links.between(0, first), whole])
