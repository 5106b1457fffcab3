"""Translating and pairing each kind of document, a folder and a pipe."""

import subprocess
import textwrap
from pathlib import Path

import openpyxl

import smt
from experiments.documents import WRITERS, write_document
from experiments.features.case import (
    TRAINED_ON,
    Case,
    Work,
    flags,
    hansards,
    trained,
    unseen,
    write_lines,
    write_sides,
)
from experiments.harness import SMT
from smt.documents import DocumentTranslator, Memory

LARGE = 1000
LINES_IN_A_PAGE = 4


def _write(path: Path, lines: list[str]) -> Path:
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for line in ["text", *lines]:
            book.active.append([line])
        book.save(path)
        return path
    return (write_lines if path.suffix == ".txt" else write_document)(path, lines)


def _translating(
    source: Path, tm: Path | None = None, bilingual: Path | None = None, **options: object
) -> Work:
    output = source.with_name(f"out-{source.name}")
    files = {name: path for name, path in {"tm": tm, "bilingual": bilingual}.items() if path}

    def call() -> object:
        memory = Memory(smt.read_pairs(tm, "fr", "en")) if tm else None
        documents = DocumentTranslator(smt.Translator.load(trained()), memory=memory, **options)
        assert not documents.translate_files([source], output, bilingual=bilingual)

    return Work(["translate", trained(), source, "-o", output, *flags(files | options)], call)


def document(extension: str) -> Case:
    def prepare(folder: Path, lines: int) -> Work:
        path = _write(folder / f"text.{extension}", unseen(lines)[0])
        work = _translating(path, columns=["text"])
        return work._replace(request=lambda post: post("/translate_file", path, columns="text"))

    return Case(f"translate .{extension}", LARGE, prepare)


def paragraphs(folder: Path, lines: int) -> Work:
    wrapped = (f"{textwrap.fill(line)}\n" for line in unseen(lines)[0])
    return _translating(write_lines(folder / "text.txt", wrapped), paragraphs=True)


def with_memory(name: str, large: int, ending: str) -> Case:
    """The memory is ten times the text's size, and holds its lines, with this `ending`."""

    def prepare(folder: Path, lines: int) -> Work:
        french, english = hansards(10 * lines, TRAINED_ON)
        rows = (f"{source}{ending}\t{target}{ending}" for source, target in zip(french, english))
        tm = write_lines(folder / "memory.tsv", ["fr\ten", *rows])
        return _translating(write_lines(folder / "text.txt", french[:lines]), tm=tm)

    return Case(f"translate --tm, {name} matches", large, prepare)


def with_review(extension: str) -> Case:
    def prepare(folder: Path, lines: int) -> Work:
        text = write_lines(folder / "text.txt", unseen(lines)[0])
        return _translating(text, bilingual=folder / f"review.{extension}")

    return Case(f"translate --bilingual .{extension}", LARGE, prepare)


def _site(folder: Path, lines: list[str], extension: str, page: int = LINES_IN_A_PAGE) -> Path:
    folder.mkdir()
    for start in range(0, len(lines), page):
        _write(folder / f"{start}.{extension}", lines[start : start + page])
    return folder


def many_files(folder: Path, lines: int) -> Work:
    return _translating(_site(folder / "site", unseen(lines)[0], "html"))


def pipe(_: Path, lines: int) -> Work:
    """Each line is sent once the last has been answered. The time includes starting the command."""
    command = [*SMT, "translate", trained()]

    def converse() -> None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, bufsize=0, **pipes) as process:
            for line in unseen(lines)[0]:
                process.stdin.write(f"{line}\n".encode())
                assert process.stdout.readline()

    return Work(call=converse)


def _pairing(paths: list[Path], output: Path, **options: object) -> Work:
    return Work(
        ["pair", *paths, "-o", output, *flags(options)],
        lambda: smt.pair(*paths, **options).save(output),
    )


def pairing_lines(folder: Path, lines: int) -> Work:
    return _pairing(write_sides(folder, hansards(lines)), folder / "out.tsv", lines=True)


def pairing_by_model(folder: Path, lines: int) -> Work:
    files = write_sides(folder, unseen(lines))
    return _pairing(files, folder / "out.html", lines=True, model=trained())


def pairing_folders(folder: Path, lines: int) -> Work:
    sides = zip(("fr", "en"), hansards(lines))
    folders = [_site(folder / code, side, "docx", 100) for code, side in sides]
    return _pairing(folders, folder / "out.tmx")


CASES = [
    *map(document, ["txt", *WRITERS, "xlsx"]),
    Case("translate --paragraphs", LARGE, paragraphs),
    with_memory("exact", LARGE, ""),
    with_memory("fuzzy", 200, " question"),
    *map(with_review, ("tmx", "html")),
    Case("translate a folder of .html", LARGE, many_files),
    Case("translate a pipe, line by line", 200, pipe),
    Case("pair --lines", 2000, pairing_lines),
    Case("pair --model, to a review page", 2000, pairing_by_model),
    Case("pair two folders of .docx", 2000, pairing_folders),
]
