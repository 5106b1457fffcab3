"""Train a language model of any kind, as `smt lm train` does, or a translator's."""

import logging
import os
from collections.abc import Iterable, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple

from smt.formats.lines import is_regular
from smt.formats.models.word_lists import read_tags, read_words
from smt.lm.compact.model import CompactModel
from smt.lm.estimation.pruning import Pruning
from smt.lm.estimation.smoothing import DEFAULT_SMOOTHING, parameter_named
from smt.lm.estimation.training import train_ngram
from smt.lm.mixing import Mixture
from smt.lm.model import LanguageModel
from smt.lm.neural.architecture import Architecture
from smt.lm.neural.training import train_neural
from smt.lm.ngram.merging import merged
from smt.lm.ngram.model import NgramModel
from smt.lm.training_text import held_out_split
from smt.runtime.checkpoint import checkpointed
from smt.runtime.errors import SmtError, expect, expect_choice
from smt.runtime.files.output import PathLike
from smt.runtime.job import SERIAL, Job
from smt.runtime.progress import track
from smt.text.corpora.sources import read_monolingual, stream_monolingual
from smt.text.corpus import Corpus
from smt.text.given import Text, is_file, listed
from smt.text.languages.lookup import language_of
from smt.text.splitter import CHARACTERS, WORDS, Splitter, check_one_split

log = logging.getLogger(__name__)

# The options that only some models have.
_OPTIONS_OF = {
    "ngram": {"order", "smoothing", "alpha", "lambda", "discount", "prune", "compact"},
    "log-linear": {"epochs", "features", "tags"},
    "feed-forward": {"epochs", "hidden", "order"},
    "rnn": {"epochs", "hidden"},
    "lstm": {"epochs", "hidden"},
}


def train(
    text: Text,
    *more: Text,
    model: str = "ngram",
    order: int | None = None,
    smoothing: str | None = None,
    alpha: float | None = None,
    lambda_: float | None = None,
    discount: float | None = None,
    prune: Sequence[int] | None = None,
    compact: bool = False,
    dev: Text | None = None,
    vocabulary: PathLike | Iterable[str] | None = None,
    max_words: int | None = None,
    hidden: int | None = None,
    epochs: int | None = None,
    features: Sequence[str] | None = None,
    tags: PathLike | None = None,
    seed: int = 0,
    tokenize: bool = False,
    characters: bool = False,
    language: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
) -> LanguageModel:
    """Train a language model of any kind.

    Args:
        text, more: Each a file or sentences.
        model: "ngram", "log-linear", "feed-forward", "rnn" or "lstm".
        order: The length of n-grams, for "ngram" and "feed-forward". By default 5.
        smoothing: The smoother's name. By default "modified-kneser-ney".
        alpha, lambda_, discount: The smoother's parameter. If not given, it is tuned on any `dev`.
        prune: From unigrams up, the largest count to drop. The last value repeats.
        compact: Give an n-gram model as a `CompactModel`.
        dev: Held-out text, for tuning or for stopping early.
        vocabulary, max_words: The words to know, or a file of them; or how many frequent ones.
        hidden, epochs: The size of a network's hidden layer, and the most passes over the text.
        features, tags: A log-linear model's templates, and a file of words and parts of speech.
        seed: That of a learnt model's random numbers.
        tokenize, characters: Split text as the translator does, or into characters.
        language: A code, for the tokeniser and for a bilingual file.
        encoding: That of the files, if not Unicode.
        threads: How many to use.
    """
    parameters = {"alpha": alpha, "lambda": lambda_, "discount": discount}
    templates = tuple(listed(features or (), "a list of features"))
    shape = _given(order=order, hidden=hidden, features=templates or None)
    others = _given(smoothing=smoothing, prune=prune, epochs=epochs, tags=tags, **parameters)
    others |= _given(compact=compact or None)
    expect_choice(model, "model", _OPTIONS_OF)
    if foreign := {*shape, *others} - _OPTIONS_OF[model]:
        raise SmtError(f"--{min(foreign)} does not apply to --model {model}")
    expect(max_words, Integral | None, "a whole number for max_words")
    check_one_split(tokenize, characters)
    if vocabulary is not None and max_words is not None:
        raise SmtError("give --vocabulary or --max-words, not both")
    smoothing = smoothing or DEFAULT_SMOOTHING
    parameter = parameter_named(smoothing, parameters)
    architecture = None if model == "ngram" else Architecture(model, **shape)

    known = read_words(vocabulary, encoding) if is_file(vocabulary) else vocabulary
    raw = tokenize or characters
    shared: dict[str, Any] = {
        "vocabulary": max_words if known is None else known,
        "dev": None if dev is None else _read(dev, language, encoding, raw),
        "splitter": CHARACTERS if characters else WORDS,
        "threads": threads,
    }
    tagged = read_tags(tags, encoding) if tags else None
    corpus = Corpus.join([_read(each, language, encoding, raw) for each in (text, *more)])
    if tokenize:
        language = language or (language_of(text) if is_file(text) else None)
        shared["splitter"] = Splitter.for_raw_text(corpus, language)
    if architecture:
        return train_neural(corpus, architecture, epochs=epochs, tags=tagged, seed=seed, **shared)
    trained = train_ngram(
        corpus,
        smoothing=smoothing,
        parameter=parameter,
        prune=prune or (),
        warn=True,
        **shape,
        **shared,
    )
    return CompactModel.of(trained, threads) if compact else trained


class Mixed(NamedTuple):
    model: NgramModel
    weights: list[float]


@checkpointed
def train_mixed(
    corpora: Sequence[Corpus],
    dev: Corpus | list[float] | None,
    order: int,
    pruning: Pruning,
    job: Job,
) -> Mixed:
    """One Kneser-Ney model from corpora of different domains, weighted to suit `dev`.

    It may be the weights themselves. Without it, they suit held-out sentences of the first corpus.
    """

    def train(corpus: Corpus) -> NgramModel:
        prune = pruning.for_text(len(corpus.sentences.words), order)
        return train_ngram(corpus, order, prune=prune, threads=job.threads)

    models = [train(corpus) for corpus in corpora]
    if len(models) == 1:
        return Mixed(models[0], [1.0])
    if isinstance(dev, Corpus):
        weights = Mixture(models).fit(dev, job).weights.tolist()
    elif dev is not None:
        weights = dev
    elif (first := corpora[0].sentences.where(corpora[0].sentences.lengths > 0)).size < 2:
        weights = [1.0] * len(models)
    else:
        rest, held_out = map(corpora[0].with_sentences, held_out_split(first))
        weights = Mixture([train(rest), *models[1:]]).fit(held_out, job).weights.tolist()
    if not isinstance(dev, list):
        log.info("The language model mixes its texts as " + " : ".join(f"{w:.2f}" for w in weights))
    return Mixed(merged(Mixture(models, weights), job), weights)


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _read(text: Text, language: str | None, encoding: str | None, raw: bool) -> Corpus:
    if is_file(text):
        job = Job.current() if is_regular(text) else SERIAL
        return _read_file(Path(text), language, encoding, raw, job)
    if isinstance(text, list) and text and all(os.path.isfile(str(each)) for each in text):  # noqa: PTH113
        raise SmtError("a list holds sentences; give each file as an argument of its own")
    return read_monolingual(text)


@checkpointed
def _read_file(
    path: Path, language: str | None, encoding: str | None, raw: bool, job: Job
) -> Corpus:
    """Hashing a file is far quicker than reading it, so a resumed run does only that."""
    return Corpus.from_blocks(track(stream_monolingual(path, language, encoding, raw), "Reading"))
