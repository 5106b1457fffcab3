"""What both kinds of system are made from: a clean, tokenised corpus and a language model."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from smt.lm.estimation.pruning import Pruning
from smt.lm.ngram.model import NgramModel
from smt.lm.training import Mixed, train_mixed
from smt.phrases.index import check_index_fits
from smt.runtime.arrays import Bools
from smt.runtime.errors import SmtError
from smt.runtime.job import Job
from smt.system.provenance import Origins
from smt.system.reader import SourceReader
from smt.system.training.dictionary import Dictionaries, with_entries
from smt.system.training.domains import Domains
from smt.system.training.held_out import held_out_of
from smt.text.corpora.cleaning import MAX_TOKENS, Cleaning, clean, length_faults
from smt.text.corpora.left_out import LeftOut, Part, Parts
from smt.text.corpus import Corpus
from smt.text.parallel import Languages, ParallelCorpus
from smt.text.raw.tokenizer import Tokenizer
from smt.text.raw.truecase import Truecaser
from smt.text.splitter import WORDS, Splitter
from smt.text.vocabulary import Vocabulary

log = logging.getLogger(__name__)

_ORDER = 5
_PRUNING = Pruning((0, 0, 0, 1))
_WORD_BASED_PRUNING = _PRUNING._replace(above=10_000_000)  # It has no phrases to fall back on.


@dataclass(frozen=True)
class Dev:
    sources: list[str]  # As the user gave them.
    references: Corpus  # Tokenised and truecased.

    @classmethod
    def of(cls, raw: ParallelCorpus, tokens: ParallelCorpus, parts: Parts) -> "Dev":
        """The pairs that are fit for tuning."""
        usable, left_out = Cleaning.of(length_faults(tokens))
        if not usable.any():
            raise SmtError(
                f"the dev set has no pair with from 1 to {MAX_TOKENS} words on each side"
            )
        LeftOut(parts).add(left_out).report("left out of tuning")
        return cls(list(raw.where(usable).source.lines()), tokens.where(usable).target)


@dataclass(frozen=True)
class Final:
    """What the final model is made from, if tuning holds out pairs of the training text."""

    pairs: ParallelCorpus  # As `with_entries`, with the held-out pairs in their places.
    origins: Origins
    used: Bools  # [pair]: it is not held out.
    language_model: Callable[[], NgramModel]


@dataclass(frozen=True)
class TrainingData:
    origins: Origins
    corpus: ParallelCorpus  # The pairs that are kept.
    with_entries: ParallelCorpus  # Those, and then any dictionaries', in the same vocabularies.
    domains: Domains
    dev: Dev | None
    reader: SourceReader
    target: Vocabulary  # The corpus's target words, then any others that the language model knows.
    splitter: Splitter  # For target text.
    language_model: NgramModel
    final: Final | None  # The vocabularies have its words too.


def prepare(
    raw: ParallelCorpus,
    parts: Parts,
    raw_dev: ParallelCorpus | None,
    dev_parts: Parts,
    job: Job,
    *,
    languages: Languages,
    pretokenized: bool = False,
    phrase_based: bool = True,
    in_domain: str | None = None,
    mono: Sequence[Corpus] = (),
    dictionaries: Dictionaries = (),
    language_model: NgramModel | None = None,
) -> TrainingData:
    source, source_caser = _tokenized(raw.source, languages[0], pretokenized)
    target, target_caser = _tokenized(raw.target, languages[1], pretokenized)
    tokenized = ParallelCorpus(source, target)
    source_splitter, target_splitter = (
        WORDS if pretokenized else Splitter("tokens", language, caser)
        for language, caser in zip(languages, (source_caser, target_caser))
    )
    held_out = (
        held_out_of(tokenized, parts, in_domain) if raw_dev is None and phrase_based else None
    )
    if held_out is not None:
        raw_dev = raw.where(held_out)
        dev_parts = [Part("the held-out pairs", len(raw_dev))]
        log.info(f"Held out {len(raw_dev):,} pairs to tune on; they go back in afterwards")
    dev = dev_tokens = None
    if raw_dev is not None:
        dev_tokens = ParallelCorpus(
            source_splitter.split(raw_dev.source), target_splitter.split(raw_dev.target)
        )
        dev = Dev.of(raw_dev, dev_tokens, dev_parts)
    cleaning = clean(tokenized, dev_tokens if held_out is None else None)
    log.info(cleaning.summary())
    LeftOut(parts).add(cleaning.left_out).report()
    if not cleaning.keep.any():
        raise SmtError(f"nothing to train on. {cleaning.summary()}")
    whole, entries = with_entries(
        tokenized.where(cleaning.keep), dictionaries, languages, pretokenized
    )
    if phrase_based:
        check_index_fits([whole.source.sentences, whole.target.sentences], job)

    files, padding = [*parts, *entries], (0, sum(part.length for part in entries))
    kept = np.pad(cleaning.keep, padding, constant_values=True)
    used = kept if held_out is None else kept & ~np.pad(held_out, padding)
    pairs = whole if held_out is None else whole.take(np.flatnonzero(used[kept]))
    origins, references = Origins.of(files, used), dev.references if dev else None
    domains = Domains.learn(pairs.target, origins, len(parts), references, job)
    more = [*map(target_splitter.split, mono)]

    def mixed(text: Corpus, origins: Origins, guide: Corpus | list[float] | None) -> Mixed:
        if language_model:
            return Mixed(language_model, [])
        pruning = _PRUNING if phrase_based else _WORD_BASED_PRUNING
        return train_mixed([*domains.texts(text, origins), *more], guide, _ORDER, pruning, job)

    model, shares = mixed(pairs.target, origins, references)
    words = pairs.target.vocabulary.copy()
    words.ids_of(model.vocabulary, grow=True)
    final = None
    if held_out is not None:
        every = Origins.of(files, kept)
        final = Final(whole, every, used[kept], lambda: mixed(whole.target, every, shares).model)
    corpus = pairs.between(0, origins.offsets[len(parts)])
    reader = SourceReader(corpus.source.vocabulary, source_caser, languages)
    return TrainingData(
        origins, corpus, pairs, domains, dev, reader, words, target_splitter, model, final
    )


def _tokenized(raw: Corpus, language: str | None, pretokenized: bool) -> tuple[Corpus, Truecaser]:
    tokens = raw if pretokenized else Tokenizer(language).tokenize(raw)
    caser = Truecaser.train(tokens)
    return tokens if pretokenized else caser.apply(tokens), caser
