"""Read a standard phrase-based Moses system as a translator."""

import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from smt.compat.moses_features import LM, PENALTIES, REORDERING, TABLE, MosesSystem
from smt.decode.decoder import WORDS, Decoder
from smt.decode.features.distortion import DISTORTION, Distortion
from smt.decode.features.language_model import LANGUAGE_MODEL, LanguageModels
from smt.decode.features.reordering import Reordering
from smt.formats.links.links import Links
from smt.formats.models.moses import IniFeature, Rows, read_table
from smt.formats.models.moses_escape import unescape
from smt.lm.ngram.arpa import read_arpa
from smt.phrases.score import SCORES
from smt.phrases.table import (
    MAX_SOURCE_WORDS,
    ORIENTATIONS,
    Phrases,
    PhraseTable,
    best_in_groups,
    phrase_keys,
)
from smt.runtime.arrays import Array, Float32s, Int32s, UInt64s
from smt.runtime.errors import SmtError, expect
from smt.runtime.files.output import PathLike
from smt.runtime.job import Job
from smt.runtime.progress import track
from smt.system.options.entries import COPIED, RANK_WEIGHT
from smt.system.reader import SourceReader
from smt.system.translator import Translator
from smt.text.corpus import Corpus
from smt.text.raw.truecase import Truecaser
from smt.text.sentences import Sentences
from smt.text.vocabulary import Vocabulary

_Words = tuple[Vocabulary, Vocabulary]

_BEAM = 100


def import_moses(
    ini: PathLike,
    *,
    source: str | None = None,
    target: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
) -> Translator:
    """Read a phrase-based Moses system as a translator.

    Args:
        ini: A `moses.ini`, or its folder. It must name text tables and an ARPA model.
        source, target: The language codes, such as "sv", for tokenising raw text.
        encoding: That of the files, if it is not UTF-8.
        threads: The number of threads; all cores by default.
    """
    expect(ini, str | os.PathLike, "the path of a moses.ini, or of its folder")
    job = Job.current(threads)
    system = MosesSystem(Path(ini) / "moses.ini" if Path(ini).is_dir() else Path(ini), encoding)
    features, limit = system.features, system.distortion_limit
    names, weights = _weights(features)

    def rows_of(kind: str) -> Iterable[Rows]:
        file = system.file_of(kind)
        rows = read_table(file, len(features[kind].weights), encoding)
        return track(rows, f"Reading {file.name}")

    model = read_arpa(system.file_of(LM), encoding, job)
    words = Vocabulary(), model.vocabulary.copy()  # As Moses spells them.
    sources, entries = _read_phrases(rows_of(TABLE), words, system)
    if REORDERING in features:
        keys = _pair_keys(sources, entries.targets)
        entries = entries._replace(reordering=_look_up(keys, rows_of(REORDERING), words))

    (source_words, source_ids), (target_words, target_ids) = map(_unescaped, words)
    sources, entries = sources.mapped(source_ids), entries._replace(words=target_ids[entries.words])
    language = LanguageModels.of(LANGUAGE_MODEL, model, target_words)
    language.tokens[target_ids[: len(model.vocabulary)], 0] = np.arange(len(model.vocabulary))

    # Moses ranks a phrase's translations by all that it can score out of context.
    promise = entries.features @ features[TABLE].weights
    promise += weights.get(WORDS, 0) * entries.targets.lengths
    promise += weights[LANGUAGE_MODEL] * language.out_of_context(entries.targets)[:, 0]
    table = _best_entries(names, sources, entries, promise, system.table_limit or len(promise))

    truecaser = Truecaser.train(Corpus(source_words, sources))
    reader = SourceReader(source_words, truecaser, (source, target), from_moses=True)
    decoder = Decoder.of(table, [Distortion(), Reordering(), language], weights, limit)
    direct = {names[min(2, len(names) - 1)]: 1.0, DISTORTION: 0.001}
    return Translator(reader, target_words, model.splitter, decoder, _BEAM, direct)


def _weights(features: dict[str, IniFeature]) -> tuple[list[str], dict[str, float]]:
    """Names for the table's scores, and every feature's weight. The first four are standard."""
    width = len(features[TABLE].weights)
    names = [SCORES[n] if n < 4 <= width else f"score {n + 1}" for n in range(width)]
    weights = dict(zip(names, features[TABLE].weights))
    weights |= {LANGUAGE_MODEL: features[LM].weights[0], COPIED: -100.0, **RANK_WEIGHT}
    for kind, (name, worth) in PENALTIES.items():
        if kind in features:
            weights[name] = worth * features[kind].weights[0]
    if REORDERING in features:
        weights |= zip(ORIENTATIONS, features[REORDERING].weights)
    return names, weights


def _best_entries(
    names: list[str], sources: Sentences, entries: Phrases, promise: Array, most: int
) -> PhraseTable:
    """Each distinct source phrase, with its `most` most promising entries."""
    _, first, phrase_of = np.unique(phrase_keys(sources), return_index=True, return_inverse=True)
    kept = best_in_groups(phrase_of, promise, most)
    counts = np.bincount(phrase_of[kept])
    return PhraseTable.of(names, sources.take(first), counts, entries.take(kept))


def _read_phrases(
    blocks: Iterable[Rows], words: _Words, system: MosesSystem
) -> tuple[Sentences, Phrases]:
    """Each pair whose source is within the length limit. Its reordering scores are 0."""
    file, longest, parts = system.file_of(TABLE), system.max_phrase_length, []
    for rows in blocks:
        sources = words[0].encode(rows.sources, grow=True)
        targets = words[1].encode(rows.targets, grow=True)
        outside = (rows.links.extents() > np.c_[sources.lengths, targets.lengths]).any(axis=1)
        if outside.any():
            phrase = " ".join(words[0].decode(sources.sentence(int(outside.argmax()))))
            raise SmtError(f"{file}: an entry for {phrase!r} links a word outside its phrases")
        kept = np.flatnonzero(sources.lengths <= longest)
        sources, targets = sources.take(kept), targets.take(kept)
        if sources.lengths.max(initial=0) > MAX_SOURCE_WORDS:
            raise SmtError(
                f"{file} has a source phrase of over {MAX_SOURCE_WORDS} words; "
                "lower [max-phrase-length]"
            )
        bits = _link_bits(rows.links.take(kept), sources, targets)
        reordering = np.zeros((len(kept), len(ORIENTATIONS)), np.float32)
        parts.append((sources, Phrases(*targets, bits, rows.log_scores[kept], reordering)))
    if not any(sources.size for sources, _ in parts):
        raise SmtError(f"{file} has no phrase within [max-phrase-length], which is {longest}")
    return Sentences.join(part[0] for part in parts), Phrases.join([part[1] for part in parts])


def _link_bits(links: Links, sources: Sentences, targets: Sentences) -> NDArray[np.uint32]:
    """Where a pair has no links, each target word is linked to the whole source phrase."""
    bits = np.repeat(((1 << sources.lengths) - 1) * (links.lengths == 0), targets.lengths)
    linked = targets.offsets[links.owners] + links.target
    np.add.at(bits, linked, 1 << links.source.astype(np.int64))
    return bits.astype(np.uint32)


def _pair_keys(sources: Sentences, targets: Sentences) -> UInt64s:
    return phrase_keys(sources) * np.uint64(3) + phrase_keys(targets)


def _look_up(keys: UInt64s, blocks: Iterable[Rows], words: _Words) -> Float32s:
    """Each pair's scores in a reordering table; zeros for one that the table lacks."""
    distinct, pair_of = np.unique(keys, return_inverse=True)
    found = np.zeros((len(distinct), len(ORIENTATIONS)), np.float32)
    for rows in blocks:
        own = _pair_keys(words[0].encode(rows.sources), words[1].encode(rows.targets))
        places = np.searchsorted(distinct, own).clip(max=len(distinct) - 1)
        known = distinct[places] == own
        found[places[known]] = rows.log_scores[known]
    return found[pair_of]


def _unescaped(words: Vocabulary) -> tuple[Vocabulary, Int32s]:
    """The plain spellings, and each word's id among them."""
    plain = Vocabulary()
    return plain, plain.add(map(unescape, words.words))
