"""The NNJM's stored weights, and its encoding of the source words."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from smt.nnjm.network import END, MOVES, SITUATIONS, START, NnjmTables
from smt.nnjm.quantized import Quantized
from smt.runtime.arrays import Float32s, Int32s, Int64s, offsets_of, ranges
from smt.runtime.files.store import Bundle
from smt.text.corpus import Corpus
from smt.text.sentences import Sentences
from smt.text.shapes import SHAPES, shapes_of

SOURCE_WINDOW = np.arange(-4, 5)
HISTORY_WINDOW = np.array([0, -1, -2])
AFFIX_ROWS = 1 << 13
_LAST_WORDS = 64
ROLE_ROWS = 3 * _LAST_WORDS

_ROWS_AT_ONCE = 256


def affix_rows(words: Sequence[str]) -> Int32s:
    """[word, affix]: embedding rows by which even an unseen word resembles known ones."""
    affixes = (
        (f"{word[:1].isupper():d}{word[-2:]}", f"-{word[-4:]}", f"+{word[:5].lower()}")
        for word in words
    )
    hashes = [zlib.crc32(affix.encode()) for each in affixes for affix in each]
    return np.asarray(END + 1 + np.array(hashes, np.int64) % AFFIX_ROWS, np.int32).reshape(-1, 3)


def with_roles(features: Int32s, text: Sentences, places: Int64s, first_row: int) -> Int32s:
    """The tokens' features at their new places, each with one more row for its role.

    That tells which way it moved, and how its sentence ends: a question needs other words.
    """
    last_words = features[text.offsets[1:][text.owners] - 1, 0] % _LAST_WORDS
    moves = 1 + np.sign(places - np.arange(len(places)))
    moved = np.empty((len(features), features.shape[1] + 1), np.int32)
    moved[places] = np.column_stack([features, first_row + 3 * last_words + moves])
    return moved


def marked(features: Int32s, offsets: Int64s) -> tuple[Int32s, Int64s]:
    """The tokens' rows of `features` with START and END around each sentence, and new offsets."""
    lengths = np.diff(offsets)
    offsets = offsets_of(lengths + 2)
    rows = np.full((offsets[-1], features.shape[1]), START, np.int32)
    rows[offsets[1:] - 1] = END
    rows[ranges(offsets[:-1] + 1, lengths)] = features
    return rows, offsets


def windows(offsets: Int64s, window: Int64s) -> Int64s:
    """For each token, its neighbours; past a sentence's ends, the marks repeat."""
    lengths = np.diff(offsets)
    first, last = (np.repeat(end, lengths)[:, None] for end in (offsets[:-1], offsets[1:] - 1))
    return np.minimum(np.maximum(np.arange(offsets[-1])[:, None] + window, first), last)


@dataclass(frozen=True)
class Nnjm:
    source_rows: Int32s  # [word, then shape]: the rows of its own, class and affix embeddings.
    source_embeddings: Quantized
    source_weights: Float32s
    target_rows: Int32s
    target_embeddings: Quantized
    target_weights: Float32s
    situations: Float32s
    outputs: Quantized
    move_priors: Float32s
    has_roles: bool = True  # They are the last rows of `source_embeddings`.

    @cached_property
    def tables(self) -> NnjmTables:
        weights = np.hstack(np.split(self.target_weights, len(HISTORY_WINDOW)))
        embeddings, hidden = self.target_embeddings, self.situations.shape[1]
        keep = Quantized.of if self.outputs.codes.dtype == np.int8 else Quantized.exact
        rows = np.arange(len(embeddings.codes))
        parts = (
            keep((embeddings.take(block) @ weights).reshape(-1, hidden))
            for block in np.split(rows, rows[_ROWS_AT_ONCE::_ROWS_AT_ONCE])
        )
        history = Quantized(*map(np.concatenate, zip(*parts)))
        return NnjmTables(
            self.target_rows, history, self.situations, self.outputs, self.move_priors
        )

    def encode(self, text: Sentences, spelt: Corpus, places: Int64s) -> Float32s:
        """The source's part of the hidden layer, for each place and each sentence's two marks."""
        known = len(self.source_rows) - SHAPES
        features = self.source_rows.take(text.words, axis=0, mode="clip")
        new = np.flatnonzero(text.words >= known)
        spellings = spelt.spellings(new)
        features[new, :2] = self.source_rows[known + shapes_of(spellings), :2]
        features[new, 2:] = affix_rows(spellings)
        if self.has_roles:
            first_role = len(self.source_embeddings.codes) - ROLE_ROWS
            features = with_roles(features, text, places, first_role)
        rows, offsets = marked(features, text.offsets)
        embedded = np.zeros((len(rows), self.source_embeddings.codes.shape[1]), np.float32)
        for column in rows.T:
            embedded += self.source_embeddings.take(column)
        # In blocks, since the inputs are far wider than the result.
        blocks = np.array_split(windows(offsets, SOURCE_WINDOW), 1 + len(rows) // _ROWS_AT_ONCE)
        weights = self.source_weights
        inputs = (embedded.take(block, axis=0).reshape(-1, len(weights)) for block in blocks)
        return np.concatenate([block @ weights for block in inputs])

    def to_bundle(self) -> Bundle:
        bundle = Bundle({"roles": self.has_roles})
        for name, values in vars(self).items():
            if isinstance(values, Quantized):
                values.store(bundle, name)
            elif isinstance(values, np.ndarray):
                bundle.arrays[name] = values
        return bundle

    @classmethod
    def from_bundle(cls, bundle: Bundle, source_words: int, target_words: int) -> "Nnjm":
        source = Quantized.load(bundle, "source_embeddings", None, None)
        source_rows, width = source.codes.shape
        target = Quantized.load(bundle, "target_embeddings", None, width)
        situations = bundle.array("situations", np.float32, SITUATIONS, None)
        target_rows, hidden = len(target.codes), situations.shape[1]
        if source_rows <= END + AFFIX_ROWS or target_rows <= END:
            raise ValueError("the NNJM lacks embeddings")
        sources, targets = source_words + SHAPES, target_words + SHAPES
        return cls(
            bundle.array("source_rows", np.int32, sources, 5, within=range(source_rows)),
            source,
            bundle.array("source_weights", np.float32, len(SOURCE_WINDOW) * width, hidden),
            bundle.array("target_rows", np.int32, targets, within=range(target_rows)),
            target,
            bundle.array("target_weights", np.float32, len(HISTORY_WINDOW) * width, hidden),
            situations,
            Quantized.load(bundle, "outputs", target_rows + MOVES, hidden),
            bundle.array("move_priors", np.float32, MOVES),
            bool(bundle.settings.get("roles")),
        )
