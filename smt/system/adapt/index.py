"""The learnt pairs in memory: found by their whole source, or by its n-grams, the latest first."""

from collections.abc import Iterator
from functools import cached_property
from itertools import count, pairwise, repeat
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
import xxhash
from numpy.typing import DTypeLike

from smt.phrases.side import UNLINKED, LinkedSide
from smt.phrases.table import extend_key
from smt.runtime.arrays import Array, Bools, Float32s, Int32s, Int64s, enlarged, offsets_of
from smt.runtime.jit.kernel import kernel
from smt.system.adapt.journal import BATCH, WORD, BatchColumns, grown
from smt.system.translation import Example, Lesson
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

    def extended(self, words: Int32s, owners: Array) -> "Chains":
        first, earlier, heads = len(self.words), self.earlier, self.heads.copy()
        words, owners = grown(self.words, words), grown(self.owners, owners)
        if (size := 1 << (len(words) // _TOKENS_A_HEAD).bit_length()) > heads.shape[1]:
            first, earlier, heads = 0, _NO_CHAINS.earlier, np.full((ORDERS, size), END, np.int32)
        unchained = np.broadcast_to(np.int32(END), (len(words) - first, ORDERS))
        _chain(chains := Chains(words, owners, grown(earlier, unchained), heads), first)
        return chains


def _empty(*types: DTypeLike) -> list[Array]:
    return [np.zeros(0, each) for each in types]


_NO_CHAINS = Chains._make(
    [*_empty("i4", "i4"), np.zeros((0, ORDERS), np.int32), np.full((ORDERS, 1), END, np.int32)]
)
_NO_SIDE = LinkedSide._make(
    [*_empty("i4"), np.zeros(1, np.int64), *_empty("i1", "i1", "u1", "u1", "i8")]
)


class Learnt:
    """What had been learnt at one moment. Later lessons do not change it, so it needs no lock."""

    def __init__(self) -> None:
        self.batches = np.zeros(0, BATCH)
        # By pair:
        self.lessons = np.zeros(0, np.int32)  # Its lesson's number.
        self.current = np.zeros(0, np.bool_)  # No later pair has the same source.
        self.emphasis = np.zeros(0, np.float32)  # Near 1 among a few, and 0 in a large batch.
        self.by_key: dict[int, int] = {}  # The current ones.
        self.text, self.text_offsets = np.zeros(0, np.uint8), np.zeros(1, np.int64)  # Two each.
        # By word. The first two go on growing, and are only good for `len(counts)` words.
        self.ids: dict[str, int] = {}
        self.spellings: list[str] = []
        self.words = np.zeros(0, WORD)
        self.counts = np.zeros(0, np.int64)  # How often the source has it, in any case.
        self.emphasised = np.zeros(0, np.int64)  # The same, in pairs with over half of emphasis.
        self.reworded = np.zeros(0, np.bool_)  # It was not copied, the last time that it came.
        # By token. Both sides are in the same ids.
        self.source = self.target = _NO_SIDE
        self.chains = _NO_CHAINS

    def __len__(self) -> int:
        return len(self.lessons)

    def extended(self, more: BatchColumns) -> "Learnt":
        """With the next batches. The arrays are `grown`, so only the latest may be extended."""
        spellings, known = more.spellings.tobytes().decode().split("\n")[:-1], len(self.counts)
        _check(more, len(spellings), size := known + len(spellings))
        new, keys, sizes = Learnt(), more.pairs["key"].tolist(), more.batches["pairs"]
        new.batches = grown(self.batches, more.batches)
        new.lessons = grown(self.lessons, more.pairs["lesson"])
        new.emphasis = grown(self.emphasis, (1 / (1 + (sizes / _FEW) ** 2)).repeat(sizes))
        new.text = grown(self.text, more.text)
        new.text_offsets = _more_offsets(self.text_offsets, more.pairs["bytes"].ravel())

        latest = dict(zip(keys, count(len(self))))
        new.current = enlarged(self.current, len(new))
        new.current[[self.by_key[key] for key in latest.keys() & self.by_key.keys()]] = False
        new.current[np.fromiter(latest.values(), np.int64, len(latest))] = True
        new.by_key = self.by_key | latest if self.by_key else latest

        new.ids, new.spellings = self.ids, self.spellings
        new.ids.update(zip(spellings, count(known)))
        new.spellings[known:] = spellings
        new.words = grown(self.words, more.words)

        lengths, target_lengths = more.pairs["tokens"].T
        literals = grown(self.source.literals, more.words["literal"])
        new.source = _more_tokens(self.source, more.source, lengths, literals)
        new.target = _more_tokens(self.target, more.target, target_lengths, literals)
        written = new.source.words[len(self.source.words) :]
        small = new.words["small"][written]
        new.chains = self.chains.extended(small, np.arange(len(self), len(new)).repeat(lengths))

        emphatic = (new.emphasis[len(self) :] > 0.5).repeat(lengths)
        new.counts = enlarged(self.counts, size) + np.bincount(small, minlength=size)
        new.emphasised = enlarged(self.emphasised, size)
        np.add.at(new.emphasised, small[emphatic], 1)
        new.reworded = enlarged(self.reworded, size)
        new.reworded[written] = more.reworded
        return new

    @property
    def next_lesson(self) -> int:
        return int(self.batches["next_lesson"].max(initial=1))

    def by_batch(self, first: int = 0) -> Iterator[tuple[list[Lesson], bool]]:
        """The lessons of each batch from the `first` on, and whether they were tokens."""
        runs = pairwise(offsets_of(self.batches["pairs"])[first:].tolist())
        for run, pretokenized in zip(runs, self.batches["pretokenized"][first:].tolist()):
            pairs = filter(self.opens_lesson, range(*run))
            yield [Lesson(int(self.lessons[n]), *self.pair(n)) for n in pairs], pretokenized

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

    def occurrences(self, words: list[str]) -> Int64s:
        """How often the source has each, in any case."""
        return or_zero(self.counts, self.ids_of([*map(str.lower, words)]))

    def akin(self, stems: Array) -> Int32s:
        """For each stem, the source's commonest word that has it, or UNKNOWN."""
        listed, words = self._by_stem
        places = np.searchsorted(listed[:-1], stems)
        return np.where(listed[places] == stems, words[places], np.int32(UNKNOWN))

    @cached_property
    def _by_stem(self) -> tuple[Array, Int32s]:
        words, stems = np.flatnonzero(self.counts), self.words["stem"]
        words = words[np.lexsort((-self.counts[words], stems[words]))]
        return np.append(stems[words], 0), np.append(words, UNKNOWN).astype(np.int32)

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


def _more_offsets(offsets: Int64s, lengths: Array) -> Int64s:
    return grown(offsets, offsets[-1] + offsets_of(lengths)[1:])


def _more_tokens(side: LinkedSide, tokens: Array, lengths: Array, literals: Int64s) -> LinkedSide:
    return LinkedSide(
        grown(side.words, tokens["word"]),
        _more_offsets(side.offsets, lengths),
        grown(side.low, tokens["low"]),
        grown(side.high, tokens["high"]),
        grown(side.links, tokens["links"]),
        grown(side.costs, np.zeros(len(tokens), np.uint8)),
        literals,
    )


def _check(new: BatchColumns, spellings: int, words: int) -> None:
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
