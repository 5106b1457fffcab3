"""Fuzzy matches: finding them, repairing them, and saying so."""

import json
import re
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from smt import Glossary, Settings, SmtError, Translator, read_pairs
from smt.documents import DocumentTranslator, Memory
from smt.documents.memory.index import Index
from smt.formats.bitext.units import Segment
from smt.system.fuzzy.examples import ExampleReader
from smt.system.fuzzy.stretches import may_follow
from smt.system.translation import Match
from tests.documents.fakes import translate

# The model has never seen most of these words, so only a repair can give them.
ENTRY = "Kalibrera spektrometern i min bil.", "Calibrate the spectrometer in my car."
LINE, REPAIRED = "Kalibrera spektrometern i min bok.", "Calibrate the spectrometer in my book."


@pytest.fixture
def model(systems):
    """A copy, which may learn."""
    return Translator.from_bundle(systems["phrase"].to_bundle())


def repaired(model, line, *entries, format="text", **options):
    return translate(line, format, model, memory=Memory(entries or [ENTRY]), **options).strip()


@cache
def distance(a, b):
    if not a or not b:
        return len(a + b)
    return min(
        distance(a[1:], b) + 1, distance(a, b[1:]) + 1, distance(a[1:], b[1:]) + (a[0] != b[0])
    )


def percent(a, b):
    longer = max(len(a), len(b), 1)
    return 100 * (longer - distance(a, b)) // longer if a and b else 0


@given(
    st.lists(st.text("abcde", max_size=8)),
    st.lists(st.text("abcdef", max_size=8), min_size=1),
    st.integers(1, 100),
)
def test_the_index_finds_what_comparing_with_every_entry_does(entries, sentences, least):
    found = Index([*map(" ".join, entries)]).similar([*map(" ".join, sentences)], least)
    for sentence, own in zip(sentences, found, strict=True):
        best = max(((percent(sentence, e), n) for n, e in enumerate(entries)), default=(0, 0))
        assert own[:1] == ([best] if best[0] >= least else [])
        assert all(each.percent == percent(sentence, entries[each.entry]) for each in own)


def test_only_an_exact_match_is_100_percent():
    memory = Memory([(Segment("Spara filen", "menu"), "Save the file"), ("a " * 300, "long")])
    found = memory.similar(["spara  filen!", "Spara bilden", "Hej", "", "a " * 299])
    assert found == [[(n, "Spara filen", "Save the file")] for n in (99, 50)] + [[]] * 3


@pytest.mark.parametrize("system", ["phrase", "word"])
@pytest.mark.parametrize("settings", [{}, {"search": "greedy"}, {"direct": True}])
def test_only_what_differs_is_translated(systems, system, settings):
    assert systems[system].translate([LINE]) != [REPAIRED]
    assert repaired(systems[system], LINE, settings=Settings(**settings)) == REPAIRED


@pytest.mark.parametrize(
    ("source", "target", "line", "wanted", "stale"),
    [
        (
            "Dosera 15 ampuller i dag.",
            "Dispense 15 vials today.",
            "Dosera 50 ampuller i dag.",
            "Dispense 50 vials",
            "15",
        ),
        ("Vrid ratten 2 varv.", "Turn the knob twice.", "Vrid ratten 3 varv.", "3", "twice"),
        (
            "Vrid ratten två varv.",
            "Give the knob two turns.",
            "Vrid ratten tre varv.",
            "three",
            "two",
        ),
        (
            "Fakturera Anna i dag.",
            "Invoice Anna today.",
            "Fakturera Maria i dag.",
            "Invoice Maria",
            "Anna",
        ),
        (
            "Frakta godset till Wien.",
            "Ship the Vienna freight.",
            "Frakta godset till Oslo.",
            "Oslo",
            "Vienna",
        ),
        (
            "Ventilen är inte tät.",
            "The valve is not sealed.",
            "Ventilen är tät.",
            "is sealed",
            "not",
        ),
        (
            "Ventilen är tät.",
            "The valve is sealed.",
            "Ventilen är inte tät.",
            "not sealed",
            "is sealed",
        ),
        ("Ventilen är inte tät.", "The valve is leaky.", "Ventilen är tät.", "is", "leaky"),
        (
            "Skala om det från 1 till 5.",
            "Rescale it from 1 to 5.",
            "Skala om det från 5 till 1.",
            "5 to 1",
            "1 to",
        ),
        ("BRÅK", "DOLLARFR", "Bråk", "Br", "DOLLARFR"),
    ],
)
def test_no_fact_that_differs_is_carried_over(model, source, target, line, wanted, stale):
    record = json.loads(repaired(model, line, (source, target), json=True))
    assert record["match"]["source"] == source
    assert wanted in record["text"]
    assert stale not in record["text"]


@pytest.mark.parametrize(
    ("line", "is_safe"),
    [
        ("Tom kan inte köpa två bilar.", True),
        ("Tom kan köpa två böcker.", False),
        ("Tom kan inte köpa böcker.", False),
        ("Två böcker kan inte köpa Tom.", False),
    ],
)
def test_an_entry_whose_facts_differ_does_not_sway_the_tables_options(model, line, is_safe):
    reader, protector = ExampleReader(model.pupil), model.options.protector
    match = Match(80, "Tom kan inte köpa två böcker.", "Tom can't buy two books.")
    (sentence,), ((example,),) = (
        reader.tokens(protector.read([line], False)),
        reader.read([[match]], False),
    )
    assert may_follow(sentence, example) == is_safe


def test_markup_and_placeholders_hold(model):
    page = "<p>Kalibrera <b>spektrometern</b> i min <a href=x>bok</a>.<img src=a>"
    made = repaired(model, page, format="html")
    assert re.sub("<.*?>", "", made) == REPAIRED
    assert re.search("spectrometer</b>.*<a href=x>book</a>.*<img src=a>", made)
    entry = "Kalibrera %s i min bil.", "Calibrate %s in my car."
    for placeholder in "%s", "%d":
        catalogue = f'#, c-format\nmsgid "Kalibrera {placeholder} i min bok."\nmsgstr ""\n'
        made = repaired(model, catalogue, entry, format="po")
        assert f'msgstr "Calibrate {placeholder} in my book."' in made


def test_a_glossary_outranks_the_match(model):
    settings = Settings(glossary=Glossary([("spektrometern", "the analyser")]))
    assert repaired(model, LINE, settings=settings) == "Calibrate the analyser in my book."


def test_a_reworded_number_that_does_not_differ_is_kept(model):
    entry = "Kalibrera 2 gånger i min bil.", "Calibrate twice in my car."
    assert repaired(model, "Kalibrera 2 gånger i min bok.", entry) == "Calibrate twice in my book."


def test_a_paragraph_may_match_as_a_whole(model):
    entry = "Dosera ampullerna. " + ENTRY[0], "Dispense the vials. " + ENTRY[1]
    assert repaired(model, "Dosera ampullerna. " + LINE, entry) == "Dispense the vials. " + REPAIRED


@pytest.mark.parametrize("as_json", [False, True])
@pytest.mark.parametrize(
    "lesson",
    [
        (LINE, "Tune the analyser in my book."),
        ("Kalibrera spektrometern i min hund.", "Tune the analyser in my dog."),
        ("spektrometern", "the analyser"),
    ],
)
def test_lessons_outrank_the_match(model, lesson, as_json):
    documents = DocumentTranslator(model, memory=Memory([ENTRY]), json=as_json)
    assert b"spectrometer" in documents.translate_bytes(LINE.encode())
    model.learn(*lesson)
    assert b"analyser" in (made := documents.translate_bytes(LINE.encode()))
    assert b"spectrometer" not in made


def test_other_lessons_help_with_what_differs(model):
    model.learn(["Hej då.", "centrifug"], ["So long.", "centrifuge"])
    made = repaired(model, "Hej då. Kalibrera spektrometern i min centrifug.")
    assert made == "So long. Calibrate the spectrometer in my centrifuge."


def test_a_repair_does_not_depend_on_its_neighbours(model, sample_corpus):
    pairs = list(zip(sample_corpus.source.lines(), sample_corpus.target.lines()))
    lines = [source for source, _ in pairs[:120]]
    together = repaired(model, "\n".join(lines), *pairs[120:], json=True).splitlines()
    matched = [each for each in map(json.loads, together) if each["match"]][-5:]
    alone = [repaired(model, each["source"], *pairs[120:], json=True) for each in matched]
    assert len(alone) == 5
    assert [json.loads(each)["text"] for each in alone] == [each["text"] for each in matched]


@pytest.mark.parametrize("target", ["", "...", "word " * 2000, "a\nb\u2028c \ue000"])
def test_an_odd_entry_does_no_harm(model, target):
    assert re.fullmatch("[^\ue000\n]{9,99}", repaired(model, LINE, (ENTRY[0], target)))


def test_xliff_has_the_match_as_an_alternative(model):
    text = f'<xliff version="1.2"><trans-unit id="1"><source>{LINE}</source></trans-unit></xliff>'
    for _ in range(2):  # The second run replaces what the first wrote.
        made = repaired(model, text, format="xliff")
        (alternative,) = (root := etree.fromstring(made.encode())).iter("alt-trans")
        assert alternative.get("match-quality") == "80%"
        assert tuple(side.text for side in alternative) == ENTRY
        assert root.find("*/target").get("state") == "needs-review-translation"
        text = made.replace(REPAIRED, "")
    unit = f'<unit id="1"><segment><source>{LINE}</source></segment></unit>'
    text = f'<xliff version="2.0">{unit}</xliff>'
    assert "match 80% “Kalibrera" in repaired(model, text, format="xliff")


def test_the_command_reports_the_percentage(smt, model, tmp_path):
    model.save(tmp_path / "model")
    (memory := tmp_path / "memory.txt").write_text(" ||| ".join(ENTRY))

    def run(*options):
        text = f"{LINE}\n{ENTRY[0]}\nJag har en hund.\n".encode()
        return smt("translate", tmp_path / "model", "--tm", memory, *options, stdin=text)

    outcome = run("--bilingual", table := tmp_path / "review.tsv")
    assert outcome.out.splitlines()[:2] == [REPAIRED, ENTRY[1]]
    assert "1 by the memory, 1 from fuzzy matches (80% alike on average)" in outcome.err
    rows = [row.split("\t") for row in table.read_text("utf-8").splitlines()]
    assert [(row[2], row[-1]) for row in rows] == [
        ("origin", "match"),
        ("both", "80% “{}” → “{}”".format(*ENTRY)),
        ("memory", ""),
        ("machine", ""),
    ]
    assert next(iter(read_pairs(table))) == (LINE, REPAIRED)

    first, *others = map(json.loads, run("--json", "--nbest", 3, "--examples", 1).out.splitlines())
    assert first["match"] == {"percent": 80, "source": ENTRY[0], "target": ENTRY[1]}
    assert (first["text"], first["origin"]) == (REPAIRED, "both")
    assert first["confidence"] < 1
    assert [each["match"] for each in others] == [None, None]
    assert "the spectrometer" in run("--pretokenized").out.splitlines()[0]

    for least in 81, 100:
        outcome = run("--fuzzy", least)
        assert outcome.out.splitlines()[:2] == [*model.translate([LINE]), ENTRY[1]]
        assert "fuzzy" not in outcome.err
    assert run("--fuzzy", 101).status == 2
    with pytest.raises(SmtError, match="similarity"):
        Memory([], fuzzy=0)
