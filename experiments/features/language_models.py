"""Language models: each way to train, store and ask one."""

from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path

from experiments.features.case import Case, Work, flags, hansards, made_once, write_lines
from smt import Corpus, lm
from smt.lm.estimation.smoothing import SMOOTHERS

LARGE = 100_000
DEV = 1000
ASKED = 10_000  # Lines that a model learns from, where the questions to it are what grows.
NETWORKS = {
    "log-linear": {"epochs": 1},
    **{name: {"epochs": 1, "hidden": 32} for name in ("feed-forward", "rnn", "lstm")},
}


def text(folder: Path, lines: int, start: int = DEV) -> Path:
    return write_lines(folder / f"text-{start}-{lines}.en", hansards(lines, start)[1])


def stored(folder: Path, lines: int, name: str | Path = "lm", start: int = DEV, **options) -> Path:
    lm.save_language_model(lm.train(text(folder, lines, start), **options), folder / name)
    return folder / name


def training(name: str, large: int = LARGE, tuned: bool = False, **options) -> Case:
    def prepare(folder: Path, lines: int) -> Work:
        given = options | ({"dev": text(folder, DEV, 0)} if tuned else {})
        path = text(folder, lines)
        return Work(
            ["lm", "train", path, "-o", folder / "lm", *flags(given)],
            lambda: lm.train(path, **given),
        )

    return Case(f"Train: {name}", large, prepare)


def mixing(folder: Path, lines: int) -> Work:
    half, dev = lines // 2, text(folder, DEV, 0)
    paths = [stored(folder, half, name, DEV + n * half) for n, name in enumerate("ab")]
    return Work(
        ["lm", "mix", *paths, "--dev", dev, "-o", folder / "mixed"],
        lambda: lm.mix_models([*map(lm.load_language_model, paths)], Corpus.read(dev)),
    )


def converting(source: str, target: str, folder: Path, lines: int) -> Work:
    path = stored(folder, lines, source)
    return Work(
        ["lm", "convert", path, "-o", folder / target],
        lambda: lm.save_language_model(lm.load_language_model(path), folder / target),
    )


def compacting(folder: Path, lines: int) -> Work:
    path = stored(folder, lines)
    return Work(
        ["lm", "convert", path, "--compact", "-o", folder / "compact"],
        lambda: lm.CompactModel.of(lm.load_language_model(path)),
    )


def predicting(folder: Path, lines: int) -> Work:
    path = stored(folder, lines)
    return Work(["lm", "predict", path, "the"], lambda: lm.load_language_model(path).predict("the"))


def asking(name: str, large: int, ask: Callable[[Path, Path, int], Work], **options) -> Case:
    def prepare(folder: Path, lines: int) -> Work:
        def train(path: Path) -> None:
            stored(folder, ASKED // 20 if "model" in options else ASKED, path, start=0, **options)

        model = made_once("-".join(map(str, ["lm", *flags(options)])), train)
        return ask(model, folder, lines)

    return Case(name, large, prepare)


def perplexity(path: Path, folder: Path, lines: int) -> Work:
    model, test = lm.load_language_model(path), text(folder, lines)
    return Work(["lm", "perplexity", path, test], lambda: lm.perplexities([model], test))


def scoring(path: Path, folder: Path, lines: int, **options) -> Work:
    model, test = lm.load_language_model(path), text(folder, lines)
    words, as_json = "words" in options, "json" in options
    return Work(
        ["lm", "score", path, test, "-o", folder / "scores", *flags(options)],
        lambda: deque(lm.score_text(model, test, words=words, as_json=as_json), 0),
    )


def one_by_one(path: Path, folder: Path, lines: int) -> Work:
    model, sentences = lm.load_language_model(path), hansards(lines)[1]
    return Work(call=lambda: [*map(model.score, sentences)])


def sampling(path: Path, folder: Path, lines: int) -> Work:
    model = lm.load_language_model(path)
    return Work(["lm", "sample", path, "-n", lines], lambda: model.sample(lines))


CASES = [
    *(training(name, LARGE // 5, smoothing=name) for name in SMOOTHERS),
    training("the default"),
    training("tuned on dev", tuned=True, smoothing="kneser-ney"),
    training("characters", LARGE // 5, characters=True, order=8),
    training("raw text", tokenize=True),
    training("pruned", prune=[0, 0, 1]),
    training("capped vocabulary", max_words=5000),
    Case("Mix two models", LARGE, mixing),
    Case("Write ARPA", LARGE, partial(converting, "lm", "lm.arpa")),
    Case("Read ARPA", LARGE, partial(converting, "lm.arpa", "lm")),
    Case("Make compact", LARGE // 2, compacting),
    Case("Load and predict", LARGE, predicting),
    asking("Perplexity", LARGE, perplexity),
    asking("Perplexity: compact", LARGE, perplexity, compact=True),
    asking("Score lines", LARGE, scoring),
    asking("Score words", LARGE, partial(scoring, words=True)),
    asking("Score words as JSON", LARGE, partial(scoring, words=True, json=True)),
    asking("Score a sentence at a time", LARGE, one_by_one),
    asking("Sample", 500, sampling),
    *(training(name, 500, model=name, **options) for name, options in NETWORKS.items()),
    asking("Perplexity: lstm", 5000, perplexity, model="lstm", **NETWORKS["lstm"]),
    asking("Sample: lstm", 100, sampling, model="lstm", **NETWORKS["lstm"]),
]
