"""Find the entry that is closest to a sentence, as CAT tools measure it.

    similarity = 1 - (words inserted, deleted or replaced) / (words in the longer of the two)

Case and punctuation do not count. An inverted index gives the entries that have each word of the
sentence, the rarest word first. An entry that lacks k of its n words scores at most 1 - k / n, so
the search stops long before the common words (prefix filtering).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from smt.formats.lines import block_of
from smt.phrases.table import best_in_groups
from smt.runtime.arrays import Int32s, Int64s, offsets_of, ranges
from smt.runtime.jit.kernel import helper, inlined, kernel
from smt.text.corpus import Corpus
from smt.text.sentences import Sentences
from smt.text.vocabulary import UNKNOWN

_LONGEST = 250  # Words in a sentence that may have a fuzzy match.
_MOST_TRIED = 10_000  # Of the entries that have one word, the last so many.
_OTHERS, _MOST_RANKED = 3, 100  # For each word: the closest few of its last entries.
_WORD = regex.compile(r"\p{Han}|[^\W\p{Han}]+")


class Found(NamedTuple):
    percent: int
    entry: int


class _Postings(NamedTuple):
    """Word `w` is in `entries[offsets[w]:offsets[w + 1]]`, which are in order."""

    entries: Int32s
    offsets: Int64s


class _Work(NamedTuple):
    asked: Int32s  # [word]: the last sentence that had it, counted from 1.
    tried: Int32s  # [entry]: the last sentence that it was compared with, likewise.
    row: Int32s  # Of the table of edit distances.


class Index:
    def __init__(self, sources: Sequence[str]) -> None:
        self._sources = _words_of(sources)
        offsets = offsets_of(self._sources.word_counts())
        self._postings = _Postings(np.empty(offsets[-1], np.int32), offsets)
        _post(self._sources.sentences, offsets[:-1].copy(), self._postings.entries)

    def closest(self, sentences: Sequence[str], least: int) -> list[Found | None]:
        """Each sentence's closest entry, if it reaches `least` percent; of equals, the last."""
        return self._closest(_words_of(sentences).in_ids_of(self._sources.vocabulary), least)

    def similar(self, sentences: Sequence[str], least: int) -> list[list[Found]]:
        """Any `closest` entry, and then others that show how the words of both are translated."""
        text = _words_of(sentences).in_ids_of(self._sources.vocabulary)
        return [
            [found, *self._others(text.sentence(n), found.entry)] if found else []
            for n, found in enumerate(self._closest(text, least))
        ]

    def _closest(self, text: Sentences, least: int) -> list[Found | None]:
        counts = self._postings.offsets[text.words + 1] - self._postings.offsets[text.words]
        rarest_first = text.words[np.lexsort((counts, text.owners))]
        sizes = len(self._sources.vocabulary), len(self._sources), _LONGEST + 1
        work = _Work(*(np.zeros(size, np.int32) for size in sizes))
        best = np.tile([least, -1], (text.size, 1))
        _search(self._sources.sentences, self._postings, text, rarest_first, work, best)
        return [Found(percent, entry) if entry >= 0 else None for percent, entry in best.tolist()]

    def _others(self, words: Int32s, closest: int) -> list[Found]:
        """For each word of the sentence or its `closest` entry, the closest others that have it."""
        sources, (entries, offsets) = self._sources.sentences, self._postings
        wanted = np.union1d(words[words != UNKNOWN], sources.sentence(closest))
        counts = np.minimum(offsets[wanted + 1] - offsets[wanted], _MOST_RANKED)
        listed = entries[ranges(offsets[wanted + 1] - counts, counts)]
        having, each = np.unique(listed, return_inverse=True)
        percents = np.zeros(len(having), np.int64)
        _compare(sources, having, words, np.zeros(len(words) + 1, np.int32), percents)
        lengths = sources.offsets[having + 1] - sources.offsets[having]
        percents[(having == closest) | (lengths > _LONGEST)] = -1
        best = np.unique(each[best_in_groups(wanted.repeat(counts), percents[each], _OTHERS)])
        best = best[percents[best] >= 0]
        return [*map(Found, percents[best].tolist(), having[best].tolist())]


@kernel
def _compare(sources: Sentences, entries: Int32s, words: Int32s, row: Int32s, out: Int64s) -> None:
    for n, entry in enumerate(entries):
        out[n] = _percent(
            words, sources.words[sources.offsets[entry] : sources.offsets[entry + 1]], row
        )


def _words_of(lines: Sequence[str]) -> Corpus:
    runs = Corpus.from_blocks([block_of(lines)])
    return runs.respelt(" ".join(_WORD.findall(run.casefold())) for run in runs.vocabulary.words)


@kernel
def _post(sources: Sentences, ends: Int64s, entries: Int32s) -> None:
    for entry in range(len(sources.offsets) - 1):
        for word in sources.words[sources.offsets[entry] : sources.offsets[entry + 1]]:
            entries[ends[word]] = entry
            ends[word] += 1


@kernel
def _search(
    sources: Sentences,
    postings: _Postings,
    text: Sentences,
    rarest_first: Int32s,
    work: _Work,
    best: Int64s,
) -> None:
    """Raise each sentence's row of `best`, which holds a percentage and an entry."""
    for number in range(len(best)):
        first, last, stamp = text.offsets[number], text.offsets[number + 1], number + 1
        words, found = text.words[first:last], best[number]
        for word in words:
            if word != UNKNOWN:
                work.asked[word] = stamp
        for lacking, word in enumerate(rarest_first[first:last]):
            if len(words) > _LONGEST or 100 - 100 * lacking / len(words) < found[0]:
                break
            if word == UNKNOWN:
                continue
            start, stop = postings.offsets[word], postings.offsets[word + 1]
            for entry in postings.entries[max(start, stop - _MOST_TRIED) : stop]:
                if work.tried[entry] != stamp:
                    work.tried[entry] = stamp
                    other = sources.words[sources.offsets[entry] : sources.offsets[entry + 1]]
                    if _may_reach(words, other, found[0], stamp, work.asked):
                        percent = _percent(words, other, work.row)
                        if percent > found[0] or (percent == found[0] and entry > found[1]):
                            found[0], found[1] = percent, entry


@inlined
def _may_reach(words: Int32s, other: Int32s, least: int, stamp: int, asked: Int32s) -> bool:
    """Whether they share enough words, in any order."""
    needed = least * max(len(words), len(other)) / 100
    if min(len(words), len(other)) < needed:
        return False
    shared = 0
    for word in other:
        shared += asked[word] == stamp
    return bool(shared >= needed)


@helper
def _percent(words: Int32s, other: Int32s, row: Int32s) -> int:
    """Their similarity, rounded down."""
    for i in range(len(words) + 1):
        row[i] = i
    for word in other:
        diagonal = row[0]
        row[0] += 1
        for i in range(len(words)):
            replaced, diagonal = diagonal + (words[i] != word), row[i + 1]
            row[i + 1] = min(replaced, diagonal + 1, row[i] + 1)
    longer = max(len(words), len(other))
    return int(100 * (longer - row[len(words)]) // longer)
