"""What a translator makes of its lessons."""

import json
import re
import tarfile
from collections import Counter
from dataclasses import replace
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt import Settings, SmtError, Translator, import_moses
from smt.documents import DocumentTranslator, Memory
from smt.system.adapt.course import Course
from smt.system.adapt.links import link_counts, link_words
from smt.system.demo import sample
from smt.system.translation import Match
from smt.text.parallel import ParallelCorpus
from tests.docs.pages import ROOT
from tests.system.test_moses import TINY

HOUND = "Jag har en hund.", "I have a hound."
PRINTER = [
    ("Starta skrivaren.", "Start the printer."),
    ("Skrivaren är tom.", "The printer is empty."),
]
TEST = [*zip(sample("test.sv"), sample("test.en"))]
PIECES = [
    *'.:/" \n\0\u2028\ue000İ',
    "e\u0301",
    "%s",
    "3,5",
    "inte ",
    "not ",
    "Tom ",
    "hund ",
    "dog ",
]
ODD_TEXT = st.lists(st.sampled_from(PIECES), max_size=10).map("".join).filter(str.strip)


def afresh(model):
    return replace(model, course=Course())


@pytest.fixture
def model(systems):
    return afresh(systems["phrase"])


@pytest.fixture
def folder(model, tmp_path):
    model.save(tmp_path / "model")
    return tmp_path / "model"


def said(model, line):
    return model.translate([line])[0]


@pytest.mark.parametrize("system", ["phrase", "word"])
def test_a_correction_comes_back_carries_over_and_can_be_forgotten(systems, system):
    model, lines = afresh(systems[system]), [HOUND[0], "Tom såg en hund."]
    before = model.explain(lines)
    (lesson,) = model.learn(*HOUND)
    assert model.translate(lines) == [HOUND[1], "Tom saw a hound."]
    assert model.forget(lesson) == [lesson] and not model.lessons()
    assert model.explain(lines) == before


def test_the_recent_is_preferred(model):
    model.learn(*HOUND)
    (later,) = model.learn("Hon har en hund.", "She has a pooch.")
    assert "pooch" in said(model, "Tom har en hund.")
    (again,) = model.learn(HOUND[0], "I've got a dog.")
    assert said(model, HOUND[0]) == "I've got a dog."
    model.forget(later, again)
    assert said(model, HOUND[0]) == HOUND[1] and "hound" in said(model, "Tom har en hund.")
    assert model.learn("Hej!", "Hi!")[0].number == 4


def test_a_correction_outweighs_a_large_batch(model):
    subjects = [("Tom", "Tom"), ("Han", "He"), ("Mary", "Mary"), ("Hon", "She")]
    model.learn(
        [
            *TEST,
            *((f"{a} har en skrivare.", f"{b} has a printer.") for a, b in subjects),
            *zip(sample("train.sv")[:500], sample("train.en")[:500]),
        ]
    )
    assert "printer" in said(model, "Vi har en skrivare.")
    model.learn("Jag har en skrivare.", "I have a plotter.")
    assert "plotter" in said(model, "Vi har en skrivare.")


def test_new_words_their_other_forms_and_their_compounds(model):
    model.learn(
        [*TEST[:40], *PRINTER, ("En skrivare.", "A printer."), ("Ett fönster.", "A window.")]
    )
    (best,) = model.explain(["Var är skrivaren?"])[0]
    assert "the printer" in best.text and not best.unknown
    assert "window printer" in said(model, "Starta fönsterskrivaren.")
    assert "printer" in said(model, "Starta skrivarens fönster.")


def test_a_learnt_sentence_is_found_inside_a_line_and_in_documents(model):
    model.learn("Jag har en hund. Den är stor.", "I have a hound. It's huge.")
    rest = said(model, "Tom är här.")
    assert said(model, "Tom är här. Den  är stor.") == f"{rest} It's huge."
    documents = DocumentTranslator(model, memory=Memory([(HOUND[0], "An older wording.")]))
    page = b"<p>Jag har en <b>hund</b>.</p>"
    assert documents.translate_bytes(page, "html") == b"<p>I have a <b>hound</b>.</p>"
    model.learn(HOUND[0], "I have a pooch.")
    assert documents.translate_bytes(page, "html") == b"<p>I have a <b>pooch</b>.</p>"


@pytest.mark.parametrize(
    ("lesson", "line", "kept", "lost"),
    [
        (("Jag har 3 hundar.", "I have 4 dogs."), "Tom har 3 hundar.", "3", "4"),
        (("Jag har 3 hundar.", "I have 3 dogs."), "Jag har 17 hundar.", "17", "3"),
        (("Anna har en hund.", "Mary has a dog."), "Anna har en bil.", "Anna", "Mary"),
        (("Jag har inte en hund.", "I have a dog."), "Jag har inte en bil.", "n't", "I have a"),
        (("Det är omöjligt.", "It is not possible."), "Det är bra.", "good", "not"),
        (("Det är inte möjligt.", "It is impossible."), "Det är möjligt.", "It is", "imposs"),
    ],
)
def test_lessons_change_no_facts_of_other_sentences(model, lesson, line, kept, lost):
    model.learn(*lesson)
    text = said(model, line).replace(" not", "n't not")
    assert kept in text and lost not in text
    assert said(model, lesson[0]) == lesson[1]


def test_a_translation_does_not_depend_on_its_neighbours_and_its_score_adds_up(model):
    model.learn(TEST[::2] + PRINTER)
    lines = [source for source, _ in TEST[1::2]] + ["Skrivaren är här.", "", "?"]
    together = model.explain(lines)
    assert [best.text for (best,) in together] == [said(model, line) for line in lines]
    assert any(best.features["lessons"] for (best,) in together)
    for (best,) in together:
        total = sum(model.weights[name] * value for name, value in best.features.items())
        assert best.score == pytest.approx(total, abs=0.01)


def test_examples_name_lessons(model):
    model.learn([PRINTER[0], HOUND])
    line, wanted = "Jag har en hund. Tom har en hund.", ("lessons", 2, *HOUND)
    (best,) = model.explain([line], Settings(examples=2))[0]
    hounds = [each for each in best.phrases if "hound" in best.text[slice(*each.target)]]
    assert [each.examples for each in hounds] == [[wanted], [wanted]]
    assert all("hund" in line[slice(*each.source)] for each in hounds)


@pytest.mark.parametrize(
    "pairs", [[HOUND, ("Hej", " ")], [("\ud800", "x")], [("a " * 60_000, "b")]]
)
def test_nothing_is_learnt_of_a_bad_batch(model, pairs):
    with pytest.raises(SmtError, match="nothing was learnt"):
        model.learn(pairs)
    assert not model.lessons()


def test_odd_lessons_come_back_and_do_no_harm(model):
    pairs = [("hund " * 300 + "!", "dog"), ("?", "…"), ("a\nb\0", "c\td"), ("\u200b", "İß 🙂")]
    for pair in pairs:
        model.learn(*pair)
        assert model.explain([pair[0]])[0][0].text == pair[1]
        assert "dog" in said(model, "Tom har en hund.")


def test_spans_hold_where_accents_are_decomposed(model):
    source, target = (normalize("NFD", each) for each in ("Ett kafé här.", "A café, señor."))
    model.learn(source, target)
    ((best,),) = model.explain([f"{source} {source}"])
    assert best.text == f"{target} {target}"
    for text, spans in (
        (normalize("NFC", f"{source} {source}"), best.source_spans),
        (best.text, best.target_spans),
    ):
        assert [text[slice(*span)] for span in spans] == re.findall(r"[^ ,.]+|[,.]", text)


@given(st.lists(st.tuples(ODD_TEXT, ODD_TEXT), min_size=1, max_size=3), ODD_TEXT, st.booleans())
def test_any_pairs_serve_as_lessons_and_as_fuzzy_matches(systems, pairs, added, pretokenized):
    model, settings = afresh(systems["phrase"]), Settings(pretokenized=pretokenized, examples=1)
    line, matches = f"{pairs[-1][0]} {added}", [Match(70, *pair) for pair in pairs]
    (repaired,) = model.repair([line], [matches], settings)
    model.learn(pairs, pretokenized=pretokenized)
    assert model.translate([pairs[-1][0]], settings) == [pairs[-1][1].strip()]
    for (best,) in repaired, *model.explain([line], settings):
        assert all(end <= len(normalize("NFC", line)) for _, end in best.source_spans)
        assert all(end <= len(best.text) for _, end in best.target_spans)


def test_an_imported_model_learns(tmp_path):
    for name, text in TINY.items():
        (tmp_path / name).write_text(text, "utf-8")
    model = import_moses(tmp_path)
    model.learn([("annas hus", "anna 's villa"), ("hus", "villa")], pretokenized=True)
    lines = model.translate(["annas hus", "hus hus"], Settings(pretokenized=True))
    assert lines == ["anna 's villa", "villa villa"]


@pytest.mark.parametrize("version", ["0.1.0", "0.3.0"])
@pytest.mark.parametrize("system", ["phrase", "word"])
def test_a_released_model_learns_in_place(tmp_path, version, system):
    with tarfile.open(ROOT / f"tests/runtime/models-{version}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    Translator.load(tmp_path / system).learn(PRINTER)
    lines = Translator.load(tmp_path / system).translate([PRINTER[0][0], "Skrivaren är här."])
    assert lines[0] == PRINTER[0][1] and "printer" in lines[1].lower()


def test_links_agree_with_the_trained_aligner(model, sample_corpus):
    from smt.align import Aligner

    sides = [sample(f"train.{code}") + sample(f"test.{code}") for code in ("sv", "en")]
    source, target = (
        model.reader.split(sides[0], False),
        model.splitter.split(ParallelCorpus.from_lines(*sides).target),
    )
    whole = ParallelCorpus(source, target)
    new = whole.take(range(len(sample_corpus), len(whole)))
    theirs, ours = (
        {(n, *link) for n, own in enumerate(links) for link in own}
        for links in (
            Aligner.train(whole).align(new),
            link_words(new, model.options.protector.knowledge),
        )
    )
    assert len(ours & theirs) > 0.8 * max(len(ours), len(theirs))


def test_earlier_links_guide_later_ones(model):
    knowledge = model.options.protector.knowledge
    first = ParallelCorpus.from_lines(["blorf", "snick"] * 5, ["quux", "gamp"] * 5)
    counts = link_counts(first, link_words(first, knowledge))
    assert Counter(counts.counts.tolist()) == {5: 12, 10: 1}  # Words, stems, links; and all tokens.
    crossed = ParallelCorpus.from_lines(["blorf snick", ""], ["gamp quux", "x"])
    assert [*link_words(crossed, knowledge, [counts])] == [[(0, 1), (1, 0)], []]


def test_the_commands_learn_list_and_forget(smt, folder, tmp_path):
    for side, name in enumerate(["new.sv", "new.en"]):
        (tmp_path / name).write_text("".join(p[side] + "\n" for p in [HOUND, *PRINTER]), "utf-8")
    files = tmp_path / "new.sv", tmp_path / "new.en"
    assert "Learnt 3 pairs: lessons 1-3" in smt("learn", folder, *files).err
    assert "Learnt nothing; 3 had been learnt" in smt("learn", folder, *files).err
    assert smt("translate", folder, files[0]).out == files[1].read_text("utf-8")
    record = json.loads(
        smt("translate", folder, files[0], "--json", "--examples", 1).out.split("\n")[1]
    )
    assert record["translations"][0]["phrases"][0]["examples"][0]["line"] == 2

    assert "Forgot 2 pairs" in smt("forget", folder, "2-3").err
    for wrong in "2", "0", "3-1", "x":
        assert smt("forget", folder, "1", wrong).status == 2
    assert smt("lessons", folder).out == f"1\t{HOUND[0]}\t{HOUND[1]}\n"


def test_forgetting_names_no_lesson_that_stays(smt, folder, tmp_path):
    (pairs := tmp_path / "new.tsv").write_text("sv\ten\nett\tone\ntvå\ttwo\ntre\tthree\n", "utf-8")
    smt("learn", folder, pairs)
    assert smt("forget", folder, 1, 3).err.endswith("Forgot 2 pairs\n")


@pytest.mark.parametrize("name", ["review.tsv", "review.tmx"])
def test_only_the_corrected_rows_of_a_review_are_learnt(smt, folder, tmp_path, name):
    (text := tmp_path / "in.txt").write_text(f"{HOUND[0]}\nTom är här.\n", "utf-8")
    draft = smt("translate", folder, text, "--bilingual", review := tmp_path / name).out
    review.write_bytes(review.read_bytes().replace(b"a dog", b"a hound"))
    assert "lesson 1; left out 1 that nobody corrected" in smt("learn", folder, review).err
    assert smt("translate", folder, text).out == draft.replace("a dog", "a hound") != draft
    assert "1 pair: lesson 2" in smt("learn", folder, review, "--approved").err
