"""Tokenising, training, loading and translating."""

import functools
import tempfile
from collections.abc import Callable
from pathlib import Path

import smt
from experiments.features.case import Case, Work, hansards, write_hansards, write_lines
from experiments.harness import data_folder
from smt.text.tokenizer import Tokenizer
from smt.text.truecase import Truecaser

TRAINED_ON = 20_000


@functools.cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


@functools.cache
def trained(system: str, pairs: int) -> Path:
    (folder := Path(_folder().name) / f"{system}-{pairs}").mkdir()
    smt.train(*write_hansards(folder, pairs), system=system).save(folder / "model")
    return folder / "model"


def tokenising(folder: Path, lines: int) -> Work:
    raw = (data_folder() / "sv-en/train.sv").read_text("utf-8").splitlines()
    text = write_lines(folder / "text.sv", raw[:: len(raw) // lines][:lines])

    def call() -> object:
        tokens = Tokenizer("sv").tokenize(smt.Corpus.read(text))
        return Truecaser.train(tokens).apply(tokens)

    return Work(None, call)


def training(system: str) -> Callable[[Path, int], Work]:
    def prepare(folder: Path, lines: int) -> Work:
        files = write_hansards(folder, lines)
        command = ["train", *files, "--system", system, "-o", folder / "model"]
        return Work(command, lambda: smt.train(*files, system=system).save(folder / "saved"))

    return prepare


def loading(folder: Path, lines: int) -> Work:
    model = trained("phrase", lines)
    line = write_lines(folder / "line.fr", hansards(1, TRAINED_ON)[0])
    return Work(["translate", model, line], lambda: smt.Translator.load(model))


def translating(system: str, *options: object, **settings: object) -> Callable[[Path, int], Work]:
    def prepare(folder: Path, lines: int) -> Work:
        model, (french, _) = trained(system, TRAINED_ON), hansards(lines, TRAINED_ON)
        text = write_lines(folder / "text.fr", french)
        method = "explain" if "nbest" in settings else "translate"
        return Work(
            ["translate", model, text, *options],
            lambda: getattr(smt.Translator.load(model), method)(french, smt.Settings(**settings)),
        )

    return prepare


def with_glossary(folder: Path, lines: int) -> Work:
    """A glossary that grows with the text."""
    words = sorted({word for line in hansards(lines, TRAINED_ON)[0] for word in line.split()})
    terms = {word: word.upper() for word in words[::5] if word.isalpha()}
    file = write_lines(folder / "terms.tsv", ["fr\ten", *map("\t".join, terms.items())])
    return translating("phrase", "--glossary", file, glossary=smt.Glossary(terms))(folder, lines)


CASES = [
    Case("Tokenising and truecasing", 6_000, tokenising),
    Case("Training on phrases", 2_000, training("phrase")),
    Case("Training on words", 2_000, training("word")),
    Case("Loading a translator of so many pairs", 2_000, loading),
    Case("Translating by phrases", 1_000, translating("phrase")),
    Case("Translating by words", 1_000, translating("word")),
    Case(
        "Translating, greedy", 1_000, translating("phrase", "--search", "greedy", search="greedy")
    ),
    Case("Translating, direct", 1_000, translating("word", "--direct", direct=True)),
    Case("Translating, 10 best", 1_000, translating("phrase", "--nbest", 10, "--json", nbest=10)),
    Case("Translating, glossary", 1_000, with_glossary),
]
