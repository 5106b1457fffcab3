"""Assemble the word-based noisy channel: the best y under P(y) P(x | y)."""

from dataclasses import replace

from smt.align.aligner import Aligner
from smt.decode.decoder import DISTORTION, Decoder
from smt.decode.features.language_model import LanguageModels
from smt.phrases.words import build_word_table
from smt.runtime.job import Job
from smt.system.options.entries import COPIED
from smt.system.reranker import CHANNEL, Reranker
from smt.system.training.data import LANGUAGE_MODEL, TrainingData
from smt.system.translator import Translator

CHANNELS = ("ibm1", "hmm")

_BEAM = 20
_CANDIDATES = 20
# With no cost for distortion, a wider window only lets the language model scramble the words.
_WINDOW, _FREE_WINDOW = 3, 2
# Among unknown words the language model has no preference; this keeps their order.
_TIE_BREAK = 1e-4
# Nothing in the direct model speaks for one order, so ties go to the source's. It drops no word.
_DIRECT = {"word forward": 1.0, "dropped": -1000.0, DISTORTION: 0.001}


def build_word_based(
    material: TrainingData, aligner: Aligner, channel: str, job: Job
) -> Translator:
    """With plain Bayes' rule for weights."""
    table = build_word_table(
        material.corpus, aligner.table("forward").arrays, aligner.table("reverse").arrays
    )
    language = LanguageModels.of(LANGUAGE_MODEL, material.language_model, material.target)
    # The search stands in for the HMM's jumps with a cost for each word jumped.
    weights = {
        "word reverse": 1.0,
        LANGUAGE_MODEL: 1.0,
        COPIED: 0.0,
        DISTORTION: 1.0 if channel == "hmm" else _TIE_BREAK,
    }
    window = _WINDOW if material.dev or channel == "hmm" else _FREE_WINDOW
    decoder = Decoder.of(table, language, weights, window, job=job)
    reranker = Reranker(aligner, None, _CANDIDATES, {})
    bayes = dict.fromkeys([*decoder.weights, *reranker.names], 0.0) | {
        LANGUAGE_MODEL: 1.0,
        CHANNEL: 1.0,
        DISTORTION: _TIE_BREAK,
    }
    return Translator(
        material.reader,
        material.target,
        decoder,
        _BEAM,
        _DIRECT,
        None,
        replace(reranker, weights=bayes),
    )
