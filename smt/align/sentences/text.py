"""Two languages' sentences, reduced to what a sentence aligner needs."""

from typing import NamedTuple

import numpy as np
import regex
from anyascii import anyascii

from smt.runtime.arrays import Bools, Float64s, Int32s, Int64s, counts_in, offsets_of
from smt.text.corpora.cleaning import characters
from smt.text.corpus import Corpus
from smt.text.sentences import Sentences
from smt.text.vocabulary import Vocabulary

_STEM_LETTERS = 5

_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_LETTER = regex.compile(r"[\p{L}\p{M}]")
_STEM = regex.compile(rf"([a-z]{{1,{_STEM_LETTERS}}})[a-z]*|(\d+|\S)")


class SideText(NamedTuple):
    """One language's sentences, of all the documents end to end."""

    stems: Sentences  # In a vocabulary that both sides share.
    letters: Int64s  # [sentence + 1]: how many come before it.
    scraps: Bools  # [sentence]: whether it has no word.
    openings: Int32s  # [sentence]: the kind of block that it opens, or 0 inside a block.
    times: Float64s  # [sentence, start or end], in seconds; NaN outside subtitles.

    @classmethod
    def of(cls, text: Corpus, stems: Vocabulary) -> "SideText":
        """Lines with no structure. New stems are added to the vocabulary."""
        cut = stems_of(text, stems)
        is_word = np.array([*map(_is_word, stems.words)], np.bool_)
        words = [counts_in(part.offsets, is_word[part.words]) for _, part in cut.parts()]
        return cls(
            cut,
            offsets_of(characters(text)),
            np.concatenate([[], *words]) == 0,
            np.zeros(cut.size, np.int32),
            np.full((cut.size, 2), np.nan),
        )


Sides = tuple[SideText, SideText]


def stems_of(text: Corpus, stems: Vocabulary) -> Sentences:
    """Each word's first letters in lower-case ASCII, so that names and cognates are spelt alike.

    Numbers and punctuation are stems too, as is each character of a script without spaces.
    """
    words = "\n".join([*text.vocabulary.words, ""])
    words = words.translate({ord(each): _romanised(each) for each in set(words) - {"\n"}})
    cut = text.respelt(_STEM.sub(r"\1\2 ", words).split("\n")[:-1])
    return cut.sentences.mapped(stems.ids_of(cut.vocabulary, grow=True))


def _romanised(character: str) -> str:
    if _UNSPACED.match(character):
        return character
    spelling = anyascii(character).lower()
    keep = str.isalpha if _LETTER.match(character) else str.isprintable
    return "".join(filter(keep, spelling))


def _is_word(stem: str) -> bool:
    return stem.isalpha() and (len(stem) > 1 or not stem.isascii())
