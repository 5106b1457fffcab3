"""Train a translator, from raw text to tuned weights."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from smt.align.aligner import Aligner
from smt.align.encoder.model import Encoder
from smt.align.models.recipes import DEFAULT_MODEL, MODELS
from smt.align.sentences.drift import put_in_step
from smt.formats.links.links import Links
from smt.lm.model import LanguageModel
from smt.lm.ngram.model import NgramModel
from smt.phrases.relinking import relinked
from smt.runtime.checkpoint import checkpointed
from smt.runtime.errors import SmtError, expect
from smt.runtime.files.output import PathLike
from smt.runtime.job import Job
from smt.system.reranker import Reranker
from smt.system.training.data import TrainingData, prepare
from smt.system.training.dictionary import Dictionaries, entries_linked
from smt.system.training.phrase_based import (
    build_phrase_based,
    with_held_out,
    without_held_out_words,
)
from smt.system.training.tuning import tuned
from smt.system.training.word_based import CHANNELS, build_word_based
from smt.system.translator import Translator
from smt.text.corpora.left_out import Part, Parts
from smt.text.corpus import Corpus
from smt.text.languages.labels import code_of
from smt.text.parallel import ParallelCorpus

System = Literal["phrase", "word"]
Align = Callable[[ParallelCorpus], Links]

_RESCORED = 30


def train_translator(
    corpus: ParallelCorpus,
    *,
    dev: ParallelCorpus | None = None,
    in_domain: str | None = None,
    mono: Sequence[Corpus] = (),
    dictionaries: Dictionaries = (),
    system: System = "phrase",
    aligner: str | Align | None = None,
    encoder: Encoder | PathLike | None = None,
    lm: LanguageModel | None = None,
    rescore: LanguageModel | None = None,
    languages: tuple[str | None, str | None] = (None, None),
    pretokenized: bool = False,
    threads: int | None = None,
    parts: Sequence[tuple[Any, ...]] = (),
    dev_parts: Sequence[tuple[Any, ...]] = (),
) -> Translator:
    """`train`, for text and models that are already in memory.

    Args:
        corpus, dev, mono, system, pretokenized, threads: As for `train`.
        dictionaries: Each one's name and entries.
        in_domain: The name of one of the `parts`, as for `train`.
        aligner: A model of `smt.align` or, for a phrase-based system, a function that gives the
            `Links` of the tokenised corpus.
        encoder: A pretrained encoder or its name, as a prior on a phrase-based system's links.
        lm: An n-gram model to use in place of training one.
        rescore: A model that rescores finished translations.
        languages: The source's and the target's codes.
        parts, dev_parts: The name and length of each file that the corpus and `dev` were joined
            from. Each of the `parts` gets a weight, and messages name them.
    """
    job, phrase_based = Job.current(threads), system == "phrase"
    check_choices(system, aligner)
    expect(corpus, ParallelCorpus, "a ParallelCorpus (`train` takes files and lists)")
    expect(dev, ParallelCorpus | None, "dev as a ParallelCorpus")
    expect(languages, tuple | list, "two language codes")
    expect(rescore, LanguageModel | None, "a language model to rescore with")
    for number, text in enumerate(mono, 1):
        expect(text, Corpus, "each of mono as a Corpus")
        if not len(text.sentences.words):
            raise SmtError(f"--mono text {number} of {len(mono)} has no words")
    if in_domain is not None and (dev is not None or not phrase_based):
        raise SmtError("--in-domain stands in for --dev, in a phrase-based system; leave it out")
    if encoder is not None and (not phrase_based or callable(aligner)):
        raise SmtError("--encoder guides smt's own aligner, in a phrase-based system")
    if lm is not None and mono:
        raise SmtError("--lm replaces the model that --mono would add to; give only one of them")
    if isinstance(lm, LanguageModel):
        lm = lm.expanded(threads)
    if lm is not None and not (isinstance(lm, NgramModel) and lm.splitter.unit != "characters"):
        raise SmtError("--lm takes an n-gram model of words; give any other kind to --rescore")
    guide = None if encoder is None else Encoder.of(encoder)
    source, target = (code_of(each) or each for each in languages)
    corpus, files = _in_step(corpus, parts, "the corpus", job)
    dev, dev_files = (None, ()) if dev is None else _in_step(dev, dev_parts, "the dev set", job)
    data = prepare(
        corpus,
        files,
        dev,
        dev_files,
        job,
        languages=(source, target),
        pretokenized=pretokenized,
        phrase_based=phrase_based,
        in_domain=in_domain,
        mono=mono,
        dictionaries=dictionaries,
        language_model=lm,
    )
    if rescore is not None and data.dev is None:
        raise SmtError("--rescore needs --dev, to learn how far to trust the model")
    if phrase_based:
        links = _links(data, aligner or DEFAULT_MODEL, guide, job)
        used = links.take(np.flatnonzero(data.final.used)) if data.final else links
        translator = build_phrase_based(data, used, job)
    else:
        translator = build_word_based(data, str(aligner or CHANNELS[0]), job)
    if rescore is not None:
        reranker = translator.reranker or Reranker(None, None, _RESCORED, {})
        translator = replace(translator, reranker=replace(reranker, model=rescore))
    if data.dev and data.final:
        translator = tuned(without_held_out_words(translator, data), data.dev, job)
        return with_held_out(translator, data, data.final, links, job)
    return tuned(translator, data.dev, job) if data.dev else translator


def check_choices(system: str, aligner: str | Align | None) -> None:
    if system not in ("phrase", "word"):
        raise SmtError(f"unknown system {system!r}; choose phrase or word")
    names = CHANNELS if system == "word" else MODELS
    if aligner and aligner not in names and not (callable(aligner) and system == "phrase"):
        raise SmtError(f"a {system}-based system's aligner is one of: {', '.join(names)}")


def _in_step(
    corpus: ParallelCorpus, given: Sequence[tuple[Any, ...]], name: str, job: Job
) -> tuple[ParallelCorpus, Parts]:
    parts = [Part(*each) for each in given] or [Part(name, len(corpus))]
    lengths = [part.length for part in parts]
    if min(lengths) < 0 or sum(lengths) != len(corpus):
        raise SmtError(f"{name} has {len(corpus):,} pairs, but its parts have {lengths}")
    return put_in_step(corpus, parts, job)


def _links(data: TrainingData, aligner: str | Align, encoder: Encoder | None, job: Job) -> Links:
    """Of all the pairs, those that are held out and the dictionaries' too."""
    pairs = data.final.pairs if data.final else data.with_entries
    if callable(aligner):
        links = _checked(aligner(pairs), pairs)
    else:
        links = _aligned(pairs, aligner, encoder, job)
    entries = len(data.with_entries) - len(data.corpus)
    return relinked(pairs, entries_linked(links, pairs, len(pairs) - entries), job)


@checkpointed
def _aligned(corpus: ParallelCorpus, model: str, encoder: Encoder | None, job: Job) -> Links:
    aligner = Aligner.train(corpus, model, threads=job.threads)
    return aligner.align(corpus, encoder=encoder, threads=job.threads)


def _checked(links: Links, corpus: ParallelCorpus) -> Links:
    expect(links, Links, "the aligner to give Links, such as Links.of(lists)")
    if len(links) != len(corpus):
        raise SmtError(f"the aligner gave links for {len(links):,} of {len(corpus):,} pairs")
    for positions, side in ((links.source, corpus.source), (links.target, corpus.target)):
        if np.any((positions < 0) | (positions >= side.sentences.lengths[links.owners])):
            raise SmtError("the aligner gave a link to a word that is not there")
    return links.ordered()
