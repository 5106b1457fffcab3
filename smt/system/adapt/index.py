"""The learnt pairs in memory: found by their whole source, or by its n-grams, the latest first."""

from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
import xxhash

from smt.phrases.side import UNLINKED, LinkedSide
from smt.phrases.table import extend_key
from smt.runtime.arrays import Array, Bools, Bytes, Float32s, Int32s, Int64s, enlarged, offsets_of
from smt.runtime.jit.kernel import kernel
from smt.system.adapt.journal import TOKEN, Columns, Journal
from smt.system.translation import Example
from smt.text.corpus import Corpus
from smt.text.vocabulary import UNKNOWN

ORDERS = 3  # Of the n-grams that are indexed.
END = -1  # Of a chain.
_FEW = 100  # Pairs in a batch, that have half of full emphasis.
_MANY = 400  # Later corrections, that halve one's freshness.
_TOKENS_A_HEAD = 4  # At most.


class Chains(NamedTuple):
    """Hash chains of the source's n-grams, as in LZ77. N-grams that collide share a chain."""

    words: Int32s  # [token]: in small letters.
    owners: Int32s  # [token]: its pair.
    earlier: Int32s  # [token, order - 1]: where the chain of the n-gram that starts there goes on.
    heads: Int32s  # [order - 1, hash]: a chain's latest token.


@dataclass(frozen=True, eq=False)
class Learnt:
    """What had been learnt at one moment. Later lessons do not change it, so it needs no lock."""

    lessons: Int32s  # [pair]: its lesson's number.
    current: Bools  # [pair]: no later pair has the same source.
    emphasis: Float32s  # [pair]: near 1 for a correction among a few, and 0 in a large batch.
    by_key: dict[int, int]  # The current pairs.
    text: Bytes
    text_offsets: Int64s  # Two for each pair.
    ids: dict[str, int]  # These two go on growing, and are only good for `len(counts)` words.
    spellings: list[str]
    counts: Int64s  # [word]: how often the source has it, in any case.
    emphasised: Int64s  # [word]: the same, in pairs with more than half of full emphasis.
    reworded: Bools  # [word]: it was not copied, the last time that the source had it.
    stems: Array  # [word]: a hash.
    source: LinkedSide  # Both sides are in the same ids.
    target: LinkedSide
    chains: Chains

    def __len__(self) -> int:
        return len(self.lessons)

    @cached_property
    def freshness(self) -> Float32s:
        """[pair]: it falls from 1 as corrections follow, or their wrong links would pile up."""
        later = np.cumsum(self.emphasis[::-1], dtype=np.float32)[::-1]
        return np.reciprocal(1 + (later / _MANY) ** 2)

    def pair(self, number: int) -> tuple[str, str]:
        start, middle, end = self.text_offsets[2 * number : 2 * number + 3].tolist()
        return self.text[start:middle].tobytes().decode(), self.text[middle:end].tobytes().decode()

    def example(self, pair: int) -> Example:
        return Example("lessons", int(self.lessons[pair]), *self.pair(pair))

    def target_of(self, source: str) -> str | None:
        """Its latest translation. A lesson gives way to later ones for its own sentences."""
        if (number := self.by_key.get(key_of(source))) is None:
            return None
        if self.opens_lesson(number):
            stop = np.searchsorted(self.lessons, self.lessons[number], "right")
            for part in number + 1 + np.flatnonzero(~self.current[number + 1 : stop]):
                if self.opens_lesson(self.by_key[key_of(self.pair(int(part))[0])]):
                    return None
        return self.pair(number)[1]

    def opens_lesson(self, pair: int) -> bool:
        """Whether it is a whole lesson, and not one of its sentences."""
        return pair == 0 or self.lessons[pair] != self.lessons[pair - 1]

    def ids_of(self, words: list[str]) -> Int32s:
        ids = np.fromiter(map(self.ids.get, words, repeat(UNKNOWN)), np.int32, len(words))
        ids[ids >= len(self.counts)] = UNKNOWN
        return ids

    def spelt(self, ids: Array) -> list[str]:
        return [*map(self.spellings.__getitem__, ids.tolist())]

    def occurrences(self, text: Corpus) -> Int64s:
        """[token]: how often the source has its word, in any case."""
        ids = self.ids_of([*map(str.lower, text.vocabulary.words)])
        return or_zero(self.counts, ids)[text.sentences.words]

    def akin(self, stems: Array) -> Int32s:
        """For each stem, the source's commonest word that has it, or UNKNOWN."""
        listed, words = self._by_stem
        places = np.searchsorted(listed[:-1], stems)
        return np.where(listed[places] == stems, words[places], np.int32(UNKNOWN))

    @cached_property
    def _by_stem(self) -> tuple[Array, Int32s]:
        words = np.flatnonzero(self.counts)
        words = words[np.lexsort((-self.counts[words], self.stems[words]))]
        return np.append(self.stems[words], 0), np.append(words, UNKNOWN).astype(np.int32)

    def rewords(self, words: list[str]) -> Bools:
        return or_zero(self.reworded, self.ids_of(words))


def or_zero(by_word: Array, ids: Int32s) -> Array:
    """Their values, and 0 for UNKNOWN."""
    values = np.zeros(len(ids), by_word.dtype)
    values[ids != UNKNOWN] = by_word[ids[ids != UNKNOWN]]
    return values


def key_of(source: str) -> int:
    """Sources that differ only in white space, or in how accents are encoded, are the same."""
    plain = " ".join(normalize("NFC", source).split())
    return xxhash.xxh3_64_intdigest(plain.encode(errors="surrogatepass"))


class Index:
    """Grows by appending, which leaves each earlier `learnt` as it was. For one thread at once."""

    def __init__(self) -> None:
        self.journal = Journal()
        self.batches: Array
        self._buffers: dict[str, tuple[Array, int]] = {}
        self._ids: dict[str, int] = {}
        self._spellings: list[str] = []
        self._by_key: dict[int, int] = {}
        self._current, self._reworded = np.zeros((2, 0), np.bool_)
        self._counts, self._emphasised = np.zeros((2, 0), np.int64)
        self._heads = np.full((ORDERS, 1), END, np.int32)
        for name in "text", "source", "target":
            self._grown(f"{name} offsets", np.zeros(1, np.int64))
        self.read(b"")

    def read(self, records: bytes, most: int = 1 << 62) -> None:
        """Take in the journal's next records."""
        new = self.journal.read(records, most)
        spellings = new.spellings.tobytes().decode().split("\n")[:-1]
        _check(new, len(spellings), len(self._spellings) + len(spellings))
        self._ids.update(zip(spellings, range(len(self._spellings), 1 << 31)))
        self._spellings += spellings
        self.batches = self._grown("batches", new.batches)
        literals = self._grown("literals", new.words["literal"])
        source = self._side("source", new.source, new.pairs["tokens"][:, 0], literals)
        target = self._side("target", new.target, new.pairs["tokens"][:, 1], literals)
        written = source.words[len(source.words) - len(new.source) :]
        small = self._grown("small words", new.words["small"]).take(written)
        chains = self._chained(small, new.pairs["tokens"][:, 0])
        self._counts = enlarged(self._counts, len(literals))
        self._counts += np.bincount(small, minlength=len(literals))
        self._reworded = enlarged(self._reworded, len(literals))
        self._reworded[written] = new.reworded
        sizes = new.batches["pairs"]
        emphasis = (1 / (1 + (sizes / _FEW) ** 2)).astype(np.float32).repeat(sizes)
        self._emphasised = enlarged(self._emphasised, len(literals))
        np.add.at(self._emphasised, small[(emphasis > 0.5).repeat(new.pairs["tokens"][:, 0])], 1)
        self._supersede(new.pairs["key"].tolist())
        self.learnt = Learnt(
            self._grown("lessons", new.pairs["lesson"]),
            self._current,
            self._grown("emphasis", emphasis),
            self._by_key,
            self._grown("text", new.text),
            self._offsets("text", new.pairs["bytes"].ravel()),
            self._ids,
            self._spellings,
            self._counts,
            self._emphasised,
            self._reworded,
            self._grown("stems", new.words["stem"]),
            source,
            target,
            chains,
        )

    def _supersede(self, keys: list[int]) -> None:
        first = len(self._current)
        latest = dict(zip(keys, range(first, first + len(keys))))
        self._current = enlarged(self._current, first + len(keys))
        self._current[[self._by_key[key] for key in latest.keys() & self._by_key.keys()]] = False
        self._current[np.fromiter(latest.values(), np.int64, len(latest))] = True
        self._by_key = self._by_key | latest if self._by_key else latest

    def _side(self, name: str, tokens: Array, lengths: Array, literals: Int64s) -> LinkedSide:
        words, low, high, links = (self._grown(name + f, tokens[f]) for f in TOKEN.names or ())
        costs = self._grown(f"{name} costs", np.zeros(len(tokens), np.uint8))
        return LinkedSide(words, self._offsets(name, lengths), low, high, links, costs, literals)

    def _chained(self, small: Int32s, lengths: Array) -> Chains:
        pairs = len(self._current) + np.arange(len(lengths), dtype=np.int32)
        words, owners = self._grown("small", small), self._grown("owners", pairs.repeat(lengths))
        first, self._heads = len(words) - len(small), self._heads.copy()
        if (size := 1 << (len(words) // _TOKENS_A_HEAD).bit_length()) > self._heads.shape[1]:
            first, self._heads = 0, np.full((ORDERS, size), END, np.int32)
            self._buffers.pop("earlier", None)
        earlier = self._grown("earlier", np.empty((len(words) - first, ORDERS), np.int32))
        _chain(chains := Chains(words, owners, earlier, self._heads), first)
        return chains

    def _offsets(self, name: str, lengths: Array) -> Int64s:
        offsets, size = self._buffers[f"{name} offsets"]
        return self._grown(f"{name} offsets", offsets[size - 1] + offsets_of(lengths)[1:])

    def _grown(self, name: str, more: Array) -> Array:
        """The array of this name, with `more` at its end."""
        buffer, size = self._buffers.get(name, (more, 0))
        total = size + len(more)
        if not size:
            buffer = np.require(more, requirements=["C", "A", "W"])
        else:
            buffer = enlarged(buffer, total + total // 2) if total > len(buffer) else buffer
            buffer[size:total] = more
        self._buffers[name] = buffer, total
        return buffer[:total]


def _check(new: Columns, spellings: int, words: int) -> None:
    """Kernels check no bounds."""
    sizes = new.batches["pairs"], new.pairs["bytes"], *new.pairs["tokens"].T
    cut = new.pairs, new.text, new.source, new.target
    ids = new.words["small"], new.source["word"], new.target["word"]
    if (
        (spellings, len(new.source)) != (len(new.words), len(new.reworded))
        or any(each.min(initial=0) < 0 or each.sum() != len(of) for each, of in zip(sizes, cut))
        or any(len(each) and each.view("<u4").max() >= words for each in ids)
        or any(each["low"].min(initial=0) < 0 for each in (new.source, new.target))
        or new.pairs["tokens"].max(initial=0) >= UNLINKED
    ):
        raise ValueError("its parts do not fit together")


@kernel
def _chain(chains: Chains, first: int) -> None:
    words, owners, earlier, heads = chains
    for token in range(first, len(words)):
        key = np.uint64(0)
        for order in range(min(ORDERS, len(words) - token)):
            if owners[token + order] == owners[token]:
                key = extend_key(key, words[token + order])
                head = key & np.uint64(heads.shape[1] - 1)
                earlier[token, order], heads[order, head] = heads[order, head], token
