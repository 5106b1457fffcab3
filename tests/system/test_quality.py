"""Bounds just beyond the figures of docs/benchmarks.md, on the real corpus."""

import re

import pytest

import smt
from experiments.facts import broken_facts, shares

BLEU_FLOORS = {"phrase": (25.8, 50.6, 26.5), "word": (17.5, 36.0, 19.3)}
NAMES_LOST = {"phrase": 4.2, "word": 5.0}


def files(data, name):
    return [data / "sv-en" / f"{name}.{side}" for side in ("sv", "en")]


def sides(data, name):
    return [file.read_text("utf-8").split("\n")[:-1] for file in files(data, name)]


@pytest.mark.parametrize("system", BLEU_FLOORS)
def test_bleu_and_facts(data, system):
    translator = smt.train(*files(data, "train"), dev=files(data, "dev"), system=system)
    for name, floor in zip(("europarl", "tatoeba", "flores"), BLEU_FLOORS[system]):
        sources, references = sides(data, f"test-{name}")
        found = translator.translate(sources)
        (bleu,) = smt.evaluate.score_translations(found, references, metrics=["bleu"])
        assert bleu.score > floor, name

    broken = shares([*map(broken_facts, sources, found, references)])
    assert broken["A name lost"] < NAMES_LOST[system]
    assert broken["A negation lost"] <= 2 and broken["A negation added"] <= 0.4
    if system == "phrase":
        assert broken["A number lost"] == 0
        table = (data.parent / "cases/facts.tsv").read_text("utf-8").splitlines()
        _, lines, wanted, banned = zip(*(row.split("\t") for row in table[1:]))
        for text, good, bad in zip(translator.translate(lines), wanted, banned):
            assert re.search(good, text) and not (bad and re.search(bad, text)), text
