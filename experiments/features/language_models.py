"""Language models: each way to train, store and ask one."""

from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path

from experiments.features.case import Case, Work, hansards, write_lines
from smt import lm
from smt.lm.estimation.smoothing import SMOOTHERS
from smt.text.corpus import Corpus

USUAL = 25_000
DEV = 1000
ASKED = 10_000  # Lines that a model learns from, where the questions to it are what grows.
NETWORKS = {
    "log-linear": {"epochs": 1},
    **{name: {"epochs": 1, "hidden": 32} for name in ("feed-forward", "rnn", "lstm")},
}


def text(folder: Path, lines: int, start: int = DEV) -> Path:
    return write_lines(folder / f"text-{start}-{lines}.en", hansards(lines, start)[1])


def stored(folder: Path, lines: int, name: str = "lm", start: int = DEV, **options) -> Path:
    lm.save_language_model(lm.train(text(folder, lines, start), **options), folder / name)
    return folder / name


def flags(options: dict) -> list[object]:
    words = []
    for name, value in options.items():
        words.append(f"--{name.replace('_', '-')}")
        if value is not True:
            words.append(",".join(map(str, value)) if isinstance(value, list) else value)
    return words


def training(name: str, usual: int = USUAL, tuned: bool = False, **options) -> Case:
    def prepare(folder: Path, lines: int) -> Work:
        given = options | ({"dev": text(folder, DEV, 0)} if tuned else {})
        path = text(folder, lines)
        return Work(
            ["lm", "train", path, "-o", folder / "lm", *flags(given)],
            lambda: lm.train(path, **given),
        )

    return Case(f"Train: {name}", usual, prepare)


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


def predicting(folder: Path, lines: int) -> Work:
    path = stored(folder, lines)
    return Work(["lm", "predict", path, "the"], lambda: lm.load_language_model(path).predict("the"))


def asking(name: str, usual: int, ask: Callable[[Path, Path, int], Work], **options) -> Case:
    def prepare(folder: Path, lines: int) -> Work:
        model = stored(folder, ASKED // 20 if options else ASKED, start=0, **options)
        return ask(model, folder, lines)

    return Case(name, usual, prepare)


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
    return Work(None, lambda: [*map(model.score, sentences)])


def sampling(path: Path, folder: Path, lines: int) -> Work:
    model = lm.load_language_model(path)
    return Work(["lm", "sample", path, "-n", lines], lambda: model.sample(lines))


CASES = [
    *(training(name, USUAL // 5, smoothing=name) for name in SMOOTHERS),
    training("the default"),
    training("tuned on dev", tuned=True, smoothing="kneser-ney"),
    training("characters", USUAL // 5, characters=True, order=8),
    training("raw text", tokenize=True),
    training("pruned", prune=[0, 0, 1]),
    training("capped vocabulary", max_words=5000),
    Case("Mix two models", USUAL, mixing),
    Case("Write ARPA", USUAL, partial(converting, "lm", "lm.arpa")),
    Case("Read ARPA", USUAL, partial(converting, "lm.arpa", "lm")),
    Case("Load and predict", USUAL, predicting),
    asking("Perplexity", USUAL, perplexity),
    asking("Score lines", USUAL, scoring),
    asking("Score words", USUAL, partial(scoring, words=True)),
    asking("Score words as JSON", USUAL, partial(scoring, words=True, json=True)),
    asking("Score a sentence at a time", USUAL, one_by_one),
    asking("Sample", 100, sampling),
    *(training(name, 200, model=name, **options) for name, options in NETWORKS.items()),
    asking("Perplexity: lstm", 1000, perplexity, model="lstm", **NETWORKS["lstm"]),
    asking("Sample: lstm", 20, sampling, model="lstm", **NETWORKS["lstm"]),
]
