"""Train a translator, from raw text to tuned weights."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Literal, cast

import numpy as np

from smt.align.aligner import Aligner
from smt.align.models.recipes import DEFAULT_MODEL, MODELS
from smt.formats.links.links import Links
from smt.lm.loading import load_language_model
from smt.lm.model import LanguageModel
from smt.lm.ngram.model import NgramModel
from smt.runtime.arrays import Array, Bools
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike
from smt.runtime.job import Job
from smt.system.reranker import Reranker
from smt.system.training.data import TrainingData, prepare
from smt.system.training.phrase_based import build_phrase_based
from smt.system.training.tuning import tuned
from smt.system.training.word_based import CHANNELS, build_word_based
from smt.system.translator import Translator
from smt.text.corpora.cleaning import characters
from smt.text.corpora.left_out import Parts, joined
from smt.text.corpora.slips import find_slips
from smt.text.corpora.sources import Corpora, files_or_corpus, read_monolingual
from smt.text.corpus import Corpus
from smt.text.given import Bitext, Text, is_file, listed
from smt.text.parallel import ParallelCorpus

log = logging.getLogger(__name__)

System = Literal["phrase", "word"]
Align = Callable[[ParallelCorpus], Links]

_RESCORED = 30


def train(
    *files: Bitext,
    corpora: PathLike | Sequence[PathLike] = (),
    dev: Bitext | None = None,
    mono: PathLike | Sequence[Text] = (),
    system: System = "phrase",
    aligner: str | Align | None = None,
    lm: PathLike | LanguageModel | None = None,
    rescore: PathLike | LanguageModel | None = None,
    source: str | None = None,
    target: str | None = None,
    pretokenized: bool = False,
    encoding: str | None = None,
    threads: int | None = None,
) -> Translator:
    """Train a translator, and tune its weights.

    Args:
        files: A parallel corpus, in any form.
        corpora: The files of further corpora.
        dev: A parallel corpus to tune on. Without it, some pairs are held out.
        mono: A list of texts in the target language, for the language model.
        system, aligner, pretokenized, threads: Those of `train_translator`.
        lm, rescore: Those of `train_translator`, or the paths of stored models.
        source, target: The language codes, or the columns to take from bilingual files.
        encoding: That of the files, if not Unicode.
    """
    _check_choices(system, aligner)
    raw, first = not pretokenized, files_or_corpus(files, encoding)
    given = Corpora(first, _listed(corpora), (source, target), encoding, raw)
    languages, (corpus, parts) = given.languages(), joined(given.read_each())
    source, target = source or languages[0], target or languages[1]
    lm, rescore = (
        load_language_model(model, encoding, threads)
        if is_file(model)
        else cast(LanguageModel | None, model)
        for model in (lm, rescore)
    )
    dev_files = files_or_corpus([dev], encoding) if dev else ()
    for_dev = Corpora(dev_files, (), (source, target), encoding, raw)
    dev_corpus, dev_parts = joined(for_dev.read_each()) if dev else (None, ())
    return train_translator(
        corpus,
        dev=dev_corpus,
        mono=[read_monolingual(each, target, encoding, raw) for each in _listed(mono)],
        system=system,
        aligner=aligner,
        lm=lm,
        rescore=rescore,
        languages=languages,
        pretokenized=pretokenized,
        threads=threads,
        parts=parts,
        dev_parts=dev_parts,
    )


def train_translator(
    corpus: ParallelCorpus,
    *,
    dev: ParallelCorpus | None = None,
    mono: Sequence[Corpus] = (),
    system: System = "phrase",
    aligner: str | Align | None = None,
    lm: LanguageModel | None = None,
    rescore: LanguageModel | None = None,
    languages: tuple[str | None, str | None] = (None, None),
    pretokenized: bool = False,
    threads: int | None = None,
    parts: Parts = (),
    dev_parts: Parts = (),
) -> Translator:
    """`train`, for text and models that are already in memory.

    Args:
        corpus, dev, mono, system, pretokenized, threads: As for `train`.
        aligner: A model of `smt.align` or, for a phrase-based system, a function that gives the
            `Links` of the tokenised corpus. Ours then only checks that the sides are in step.
        lm: An n-gram model to use in place of training one.
        rescore: A model that rescores finished translations.
        languages: The source's and the target's codes.
        parts, dev_parts: The name and length of each file that the corpus and `dev` were joined
            from. Messages name them, and no pair of a small one is held out.
    """
    job = Job.current(threads)
    _check_choices(system, aligner)
    if lm is not None and mono:
        raise SmtError("--lm replaces the model that --mono would add to; give only one of them")
    if lm is not None and not (isinstance(lm, NgramModel) and lm.splitter.unit != "characters"):
        raise SmtError("--lm takes an n-gram model of words; give any other kind to --rescore")
    phrase_based = system == "phrase"
    model = DEFAULT_MODEL if phrase_based else CHANNELS[0]
    if aligner and isinstance(aligner, str):
        model = aligner

    def prepared(in_step: Bools | None = None) -> TrainingData:
        data = prepare(
            corpus,
            dev,
            mono,
            lm,
            languages,
            pretokenized,
            phrase_based,
            job,
            parts,
            dev_parts,
            in_step,
        )
        if rescore is not None and data.dev is None:
            raise SmtError("--rescore needs --dev, to learn how far to trust the model")
        return data

    data = prepared()
    channel, links, scores = _aligned(data, model, phrase_based, job)
    in_step = _in_step(data, scores, parts or [("the corpus", len(corpus))])
    if not in_step.all():
        data = prepared(in_step)
        channel, links, scores = _aligned(data, model, phrase_based, job)
    if phrase_based:
        del channel  # Its tables are large, and only its links are needed.
        links = _checked(aligner, data.corpus) if callable(aligner) else links
        translator = build_phrase_based(data, links, job)
    else:
        translator = build_word_based(data, channel, model, job)
    if rescore is not None:
        reranker = translator.reranker or Reranker(None, None, _RESCORED, {})
        translator = replace(translator, reranker=replace(reranker, model=rescore))
    return tuned(translator, data.dev, pretokenized, job) if data.dev else translator


def _listed(texts: Any) -> list[Any]:
    return (
        [texts] if is_file(texts) or isinstance(texts, Corpus) else listed(texts, "a list of texts")
    )


def _check_choices(system: str, aligner: str | Align | None) -> None:
    if system not in ("phrase", "word"):
        raise SmtError(f"unknown system {system!r}; choose phrase or word")
    names = CHANNELS if system == "word" else MODELS
    if aligner and aligner not in names and not (callable(aligner) and system == "phrase"):
        raise SmtError(f"a {system}-based system's aligner is one of: {', '.join(names)}")


def _aligned(
    data: TrainingData, model: str, phrase_based: bool, job: Job
) -> tuple[Aligner, Links, Array]:
    agreement = None if phrase_based else True
    aligner = Aligner.train(data.corpus, model, agreement=agreement, threads=job.threads)
    alignment = aligner.explain(data.corpus, threads=job.threads)
    return aligner, alignment.links, alignment.scores


def _checked(align: Align, corpus: ParallelCorpus) -> Links:
    links = align(corpus)
    if len(links) != len(corpus):
        raise SmtError(f"the aligner gave links for {len(links):,} of {len(corpus):,} pairs")
    for positions, side in ((links.source, corpus.source), (links.target, corpus.target)):
        if np.any((positions < 0) | (positions >= side.sentences.lengths[links.owners])):
            raise SmtError("the aligner gave a link to a word that is not there")
    return links.ordered()


def _in_step(data: TrainingData, scores: Array, parts: Parts) -> Bools:
    """Which pairs are outside the stretches where a file's sides slip out of step."""
    pairs = data.tokenized
    by_line = np.full(len(pairs), np.nan)
    by_line[data.keep] = scores
    source, target = characters(pairs.source), characters(pairs.target)
    in_step, first = np.ones(len(pairs), np.bool_), 0
    for name, length in parts:
        lines = slice(first, first + length)
        for slip in find_slips(source[lines], target[lines], by_line[lines]):
            in_step[lines][slip.start : slip.stop] = False
            fault = f"{name}: the two sides slip out of step near line {slip.start + 1:,}"
            if not in_step.any():
                raise SmtError(f"{fault}; look for a line that only one of them has")
            log.warning(
                f"{fault}; starting again without pairs {slip.start + 1:,} to {slip.stop:,}"
            )
        first += length
    return in_step
