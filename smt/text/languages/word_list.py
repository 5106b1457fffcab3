"""The real words of a language, and their lemmas, from simplemma's dictionaries."""

import functools
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np
from xxhash import xxh3_64_intdigest

from smt.runtime.arrays import Array, Bools, UInt64s, offsets_of
from smt.runtime.files.cache import cached
from smt.runtime.files.store import Bundle
from smt.text.languages.labels import code_of


class WordList:
    """Case counts. It is empty for a language that simplemma lacks."""

    def __init__(self, bundle: Bundle) -> None:
        self._keys = bundle.arrays["keys"]
        # One word is looked up far quicker without NumPy.
        self._plain_keys, self._buckets, self._lemma_starts, self._letters = (
            bundle.arrays[name].data for name in ("keys", "buckets", "lemma_starts", "letters")
        )

    def __len__(self) -> int:
        return len(self._keys) - 1

    def __contains__(self, word: str) -> bool:
        return self._place(word) is not None

    def known(self, words: Sequence[str]) -> Bools:
        """Quicker than asking for each of many words."""
        keys = _keys_of(words)
        known: Bools = self._keys[np.searchsorted(self._keys, keys)] == keys
        return known

    def lemma(self, word: str) -> str | None:
        if (place := self._place(word)) is None:
            return None
        start = self._lemma_starts[place]
        rest = bytes(self._letters[start : start + _LONGEST])
        return rest.partition(b"\n")[0].decode(errors="ignore")

    def _place(self, word: str) -> int | None:
        key = xxh3_64_intdigest(word.encode())
        bucket = key >> _SHIFT
        place = bisect_left(self._plain_keys, key, self._buckets[bucket], self._buckets[bucket + 1])
        return place if self._plain_keys[place] == key else None


_LONGEST = 256  # Bytes in a lemma.
_SHIFT = 48  # The rest of a key's bits are its bucket, which holds only a few keys.


@functools.cache
def word_list(language: str | None) -> WordList:
    """simplemma takes half a second to open a dictionary, so its words are cached as hashes."""
    return WordList(cached(_words, code_of(language) or "", libraries=["simplemma"]))


def _keys_of(words: Sequence[str]) -> UInt64s:
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, words)), np.uint64, len(words))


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
    keys = _keys_of(list(lemmas))
    order = np.argsort(keys)
    sizes = np.bincount((keys >> _SHIFT).astype(np.int64), minlength=1 << 64 - _SHIFT)
    arrays: dict[str, Array] = {
        "keys": np.append(keys[order], ~np.uint64(0)),  # Every search ends at an entry.
        "buckets": offsets_of(sizes).astype(np.int32),
        "lemma_starts": np.array([*map(starts.__getitem__, lemmas.values())], np.int32)[order],
        "letters": np.frombuffer(letters + b"\n", np.uint8),
    }
    return Bundle(arrays=arrays)
