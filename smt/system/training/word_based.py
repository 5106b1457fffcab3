"""Assemble the word-based system: the noisy channel, as a table and weights for the decoder."""

from smt.align.aligner import Aligner
from smt.decode.decoder import Decoder
from smt.decode.features.distortion import DISTORTION, Distortion
from smt.decode.features.language_model import LANGUAGE_MODEL, LanguageModels
from smt.phrases.words import build_word_table
from smt.runtime.job import Job
from smt.system.noisy_channel import CHANNEL, DIRECT
from smt.system.options.entries import COPIED, RANK_WEIGHT
from smt.system.reranker import Reranker
from smt.system.training.data import TrainingData
from smt.system.translator import Translator

CHANNELS = ("ibm1", "hmm")

_BEAM = 20
_CANDIDATES = 20
# With no cost for distortion, a wider window only lets the language model scramble the words.
_WINDOW, _FREE_WINDOW = 3, 2
# Among unknown words the language model has no preference; this keeps their order.
_TIE_BREAK = 1e-4
# Nothing in the direct model speaks for one order, so ties go to the source's. It drops no word.
_DIRECT_WEIGHTS = {"word forward": 1.0, "dropped": -1000.0, DISTORTION: 0.001}


def build_word_based(data: TrainingData, channel: str, job: Job) -> Translator:
    """The search scores each translation's best alignment, and the reranker sums over them all."""
    aligner = Aligner.train(data.with_entries, channel, agreement=True, threads=job.threads)
    forward, reverse = aligner.table("forward").arrays, aligner.table("reverse").arrays
    table = build_word_table(data.corpus, forward, reverse)
    language = LanguageModels.of(LANGUAGE_MODEL, data.language_model, data.target)
    # The search stands in for the HMM's jumps with a cost for each word jumped.
    weights = {
        "word reverse": 1.0,
        LANGUAGE_MODEL: 1.0,
        COPIED: 0.0,
        **RANK_WEIGHT,
        DISTORTION: 1.0 if channel == "hmm" else _TIE_BREAK,
    }
    window = _WINDOW if data.dev or channel == "hmm" else _FREE_WINDOW
    decoder = Decoder.of(table, [Distortion(), language], weights, window)
    # Until it is tuned, both terms of Bayes' rule count in full, and nothing else does.
    exact = {LANGUAGE_MODEL: 1.0, CHANNEL: 1.0, DISTORTION: _TIE_BREAK}
    exact = dict.fromkeys([*decoder.weights, CHANNEL, DIRECT], 0.0) | exact
    reranker = Reranker(aligner, None, _CANDIDATES, exact)
    return Translator(
        data.reader, data.target, data.splitter, decoder, _BEAM, _DIRECT_WEIGHTS, None, reranker
    )
