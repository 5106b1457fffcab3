"""What both kinds of system are made from: a clean, tokenised corpus and a language model."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from smt.lm.estimation.pruning import Pruning
from smt.lm.ngram.model import NgramModel
from smt.lm.training import train_mixed
from smt.phrases.index import check_index_fits
from smt.runtime.arrays import Bools
from smt.runtime.errors import SmtError
from smt.runtime.job import Job
from smt.system.provenance import Origins
from smt.system.reader import SourceReader
from smt.system.training.dictionary import Dictionaries, with_entries
from smt.text.corpora.cleaning import MAX_TOKENS, Cleaning, clean, length_faults, unrepeated
from smt.text.corpora.left_out import LeftOut, Part, Parts
from smt.text.corpus import Corpus
from smt.text.parallel import ParallelCorpus
from smt.text.splitter import WORDS, Splitter
from smt.text.tokenizer import Tokenizer
from smt.text.truecase import Truecaser
from smt.text.vocabulary import Vocabulary

log = logging.getLogger(__name__)

_ORDER = 5
_PRUNING = Pruning((0, 0, 0, 1))
_WORD_BASED_PRUNING = _PRUNING._replace(above=10_000_000)  # It has no phrases to fall back on.
_HELD_OUT = 1_500
_LEAST_TO_HOLD_OUT = 30_000
_LEAST_TO_TUNE_ON = 30


@dataclass(frozen=True)
class Dev:
    sources: list[str]  # As the user gave them.
    references: Corpus  # Tokenised and truecased.


@dataclass(frozen=True)
class TrainingData:
    keep: Bools  # For each pair of the input.
    origins: Origins
    corpus: ParallelCorpus  # The pairs that are kept.
    with_entries: ParallelCorpus  # Those, and then any dictionaries', in the same vocabularies.
    dev: Dev | None
    reader: SourceReader
    target: Vocabulary  # The corpus's target words, then any others that the language model knows.
    splitter: Splitter  # For target text.
    language_model: NgramModel


def prepare(
    raw: ParallelCorpus,
    raw_dev: ParallelCorpus | None,
    mono: Sequence[Corpus],
    language_model: NgramModel | None,
    languages: tuple[str | None, str | None],
    pretokenized: bool,
    phrase_based: bool,
    job: Job,
    parts: Parts,
    dev_parts: Parts,
    dictionaries: Dictionaries = (),
) -> TrainingData:
    source, source_caser = _tokenized(raw.source, languages[0], pretokenized)
    target, target_caser = _tokenized(raw.target, languages[1], pretokenized)
    tokenized = ParallelCorpus(source, target)
    source_splitter, target_splitter = (
        WORDS if pretokenized else Splitter("tokens", language, caser)
        for language, caser in zip(languages, (source_caser, target_caser))
    )
    if raw_dev is None and phrase_based and len(raw) >= _LEAST_TO_HOLD_OUT:
        # Every copy of a dev sentence leaves the training text, so stock phrases are not taken.
        spare = _in_large_parts(parts)
        held_out = _spread(spare & clean(tokenized).keep & unrepeated(tokenized), _HELD_OUT)
        if np.count_nonzero(held_out) >= _LEAST_TO_TUNE_ON:
            raw_dev = raw.where(held_out)
            dev_parts = [Part("the held-out pairs", len(raw_dev))]
            log.info(f"Held out {len(raw_dev):,} pairs to tune on")
    dev = dev_tokens = None
    if raw_dev is not None:
        dev_tokens = ParallelCorpus(
            source_splitter.split(raw_dev.source), target_splitter.split(raw_dev.target)
        )
        dev = dev_for(raw_dev, dev_tokens, dev_parts)
    cleaning = clean(tokenized, dev_tokens)
    log.info(cleaning.summary())
    LeftOut(parts).add(cleaning.left_out).report()
    if not cleaning.keep.any():
        raise SmtError(f"nothing to train on. {cleaning.summary()}")
    corpus = tokenized.where(cleaning.keep)
    pairs, entries = with_entries(corpus, dictionaries, languages, pretokenized)
    if phrase_based:
        check_index_fits([pairs.source.sentences, pairs.target.sentences], job)

    if language_model is None:
        texts = [corpus.target, *map(target_splitter.split, mono)]
        references = dev.references if dev else None
        pruning = _PRUNING if phrase_based else _WORD_BASED_PRUNING
        language_model = train_mixed(texts, references, _ORDER, pruning, job)
    corpus = ParallelCorpus(
        Corpus(pairs.source.vocabulary, corpus.source.sentences),
        Corpus(pairs.target.vocabulary, corpus.target.sentences),
    )
    words = corpus.target.vocabulary.copy()
    words.ids_of(language_model.vocabulary, grow=True)
    reader = SourceReader(corpus.source.vocabulary, source_caser, languages)
    kept = np.append(cleaning.keep, np.ones(len(pairs) - len(corpus), np.bool_))
    return TrainingData(
        cleaning.keep,
        Origins.of([*parts, *entries], kept),
        corpus,
        pairs,
        dev,
        reader,
        words,
        target_splitter,
        language_model,
    )


def _tokenized(raw: Corpus, language: str | None, pretokenized: bool) -> tuple[Corpus, Truecaser]:
    tokens = raw if pretokenized else Tokenizer(language).tokenize(raw)
    caser = Truecaser.train(tokens)
    return tokens if pretokenized else caser.apply(tokens), caser


def _in_large_parts(parts: Parts) -> Bools:
    """A small corpus beside a large one, such as corrections, is there to be learnt whole."""
    lengths = np.array([part.length for part in parts])
    return np.repeat(lengths >= min(_LEAST_TO_HOLD_OUT, lengths.max() / 2), lengths)


def _spread(among: Bools, count: int) -> Bools:
    """Choose up to `count` of these, and at most one in twenty, evenly spaced."""
    numbers = np.flatnonzero(among)
    chosen = np.zeros_like(among)
    chosen[numbers[:: max(len(numbers) // count, 20)]] = True
    return chosen


def dev_for(raw: ParallelCorpus, tokens: ParallelCorpus, parts: Parts) -> Dev:
    """The pairs that are fit for tuning."""
    usable, left_out = Cleaning.of(length_faults(tokens))
    if not usable.any():
        raise SmtError(f"the dev set has no pair with from 1 to {MAX_TOKENS} words on each side")
    LeftOut(parts).add(left_out).report("left out of tuning")
    return Dev(list(raw.where(usable).source.lines()), tokens.where(usable).target)
