"""Train a language model of any kind from files, as `smt lm train` does."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from smt.formats.word_lists import read_tags, read_words
from smt.lm.estimation.smoothing import DEFAULT_SMOOTHING, parameter_named
from smt.lm.estimation.training import train_ngram
from smt.lm.model import LanguageModel
from smt.lm.neural.architecture import Architecture
from smt.lm.neural.training import train_neural
from smt.runtime.checkpoint import checkpointed
from smt.runtime.errors import SmtError
from smt.runtime.job import SERIAL, Job
from smt.runtime.output import PathLike
from smt.runtime.progress import track
from smt.text.corpora.bilingual import is_regular
from smt.text.corpora.sources import stream_monolingual
from smt.text.corpus import Corpus
from smt.text.languages import language_of
from smt.text.splitter import CHARACTERS, WORDS, Splitter, check_one_split

# The options that only some models have.
_OPTIONS_OF = {
    "ngram": {"order", "smoothing", "alpha", "lambda", "discount", "prune"},
    "log-linear": {"epochs", "features", "tags"},
    "feed-forward": {"epochs", "hidden", "order"},
    "rnn": {"epochs", "hidden"},
    "lstm": {"epochs", "hidden"},
}


def train(
    text: PathLike,
    *more: PathLike,
    model: str = "ngram",
    order: int | None = None,
    smoothing: str | None = None,
    alpha: float | None = None,
    lambda_: float | None = None,
    discount: float | None = None,
    prune: Sequence[int] | None = None,
    dev: PathLike | None = None,
    vocabulary: PathLike | None = None,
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
    """The options are the command's. `train_ngram` and `train_neural` take text in memory."""
    parameters = {"alpha": alpha, "lambda": lambda_, "discount": discount}
    shape = _given(order=order, hidden=hidden, features=tuple(features) if features else None)
    others = _given(smoothing=smoothing, prune=prune, epochs=epochs, tags=tags, **parameters)
    _check_options(model, {*shape, *others})
    check_one_split(tokenize, characters)
    if vocabulary is not None and max_words is not None:
        raise SmtError("give --vocabulary or --max-words, not both")
    smoothing = smoothing or DEFAULT_SMOOTHING
    parameter = parameter_named(smoothing, parameters)
    architecture = None if model == "ngram" else Architecture(model, **shape)

    shared: dict[str, Any] = {
        "vocabulary": read_words(vocabulary, encoding) if vocabulary else max_words,
        "dev": _read(dev, language, encoding) if dev else None,
        "splitter": CHARACTERS if characters else WORDS,
        "threads": threads,
    }
    tagged = read_tags(tags, encoding) if tags else None
    corpus = Corpus.join([_read(each, language, encoding) for each in (text, *more)])
    if tokenize:
        shared["splitter"] = Splitter.for_raw_text(corpus, language or language_of(text))
    if architecture:
        return train_neural(corpus, architecture, epochs=epochs, tags=tagged, seed=seed, **shared)
    return train_ngram(
        corpus, smoothing=smoothing, parameter=parameter, prune=prune or (), **shape, **shared
    )


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _check_options(model: str, given: set[str]) -> None:
    if model not in _OPTIONS_OF:
        raise SmtError(f"unknown model {model!r}; choose from {', '.join(_OPTIONS_OF)}")
    if foreign := given - _OPTIONS_OF[model]:
        raise SmtError(f"--{min(foreign)} does not apply to --model {model}")


def _read(path: PathLike, language: str | None, encoding: str | None) -> Corpus:
    job = Job.current()
    return _read_file(Path(path), language, encoding, job if is_regular(path) else SERIAL)


@checkpointed
def _read_file(path: Path, language: str | None, encoding: str | None, job: Job) -> Corpus:
    """Hashing a file is far quicker than reading it, so a resumed run does only that."""
    return Corpus.from_blocks(track(stream_monolingual(path, language, encoding), "Reading"))
