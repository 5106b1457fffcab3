"""The word translations that a trained model can lend to the sentence aligner."""

import numpy as np

from smt.align.aligner import KIND as ALIGNER
from smt.align.aligner import Aligner
from smt.align.sentences.lexicon import StemPairs
from smt.align.sentences.text import Sides, stems_of
from smt.runtime.arrays import Int32s, ranges
from smt.runtime.errors import expect
from smt.runtime.files.output import PathLike
from smt.runtime.files.store import kind_of_model
from smt.system.translator import Translator
from smt.text.corpus import Corpus
from smt.text.given import is_file
from smt.text.sentences import Sentences
from smt.text.vocabulary import Vocabulary

Lender = Aligner | Translator | PathLike

_LINKS_BY_RANK = np.array([3.0, 1.0, 0.5])  # What a word's best translations count as.
_LEAST_SHARE = 0.05  # Of a word's links, for a translation to be lent.


def lent_stems(model: Lender, sides: Sides, stems: Vocabulary) -> StemPairs:
    """Those that the two sides have, whichever way round the model translates."""
    if is_file(model):
        model = (Aligner if kind_of_model(model) == ALIGNER else Translator).load(model)
    expect(model, Aligner | Translator, "a translator or an aligner, or the folder of one")
    assert isinstance(model, Aligner | Translator)
    words = _linked(model) if isinstance(model, Aligner) else _translated(model)
    vocabulary = model.source if isinstance(model, Aligner) else model.reader.vocabulary
    known = stems.copy()
    left, right = (_first_stems(each, known) for each in (vocabulary, model.target))
    ahead = StemPairs(left[words.source], right[words.target], words.counts)
    choices = []
    for source, target, counts in ahead, StemPairs(ahead.target, ahead.source, ahead.counts):
        used = np.isin(source, sides[0].stems.words) & np.isin(target, sides[1].stems.words)
        choices.append(StemPairs(source[used], target[used], counts[used]))
    return max(choices, key=lambda pairs: pairs.counts.sum())


def _linked(aligner: Aligner) -> StemPairs:
    source, target, forward, _ = aligner.counts
    shares = aligner.counts.probabilities(0)
    usual = shares > _LEAST_SHARE
    links = np.minimum(forward, shares * _LINKS_BY_RANK.sum())
    return StemPairs(source[usual], target[usual], links[usual])


def _translated(translator: Translator) -> StemPairs:
    """A translation of several words is taken for its last, which in most phrases is the head."""
    table = translator.decoder.table
    single = np.flatnonzero(table.sources.lengths == 1)
    counts = np.minimum(np.diff(table.offsets)[single], len(_LINKS_BY_RANK))
    ranks, owners = ranges(np.zeros_like(counts), counts), np.repeat(single, counts)
    rows, ends = table.offsets[owners] + ranks, table.entries.offsets
    worded = ends[rows + 1] > ends[rows]
    source = table.sources.words[table.sources.offsets[owners[worded]]]
    target = table.entries.words[ends[rows[worded] + 1] - 1]
    return StemPairs(source, target, _LINKS_BY_RANK[ranks[worded]])


def _first_stems(words: Vocabulary, stems: Vocabulary) -> Int32s:
    """[word]: its first stem, or -1."""
    each = np.arange(len(words) + 1)
    cut = stems_of(Corpus(words, Sentences(each[:-1].astype(np.int32), each)), stems)
    return np.where(cut.lengths > 0, np.append(cut.words, -1)[cut.offsets[:-1]], -1)
