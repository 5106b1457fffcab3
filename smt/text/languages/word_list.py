"""The real words of a language, and their lemmas, from simplemma's dictionaries."""

import functools
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smt.formats.scan import LINE_FEED
from smt.runtime.arrays import Array, Bools, Bytes, Int32s, UInt64s, offsets_of
from smt.runtime.files.cache import cached
from smt.runtime.files.store import Bundle
from smt.runtime.jit.kernel import helper, kernel
from smt.text.languages.labels import code_of

UNLISTED = -1

_LONGEST = 256  # Bytes in a lemma.
_PRIME = 0xA54FF53A5F1D4B  # Below 2⁵⁶, so that a key has room for one more byte.
_SPREAD = 0x9E3779B97F4A7C15
_SHIFT = 48  # The rest of a key's bits are its bucket, which holds only a few keys.


class LemmaIndex(NamedTuple):
    """The lemma of the word with `keys[n]` runs from `letters[lemma_starts[n]]` to a line feed."""

    keys: UInt64s  # Sorted.
    buckets: Int32s  # Where each starts in `keys`.
    lemma_starts: Int32s
    letters: Bytes


def _key(word: str) -> int:
    """Its bytes as one number, modulo a prime: a hash that is short in Python and in a kernel."""
    return int.from_bytes(word.encode(), "big") % _PRIME * _SPREAD & (1 << 64) - 1


@helper
def find_lemma(index: LemmaIndex, text: Bytes, start: int, end: int) -> int:
    """Where the lemma of `text[start:end]` starts in `index.letters`, or UNLISTED."""
    key = np.uint64(0)
    for place in range(start, end):
        key = (key << np.uint64(8) | np.uint64(text[place])) % np.uint64(_PRIME)
    key *= np.uint64(_SPREAD)
    bucket = np.int64(key >> np.uint64(_SHIFT))
    for place in range(index.buckets[bucket], index.buckets[bucket + 1]):
        if index.keys[place] == key:
            return int(index.lemma_starts[place])
    return UNLISTED


@kernel
def _find_lines(index: LemmaIndex, text: Bytes, known: Bools) -> None:
    start = 0
    for line in range(len(known)):
        end = start
        while text[end] != LINE_FEED:
            end += 1
        known[line], start = find_lemma(index, text, start, end) != UNLISTED, end + 1


class WordList:
    """Case counts. It is empty for a language that simplemma lacks."""

    def __init__(self, bundle: Bundle) -> None:
        self.index = LemmaIndex(**bundle.arrays)
        for array in self.index:
            array.flags.writeable = False  # As when it is stored, so kernels compile once.
        # One word is looked up far quicker without NumPy.
        self._keys, self._buckets, self._lemma_starts, self._letters = (a.data for a in self.index)

    def __len__(self) -> int:
        return len(self._keys) - 1

    def __contains__(self, word: str) -> bool:
        return self._place(word) is not None

    def known(self, words: Sequence[str]) -> Bools:
        """Quicker than asking for each of many words."""
        known = np.empty(len(words), np.bool_)
        _find_lines(self.index, np.frombuffer("\n".join([*words, ""]).encode(), np.uint8), known)
        return known

    def lemma(self, word: str) -> str | None:
        if (place := self._place(word)) is None:
            return None
        start = self._lemma_starts[place]
        rest = bytes(self._letters[start : start + _LONGEST])
        return rest.partition(b"\n")[0].decode(errors="ignore")

    def _place(self, word: str) -> int | None:
        key = _key(word)
        bucket = key >> _SHIFT
        place = bisect_left(self._keys, key, self._buckets[bucket], self._buckets[bucket + 1])
        return place if self._keys[place] == key else None


@functools.cache
def word_list(language: str | None) -> WordList:
    """simplemma takes half a second to open a dictionary, so its words are cached as hashes."""
    return WordList(cached(_words, code_of(language) or "", libraries=["simplemma"]))


def _words(code: str) -> Bundle:
    from simplemma.strategies import DefaultDictionaryFactory

    try:
        lemmas = dict(DefaultDictionaryFactory(0).get_dictionary(code).items())
    except ValueError:
        lemmas = {}
    letters, starts = bytearray(), {}
    for lemma in dict.fromkeys(lemmas.values()):
        starts[lemma] = len(letters)
        letters += f"{lemma}\n".encode()
    keys = np.fromiter(map(_key, lemmas), np.uint64, len(lemmas))
    order = np.argsort(keys)
    sizes = np.bincount((keys >> _SHIFT).astype(np.int64), minlength=1 << 64 - _SHIFT)
    arrays: dict[str, Array] = {
        "keys": np.append(keys[order], ~np.uint64(0)),  # Every search ends at an entry.
        "buckets": offsets_of(sizes).astype(np.int32),
        "lemma_starts": np.array([*map(starts.__getitem__, lemmas.values())], np.int32)[order],
        "letters": np.frombuffer(letters + b"\n", np.uint8),
    }
    return Bundle(arrays=arrays)
