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
from smt.system.options.entries import OutputWords
from smt.system.source import Source
from smt.system.training.confidence import Examples, fit_confidence
from smt.system.training.data import Dev, dev_for
from smt.system.translator import Translator, in_chunks
from smt.system.trust.confidence import default_confidence
from smt.text.corpora.left_out import Part
from smt.text.parallel import ParallelCorpus

_ROUNDS = 10
_CANDIDATES = 50


def tuned(
    translator: Translator,
    dev: Dev,
    pretokenized: bool,
    job: Job,
    fixed: Collection[str] = (),
) -> Translator:
    output = translator.output_words()
    references = dev.references.sentences.mapped(output.ids(dev.references.vocabulary.words))

    def prepare(lines: Sequence[str]) -> tuple[Source, Problem]:
        source = translator.options.protector.read(lines, pretokenized)
        return source, translator.options.problem(source, output)

    with single_threaded_blas():
        # In turn, or new words' ids would differ in a resumed run, and with them its checkpoints.
        prepared = list(map(prepare, in_chunks(dev.sources)))
    beam = translator.beam_of(translator.beam)

    def decode(weights: Weights) -> Candidates:
        decoder = replace(translator.decoder, weights=weights)
        return _nbest_lists(decoder, [problem for _, problem in prepared], beam, job)

    weights = tune(decode, references, translator.decoder.weights, _ROUNDS, fixed)
    decoder, reranker = replace(translator.decoder, weights=weights), translator.reranker
    if reranker is None:
        return _with_confidence(replace(translator, decoder=decoder), prepared, output, dev, job)

    def rescore(chunk: tuple[Source, Problem]) -> Candidates:
        found = decoder.search(chunk[1], beam, reranker.candidates)
        return reranker.extend(found, chunk[0].text, output)

    rescored = Candidates.join(list(job.map(rescore, prepared)))
    weights = tune(
        lambda _: rescored, references, weights | dict.fromkeys(reranker.names, 0.0), 3, fixed
    )
    translator = replace(translator, decoder=decoder, reranker=replace(reranker, weights=weights))
    return _with_confidence(translator, prepared, output, dev, job)


def _with_confidence(
    translator: Translator,
    prepared: list[tuple[Source, Problem]],
    output: OutputWords,
    dev: Dev,
    job: Job,
) -> Translator:
    references = dev.references.lines()
    chunks = [(*chunk, output, [*islice(references, chunk[0].text.size)]) for chunk in prepared]
    with single_threaded_blas():
        examples = Examples.join([*job.map(lambda each: Examples.of(translator, *each), chunks)])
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
    splitter = translator.splitter
    tokens = ParallelCorpus(dev.source, splitter.split(dev.target))
    return tuned(
        translator,
        dev_for(dev, tokens, [Part("the dev set", len(dev))]),
        splitter.unit == "words",
        job,
        fixed,
    )
