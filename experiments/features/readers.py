"""Reading a corpus in each form."""

import csv
import html
import json
import zipfile
from collections.abc import Callable
from pathlib import Path

import openpyxl
import polib
import pyarrow.parquet
from xopen import xopen

import smt
from experiments.features.case import Case, Work, hansards, write_lines, write_sides

LARGE = 30_000
Writer = Callable[[Path, int], list[Path]]


def reading(write: Writer, encoding: str | None = None) -> Callable[[Path, int], Work]:
    """No command only reads, so this one makes the quickest model of one side."""

    def prepare(folder: Path, lines: int) -> Work:
        files = write(folder, lines)
        command = ["lm", "train", files[0], "--order", 1, "--language", "fr", "-o", folder / "lm"]
        return Work(
            None
            if files[0].name == "bars.txt"
            else command + ["--encoding", encoding] * bool(encoding),
            lambda: smt.read_parallel(files, source="fr", target="en", encoding=encoding),
        )

    return prepare


def sides(suffix: str = "", encoding: str = "utf-8") -> Writer:
    def write(folder: Path, lines: int) -> list[Path]:
        paths = [folder / f"text.{language}{suffix}" for language in ("fr", "en")]
        for path, side in zip(paths, hansards(lines)):
            with xopen(path, "wb", compresslevel=1 if suffix else None, threads=0) as stream:
                stream.write("".join(f"{line}\n" for line in side).encode(encoding, "replace"))
        return paths

    return write


def records(
    name: str, form: str, escape: Callable[[str], str] = str, head: str = "", foot: str = ""
) -> Writer:
    def write(folder: Path, lines: int) -> list[Path]:
        rows = [form.format(*map(escape, pair)) for pair in zip(*hansards(lines))]
        return [write_lines(folder / name, filter(None, [head, *rows, foot]))]

    return write


def spreadsheet(folder: Path, lines: int) -> list[Path]:
    with (folder / "text.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "fr", "en"), *zip(range(lines), *hansards(lines))])
    return [folder / "text.csv"]


def archive(folder: Path, lines: int) -> list[Path]:
    with zipfile.ZipFile(
        folder / "text.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as members:
        for path in write_sides(folder, hansards(lines)):
            members.write(path, path.name)
    return [folder / "text.zip"]


def workbook(folder: Path, lines: int) -> list[Path]:
    book = openpyxl.Workbook()
    for row in [("fr", "en"), *zip(*hansards(lines))]:
        book.active.append(row)
    book.save(folder / "text.xlsx")
    return [folder / "text.xlsx"]


def parquet(folder: Path, lines: int) -> list[Path]:
    table = pyarrow.table(dict(zip(("fr", "en"), hansards(lines))))
    pyarrow.parquet.write_table(table, folder / "text.parquet")
    return [folder / "text.parquet"]


TMX = '<tu><tuv xml:lang="fr"><seg>{}</seg></tuv><tuv xml:lang="en"><seg>{}</seg></tuv></tu>'
XLIFF = "<trans-unit><source>{}</source><target>{}</target></trans-unit>"
XLIFF_HEAD = '<xliff><file source-language="fr" target-language="en"><body>'
PO_HEAD = 'msgid ""\nmsgstr "Language: fr\\n"\n'
WRITERS = {
    "two sides": sides(),
    **{f"two sides, {each}": sides(f".{each}") for each in ("gz", "bz2", "xz", "zst")},
    "source, bars, target": records("bars.txt", "{} ||| {}"),
    "TSV": records("text.tsv", "{}\t{}", head="fr\ten"),
    "CSV": spreadsheet,
    "JSON Lines": records("text.jsonl", '{{"translation": {{"fr": {}, "en": {}}}}}', json.dumps),
    "TMX": records("text.tmx", TMX, html.escape, "<tmx><body>", "</body></tmx>"),
    "PO": records("text.po", 'msgid "{1}"\nmsgstr "{0}"\n', polib.escape, PO_HEAD),
    "XLIFF": records("text.xlf", XLIFF, html.escape, XLIFF_HEAD, "</body></file></xliff>"),
    "zip": archive,
    "Parquet": parquet,
}
CASES = [
    *(Case(f"Read {name}", LARGE, reading(write)) for name, write in WRITERS.items()),
    Case("Read XLSX", LARGE // 3, reading(workbook)),
    Case("Read two sides, Latin-1", LARGE, reading(sides(encoding="latin-1"), "latin-1")),
]
