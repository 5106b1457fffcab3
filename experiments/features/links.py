"""Comparing, converting, drawing and merging links, and scoring translations."""

import functools
from collections.abc import Callable
from pathlib import Path

from experiments.features.case import Case, Work, hansards, write_lines, write_sides
from smt import ParallelCorpus, score
from smt.align import Aligner
from smt.compat.atools import ONE_INPUT, TWO_INPUTS, atools
from smt.evaluate import (
    compare_links,
    compare_translations,
    convert_links,
    score_files,
    write_report,
)
from smt.evaluate.report.tables import text_summary, write_by_pair, write_summary
from smt.formats.links.pharaoh import format_links

LARGE = 30_000
METHODS = "posterior", "forward", "reverse"  # The first stands in for gold.


@functools.cache
def _links(lines: int) -> list[bytes]:
    corpus = ParallelCorpus.from_lines(*hansards(lines))
    aligner = Aligner.train(ParallelCorpus.from_lines(*hansards(min(lines, 5000))), "diagonal")
    return [format_links(aligner.align(corpus, method)) for method in METHODS]


def _write_links(folder: Path, lines: int) -> list[Path]:
    for method, content in zip(METHODS, _links(lines)):
        (folder / method).write_bytes(content)
    return [folder / method for method in METHODS]


def _giza(number: int, source: str, target: str, links: str) -> str:
    positions = dict.fromkeys(range(len(source.split())), "")
    for i, j in (link.split("-") for link in links.split()):
        positions[int(i)] += f"{int(j) + 1} "
    words = "".join(f"{word} ({{ {positions[i]}}}) " for i, word in enumerate(source.split()))
    return f"# Sentence pair ({number})\n{target} \nNULL ({{ }}) {words}"


@functools.cache
def _rows(form: str, lines: int) -> list[str]:
    rows = zip(*hansards(lines), _links(lines)[1].decode().splitlines())
    if form == "GIZA++":
        return [_giza(number, *row) for number, row in enumerate(rows, 1)]
    return [" ||| ".join([*row, "-1.5"]) for row in rows]


def reading(form: str) -> Case:
    def prepare(folder: Path, lines: int) -> Work:
        given, out = folder / "given", folder / "out"
        if form in ("GIZA++", "fast_align -f"):
            write_lines(given, _rows(form, lines))
        else:
            links = _write_links(folder, lines)[0]
            convert_links(links, given, to=form, text=write_sides(folder, hansards(lines)))
        return Work(["convert", given, "-o", out], lambda: convert_links(given, out))

    return Case(f"convert from {form}", LARGE, prepare)


def writing(form: str) -> Case:
    def prepare(folder: Path, lines: int) -> Work:
        links, text = _write_links(folder, lines)[0], write_sides(folder, hansards(lines))
        out, sides = folder / f"out.{form}", (folder / "source", folder / "target")
        return Work(
            ["convert", links, "-o", out, "--text", *text, "--write-text", *sides],
            lambda: convert_links(links, out, text=text, write_text=sides),
        )

    return Case(f"convert to {form}, with text", LARGE, prepare)


def scoring(name: str, flags: list[str]) -> Case:
    def prepare(folder: Path, lines: int) -> Work:
        gold, *systems = _write_links(folder, lines)
        command = ["compare", "--gold", gold, *systems, *flags]
        out, form = folder / "out", name.lower()
        return Work(command, lambda: write_summary(score_files(systems, gold), out, form))

    return Case(f"compare --gold: {name}", LARGE, prepare)


def comparing(name: str, flags: str, finish: Callable, large: int = LARGE) -> Case:
    """`flags` end with any option that writes a file, and `finish` writes or prints the same."""

    def prepare(folder: Path, lines: int) -> Work:
        (gold, *systems), text = _write_links(folder, lines), write_sides(folder, hansards(lines))
        out = folder / "out"
        command = ["compare", "--gold", gold, *systems, "--text", *text, *flags.split(), out]
        models = ["ibm1", "hmm"] if "--models" in flags else []
        return Work(
            command,
            lambda: finish(compare_links(systems, gold=gold, text=text, models=models), out),
        )

    return Case(f"compare {name}", large, prepare)


def _agreement(folder: Path, lines: int) -> Work:
    systems = _write_links(folder, lines)
    return Work(["compare", *systems], lambda: text_summary(compare_links(systems)))


def _show(folder: Path, lines: int) -> Work:
    (gold, links, _), text = _write_links(folder, lines), write_sides(folder, hansards(lines))
    return Work(
        ["show", links, "--gold", gold, "--text", *text, "--pair", lines, "-o", folder / "a.svg"],
        lambda: compare_links([links], gold=gold, text=text).grid(lines).svg(),
    )


def merging(command: str) -> Case:
    def prepare(folder: Path, lines: int) -> Work:
        files = _write_links(folder, lines)[1 : 2 if command in ONE_INPUT else 3]
        flags = [word for pair in zip(("-i", "-j"), files) for word in pair]
        return Work(["atools", "-c", command, *flags], lambda: list(atools(command, *files)))

    return Case(f"atools {command}", 5000 if command == "display" else LARGE, prepare)


def _spoilt(path: Path, lines: int, moved: int = 5) -> Path:
    """English with every few words moved to the end, and every seventh lost."""
    spoilt = (
        " ".join([word for n, word in enumerate(words) if n % moved and n % 7] + words[::moved])
        for words in map(str.split, hansards(lines)[1])
    )
    return write_lines(path, spoilt)


def ranking(folder: Path, lines: int) -> Work:
    systems = [_spoilt(folder / f"output-{moved}", lines, moved) for moved in (4, 5)]
    reference = write_lines(folder / "reference", hansards(lines)[1])
    return Work(
        ["score", *systems, "--ref", reference, "--metric", "bleu"],
        lambda: compare_translations(systems, reference, metrics=["bleu"]),
    )


def judging(metric: str, references: int = 1) -> Case:
    def prepare(folder: Path, lines: int) -> Work:
        reference = write_lines(folder / "reference", hansards(lines)[1])
        files = [_spoilt(folder / "output", lines), *[reference] * references]
        return Work(["score", *files, "--metric", metric], lambda: score(*files, metrics=[metric]))

    name = f"score {metric}" + f", {references} references" * (references > 1)
    return Case(name, 500 if metric == "ter" else 3000, prepare)


CASES = [
    *map(reading, ("links", "naacl", "tsv", "GIZA++", "fast_align -f")),
    *map(writing, ("links", "naacl", "tsv")),
    scoring("table", []),
    scoring("JSON", ["--json"]),
    scoring("CSV", ["--csv"]),
    Case("compare without gold", LARGE, _agreement),
    comparing("--text", "-o", lambda comparison, _: text_summary(comparison)),
    comparing("--by-pair", "--by-pair", write_by_pair),
    comparing("--html", "--html", write_report, 5000),
    comparing("--models --html", "--models ibm1,hmm --html", write_report, 1000),
    Case("show", LARGE, _show),
    *map(merging, ONE_INPUT + TWO_INPUTS),
    *map(judging, ("bleu", "chrf", "ter")),
    judging("bleu", 3),
    Case("score --ref", 3000, ranking),
]
