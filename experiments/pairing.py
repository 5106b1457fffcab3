"""The sentence aligner: its accuracy, speed and growth, and the translators that it makes.

    python -m experiments.pairing accuracy [ENCODER] | book | scale | damaged
    python -m experiments.pairing help SV_FOLDER EN_FOLDER

`book` times hunalign too, if it is on PATH. `help` takes the two folders of LibreOffice's help.
"""

import argparse
import json
import lzma
import random
import re
import tempfile
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path

import smt
from experiments.harness import SMT, data_folder, installed, print_table, run
from smt.formats.lines import read_lines

Group = tuple[tuple[int, ...], tuple[int, ...]]


def strict_f1(found: list[set[Group]], gold: list[set[Group]]) -> float:
    """Precision is over all the groups found, and recall over the gold's that have both sides."""
    right = [mine & theirs for mine, theirs in zip(found, gold)]
    precision = sum(map(len, right)) / sum(map(len, found))
    recall = sum(all(g) for each in right for g in each) / sum(all(g) for e in gold for g in e)
    return 2 * precision * recall / (precision + recall)


def groups_of(objects: list[dict], document: str | None = None) -> set[Group]:
    own = (each for each in objects if document in (None, each["document"]))
    return {(tuple(each["source_lines"]), tuple(each["target_lines"])) for each in own}


def write(path: Path, lines: list[str]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return path


def accuracy(folder: Path, encoder: Path | None = None) -> None:
    articles = data_folder() / "sentences/de-fr"
    for file in [*articles.glob("*.de"), *articles.glob("*.fr")]:
        write(folder / file.suffix[1:] / file.name, list(read_lines(file)))
    options = ["--lines", "--json", *(["--encoder", encoder] if encoder else [])]
    done = run([*SMT, "pair", folder / "de", folder / "fr", *options], 1 if encoder else 2)
    objects = [json.loads(line) for line in done.out.splitlines()]

    def gold(name: str) -> set[Group]:
        lines = read_lines(articles / f"{name}.gold")
        return {tuple(tuple(json.loads(side)) for side in line.split(":")[:2]) for line in lines}

    def row(label: str, names: list[str]) -> list[str]:
        found = [groups_of(objects, f"{name}.de") for name in names]
        return [label, f"{strict_f1(found, [*map(gold, names)]):.3f}", f"{done.seconds:.1f}"]

    rows = row("dev", ["dev"]), row("test", [f"test{n}" for n in range(7)])
    print_table(["Articles", "Strict F1", "Seconds, for all eight"], rows)


def translated_freely(folder: Path, first: int, count: int, chapters: bool) -> set[Group]:
    """Write Hansard pairs, a tenth of them joined on one side and a fiftieth dropped from one.

    With `chapters`, three stretches of a twentieth each are missing from the English.
    """
    sides = []
    for name in "src", "en":
        with lzma.open(data_folder() / f"align/fr-en/train.{name}.xz", "rt", encoding="utf-8") as f:
            sides.append([line.strip() for line in islice(f, first, first + count)])
    chance, texts, gold, line = random.Random(1), ([], []), set(), 0
    while line < count:
        draw, side = chance.random(), chance.randrange(2)
        size = chance.choice([2, 2, 2, 2, 2, 3]) if draw < 0.1 else 1
        parts = [each[line : line + size] for each in sides]
        if chapters and line * 20 // count in (0, 7, 13):
            size, parts = 1, [parts[0][:1], []]
        elif draw > 0.98:
            parts[side] = []
        else:
            parts[side] = [" , ".join(each.removesuffix(" .") for each in parts[side]) + " ."]
        gold.add(tuple(tuple(range(len(t), len(t) + len(p))) for t, p in zip(texts, parts)))
        for text, part in zip(texts, parts):
            text += part
        line += size
    write(folder / "book.fr", texts[0])
    write(folder / "book.en", texts[1])
    return gold


def _pair_book(folder: Path, gold: set[Group], repeats: int) -> list[str]:
    done = run([*SMT, "pair", folder / "book.fr", folder / "book.en", "--lines", "--json"], repeats)
    found = groups_of([json.loads(line) for line in done.out.splitlines()])
    return [f"{strict_f1([found], [gold]):.3f}", f"{done.seconds:.1f}", f"{done.megabytes:,.0f}"]


def book(folder: Path) -> None:
    def rows() -> Iterator[list[str]]:
        for count in 2_000, 8_000:
            gold = translated_freely(folder, 600_000, count, chapters=False)
            yield [f"{count:,}", "smt pair", *_pair_book(folder, gold, 3)]
            if installed("hunalign"):
                files = write(folder / "empty", []), folder / "book.fr", folder / "book.en"
                done = run(["hunalign", "-utf", "-realign", *files], 3)
                rungs = [[*map(int, line.split()[:2])] for line in done.out.splitlines()]
                found = {tuple(map(tuple, map(range, a, b))) for a, b in pairwise(rungs)}
                figures = f"{strict_f1([found], [gold]):.3f}", f"{done.seconds:.1f}"
                yield ["", "hunalign -realign", *figures, f"{done.megabytes:,.0f}"]

    print_table(["Sentences", "Aligner", "Strict F1", "Seconds", "MB"], rows())


def scale(folder: Path) -> None:
    rows = (
        [f"{count:,}", *_pair_book(folder, translated_freely(folder, 0, count, chapters=True), 1)]
        for count in (10_000, 100_000, 1_100_000)
    )
    print_table(["Sentences", "Strict F1", "Seconds", "MB"], rows)


def _bleu(model: smt.Translator, name: str) -> str:
    source, reference = (data_folder() / f"sv-en/{name}.{code}" for code in ("sv", "en"))
    return f"{smt.score(model.translate(list(read_lines(source))), reference)[0].score:.2f}"


def damaged(folder: Path) -> None:
    sv, en, dev_sv, dev_en = (
        list(read_lines(data_folder() / f"sv-en/{name}.{code}"))
        for name in ("train", "dev")
        for code in ("sv", "en")
    )
    cases = {
        "None": (sv, en, dev_sv, dev_en),
        "English line 41 lost": (sv[:-1], en[:40] + en[41:], dev_sv, dev_en),
        "Shifted by 25 lines": (sv[25:], en[:-25], dev_sv, dev_en),
        "The dev set shifted by one": (sv, en, dev_sv[1:], dev_en[:-1]),
    }
    tests = "test-europarl", "test-tatoeba", "test-flores"

    def row(label: str) -> list[str]:
        names = "train.sv", "train.en", "dev.sv", "dev.en"
        files = [write(folder / name, lines) for name, lines in zip(names, cases[label])]
        done = run([*SMT, "train", *files[:2], "--dev", *files[2:], "-o", folder / "model"])
        model = smt.Translator.load(folder / "model")
        return [label, *(_bleu(model, name) for name in tests), f"{done.seconds:.0f}"]

    print_table(["Damage", *tests, "Seconds"], map(row, cases))


def help_pages(folder: Path, swedish: Path, english: Path) -> None:
    """Every tenth page is held out, for its paragraphs to be the dev and test sets."""
    from lxml import html

    def paragraphs(page: str) -> dict[str, str]:
        blocks = html.fromstring(page).xpath(
            "//*[starts-with(@id,'par_') or starts-with(@id,'hd_')]"
        )
        return {each.get("id"): " ".join(each.text_content().split()) for each in blocks}

    by_id, held_out = [], {}
    for n, file in enumerate(sorted(swedish.rglob("*.html"))):
        name = file.relative_to(swedish)
        pages = [(root / name).read_text("utf-8") for root in (swedish, english)]
        source, target = map(paragraphs, pages)
        pairs = [(text, target[key]) for key, text in source.items() if text and target.get(key)]
        if n % 10 == 0:
            held_out |= {left: right for left, right in pairs if left != right}
            continue
        by_id += pairs
        for code, page in zip(("sv", "en"), pages):
            write(folder / code / name, [re.sub(r'\sid="[^"]*"', "", page)])
    seen = {source for source, _ in by_id}
    new = [pair for pair in held_out.items() if pair[0] not in seen]
    dev, (sources, references) = new[::3], zip(*(new[1::3] + new[2::3]))

    def row(label: str, *corpus: object) -> list[str]:
        model = smt.train(*corpus, dev=dev, source="sv", target="en")
        scores = smt.score(model.translate(list(sources)), list(references))
        return [label, f"{scores[0].score:.2f}"]

    corpora = (
        ("Paragraphs paired by id", by_id),
        ("Pages with no ids", folder / "sv", folder / "en"),
    )
    print_table(["Trained on", f"BLEU, of {len(sources):,}"], (row(*each) for each in corpora))


if __name__ == "__main__":
    parts = {each.__name__: each for each in (accuracy, book, scale, damaged)} | {
        "help": help_pages
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("folders", nargs="*", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        parts[given.part](Path(scratch), *given.folders)
