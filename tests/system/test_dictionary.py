"""Training with a bilingual dictionary."""

import pytest

import smt as api
from smt.system.demo import sample
from tests.system.test_training import write_lines

ENTRIES = ["ventil\tvalve", "väte\thydrogen", "atom\tatom", "inte\tbanana", "lampa\t"]


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return [write_lines(tmp_path / name, sample(name)) for name in ("train.sv", "train.en")]


def test_entries_are_evidence_and_reach_forms_and_compounds(smt, corpus, tmp_path):
    write_lines(tmp_path / "a.tsv", ENTRIES)
    write_lines(tmp_path / "b.tsv", ["dog\thund", "house\thus", "book\tbok", "walrus\tvalross"])
    outcome = smt("train", *corpus, "--dictionary", "a.tsv", "--dictionary", "b.tsv", "-o", "model")
    assert "a.tsv: left out, empty: 1" in outcome.err
    assert "b.tsv are the other way round" in outcome.err
    wanted = {
        "Var är ventilen?": "the valve",
        "Jag ser en väteatom.": "hydrogen atom",
        "Jag ser en valross.": "walrus",
    }
    translator = api.Translator.load("model")
    for translation, words in zip(translator.translate(list(wanted)), wanted.values()):
        assert words in translation
    assert "banana" not in translator.translate(["Jag vet inte."])[0]


def test_the_word_based_system_takes_one_too(corpus, tmp_path):
    entries = write_lines(tmp_path / "a.tsv", ENTRIES)
    translator = api.train(*corpus, dictionary=entries, system="word")
    assert "valve" in translator.translate(["Jag har en ventil."])[0]


def test_a_dictionary_with_no_usable_entry_is_refused(smt, corpus, tmp_path):
    write_lines(tmp_path / "a.tsv", ["ja " * 8 + "\tyes", "nej " * 8 + "\tno"])
    outcome = smt("train", *corpus, "--dictionary", "a.tsv", "-o", "model")
    assert outcome.status == 2 and "a.tsv has no entry" in outcome.err
