"""JSON, Parquet, CoNLL-U and folders as corpora."""

import json
import sys
from pathlib import Path

import pytest

from smt.runtime.errors import SmtError
from smt.text.corpora.pairs import read_pairs
from smt.text.corpora.sources import Corpora, read_monolingual
from tests.formats.test_kinds import BINARIES
from tests.fuzzing import fuzz_file
from tests.text.test_sources import FORMS, PAIRS, pairs, rows

SV, EN = map(list, zip(*PAIRS))
RECORDS = [{"en": en, "sv": sv} for sv, en in PAIRS]
WANTED = {"source": "sv", "target": "en"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


LISTS = [
    RECORDS,
    PAIRS,
    [[sv.split(), en.split()] for sv, en in PAIRS],
    [{"id": 1, "src": sv.split(), "tgt": en.split()} for sv, en in PAIRS],
    [{"translation": {"language": ["sv", "en"], "translation": pair}} for pair in PAIRS],
]
OBJECTS = [
    dict(PAIRS),
    {"version": 1, "data": RECORDS},
    {"en": EN, "sv": SV},
    {"en": dict(enumerate(EN)), "sv": dict(enumerate(SV))},
    dict(enumerate(RECORDS)),
    {"columns": ["sv", "en"], "index": [0, 1], "data": PAIRS},
]


@pytest.mark.parametrize("value", LISTS + OBJECTS)
def test_json_in_each_shape(value):
    texts = [json.dumps(value), json.dumps(value, indent=2)]
    for text in texts + [json_lines(value)] * isinstance(value, list):
        assert pairs(write("a.json", text), **WANTED) == pairs(write("a", text), **WANTED) == PAIRS


def test_token_lists_as_sides_keep_their_positions():
    source = write("a.sv.json", json.dumps([["New York", "sover"], ["", "ja"]]))
    target = write("a.en.jsonl", json_lines([{"tokens": ["sleeps"]}, {"tokens": ["yes"]}]))
    corpora = Corpora([target, source], labels=("sv", None))
    assert corpora.read() == [(["New\xa0York", "sover"], ["sleeps"]), (["\xa0", "ja"], ["yes"])]
    with pytest.raises(SmtError, match="holds one language"):
        pairs(source)


@pytest.mark.parametrize("nested", [True, False])
def test_parquet(tmp_path, nested):
    pyarrow, parquet = map(pytest.importorskip, ["pyarrow", "pyarrow.parquet"])
    records = [{"translation": each} if nested else each | {"sound": b"1"} for each in RECORDS]
    parquet.write_table(pyarrow.Table.from_pylist(records), "part-0", row_group_size=1)
    assert pairs("part-0", **WANTED) == PAIRS
    assert list(read_monolingual("part-0", "en").lines()) == EN
    with pytest.raises(SmtError, match="damaged"):
        pairs(write("cut.parquet", Path("part-0").read_bytes()[:-9]))


def test_parquet_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(SmtError, match=r"\[parquet\]"):
        pairs(write("a.parquet", b"PAR1\x15"))


def treebank(*words, text=None):
    lines = ["\t".join([id, form, *"_" * 7, misc]) for id, form, misc in words]
    return "\n".join(["# sent_id = 1", *[f"# text = {text}"] * bool(text), *lines, "", ""])


SWEDISH = treebank(("1", "t ex", "_"), ("2", "vin", "_"), ("3", ".", "_"), text="t ex vin.")
FRENCH = treebank(
    *[("1-2", "du", "_"), ("1", "de", "_"), ("2", "le", "_"), ("2.1", "bon", "_")],
    *[("3", "vin", "SpaceAfter=No"), ("4", ".", "_")],
)


def test_treebanks_as_tokens_or_text():
    files = write("sv_pud-ud-test.conllu", SWEDISH), write("fr_pud-ud-test.conllu", FRENCH)
    assert Corpora(files).languages() == ("sv", "fr")
    assert pairs(*files) == [("t\xa0ex vin .", "de le vin .")]
    assert (
        pairs(*files, raw=True) == pairs(".", source="sv", raw=True) == [("t ex vin.", "du vin.")]
    )
    assert list(read_monolingual(files[1]).lines()) == ["de le vin ."]


@pytest.mark.parametrize("number", ["9" * 5000, "x", "1-"], ids=["long", "word", "half"])
def test_a_treebank_names_the_line_with_a_wrong_id(number):
    with pytest.raises(SmtError, match=r"a\.conllu, line 3: expected a word's number"):
        read_monolingual(write("a.conllu", treebank(("1", "a", "_"), (number, "b", "_"))))


def test_an_empty_word_of_a_treebank_keeps_its_position():
    path = write("a.conllu", treebank(("1", " ", "_"), ("2", "b", "_")))
    assert read_monolingual(path) == [["\xa0", "b"]]


def test_an_empty_treebank_is_called_so():
    with pytest.raises(SmtError, match="holds no sentences"):
        read_monolingual(write("a.conllu", ""))


@pytest.mark.parametrize(
    ("name", "text"), [("a.conllu", FRENCH), *(("a.json", json.dumps(each)) for each in OBJECTS)]
)
def test_damage_is_read_or_refused(tmp_path, name, text):
    path = tmp_path / write(name, text)
    fuzz_file(lambda path: read_monolingual(path, "en"), path, tmp_path, cases=60)


def test_commands_take_a_treebank_as_they_need_it(smt):
    files = write("a.fr.conllu", FRENCH), write("a.sv.conllu", SWEDISH)
    assert smt("lm", "train", files[0], "-o", "tokens.arpa").status == 0
    assert smt("lm", "train", files[0], "--tokenize", "-o", "text.arpa").status == 0
    assert "\tdu\t" in Path("text.arpa").read_text()
    assert "\tle\t" in Path("tokens.arpa").read_text()
    assert '"du"' in smt("align", *files, "--json", "--tokenize").out
    assert '"le"' in smt("align", *files, "--json").out


def test_a_folder(caplog):
    for language, form in {"sv": "{0}", "en": "{1}", "de": "nein"}.items():
        write(f"all/news.en-sv.{language}", rows(form))
        write(f"all/talks/{language}/1.txt", rows(form))
    write("all/old/memory", FORMS["memory.tmx"])
    write("all/README", "Texter.\n")
    write("all/de.po", 'msgid ""\nmsgstr "Language: de\\n"\n\nmsgid "no"\nmsgstr "nein"\n')
    assert pairs("all", **WANTED) == PAIRS * 3
    assert "over: 4 (README, de.po, news.en-sv.de, talks/de/1.txt)" in caplog.text
    assert len(list(read_pairs("all", "en", "sv"))) == 6
    assert list(read_monolingual("all/talks", "en").lines()) == EN
    with pytest.raises(SmtError, match="its choices are de, en, sv"):
        pairs("all/talks")
    with pytest.raises(SmtError, match=r"found no corpus in all/old\n.* no language .*'fi'"):
        pairs("all/old", source="fi", target="en")


@pytest.mark.parametrize(
    "names",
    [
        "a_sv.txt a_en.txt",
        "a.sv-SE.txt a.en-GB.txt",
        "sv-SE/a en-US/a",
        "swe.a eng.a",
        "a.src a.tgt",
    ],
)
def test_other_ways_to_name_a_folders_sides(names):
    for name, form in zip(names.split(), ["{0}", "{1}"]):
        write(f"all/{name}", rows(form))
    assert pairs("all", **WANTED) == PAIRS


def test_a_folders_settings_and_models_are_no_corpora(caplog):
    write("all/a.json", json.dumps(RECORDS))
    write("all/config.json", '{"name": "Texter", "version": "one"}')
    write("all/infos.json", '{"en-sv": {"description": "Texts", "licence": "Free", "size": 2}}')
    write("all/model/manifest.json", '{"format": "smt-model"}')
    write("all/model/letters.npy", b"\x93NUMPY")
    assert pairs("all", **WANTED) == PAIRS
    assert "(config.json)" in caplog.text
    assert "models, passed over: 1 (model)" in caplog.text
    with pytest.raises(SmtError, match="description, licence"):
        read_monolingual("all/infos.json", "en")


def test_the_keys_of_a_programs_messages_are_no_terms():
    with pytest.raises(SmtError, match=r"its choices are menu\.save, quit_now"):
        pairs(write("messages.json", '{"menu.save": "Spara", "quit_now": "Avsluta"}'), **WANTED)


@pytest.mark.parametrize(
    ("content", "description"),
    [
        (BINARIES["docx"], "a Word document"),
        (BINARIES["pdf"], "a PDF document"),
        ("<!DOCTYPE html>\n<p>Hej\n", "HTML"),
    ],
    ids=["docx", "pdf", "html"],
)
def test_a_document_is_refused_by_what_it_is(content, description):
    files = write("a.sv", content), write("a.en", content)
    for read in lambda: pairs(*files), lambda: pairs("a.sv"), lambda: read_monolingual("a.sv"):
        with pytest.raises(SmtError, match=f"a.sv is {description}, not a corpus; give plain"):
            read()


def test_a_corpus_named_as_text_is_not_guessed_at():
    assert len(read_monolingual(write("a.txt", "a=1\nb=2\n"))) == 2
    with pytest.raises(SmtError, match=r"name it \.txt"):
        read_monolingual(write("a", "a=1\nb=2\n"))


@pytest.mark.parametrize("name", ["memory.tmx", "one.xlf", "sv.po", "hub.jsonl"])
def test_bilingual_files_under_any_name(name):
    assert pairs(write("a", FORMS[name]), write("b.txt", FORMS[name]), **WANTED) == PAIRS * 2


def test_what_is_left_out_is_said_once(caplog):
    catalogue = write("sv.po", FORMS["sv.po"] + '\n#~ msgid "a"\n#~ msgstr "b"\n')
    assert pairs(catalogue, write("a.tmx", FORMS["memory.tmx"]), source="sv", target="en")
    said = len(caplog.records)
    assert Corpora([catalogue]).languages() == ("en", "sv")
    assert len(caplog.records) == said > 0
