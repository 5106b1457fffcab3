"""`smt lm`: train, mix and convert language models, and ask them about text."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from smt.cli.options import (
    Encoding,
    Json,
    Memory,
    Output,
    Scheduler,
    Threads,
    Tokenize,
    show,
    show_json,
)
from smt.runtime.errors import SmtError

if TYPE_CHECKING:
    from smt.lm.model import LanguageModel

Number = TypeVar("Number")

log = logging.getLogger(__name__)

lm = typer.Typer(help="Train and use language models.", no_args_is_help=True)
app = typer.Typer()
app.add_typer(lm, name="lm")


def _option(metavar: str, description: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=description, show_default=False)


Model = Annotated[Path, typer.Argument(metavar="LM", help="A model folder or an ARPA file.")]
NewModel = Annotated[
    Path, _option("LM", "A model folder, or an ARPA file if it ends in .arpa.", "--output", "-o")
]
Dev = Annotated[Path | None, _option("TEXT", "Held-out text to tune on.")]
Language = Annotated[
    str | None, _option("LANG", "The text's language, for --tokenize and bilingual files.")
]
Characters = Annotated[bool, typer.Option("--characters", help="Model characters, not words.")]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="The random seed.")]
Count = Annotated[int, typer.Option("--count", "-n", min=1, metavar="N", help="How many to print.")]


@lm.command()
def train(
    texts: Annotated[list[Path], typer.Argument(metavar="TEXT...", help="A sentence a line.")],
    output: NewModel,
    model: Annotated[
        str, _option("NAME", "ngram, log-linear, feed-forward, rnn or lstm.")
    ] = "ngram",
    order: Annotated[int | None, _option("N", "Words in an n-gram.  [default: 5]")] = None,
    smoothing: Annotated[
        str | None,
        _option(
            "NAME",
            "maximum-likelihood, add-alpha, interpolation, witten-bell, stupid-backoff, "
            "good-turing, katz, absolute, kneser-ney, or the default, modified-kneser-ney.",
        ),
    ] = None,
    alpha: Annotated[
        float | None, _option("X", "For add-alpha, witten-bell and stupid-backoff.")
    ] = None,
    lambda_: Annotated[float | None, _option("X", "For interpolation.", "--lambda")] = None,
    discount: Annotated[float | None, _option("X", "For absolute and kneser-ney.")] = None,
    prune: Annotated[
        str | None, _option("N,N...", "The largest count to drop, from unigrams up, as in 0,0,1.")
    ] = None,
    dev: Dev = None,
    vocabulary: Annotated[Path | None, _option("FILE", "Know exactly these words.")] = None,
    max_words: Annotated[int | None, _option("N", "Know only the most frequent words.")] = None,
    hidden: Annotated[int | None, _option("N", "A network's width.  [default: 512]")] = None,
    epochs: Annotated[int | None, _option("N", "The most passes over the text.")] = None,
    features: Annotated[
        str | None, _option("LIST", "Log-linear templates, as in word1,suffix1,tag1+tag2.")
    ] = None,
    tags: Annotated[Path | None, _option("FILE", "A word and its part of speech a line.")] = None,
    seed: Seed = 0,
    tokenize: Tokenize = False,
    characters: Characters = False,
    language: Language = None,
    encoding: Encoding = None,
    threads: Threads = None,
    memory: Memory = None,
    scheduler: Scheduler = None,
) -> None:
    """Train an n-gram, log-linear or neural model."""
    from smt.lm.estimation.smoothing import STUPID_BACKOFF
    from smt.lm.loading import check_destination, save_language_model
    from smt.lm.training import train
    from smt.runtime.workspace import workspace

    inputs = [*texts, *filter(None, [dev, vocabulary, tags])]
    check_destination(output, inputs, model == "ngram" and smoothing != STUPID_BACKOFF)
    with workspace(output, inputs=inputs, memory=memory, scheduler=scheduler):
        trained = train(
            *texts,
            model=model,
            order=order,
            smoothing=smoothing,
            alpha=alpha,
            lambda_=lambda_,
            discount=discount,
            prune=_numbers("--prune", prune, int) if prune else None,
            dev=dev,
            vocabulary=vocabulary,
            max_words=max_words,
            hidden=hidden,
            epochs=epochs,
            features=features.split(",") if features else None,
            tags=tags,
            seed=seed,
            tokenize=tokenize,
            characters=characters,
            language=language,
            encoding=encoding,
            threads=threads,
        )
        save_language_model(trained, output, threads)
    log.info("Saved %s: %s", output, trained)


@lm.command()
def mix(
    models: Annotated[list[Path], typer.Argument(metavar="LM...", help="The models to mix.")],
    output: NewModel,
    dev: Dev = None,
    weights: Annotated[str | None, _option("X,X...", "Weights to use, without --dev.")] = None,
    tokenize: Tokenize = False,
    characters: Characters = False,
    language: Language = None,
    encoding: Encoding = None,
    threads: Threads = None,
    memory: Memory = None,
) -> None:
    """Mix models into one. N-gram models give one backoff model."""
    from smt.lm.loading import check_destination, save_language_model
    from smt.lm.ngram.merging import mix_models
    from smt.runtime.workspace import workspace
    from smt.text.corpora.sources import read_monolingual

    if (dev is None) == (weights is None):
        raise SmtError("give either --dev TEXT, to learn the weights from, or --weights")
    check_destination(output, [*models, *filter(None, [dev])])
    basis = (
        read_monolingual(dev, language, encoding)
        if dev
        else _numbers("--weights", weights or "", float)
    )
    with workspace(output, memory=memory):
        loaded = [_load(path, tokenize, characters, language, threads) for path in models]
        mixed = mix_models(loaded, basis, threads)
        save_language_model(mixed, output, threads)
    log.info("Saved %s: %s", output, mixed)


@lm.command()
def convert(
    model: Model,
    output: NewModel,
    encoding: Encoding = None,
    threads: Threads = None,
    memory: Memory = None,
) -> None:
    """Turn an ARPA file into a model folder, which opens at once, or the reverse."""
    from smt.lm.loading import check_destination, load_language_model, save_language_model
    from smt.runtime.workspace import workspace

    check_destination(output, [model])
    with workspace(output, memory=memory):
        loaded = load_language_model(model, encoding, threads)
        save_language_model(loaded, output, threads)
    log.info("Saved %s: %s", output, loaded)


@lm.command()
def perplexity(
    paths: Annotated[
        list[Path], typer.Argument(metavar="LM... TEXT", help="Models to compare, then the text.")
    ],
    as_json: Json = False,
    tokenize: Tokenize = False,
    characters: Characters = False,
    language: Language = None,
    encoding: Encoding = None,
    threads: Threads = None,
) -> None:
    """Measure how well models predict a text."""
    from smt.lm.evaluation import perplexities
    from smt.lm.report import perplexity_record, perplexity_table
    from smt.text.corpora.sources import stream_monolingual

    *names, text = map(str, paths)
    if not names:
        raise SmtError("give one or more models and then a text; - is standard input")
    models = [_load(Path(each), tokenize, characters, language, threads) for each in names]
    results = perplexities(models, stream_monolingual(text, language, encoding), threads)
    if as_json:
        show_json(list(map(perplexity_record, names, models, results)))
    else:
        show(perplexity_table(names, models, results))


@lm.command()
def score(
    model: Model,
    text: Annotated[Path, typer.Argument(metavar="[TEXT]", help="A sentence a line.")] = Path("-"),
    output: Output = None,
    words: Annotated[bool, typer.Option("--words", help="Add each token's score.")] = False,
    as_json: Json = False,
    tokenize: Tokenize = False,
    characters: Characters = False,
    language: Language = None,
    encoding: Encoding = None,
    threads: Threads = None,
) -> None:
    """Print each line's log10 probability, perplexity, tokens and unknown words."""
    from smt.lm.report import score_text
    from smt.runtime.output import open_output
    from smt.text.corpora.bilingual import is_regular
    from smt.text.corpora.sources import stream_monolingual

    with open_output(output, [model, text]) as out:
        loaded = _load(model, tokenize, characters, language, threads)
        _label_scores(loaded)
        blocks = stream_monolingual(text, language, encoding)
        # Threads read ahead, and a program at the other end of a pipe may wait for each answer.
        threads = threads if is_regular(text) else 1
        for lines in score_text(loaded, blocks, words=words, as_json=as_json, threads=threads):
            out.write(lines)
            out.flush()


@lm.command()
def predict(
    model: Model,
    prefix: Annotated[
        list[str] | None, typer.Argument(metavar="[WORD...]", help="How the sentence starts.")
    ] = None,
    count: Count = 10,
    as_json: Json = False,
    tokenize: Tokenize = False,
    characters: Characters = False,
    language: Language = None,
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


@lm.command()
def sample(
    model: Model,
    count: Count = 5,
    prefix: Annotated[str, _option("TEXT", "How each sentence starts.")] = "",
    temperature: Annotated[
        float, typer.Option(metavar="X", help="Below 1 is more cautious; 0 is greedy.")
    ] = 1.0,
    seed: Seed = 0,
    tokenize: Tokenize = False,
    characters: Characters = False,
    language: Language = None,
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
