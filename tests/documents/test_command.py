"""`smt translate`, with a real model trained on the sample."""

import json
import re

import polib
import pytest

from smt.system.training.pipeline import train_translator
from smt.text.parallel import ParallelCorpus


@pytest.fixture(scope="module")
def model(request, tmp_path_factory):
    sample = request.config.rootpath / "corpora/sample"
    corpus = ParallelCorpus.read(sample / "train.sv", sample / "train.en")
    path = tmp_path_factory.mktemp("models") / "sv-en"
    train_translator(corpus, languages=("sv", "en")).save(path)
    return path


@pytest.fixture
def translate(smt, model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words, text="": smt("translate", model, *words, stdin=text.encode())


def test_lines_and_the_share_of_unknown_words(translate):
    outcome = translate(text="  Jag har en hund. Jag har Qwxz här.\r\n\r\n")
    assert re.fullmatch(r"  I have a dog\. I .*Qwxz.*\.\r\n\r\n", outcome.out)
    assert "12.5% of words were unknown (1 of 8)" in outcome.err


@pytest.mark.parametrize(
    "options", [["--json"], ["--pretokenized"], ["--search", "greedy"], ["--direct", "--beam", "3"]]
)
def test_each_line_gives_one_result(translate, options):
    outcome = translate(*options, text="jag har en hund . Ja .\n\n|||\na\u2028b\n")
    assert (outcome.status, outcome.out.count("\n")) == (0, 4)
    assert "dog" in outcome.out.split("\n")[0]


def test_nbest_lists_agree_with_json(translate):
    text = "Jag vet inte var han bor.\n"  # With no article, since "a" and "an" print alike.
    listed = [line.split(" ||| ") for line in translate("--nbest", "3", text=text).out.splitlines()]
    record = json.loads(translate("--nbest", "3", "--json", text=text).out)
    assert [fields[1] for fields in listed] == [each["text"] for each in record["translations"]]
    assert len({fields[1] for fields in listed}) == 3


def test_glossary_memory_and_bilingual(translate, tmp_path):
    (tmp_path / "terms.csv").write_text("English;Swedish\nhound;hund\n")
    (tmp_path / "old.txt").write_text("Hej! ||| Howdy, partner!\n")
    options = "--glossary", "terms.csv", "--tm", "old.txt", "--bilingual", "review.tsv"
    assert translate(*options, text="Jag har en hund.\nHej!\n").status == 0
    rows = [row.split("\t")[:3] for row in (tmp_path / "review.tsv").read_text().splitlines()]
    assert rows == [
        ["sv", "en", "origin"],
        ["Jag har en hund.", "I have a hound.", "machine"],
        ["Hej!", "Howdy, partner!", "memory"],
    ]
    assert "one of the inputs" in translate(*options, "-o", "old.txt", text="Hej!\n").err


def test_a_folder_with_one_bad_file(translate, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.html").write_text("<p>Jag har en <b>hund</b>.")
    (folder / "b.po").write_text('msgid "Jag har %d hundar och %s."\nmsgstr ""\n')
    (folder / "c.csv").write_text("namn,text\nhund,Jag har en hund.\n")
    (folder / "d.docx").write_text("not a zip")
    outcome = translate("in", "-o", "out", "--columns", "text")
    assert outcome.status == 2
    assert "in/d.docx is damaged" in outcome.err
    assert (tmp_path / "out/a.html").read_text() == "<p>I have a <b>dog</b>."
    assert re.fullmatch("I have %d .* %s.", polib.pofile(tmp_path / "out/b.po")[0].msgstr)
    assert (tmp_path / "out/c.csv").read_text() == "namn,text\nhund,I have a dog.\n"
    assert not (tmp_path / "out/d.docx").exists()
