"""Words to dense ids and back, through a hash table that kernels can read.

Tokens are split at ASCII white space only. A no-break space is part of its token, as in fast_align
and KenLM, so link positions agree with theirs.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from smt.formats.in_step import count_lines
from smt.formats.scan import LINE_FEED, eight_bytes, is_space, token_end
from smt.runtime.arrays import GOLDEN, Array, Bytes, Int32s, Int64s, UInt64s, offsets_of, ranges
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


def _table_of(known: bytes, capacity: int, letter_room: int) -> tuple[WordIndex, int]:
    """A table with room for so many words and bytes, and the number of `known` words put in it."""
    slots = 2 << capacity.bit_length()
    letters, starts = np.zeros(letter_room, np.uint8), np.zeros(capacity + 1, np.int64)
    table = WordIndex(
        letters, starts, np.zeros(slots, np.uint64), np.full(slots, UNKNOWN, np.int32)
    )
    hold(*table)
    if not known:
        return table, 0
    text, done = np.frombuffer(known, np.uint8), np.zeros(2, np.int64)
    return table, _encode(table, 0, True, text, _room_for(known), 0, done)[1]


def _room_for(block: bytes) -> Sentences:
    words = np.empty(len(block) // 2, np.int32)
    return Sentences(words, np.zeros(count_lines(block) + 1, np.int64))


class Vocabulary:
    """Words numbered from 0 in order of first appearance. No id or spelling is reserved."""

    def __init__(self, words: Iterable[str] = ()) -> None:
        self.table, self._size = _table_of(b"", 4095, 1 << 15)
        self._words: list[str] = []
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
        text, out = np.frombuffer(block, np.uint8), _room_for(block)
        position, done = 0, np.zeros(2, np.int64)
        while True:
            position, self._size = _encode(self.table, self._size, grow, text, out, position, done)
            if position == len(text):
                return Sentences(out.words[: done[0]].copy(), out.offsets)
            letters, starts = self.table[:2]
            capacity = 2 * self._size + 1 if self._size + 1 == len(starts) else len(starts) - 1
            self.table, _ = _table_of(self.block(), capacity, 2 * len(letters))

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
        text = bundle.array("letters", np.uint8).tobytes()
        vocabulary = cls()
        if text.decode().endswith("\n"):
            room = count_lines(text) + 1, len(text) + 1
            vocabulary.table, vocabulary._size = _table_of(text, *room)
        if vocabulary.block() != text:
            raise ValueError("a vocabulary is not a list of distinct words")
        return vocabulary

    def _one_id_each(self, words: Iterable[str], grow: bool) -> Int32s:
        words = list(words)
        lines = self.encode("\n".join([*words, ""]).encode(), grow=grow)
        if lines.size != len(words) or (lines.lengths != 1).any():
            raise ValueError("a word can be neither empty nor hold white space")
        return lines.words
