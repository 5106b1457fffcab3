"""Assemble the phrase-based system from a word-aligned corpus."""

import logging
from dataclasses import replace
from functools import partial

import numpy as np

from smt.decode.decoder import DISTORTION, JOINT, PHRASES, WORDS, Decoder
from smt.decode.features.language_model import LanguageModels
from smt.formats.links.links import Links
from smt.lm.classes import induce_classes
from smt.lm.estimation.pruning import pruning_for
from smt.lm.estimation.training import train_ngram
from smt.lm.ngram.model import NgramModel
from smt.nnjm.training import train_nnjm
from smt.phrases.linked import smoothed_sides
from smt.phrases.score import FEATURES, build_table
from smt.phrases.table import ORIENTATIONS
from smt.runtime.arrays import Int32s
from smt.runtime.checkpoint import checkpointed
from smt.runtime.job import Job
from smt.system.oov.dictionary import Dictionary
from smt.system.oov.model import GUESS_WEIGHTS, OovModel
from smt.system.options.entries import COPIED
from smt.system.training.data import LANGUAGE_MODEL, TrainingData
from smt.system.translator import Translator
from smt.text.corpus import Corpus
from smt.text.shapes import classes_by_shape, shapes_of
from smt.text.vocabulary import Vocabulary

log = logging.getLogger(__name__)

CLASS_MODEL = "class model"
# Where tuning starts, and what a corpus too small to tune on keeps.
WEIGHTS = {
    **dict(zip(FEATURES, [1.6, -0.2, 1.6, 0.7])),
    WORDS: 2.6,
    PHRASES: 0.8,
    COPIED: -6.0,
    **GUESS_WEIGHTS,
    DISTORTION: 0.7,
    **dict(zip(ORIENTATIONS, [0.4, 0.0, 0.0, 0.3, 0.0, 0.0])),
    **dict(zip(JOINT, [1.2, 1.2])),
    LANGUAGE_MODEL: 0.7,
    CLASS_MODEL: 0.5,
}

_DIRECT = {"phrase forward": 1.0, COPIED: -20.0, DISTORTION: 0.001}
_DISTORTION_LIMIT = 6
_BEAM = 8
_CLASSES = 200
_CLASS_ORDER = 7
_LARGE_CORPUS = 10_000_000  # Tokens.


def build_phrase_based(material: TrainingData, links: Links, job: Job) -> Translator:
    corpus = material.corpus
    source, target = smoothed_sides(corpus, links, job)
    source_classes = _classes(corpus.source, corpus.source.vocabulary, job)
    classes = _classes(corpus.target, material.target, job)
    # Counting runs beside the network, which uses one thread and in a small corpus takes longer.
    spare = replace(job, threads=max(job.threads - (len(target.words) < _LARGE_CORPUS), 1))

    def count() -> tuple[Decoder, OovModel]:
        table = build_table(source, target, spare)
        log.info(f"Phrase table: {table.entries.size:,} pairs")
        language = LanguageModels.of(LANGUAGE_MODEL, material.language_model, material.target)
        class_model = _class_model(corpus.target, classes, spare)
        language = language.adding(CLASS_MODEL, class_model, classes)
        dictionary = Dictionary.of(table, corpus.source.vocabulary, corpus.target, material.target)
        decoder = Decoder.of(table, language, WEIGHTS, _DISTORTION_LIMIT, job=spare)
        return decoder, OovModel.learn(dictionary)

    network = partial(
        train_nnjm, corpus, target, source_classes, classes, material.target.words, job
    )
    joint, counted = job.alongside(network, count)
    decoder, guesses = counted
    decoder = replace(decoder, joint=joint)
    return Translator(material.reader, material.target, decoder, _BEAM, _DIRECT, guesses)


@checkpointed
def _class_model(corpus: Corpus, classes: Int32s, job: Job) -> NgramModel:
    names = Vocabulary(map(str, range(int(classes.max()) + 1)))
    text = Corpus(names, corpus.sentences.mapped(classes))
    prune = pruning_for(len(text.sentences.words), _CLASS_ORDER)
    return train_ngram(text, _CLASS_ORDER, prune=prune, threads=job.threads)


@checkpointed
def _classes(corpus: Corpus, vocabulary: Vocabulary, job: Job) -> Int32s:
    """A class for each word of a vocabulary that starts with the corpus's, and for each shape."""
    induced = induce_classes(corpus, _CLASSES, job.threads)
    by_shape = classes_by_shape(corpus.vocabulary.words, corpus.word_counts(), induced)
    others = by_shape[shapes_of(vocabulary.words[len(induced) :])]
    return np.concatenate([induced, others, by_shape])
