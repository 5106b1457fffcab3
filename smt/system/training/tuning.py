"""Tune a translator's weights on a dev set: the search's, the reranker's, then its confidence's."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import islice

from smt.decode.buffers import Beam
from smt.decode.candidates import Candidates
from smt.decode.decoder import Decoder, Problem
from smt.decode.tuning import Weights, tune
from smt.runtime.blas import single_threaded_blas
from smt.runtime.checkpoint import checkpointed
from smt.runtime.job import Job
from smt.system.source import Source
from smt.system.training.confidence import Graded, fit_confidence
from smt.system.training.data import Dev
from smt.system.translator import Translator, in_chunks
from smt.system.trust.confidence import default_confidence
from smt.text.corpora.left_out import Part
from smt.text.parallel import ParallelCorpus

_ROUNDS, _RERANKER_ROUNDS = 10, 3
_CANDIDATES = 50


@single_threaded_blas()
def tuned(translator: Translator, dev: Dev, job: Job, fixed: Collection[str] = ()) -> Translator:
    """The weights that are named as `fixed` stay as they are."""
    output = translator.output_words()
    references = dev.references.sentences.mapped(output.ids(dev.references.vocabulary.words))

    def prepare(lines: Sequence[str]) -> tuple[Source, Problem]:
        source = translator.options.protector.read(lines, translator.splitter.unit == "words")
        return source, translator.options.problem(source, output)

    # In turn, or new words' ids would differ in a resumed run, and with them its checkpoints.
    prepared = list(map(prepare, in_chunks(dev.sources)))
    beam = translator.beam_of(translator.beam)

    def decode(weights: Weights) -> Candidates:
        decoder = replace(translator.decoder, weights=weights)
        return _nbest_lists(decoder, [problem for _, problem in prepared], beam, job)

    weights = tune(decode, references, translator.decoder.weights, _ROUNDS, fixed)
    translator = replace(translator, decoder=replace(translator.decoder, weights=weights))

    if reranker := translator.reranker:

        def rescore(chunk: tuple[Source, Problem]) -> Candidates:
            found = translator.decoder.search(chunk[1], beam, reranker.candidates)
            return reranker.extend(found, chunk[0].text, output)

        rescored = Candidates.join(list(job.map(rescore, prepared)))
        weights = weights | dict.fromkeys(reranker.names, 0.0)
        weights = tune(lambda _: rescored, references, weights, _RERANKER_ROUNDS, fixed)
        translator = replace(translator, reranker=replace(reranker, weights=weights))

    lines = dev.references.lines()
    chunks = [(*chunk, output, [*islice(lines, chunk[0].text.size)]) for chunk in prepared]
    examples = Graded.join([*job.map(lambda each: Graded.of(translator, *each), chunks)])
    return replace(translator, confidence=fit_confidence(examples, default_confidence()))


@checkpointed
def _nbest_lists(decoder: Decoder, problems: list[Problem], beam: Beam, job: Job) -> Candidates:
    return Candidates.join(
        [*job.map(lambda each: decoder.search(each, beam, _CANDIDATES), problems)]
    )


def retuned(
    translator: Translator, dev: ParallelCorpus, job: Job, fixed: Collection[str] = ()
) -> Translator:
    """Tune a finished translator on pairs that are written as its training text was."""
    tokens = ParallelCorpus(dev.source, translator.splitter.split(dev.target))
    return tuned(translator, Dev.of(dev, tokens, [Part("the dev set", len(dev))]), job, fixed)
