"""Assemble the phrase-based system from a word-aligned corpus."""

import logging
from dataclasses import replace

import numpy as np

from smt.decode.decoder import PHRASES, WORDS, Decoder
from smt.decode.features.base import Evidence
from smt.decode.features.distortion import DISTORTION
from smt.decode.features.language_model import LanguageModels
from smt.decode.features.nnjm import NnjmFeature
from smt.decode.features.registry import FEATURES
from smt.decode.features.reordering import Reordering
from smt.formats.links.links import Links
from smt.lm.classes import induce_classes
from smt.order.model import OrderModel
from smt.order.training import train_order
from smt.phrases.index import PhraseIndex, build_index, build_table
from smt.phrases.linked import smoothed_sides
from smt.phrases.score import SCORES
from smt.phrases.table import PhraseTable
from smt.runtime.arrays import Bools, Int32s, enlarged
from smt.runtime.blas import single_threaded_blas
from smt.runtime.checkpoint import checkpointed
from smt.runtime.files.store import Bundle
from smt.runtime.job import Job
from smt.system.oov.dictionary import Dictionary
from smt.system.oov.model import GUESS_WEIGHTS, OovModel
from smt.system.options.entries import COPIED, DROPPED, FOREIGN, RANK_WEIGHT
from smt.system.options.forms import WordForms
from smt.system.training.data import Final, TrainingData
from smt.system.training.forms import learn_forms
from smt.system.translator import Translator
from smt.text.corpus import Corpus
from smt.text.languages.tagger import FIRST_TAG, Tagger
from smt.text.shapes import SHAPES, classes_by_shape, shapes_of
from smt.text.vocabulary import Vocabulary

log = logging.getLogger(__name__)

# Lexicalised reordering is for Moses systems: beside the order model it gains nothing.
_KINDS = [kind for kind in FEATURES if kind is not Reordering]

# Where tuning starts, and what a corpus too small to tune on keeps.
WEIGHTS = {
    **dict(zip(SCORES, [1.6, -0.2, 2.0, 1.4])),
    WORDS: 4.2,
    PHRASES: -0.3,
    COPIED: -6.0,
    DROPPED: -2.5,
    FOREIGN: -24.0,
    **RANK_WEIGHT,
    **GUESS_WEIGHTS,
    **{name: weight for kind in _KINDS for name, weight in kind.WEIGHTS.items()},
}

_DIRECT = {"phrase forward": 1.0, COPIED: -20.0, DISTORTION: 0.001}
_DISTORTION_LIMIT = 9
_BEAM = 6
_CLASSES, _RARE = 200, 20
_LARGE_CORPUS = 10_000_000  # Tokens.


@single_threaded_blas()
def build_phrase_based(data: TrainingData, links: Links, job: Job) -> Translator:
    corpus, weighting = data.corpus, data.domains.weighting(data.origins)
    source, target = smoothed_sides(data.with_entries, links, job, weighting)
    tagger = Tagger.learn(data.reader.languages[1], data.target)
    tags = tagger.tags(data.target.words)

    def order_model() -> tuple[Int32s, OrderModel]:
        classes = _classes(corpus.source, shapes_of(corpus.source.vocabulary.words), job, 0)
        return classes, train_order(corpus.source, source, classes, job)

    def phrases() -> tuple[Int32s, PhraseIndex, PhraseTable]:
        table = build_table(index := build_index(source, target, spare, weighting), spare)
        log.info(f"Phrase table: {table.entries.size:,} frequent pairs, and an index for the rest")
        return _classes(corpus.target, tags, spare, _RARE if len(tagger.keys) else 0), index, table

    # The rest runs beside the two networks, which use one thread and in a small corpus take longer.
    spare = replace(job, threads=max(job.threads - (len(target.words) < _LARGE_CORPUS), 1))
    (source_classes, order), (target_classes, index, table) = job.alongside(order_model, phrases)
    evidence = Evidence(
        corpus,
        target,
        data.target,
        source_classes,
        target_classes,
        tags,
        data.language_model,
        weighting.by_pair()[: len(corpus)],
        order,
        tagger.language,
    )

    def count() -> tuple[Decoder, OovModel, WordForms | None]:
        features = [kind.learn(evidence, spare) for kind in _KINDS if kind is not NnjmFeature]
        forms = learn_forms(corpus, (source, target), tagger, tags) if len(tagger.keys) else None
        idle = {name for each in features if not each.names for name in each.WEIGHTS}
        weights = {name: weight for name, weight in WEIGHTS.items() if name not in idle}
        weights |= forms.weights if forms else {}
        decoder = Decoder.of(table, features, weights, _DISTORTION_LIMIT, index)
        return decoder, _oov_model(data, table, spare), forms

    network, counted = job.alongside(lambda: NnjmFeature.learn(evidence, job), count)
    decoder, oov, forms = counted
    return Translator(
        data.reader,
        data.target,
        data.splitter,
        decoder.replacing(network),
        _BEAM,
        _DIRECT,
        oov,
        origins=data.origins,
        forms=forms,
    )


def without_held_out_words(translator: Translator, data: TrainingData) -> Translator:
    """For tuning, in which a word that only the held-out pairs have must be as new as any."""
    pairs, model = data.with_entries, data.language_model
    source = _hiding(translator.reader.vocabulary, pairs.source.word_counts() == 0)
    known = enlarged(pairs.target.word_counts(), len(data.target)) > 0
    target = _hiding(data.target, ~known & (model.ids_of(data.target) == model.unknown))
    reader, table = replace(translator.reader, vocabulary=source), translator.decoder.table
    oov = translator.oov and OovModel.from_bundle(translator.oov.to_bundle(), reader, target, table)
    return replace(translator, reader=reader, target=target, oov=oov)


def _hiding(vocabulary: Vocabulary, hidden: Bools) -> Vocabulary:
    """The hidden words keep their ids, under spellings that no text has."""
    words = enumerate(zip(vocabulary.words, hidden.tolist()))
    return Vocabulary(f"\uffff{number}" if hide else word for number, (word, hide) in words)


def with_held_out(
    translator: Translator, data: TrainingData, final: Final, links: Links, job: Job
) -> Translator:
    """Count the phrases and the word n-grams again. The networks and the weights stay."""
    weighting, decoder = data.domains.weighting(final.origins), translator.decoder

    def phrases() -> tuple[PhraseIndex, PhraseTable, OovModel]:
        index = build_index(*smoothed_sides(final.pairs, links, job, weighting), job, weighting)
        return index, (table := build_table(index, job)), _oov_model(data, table, job)

    counted, model = job.alongside(phrases, final.language_model)
    index, table, oov = counted
    language = decoder.feature(LanguageModels).with_word_model(model, data.target)
    return replace(
        translator,
        reader=data.reader,
        target=data.target,
        decoder=replace(decoder, table=table, index=index).replacing(language),
        oov=oov,
        origins=final.origins,
    )


def _oov_model(data: TrainingData, table: PhraseTable, job: Job) -> OovModel:
    dictionary = Dictionary.of(table, data.reader.vocabulary, data.corpus.target, data.target)
    return OovModel.from_bundle(_oov_bundle(dictionary, job), data.reader, data.target, table)


@checkpointed
def _oov_bundle(dictionary: Dictionary, job: Job) -> Bundle:
    """A bundle leaves out the phrase table, which has a checkpoint of its own."""
    return OovModel.learn(dictionary).to_bundle()


@checkpointed
def _classes(corpus: Corpus, tags: Int32s, job: Job, least: int) -> Int32s:
    """A class for each word of a vocabulary that starts with the corpus's, and for each shape.

    A rare word's few contexts say less than its tag, so the words of one tag that occur less than
    `least` times move as one.
    """
    counts = corpus.word_counts()
    own, pooled = tags[: len(counts)], np.arange(len(counts), dtype=np.int32)
    rare = (counts < least) & (own >= FIRST_TAG)
    first = np.full(SHAPES, len(counts), np.int32)
    np.minimum.at(first, own[rare], pooled[rare])
    pooled[rare] = first[own[rare]]
    text = Corpus(corpus.vocabulary, corpus.sentences.mapped(pooled))
    induced = induce_classes(text, _CLASSES, job.threads)[pooled]
    seen = np.flatnonzero(counts)  # Not those that only a dictionary or held-out pairs have.
    by_shape = classes_by_shape(own[seen], counts[seen], induced[seen])
    classes = by_shape[tags]
    classes[seen] = induced[seen]
    return np.concatenate([classes, by_shape])
