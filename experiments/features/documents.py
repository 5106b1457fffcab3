"""Translating each kind of document, a folder and a pipe."""

import subprocess
import textwrap
from collections.abc import Callable
from pathlib import Path

import smt
from experiments.documents import WRITERS, write_document
from experiments.features.case import Case, Work, hansards, write_lines
from experiments.features.translators import TRAINED_ON, trained
from experiments.harness import SMT
from smt.documents import DocumentTranslator, Memory
from smt.text.corpora.pairs import read_pairs

USUAL = 300
LINES_IN_A_PAGE = 4


def _french(lines: int) -> list[str]:
    return hansards(lines, TRAINED_ON)[0]


def _translating(
    source: Path,
    *options: object,
    tm: Path | None = None,
    bilingual: Path | None = None,
    **keywords: object,
) -> Work:
    """The command takes `options`, and `DocumentTranslator` the same as `keywords`."""
    model, output = trained("phrase"), source.with_name(f"out-{source.name}")

    def call() -> object:
        memory = Memory(read_pairs(tm, "fr", "en")) if tm else None
        documents = DocumentTranslator(smt.Translator.load(model), memory=memory, **keywords)
        return documents.translate_files([source], output, bilingual=bilingual)

    return Work(["translate", model, source, "-o", output, *options], call)


def plain(folder: Path, lines: int) -> Work:
    return _translating(write_lines(folder / "text.txt", _french(lines)))


def paragraphs(folder: Path, lines: int) -> Work:
    text = write_lines(folder / "text.txt", (f"{textwrap.fill(each)}\n" for each in _french(lines)))
    return _translating(text, "--paragraphs", paragraphs=True)


def document(extension: str) -> Callable[[Path, int], Work]:
    def prepare(folder: Path, lines: int) -> Work:
        path = write_document(folder / f"text.{extension}", _french(lines))
        return _translating(path, "--columns", "text", columns=["text"])

    return prepare


def with_memory(folder: Path, lines: int) -> Work:
    """The memory is ten times the text's size, and holds half of its lines."""
    pairs = zip(*hansards(10 * lines, TRAINED_ON + lines // 2))
    tm = write_lines(folder / "memory.tsv", ["fr\ten", *map("\t".join, pairs)])
    return _translating(write_lines(folder / "text.txt", _french(lines)), "--tm", tm, tm=tm)


def with_review(folder: Path, lines: int) -> Work:
    text, review = write_lines(folder / "text.txt", _french(lines)), folder / "review.tmx"
    return _translating(text, "--bilingual", review, bilingual=review)


def many_files(extension: str) -> Callable[[Path, int], Work]:
    def prepare(folder: Path, lines: int) -> Work:
        (site := folder / "site").mkdir()
        french, write = _french(lines), write_lines if extension == "txt" else write_document
        for start in range(0, lines, LINES_IN_A_PAGE):
            write(site / f"{start}.{extension}", french[start : start + LINES_IN_A_PAGE])
        return _translating(site)

    return prepare


def pipe(folder: Path, lines: int) -> Work:
    """Each line is sent once the last has been answered. The time includes starting the command."""
    command, french = [*SMT, "translate", trained("phrase")], _french(lines)

    def converse() -> None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, bufsize=0, **pipes) as process:
            for line in french:
                process.stdin.write(f"{line}\n".encode())
                assert process.stdout.readline()

    return Work(None, converse)


CASES = [
    Case("Translate plain text", USUAL, plain),
    Case("Translate --paragraphs", USUAL, paragraphs),
    *(Case(f"Translate .{extension}", USUAL, document(extension)) for extension in WRITERS),
    Case("Translate --tm", USUAL, with_memory),
    Case("Translate --bilingual", USUAL, with_review),
    *(Case(f"Translate a folder of .{each}", USUAL, many_files(each)) for each in ("html", "txt")),
    Case("Translate a pipe, line by line", 100, pipe),
]
