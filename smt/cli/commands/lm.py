"""`smt lm`: train, mix and convert language models, and ask them about text."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import typer

from smt.cli import options as shared
from smt.cli.options import argument, flag, given, option, show, show_json
from smt.runtime.errors import SmtError

if TYPE_CHECKING:
    from smt.lm.model import LanguageModel

Number = TypeVar("Number")

log = logging.getLogger(__name__)

app = typer.Typer(name="lm", help="Train and use language models.", no_args_is_help=True)

_MODEL = argument("LM", "A model folder or an ARPA file.")
_NEW_MODEL = option("--output -o LM", "A model folder, or an ARPA file if it ends in .arpa.", ...)
_DEV = option("TEXT", "Held-out text to tune on.")
_LANGUAGE = option("LANG", "The text's language, for --tokenize and bilingual files.")
_CHARACTERS = flag("--characters", "Model characters, not words.")
_COMPACT = flag("--compact", "Store n-grams in a sixth of the space, with rounded weights.")
_SEED = option("N", "The random seed.", 0, min=0)


@app.command()
def train(
    texts: list[Path] = argument("TEXT...", "A sentence a line."),
    output: Path = _NEW_MODEL,
    model: str = option("NAME", "ngram, log-linear, feed-forward, rnn or lstm.", "ngram"),
    order: int | None = option("N", "Words in an n-gram.  [default: 5]"),
    smoothing: str | None = option(
        "NAME",
        "maximum-likelihood, add-alpha, interpolation, witten-bell, stupid-backoff, "
        "good-turing, katz, absolute, kneser-ney, or the default, modified-kneser-ney.",
    ),
    alpha: float | None = option("X", "For add-alpha, witten-bell and stupid-backoff."),
    lambda_: float | None = option("--lambda X", "For interpolation."),
    discount: float | None = option("X", "For absolute and kneser-ney."),
    prune: str | None = option(
        "N,N...", "The largest count to drop, from unigrams up, as in 0,0,1."
    ),
    compact: bool = _COMPACT,
    dev: Path | None = _DEV,
    vocabulary: Path | None = option("FILE", "Know exactly these words."),
    max_words: int | None = option("N", "Know only the most frequent words."),
    hidden: int | None = option("N", "A network's width.  [default: 512]"),
    epochs: int | None = option("N", "The most passes over the text."),
    features: str | None = option("LIST", "Log-linear templates, as in word1,suffix1,tag1+tag2."),
    tags: Path | None = option("FILE", "A word and its part of speech a line."),
    seed: int = _SEED,
    tokenize: bool = shared.TOKENIZE,
    characters: bool = _CHARACTERS,
    language: str | None = _LANGUAGE,
    encoding: str | None = shared.ENCODING,
    threads: int | None = shared.THREADS,
    memory: str | None = shared.MEMORY,
    scheduler: str | None = shared.SCHEDULER,
) -> None:
    """Train an n-gram, log-linear or neural model."""
    options = given(locals(), but="texts output memory scheduler")
    from smt.lm.estimation.smoothing import STUPID_BACKOFF
    from smt.lm.loading import check_destination, save_language_model
    from smt.lm.training import train
    from smt.runtime.workspace import workspace

    inputs = [*texts, *filter(None, [dev, vocabulary, tags])]
    check_destination(output, inputs, model == "ngram" and smoothing != STUPID_BACKOFF, compact)
    with workspace(output, inputs=inputs, memory=memory, scheduler=scheduler):
        options["prune"] = _numbers("--prune", prune, int) if prune else None
        options["features"] = features.split(",") if features else None
        trained = train(*texts, **options)
        save_language_model(trained, output, threads)
    log.info("Saved %s: %s", output, trained)


@app.command()
def mix(
    models: list[Path] = argument("LM...", "The models to mix."),
    output: Path = _NEW_MODEL,
    dev: Path | None = _DEV,
    weights: str | None = option("X,X...", "Weights to use, without --dev."),
    tokenize: bool = shared.TOKENIZE,
    characters: bool = _CHARACTERS,
    language: str | None = _LANGUAGE,
    encoding: str | None = shared.ENCODING,
    threads: int | None = shared.THREADS,
    memory: str | None = shared.MEMORY,
) -> None:
    """Mix models into one. N-gram models give one backoff model."""
    from smt.lm.loading import check_destination, save_language_model
    from smt.lm.ngram.merging import mix_models
    from smt.runtime.workspace import workspace
    from smt.text.corpora.sources import read_monolingual

    if (dev is None) == (weights is None):
        raise SmtError("give either --dev TEXT, to learn the weights from, or --weights")
    check_destination(output, [*models, *filter(None, [dev])])
    fixed = _numbers("--weights", weights or "", float)
    basis = read_monolingual(dev, language, encoding) if dev else fixed
    with workspace(output, memory=memory):
        loaded = [_load(path, tokenize, characters, language, threads) for path in models]
        mixed = mix_models(loaded, basis, threads)
        save_language_model(mixed, output, threads)
    log.info("Saved %s: %s", output, mixed)


@app.command()
def convert(
    model: Path = _MODEL,
    output: Path = _NEW_MODEL,
    compact: bool = _COMPACT,
    encoding: str | None = shared.ENCODING,
    threads: int | None = shared.THREADS,
    memory: str | None = shared.MEMORY,
) -> None:
    """Convert between ARPA files, model folders, which open at once, and compact folders."""
    from smt.lm.compact.model import CompactModel
    from smt.lm.loading import check_destination, load_language_model, save_language_model
    from smt.runtime.workspace import workspace

    check_destination(output, [model], compact=compact)
    with workspace(output, memory=memory):
        loaded = load_language_model(model, encoding, threads)
        loaded = CompactModel.of(loaded, threads) if compact else loaded.expanded(threads)
        save_language_model(loaded, output, threads)
    log.info("Saved %s: %s", output, loaded)


@app.command()
def perplexity(
    paths: list[Path] = argument("LM... TEXT", "Models to compare, then the text."),
    as_json: bool = shared.JSON,
    tokenize: bool = shared.TOKENIZE,
    characters: bool = _CHARACTERS,
    language: str | None = _LANGUAGE,
    encoding: str | None = shared.ENCODING,
    threads: int | None = shared.THREADS,
) -> None:
    """Measure how well models predict a text."""
    from smt.lm.evaluation import perplexities
    from smt.lm.report import perplexity_record, perplexity_table
    from smt.text.corpora.sources import stream_monolingual

    *names, text = map(str, paths)
    if not names:
        raise SmtError("give one or more models and then a text; - is standard input")
    models = [_load(Path(each), tokenize, characters, language, threads) for each in names]
    raw = any(model.splitter.unit != "words" for model in models)
    results = perplexities(models, stream_monolingual(text, language, encoding, raw), threads)
    if as_json:
        show_json(list(map(perplexity_record, names, models, results)))
    else:
        show(perplexity_table(names, models, results))


@app.command()
def score(
    model: Path = _MODEL,
    text: Path = argument("[TEXT]", "A sentence a line.", Path("-")),
    output: Path | None = shared.OUTPUT,
    words: bool = flag("--words", "Add each token's score."),
    as_json: bool = shared.JSON,
    tokenize: bool = shared.TOKENIZE,
    characters: bool = _CHARACTERS,
    language: str | None = _LANGUAGE,
    encoding: str | None = shared.ENCODING,
    threads: int | None = shared.THREADS,
) -> None:
    """Print each line's log10 probability, perplexity, tokens and unknown words."""
    from smt.formats.lines import is_regular
    from smt.lm.report import score_text
    from smt.runtime.files.output import open_output
    from smt.text.corpora.sources import stream_monolingual

    with open_output(output, [model, text]) as out:
        loaded = _load(model, tokenize, characters, language, threads)
        _label_scores(loaded)
        blocks = stream_monolingual(text, language, encoding, loaded.splitter.unit != "words")
        # Threads read ahead, and a program at the other end of a pipe may wait for each answer.
        threads = threads if is_regular(text) else 1
        for lines in score_text(loaded, blocks, words=words, as_json=as_json, threads=threads):
            out.write(lines)
            out.flush()


@app.command()
def predict(
    model: Path = _MODEL,
    prefix: list[str] | None = argument("[WORD...]", "How the sentence starts.", None),
    count: int = option("--count -n N", "How many to print.", 10, min=1),
    as_json: bool = shared.JSON,
    tokenize: bool = shared.TOKENIZE,
    characters: bool = _CHARACTERS,
    language: str | None = _LANGUAGE,
) -> None:
    """Print the likeliest next words, with their probabilities."""
    loaded = _load(model, tokenize, characters, language)
    _label_scores(loaded)
    predictions = loaded.predict(" ".join(prefix or []), count)
    if as_json:
        key = "probability" if loaded.normalized else "score"
        show_json([{"word": word, key: value} for word, value in predictions])
    else:
        show("\n".join(f"{word}\t{value:.6g}" for word, value in predictions))


@app.command()
def sample(
    model: Path = _MODEL,
    count: int = option("--count -n N", "How many to print.", 5, min=1),
    prefix: str = option("TEXT", "How each sentence starts.", ""),
    temperature: float = option("X", "Below 1 is more cautious; 0 is greedy.", 1.0),
    seed: int = _SEED,
    tokenize: bool = shared.TOKENIZE,
    characters: bool = _CHARACTERS,
    language: str | None = _LANGUAGE,
) -> None:
    """Draw random sentences."""
    loaded = _load(model, tokenize, characters, language)
    show("\n".join(loaded.sample(count, prefix=prefix, temperature=temperature, seed=seed)))


def _load(
    path: Path, tokenize: bool, characters: bool, language: str | None, threads: int | None = None
) -> "LanguageModel":
    from smt.lm.loading import load_language_model

    try:
        return load_language_model(
            path, threads=threads, tokenize=tokenize, characters=characters, language=language
        )
    except SmtError as error:
        if "--encoding" in str(error):  # Here that option is the text's, which may well differ.
            raise SmtError(f"{error}; for a model, give it to `smt lm convert`") from None
        raise


def _label_scores(model: "LanguageModel") -> None:
    if not model.normalized:
        log.warning("Stupid backoff gives scores, not probabilities: they do not sum to 1.")


def _numbers(option: str, text: str, parse: Callable[[str], Number]) -> list[Number]:
    try:
        return [parse(each) for each in text.replace(",", " ").split()]
    except ValueError:
        raise SmtError(f"{option} takes numbers with commas between them, not {text!r}") from None
