"""Train a translator, from raw text to tuned weights."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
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
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike
from smt.runtime.job import Job
from smt.system.reranker import Reranker
from smt.system.training.data import prepare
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
    job = Job.current(threads)
    check_choices(system, aligner)
    if in_domain is not None and (dev is not None or system != "phrase"):
        raise SmtError("--in-domain stands in for --dev, in a phrase-based system; leave it out")
    if encoder is not None and (system != "phrase" or callable(aligner)):
        raise SmtError("--encoder guides smt's own aligner, in a phrase-based system")
    guide = None if encoder is None else Encoder.of(encoder)
    if lm is not None and mono:
        raise SmtError("--lm replaces the model that --mono would add to; give only one of them")
    if isinstance(lm, LanguageModel):
        lm = lm.expanded(threads)
    if lm is not None and not (isinstance(lm, NgramModel) and lm.splitter.unit != "characters"):
        raise SmtError("--lm takes an n-gram model of words; give any other kind to --rescore")
    phrase_based = system == "phrase"
    model = DEFAULT_MODEL if phrase_based else CHANNELS[0]
    if aligner and isinstance(aligner, str):
        model = aligner
    corpus, files = put_in_step(corpus, _parts(parts, "the corpus", corpus), job)
    dev_files: Parts = ()
    if dev is not None:
        dev, dev_files = put_in_step(dev, _parts(dev_parts, "the dev set", dev), job)
    data = prepare(
        corpus,
        dev,
        mono,
        lm,
        languages,
        pretokenized,
        phrase_based,
        job,
        files,
        dev_files,
        dictionaries,
        in_domain,
    )
    if rescore is not None and data.dev is None:
        raise SmtError("--rescore needs --dev, to learn how far to trust the model")
    final = data.final
    pairs = final.pairs if final else data.with_entries
    if phrase_based:
        align = (
            aligner if callable(aligner) else partial(_links, model=model, encoder=guide, job=job)
        )
        entries = len(data.with_entries) - len(data.corpus)
        links = entries_linked(_checked(align, pairs), pairs, len(pairs) - entries)
        links = relinked(pairs, links, job)
        used = links.take(np.flatnonzero(final.used)) if final else links
        translator = build_phrase_based(data, used, job)
    else:
        channel = Aligner.train(pairs, model, agreement=True, threads=job.threads)
        translator = build_word_based(data, channel, model, job)
    if rescore is not None:
        reranker = translator.reranker or Reranker(None, None, _RESCORED, {})
        translator = replace(translator, reranker=replace(reranker, model=rescore))
    if data.dev and final:
        translator = tuned(without_held_out_words(translator, data), data.dev, pretokenized, job)
        return with_held_out(translator, data, final, links, job)
    return tuned(translator, data.dev, pretokenized, job) if data.dev else translator


def _parts(given: Sequence[tuple[Any, ...]], name: str, corpus: ParallelCorpus) -> Parts:
    return [Part(*each) for each in given] or [Part(name, len(corpus))]


def check_choices(system: str, aligner: str | Align | None) -> None:
    if system not in ("phrase", "word"):
        raise SmtError(f"unknown system {system!r}; choose phrase or word")
    names = CHANNELS if system == "word" else MODELS
    if aligner and aligner not in names and not (callable(aligner) and system == "phrase"):
        raise SmtError(f"a {system}-based system's aligner is one of: {', '.join(names)}")


@checkpointed
def _links(corpus: ParallelCorpus, model: str, encoder: Encoder | None, job: Job) -> Links:
    aligner = Aligner.train(corpus, model, threads=job.threads)
    return aligner.align(corpus, encoder=encoder, threads=job.threads)


def _checked(align: Align, corpus: ParallelCorpus) -> Links:
    links = align(corpus)
    if len(links) != len(corpus):
        raise SmtError(f"the aligner gave links for {len(links):,} of {len(corpus):,} pairs")
    for positions, side in ((links.source, corpus.source), (links.target, corpus.target)):
        if np.any((positions < 0) | (positions >= side.sentences.lengths[links.owners])):
            raise SmtError("the aligner gave a link to a word that is not there")
    return links.ordered()
