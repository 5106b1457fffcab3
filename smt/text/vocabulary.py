"""Words to dense ids and back, through a hash table that kernels can read.

Tokens are split at ASCII white space only. A no-break space is part of its token, as in fast_align
and KenLM, so link positions agree with theirs.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from smt.formats.scan import LINE_FEED, eight_bytes, is_space, token_end
from smt.runtime.arrays import (
    GOLDEN,
    Array,
    Bytes,
    Int32s,
    Int64s,
    UInt64s,
    enlarged,
    offsets_of,
    ranges,
)
from smt.runtime.files.store import Bundle
from smt.runtime.jit.kernel import inlined, kernel
from smt.runtime.memory import hold
from smt.text.sentences import Sentences

UNKNOWN = -1

# No UTF-8 byte is 0xFF, so the key of a long word never equals that of a short one.
_LONG_WORD = np.uint64(0xFF << 56)


class WordIndex(NamedTuple):
    """Word `w` is the UTF-8 `letters[starts[w]:starts[w + 1] - 1]`; a line feed follows each."""

    letters: Bytes
    starts: Int64s
    keys: UInt64s  # Open addressing, a power of two in size; 0 marks a free slot.
    ids: Int32s


@inlined
def _key(text: Bytes, start: int, end: int) -> np.uint64:
    """A word of up to eight bytes is its own key, and needs no comparison of letters."""
    key = np.uint64(0)
    if end - start > 8:
        for position in range(start, end - 8, 8):
            key = (key ^ key >> np.uint64(32) ^ eight_bytes(text, position)) * GOLDEN
        key = (key ^ key >> np.uint64(32) ^ eight_bytes(text, end - 8)) * GOLDEN
        return (key ^ key >> np.uint64(32)) | _LONG_WORD
    if start + 8 <= len(text):
        return eight_bytes(text, start) & ~key >> np.uint64(64 - 8 * (end - start))
    for offset in range(end - start):
        key |= np.uint64(text[start + offset]) << np.uint64(8 * offset)
    return key


@inlined
def _is_spelt(table: WordIndex, word: int, text: Bytes, start: int, end: int) -> bool:
    """For words of over eight bytes."""
    first, last = table.starts[word], table.starts[word + 1] - 1
    if last - first != end - start:
        return False
    for offset in range(0, end - start - 8, 8):
        if eight_bytes(table.letters, first + offset) != eight_bytes(text, start + offset):
            return False
    return bool(eight_bytes(table.letters, last - 8) == eight_bytes(text, end - 8))


@inlined
def _slot(table: WordIndex, key: np.uint64, text: Bytes, start: int, end: int) -> np.uint64:
    """The slot that holds this word, or the free one where it belongs."""
    mask = np.uint64(len(table.keys) - 1)
    slot = ((key ^ key >> np.uint64(29)) * GOLDEN) >> np.uint64(32) & mask
    while table.keys[slot] != 0:
        if table.keys[slot] == key and (
            end - start <= 8 or _is_spelt(table, table.ids[slot], text, start, end)
        ):
            break
        slot = (slot + np.uint64(1)) & mask
    return slot


@inlined
def find_word(table: WordIndex, text: Bytes, start: int, end: int) -> int:
    """The id of `text[start:end]`, or UNKNOWN."""
    word: int = table.ids[_slot(table, _key(text, start, end), text, start, end)]
    return word


@kernel
def _encode(
    table: WordIndex, size: int, grow: bool, text: Bytes, out: Sentences, start: int, done: Int64s
) -> tuple[int, int]:
    """Encode from `start` until the text ends or the table is full; return that place and size.

    `done` holds the numbers of words and of lines written so far.
    """
    words, lines = done[0], done[1]
    while start < len(text):
        byte = text[np.uint64(start)]
        if is_space(byte):
            start += 1
            if byte == LINE_FEED:
                lines += 1
                out.offsets[lines] = words
            continue
        end = token_end(text, start)
        key = _key(text, start, end)
        slot = _slot(table, key, text, start, end)
        if grow and table.ids[slot] == UNKNOWN:
            first = table.starts[size]
            if size + 1 == len(table.starts) or first + end - start >= len(table.letters):
                break
            for offset in range(end - start):
                table.letters[first + offset] = text[start + offset]
            table.letters[first + end - start] = LINE_FEED
            table.starts[size + 1] = first + end - start + 1
            table.keys[slot], table.ids[slot] = key, size
            size += 1
        out.words[np.uint64(words)] = table.ids[slot]
        words += 1
        start = end + (text[np.uint64(end)] != LINE_FEED)
    done[0], done[1] = words, lines
    return start, size


@kernel
def _index(table: WordIndex, size: int) -> None:
    for word in range(size):
        start, end = table.starts[word], table.starts[word + 1] - 1
        key = _key(table.letters, start, end)
        slot = _slot(table, key, table.letters, start, end)
        table.keys[slot], table.ids[slot] = key, word


class Vocabulary:
    """Words numbered from 0 in order of first appearance. No id or spelling is reserved."""

    def __init__(self, words: Iterable[str] = ()) -> None:
        self._size = 0
        self._words: list[str] = []
        self._rebuild(np.zeros(0, np.uint8), np.zeros(1, np.int64), 4095, 1 << 15)
        if words := list(words):
            self.add(words)

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, word: int) -> str:
        start, end = self.table.starts[word : word + 2]
        return self.table.letters[start : end - 1].tobytes().decode()

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.id(word) != UNKNOWN

    @property
    def words(self) -> list[str]:
        """Every word, by id."""
        if len(known := self._words) != self._size:
            self._words = known + self.block(len(known)).decode().split("\n")[:-1]
        return self._words

    def id(self, word: str) -> int:
        return int(self.ids([word])[0])

    def ids(self, words: Iterable[str]) -> Int32s:
        """The id of each word, or UNKNOWN."""
        return self._one_id_each(words, grow=False)

    def add(self, words: Iterable[str]) -> Int32s:
        """The id of each word, new ones included."""
        return self._one_id_each(words, grow=True)

    def ids_of(self, other: "Vocabulary", *, grow: bool = False) -> Int32s:
        """For each id of `other`, the same word's id here."""
        return self.encode(other.block(), grow=grow).words

    def encode(self, block: bytes, *, grow: bool = False) -> Sentences:
        """Split lines of UTF-8 into ids. New words are added if `grow`, else they are UNKNOWN."""
        if block and not block.endswith(b"\n"):
            block += b"\n"
        text = np.frombuffer(block, np.uint8)
        lines = np.count_nonzero(text == LINE_FEED)
        out = Sentences(np.empty(len(text) // 2, np.int32), np.zeros(lines + 1, np.int64))
        done = np.zeros(2, np.int64)
        position = 0
        while True:
            position, self._size = _encode(self.table, self._size, grow, text, out, position, done)
            if position == len(text):
                return Sentences(out.words[: done[0]].copy(), out.offsets)
            letters, starts = self.table[:2]
            capacity = 2 * self._size + 1 if self._size + 1 == len(starts) else len(starts) - 1
            self._rebuild(letters, starts, capacity, 2 * len(letters))

    def decode(self, words: Array) -> list[str]:
        spellings = self.words
        return [spellings[word] for word in words.tolist()]

    def spell(self, sentences: Sentences) -> list[str]:
        """Each sentence's words, with spaces between them."""
        starts = self.table.starts[sentences.words]
        sizes = self.table.starts[1:][sentences.words] - starts
        text = self.table.letters[ranges(starts, sizes)]
        text[text == LINE_FEED] = ord(" ")
        text = np.insert(text, offsets_of(sizes)[sentences.offsets[1:]], LINE_FEED)
        return text.tobytes().replace(b" \n", b"\n").decode().split("\n")[:-1]

    def block(self, first: int = 0) -> bytes:
        """The words from `first` on in UTF-8, each on a line."""
        letters, starts = self.table[:2]
        return letters[starts[first] : starts[self._size]].tobytes()

    def copy(self) -> "Vocabulary":
        return Vocabulary.from_bundle(self.to_bundle())

    def to_bundle(self) -> Bundle:
        return Bundle(arrays={"letters": self.table.letters[: self.table.starts[self._size]]})

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Vocabulary":
        letters = bundle.array("letters", np.uint8)
        starts = np.append(0, np.flatnonzero(letters == LINE_FEED) + 1)
        text = letters.tobytes()
        text.decode()
        has_spaces = any(space in text for space in b" \t\r\f\v")
        if has_spaces or starts[-1] != len(text) or (np.diff(starts) < 2).any():
            raise ValueError("a vocabulary is not a list of words")
        vocabulary = cls()
        vocabulary._size = len(starts) - 1
        vocabulary._rebuild(letters, starts, len(starts), len(letters) + 1)
        if np.count_nonzero(vocabulary.table.keys) != len(vocabulary):
            raise ValueError("a vocabulary lists a word twice")
        return vocabulary

    def _one_id_each(self, words: Iterable[str], grow: bool) -> Int32s:
        words = list(words)
        lines = self.encode("\n".join([*words, ""]).encode(), grow=grow)
        if lines.size != len(words) or (lines.lengths != 1).any():
            raise ValueError("a word can be neither empty nor hold white space")
        return lines.words

    def _rebuild(self, letters: Bytes, starts: Int64s, capacity: int, letter_room: int) -> None:
        slots = 2 << capacity.bit_length()
        self.table = WordIndex(
            enlarged(letters, letter_room),
            enlarged(starts, capacity + 1),
            np.zeros(slots, np.uint64),
            np.full(slots, UNKNOWN, np.int32),
        )
        hold(*self.table)
        if self._size:
            _index(self.table, self._size)
