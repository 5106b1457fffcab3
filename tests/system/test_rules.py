"""Copies and values: the cases in rules/, and what must hold for any line."""

import random
import re
from itertools import pairwise
from pathlib import Path

import pytest
from unicode_rbnf import FormatPurpose, RbnfEngine

from smt.system.protect.rules import Rules
from smt.system.protect.values.line import Line
from smt.system.protect.values.notation import notation_of
from tests.fuzzing import fuzz_file

FOLDER = Path(__file__).with_name("rules")
MARK = re.compile(r"\{(?P<copy>.+?)\}|\[(?P<value>[^]>]+)>(?P<rendering>.+?)\]")
# Their digits change by right, or may become words: 7 p.m., 14th century, halv 3, m2, 3:e.
REWORDED = re.compile(r"(?i)[ap]\.?m|hal[fv]|kvart|m2|\d(:[ae]|st|nd|rd|th)| (i|över|to|past) ")
CASES = [
    (*path.stem.split("-"), line)
    for path in sorted(FOLDER.glob("*.txt"))
    for line in path.read_text("utf-8").splitlines()
    if not line.startswith("# ")
]


def unmarked(case):
    return MARK.sub(lambda mark: mark["copy"] or mark["value"], case)


def spans_of(line, source="sv", target="en", **options):
    return Rules(source, target, **options).spans([line])[0]


def assert_sound(line, spans):
    assert all(a.end <= b.start for a, b in pairwise(spans)), line
    for start, end, kind, renderings, _ in spans:
        text = line[start:end]
        assert text and text == text.strip() and renderings and all(renderings), line
        assert kind == "value" or renderings == (text,), line


@pytest.mark.parametrize(("source", "target", "case"), CASES)
def test_case(source, target, case):
    line, marks = unmarked(case), list(MARK.finditer(case))
    spans = spans_of(line, source, target)
    assert [line[s.start : s.end] for s in spans] == [m["copy"] or m["value"] for m in marks]
    for span, mark in zip(spans, marks):
        assert span.kind == ("copy" if mark["copy"] else "value")
        assert (mark["copy"] or mark["rendering"]) in span.renderings


@pytest.mark.parametrize(
    ("source", "target", "line", "wrong"),
    [
        ("sv", "en", "Han väger 80 kilo.", "pound|lb"),
        ("sv", "en", "Det är tre mil dit.", "three miles"),
        ("sv", "en", "Det kostar 5 pund.", "lb|£"),
        ("sv", "en", "Det kostar 5 kronor.", "SEK|Swedish"),
        ("sv", "en", "Det börjar kl. 08.30.", r"[ap]\.?m|^0"),
        ("en", "sv", "He ran ten miles.", r"tio mil\b|km"),
        ("en", "sv", "It weighs 5 pounds.", "£|kilo"),
    ],
)
def test_no_rendering_changes_a_fact(source, target, line, wrong):
    [span] = spans_of(line, source, target)
    assert not any(re.search(wrong, rendering) for rendering in span.renderings)


def test_only_a_copy_that_could_be_misread_is_in_doubt():
    assert [bool(s.doubt) for s in spans_of("Se 1.125, 2.10 och 1,125.")] == [True, False, False]


def test_a_function_that_the_model_has_learnt_is_left_to_it():
    spans = spans_of("=SUMMA(A1:B2) och =MEDEL(A1)", learnt={"SUMMA"})
    assert [span.renderings for span in spans] == [("=",), ("(A1:B2)",), ("=MEDEL(A1)",)]


def test_no_span_holds_markup():
    line = "\ue0005\ue001 kr \ue002min_bok\ue003 <b>x=1</b>"
    assert [line[s.start : s.end] for s in spans_of(line)] == ["5", "min_bok", "x=1"]


def test_a_blob_is_one_copy():
    blob = "QUJDRA+/" * 10_000 + "=="
    assert [span.renderings for span in spans_of(f"Nyckeln är {blob} nu.")] == [(blob,)]


def test_value_words():
    words = Rules("sv", "en").value_words
    assert {"p.m.", "pounds", "miles", "euros", "two", "million", "January"} <= words
    assert not {"one", "am", "May", "in", "second", "years"} & words


@pytest.mark.parametrize("language", ["sv", "en", "fr", "de"])
def test_every_number_that_cldr_spells_is_read(language):
    engine, numerals, rng = (
        RbnfEngine.for_language(language),
        notation_of(language).numerals,
        random.Random(0),
    )
    cardinals = [*range(2100), *(rng.randrange(10 ** rng.randint(4, 14)) for _ in range(300))]
    for purpose, numbers in (
        (FormatPurpose.CARDINAL, cardinals),
        (FormatPurpose.ORDINAL, range(1, 101)),
    ):
        for number in numbers:
            for text in set(engine.format_number(number, purpose).text_by_ruleset.values()):
                found = numerals.read(Line(text), 0, frozenset())
                assert found == (len(text.split()), number, purpose == FormatPurpose.ORDINAL), text


@pytest.mark.parametrize("target", ["en", "sv", "fr", "ja", "ar", "xx", None])
@pytest.mark.parametrize("source", ["sv", "en", "de", None])
def test_jumbled_lines_keep_their_digits(source, target):
    rng = random.Random(0)
    words = [word for *_, case in CASES for word in unmarked(case).split()]
    words = [word for word in words if not word.isalpha() or len(word) < 7]
    lines = [
        "".join(word + rng.choice("      -") for word in rng.choices(words, k=8))
        for _ in range(500)
    ]
    for line, spans in zip(lines, Rules(source, target).spans(lines)):
        assert_sound(line, spans)
        for span in spans:
            text = line[span.start : span.end]
            if not REWORDED.search(text):
                for rendering in span.renderings:
                    assert all(rendering.count(d) >= text.count(d) for d in "0123456789"), line


def test_hostile_lines_end_soon_and_soundly(tmp_path):
    pieces = [
        "1",
        "1 ",
        "1,",
        "1.",
        "0-",
        "(",
        ")",
        "*",
        "a.",
        "a_",
        "a-",
        "a(",
        "A",
        "två",
        "två ",
        "$",
        "kl. ",
        "ABC.",
    ]
    sample = tmp_path / "lines.txt"
    sample.write_text("\n".join(piece * 20_000 + "x1" for piece in pieces), "utf-8")

    def use(path):
        lines = path.read_text("utf-8", "replace").splitlines()[:40]
        for line, spans in zip(lines, Rules("sv", "en").spans(lines)):
            assert_sound(line, spans)

    fuzz_file(use, sample, tmp_path, cases=2)


@pytest.mark.parametrize("value", ["3 m/h", "3 m⁻¹"])
def test_a_compound_unit_is_one_value(value):
    [span] = spans_of(f"Det är {value}.")
    assert span.renderings[0] == value


def test_a_note_does_not_hide_a_unit():
    price, note = spans_of("Det kostar 5 kr¹.")
    assert "5 kronor" in price.renderings and note.renderings == ("¹",)


@pytest.mark.parametrize(
    ("run", "copied"),
    [
        ("stort¹", ["¹"]),
        ("(huset²).", ["²"]),
        ("vitt.¹²", ["¹²"]),
        ("är⁴,⁵", ["⁴,⁵"]),
        *((run, []) for run in ("m²", "cm³,", "CO₂", "¹")),
        *((run, [run]) for run in ("mol⁻¹", "Fe³⁺")),
    ],
)
def test_a_note_is_parted_from_its_word_and_a_power_is_not(run, copied):
    assert [span.renderings[0] for span in spans_of(run) if span.kind == "copy"] == copied
