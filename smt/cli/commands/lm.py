"""`smt lm`: train, mix and convert language models, and ask them about text."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from smt.cli import options as shared
from smt.cli.options import COUNT, NATURAL, Commands, argument, flag, given, option, show, show_json
from smt.runtime.errors import SmtError

if TYPE_CHECKING:
    from smt.lm.model import LanguageModel

Number = TypeVar("Number")

log = logging.getLogger(__name__)

lm = Commands("lm", help="Train and use language models.")

_MODEL = argument("model", "LM", Path, "A model folder or an ARPA file.")
_NEW_MODEL = option(
    "--output -o LM", Path, "A model folder, or an ARPA file if it ends in .arpa.", required=True
)
_DEV = option("--dev TEXT", Path, "Held-out text to tune on.")
_LANGUAGE = option(
    "--language LANG", str, "The text's language, for --tokenize and bilingual files."
)
_CHARACTERS = flag("--characters", "Model characters, not words.")
_COMPACT = flag("--compact", "Store n-grams in a sixth of the space, with rounded weights.")
_SEED = option("--seed N", NATURAL, "The random seed.", default=0)


def _splitting(command: Callable[..., None]) -> Callable[..., None]:
    """The options that say how text becomes tokens."""
    return shared.TOKENIZE(_CHARACTERS(_LANGUAGE(command)))


@lm.command()
@argument("texts", "TEXT...", Path, "A sentence a line.", nargs=-1)
@_NEW_MODEL
@option("--model NAME", str, "ngram, log-linear, feed-forward, rnn or lstm.", default="ngram")
@option("--order N", int, "Words in an n-gram.  [default: 5]")
@option(
    "--smoothing NAME",
    str,
    "maximum-likelihood, add-alpha, interpolation, witten-bell, stupid-backoff, "
    "good-turing, katz, absolute, kneser-ney, or the default, modified-kneser-ney.",
)
@option("--alpha X", float, "For add-alpha, witten-bell and stupid-backoff.")
@option("--lambda X", float, "For interpolation.", name="lambda_")
@option("--discount X", float, "For absolute and kneser-ney.")
@option("--prune N,N...", str, "The largest count to drop, from unigrams up, as in 0,0,1.")
@_COMPACT
@_DEV
@option("--vocabulary FILE", Path, "Know exactly these words.")
@option("--max-words N", int, "Know only the most frequent words.")
@option("--hidden N", int, "A network's width.  [default: 512]")
@option("--epochs N", int, "The most passes over the text.")
@option("--features LIST", str, "Log-linear templates, as in word1,suffix1,tag1+tag2.")
@option("--tags FILE", Path, "A word and its part of speech a line.")
@_SEED
@_splitting
@shared.ENCODING
@shared.THREADS
@shared.MEMORY
@shared.SCHEDULER
def train(
    texts: Sequence[Path],
    output: Path,
    memory: str | None,
    scheduler: str | None,
    prune: str | None,
    features: str | None,
    **options: Any,
) -> None:
    """Train an n-gram, log-linear or neural model."""
    from smt.lm.estimation.smoothing import STUPID_BACKOFF
    from smt.lm.loading import check_destination, save_language_model
    from smt.lm.training import train
    from smt.runtime.workspace import workspace

    inputs = [*texts, *filter(None, map(options.get, ["dev", "vocabulary", "tags"]))]
    fits_arpa = options["model"] == "ngram" and options["smoothing"] != STUPID_BACKOFF
    check_destination(output, inputs, fits_arpa, options["compact"])
    with workspace(output, inputs=inputs, memory=memory, scheduler=scheduler):
        options["prune"] = _numbers("--prune", prune, int) if prune else None
        options["features"] = features.split(",") if features else None
        trained = train(*texts, **given(options))
        save_language_model(trained, output, options["threads"])
    log.info("Saved %s: %s", output, trained)


@lm.command()
@argument("models", "LM...", Path, "The models to mix.", nargs=-1)
@_NEW_MODEL
@_DEV
@option("--weights X,X...", str, "Weights to use, without --dev.")
@_splitting
@shared.ENCODING
@shared.THREADS
@shared.MEMORY
def mix(
    models: Sequence[Path],
    output: Path,
    dev: Path | None,
    weights: str | None,
    encoding: str | None,
    threads: int | None,
    memory: str | None,
    **splitting: Any,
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
    basis = read_monolingual(dev, splitting["language"], encoding) if dev else fixed
    with workspace(output, memory=memory):
        loaded = [_load(path, splitting, threads) for path in models]
        mixed = mix_models(loaded, basis, threads)
        save_language_model(mixed, output, threads)
    log.info("Saved %s: %s", output, mixed)


@lm.command()
@_MODEL
@_NEW_MODEL
@_COMPACT
@shared.ENCODING
@shared.THREADS
@shared.MEMORY
def convert(
    model: Path,
    output: Path,
    compact: bool,
    encoding: str | None,
    threads: int | None,
    memory: str | None,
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


@lm.command()
@argument("paths", "LM... TEXT", Path, "Models to compare, then the text.", nargs=-1)
@shared.JSON
@_splitting
@shared.ENCODING
@shared.THREADS
def perplexity(
    paths: Sequence[Path],
    as_json: bool,
    encoding: str | None,
    threads: int | None,
    **splitting: Any,
) -> None:
    """Measure how well models predict a text."""
    from smt.lm.evaluation import perplexities
    from smt.lm.report import perplexity_record, perplexity_table
    from smt.text.corpora.sources import stream_monolingual

    *names, text = map(str, paths)
    if not names:
        raise SmtError("give one or more models and then a text; - is standard input")
    models = [_load(Path(each), splitting, threads) for each in names]
    raw = any(model.splitter.unit != "words" for model in models)
    results = perplexities(
        models, stream_monolingual(text, splitting["language"], encoding, raw), threads
    )
    if as_json:
        show_json(list(map(perplexity_record, names, models, results)))
    else:
        show(perplexity_table(names, models, results))


@lm.command()
@_MODEL
@argument("text", "[TEXT]", Path, "A sentence a line.", default=Path("-"))
@shared.OUTPUT
@flag("--words", "Add each token's score.")
@shared.JSON
@_splitting
@shared.ENCODING
@shared.THREADS
def score(
    model: Path,
    text: Path,
    output: Path | None,
    words: bool,
    as_json: bool,
    encoding: str | None,
    threads: int | None,
    **splitting: Any,
) -> None:
    """Print each line's log10 probability, perplexity, tokens and unknown words."""
    from smt.formats.lines import is_regular
    from smt.lm.report import score_text
    from smt.runtime.files.output import open_output
    from smt.text.corpora.sources import stream_monolingual

    with open_output(output, [model, text]) as out:
        loaded = _load(model, splitting, threads)
        _label_scores(loaded)
        blocks = stream_monolingual(
            text, splitting["language"], encoding, loaded.splitter.unit != "words"
        )
        # Threads read ahead, and a program at the other end of a pipe may wait for each answer.
        threads = threads if is_regular(text) else 1
        for lines in score_text(loaded, blocks, words=words, as_json=as_json, threads=threads):
            out.write(lines)
            out.flush()


@lm.command()
@_MODEL
@argument("prefix", "[WORD...]", str, "How the sentence starts.", nargs=-1)
@option("--count -n N", COUNT, "How many to print.", default=10)
@shared.JSON
@_splitting
def predict(
    model: Path, prefix: Sequence[str], count: int, as_json: bool, **splitting: Any
) -> None:
    """Print the likeliest next words, with their probabilities."""
    loaded = _load(model, splitting)
    _label_scores(loaded)
    predictions = loaded.predict(" ".join(prefix), count)
    if as_json:
        key = "probability" if loaded.normalized else "score"
        show_json([{"word": word, key: value} for word, value in predictions])
    else:
        show("\n".join(f"{word}\t{value:.6g}" for word, value in predictions))


@lm.command()
@_MODEL
@option("--count -n N", COUNT, "How many to print.", default=5)
@option("--prefix TEXT", str, "How each sentence starts.", default="")
@option("--temperature X", float, "Below 1 is more cautious; 0 is greedy.", default=1.0)
@_SEED
@_splitting
def sample(
    model: Path, count: int, prefix: str, temperature: float, seed: int, **splitting: Any
) -> None:
    """Draw random sentences."""
    loaded = _load(model, splitting)
    show("\n".join(loaded.sample(count, prefix=prefix, temperature=temperature, seed=seed)))


def _load(path: Path, splitting: dict[str, Any], threads: int | None = None) -> "LanguageModel":
    from smt.lm.loading import load_language_model

    try:
        return load_language_model(path, threads=threads, **splitting)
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
