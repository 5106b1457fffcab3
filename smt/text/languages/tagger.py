"""Tags that carry a word's part of speech, gender and number, found without any grammar.

An edit turns a lemma's ending into a form's. A word's tag is its own edit, and the set of edits
that its lemma takes in the word list: "hund" takes -en and -ar, and "folkslag" -et and -en.
A compound that the list lacks is tagged by its last part. Any other word keeps its shape.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from os.path import commonprefix

import numpy as np

from smt.formats.scan import LINE_FEED
from smt.runtime.arrays import Bytes, Int32s, Int64s
from smt.runtime.files.store import Bundle
from smt.runtime.jit.kernel import helper, inlined, kernel
from smt.text.languages.word_list import UNLISTED, LemmaIndex, find_lemma, word_list
from smt.text.shapes import SHAPES, shapes_of
from smt.text.vocabulary import Vocabulary

Edit = tuple[str, str]  # The ending that goes, and the one that comes.

_FIRST_ENDING, FIRST_TAG = 4, 128  # Among the shapes. Those before are of names, numbers and marks.
_MOST_EDITS, _EDIT_BITS = 56, 6  # A key has the number of its own edit, then a bit for each edit.
_LEAST_WORDS = 8  # That an edit or a tag needs.
_MOST_WORDS = 50_000  # That they are learnt from.
_SHORTEST_MODIFIER, _SHORTEST_HEAD, _LONGEST = 3, 4, 256  # In bytes.


def edit_between(old: str, new: str) -> Edit:
    same = len(commonprefix([old, new]))
    return old[same:], new[same:]


@dataclass(frozen=True)
class Tagger:
    language: str | None
    edits: list[Edit]
    keys: Int64s  # [tag - FIRST_TAG]

    @classmethod
    def learn(cls, language: str | None, vocabulary: Vocabulary) -> "Tagger":
        words = [word for word in vocabulary.words[:_MOST_WORDS] if word.islower()]
        lemmas = zip(map(word_list(language).lemma, words), words)
        counts = Counter(edit_between(lemma, word) for lemma, word in lemmas if lemma)
        edits = [edit for edit, n in counts.most_common(_MOST_EDITS) if n >= _LEAST_WORDS]
        tagger = cls(language, edits, np.zeros(0, np.int64))
        keys, sizes = np.unique(tagger._keys_of(words), return_counts=True)
        ranked = np.argsort(-sizes, kind="stable")
        common = ranked[(sizes[ranked] >= _LEAST_WORDS) & (keys[ranked] != 0)]
        return replace(tagger, keys=keys[common[: SHAPES - FIRST_TAG]])

    def tags(self, words: Sequence[str]) -> Int32s:
        """Each is below SHAPES. A rare set of edits counts as the common one most like it."""
        tags = shapes_of(words)
        if not len(self.keys):
            return tags
        small = np.flatnonzero(tags >= _FIRST_ENDING)
        tags[small] = _FIRST_ENDING + tags[small] % (FIRST_TAG - _FIRST_ENDING)
        keys, each = np.unique(self._keys_of(words)[small], return_inverse=True)
        differing = keys[:, None] ^ self.keys
        fits = (differing % (1 << _EDIT_BITS) == 0) & (keys[:, None] != 0)  # The same own edit.
        distances = np.where(fits, np.bitwise_count(differing), _MOST_EDITS)
        found = (distances.min(axis=1) < _MOST_EDITS)[each]
        tags[small[found]] = FIRST_TAG + distances.argmin(axis=1)[each[found]]
        return tags

    def _keys_of(self, words: Sequence[str]) -> Int64s:
        keys, endings = np.zeros(len(words), np.int64), [e for edit in self.edits for e in edit]
        room = np.empty(2 * _LONGEST, np.uint8)
        _find_keys(word_list(self.language).index, *_lines(words), *_lines(endings), room, keys)
        return keys

    def to_bundle(self) -> Bundle:
        return Bundle({"language": self.language, "edits": self.edits}, {"keys": self.keys})

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Tagger":
        edits, keys = checked_edits(bundle.settings["edits"]), bundle.array("keys", np.int64)
        if len(edits) > _MOST_EDITS or len(keys) > SHAPES - FIRST_TAG:
            raise ValueError("there are too many tags")
        language = bundle.settings["language"]
        return cls(str(language) if language else None, edits, np.array(keys))


def checked_edits(stored: Sequence[Sequence[str]]) -> list[Edit]:
    if any(each.encode().split() != [each.encode()] for edit in stored for each in edit if each):
        raise ValueError("an ending holds white space")
    return [(old + "", new + "") for old, new in stored]


def _lines(words: Sequence[str]) -> tuple[Bytes, Int64s]:
    """Their letters, and where each starts."""
    text = np.frombuffer(bytearray("\n".join(["", *words, ""]).encode()), np.uint8)
    return text, np.flatnonzero(text == LINE_FEED) + 1


@kernel
def _find_keys(
    index: LemmaIndex,
    text: Bytes,
    starts: Int64s,
    endings: Bytes,
    bounds: Int64s,
    room: Bytes,
    keys: Int64s,
) -> None:
    for word in range(len(keys)):
        start, end = starts[word], starts[word + 1] - 1
        if end - start > _LONGEST:
            continue
        lemma, head = find_lemma(index, text, start, end), start + _SHORTEST_MODIFIER
        while lemma == UNLISTED and end - head >= _SHORTEST_HEAD:
            lemma, start, head = find_lemma(index, text, head, end), head, head + 1
        if lemma != UNLISTED:
            keys[word] = _key(index, lemma, text[start:end], endings, bounds, room)


@helper
def _key(
    index: LemmaIndex, lemma: int, word: Bytes, endings: Bytes, bounds: Int64s, room: Bytes
) -> int:
    """0 if the lemma has no other form."""
    size, own, taken = 0, _MOST_EDITS, 0
    while index.letters[lemma + size] != LINE_FEED:
        size += 1
    for edit in range(len(bounds) // 2):
        old, new, stop = bounds[2 * edit], bounds[2 * edit + 1], bounds[2 * edit + 2] - 1
        stem = size - (new - 1 - old)
        end = stem + stop - new
        if stem < 0 or end > len(room):
            continue
        if not _same(index.letters, lemma + stem, endings, old, size - stem):
            continue
        for place in range(end):
            room[place] = (
                index.letters[lemma + place] if place < stem else endings[new + place - stem]
            )
        if end == len(word) and _same(room, 0, word, 0, end):
            own = edit
        if stop > old + 1 and find_lemma(index, room, 0, end) == lemma:
            taken |= 1 << edit
    return taken << _EDIT_BITS | own if taken else 0


@inlined
def _same(one: Bytes, start: int, other: Bytes, other_start: int, size: int) -> bool:
    same = 0
    while same < size and one[start + same] == other[other_start + same]:
        same += 1
    return same == size
