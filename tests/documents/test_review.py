"""Confidence, origin and warnings, in every output that carries them."""

import csv
import json
import shutil
import subprocess
from pathlib import Path

import polib
import pytest
from lxml import etree

from smt.documents import DocumentTranslator, Memory
from smt.formats.bitext.units import stamp_of
from smt.text.corpora.pairs import read_pairs
from tests.documents.fakes import identity, reversing, saying, shouting, translate

MEMORY = Memory([("Hej du.", "Hi there.")])
PAGE = "<p>  Hej du. Kör <code>ls -l</code>-filen <b>okänd</b>\nnu. En okänd1 okänd2.<p>Hej du."


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def review(name, source=PAGE, model=None):
    Path("a.html").write_text(source, "utf-8")
    documents = DocumentTranslator(model or shouting(), memory=MEMORY)
    documents.translate_files(["a.html"], "b.html", bilingual=name)
    return documents.tally


def test_json():
    lines = translate("en okänd 😀 sak\nHej du.\n", "text", json=True, memory=MEMORY).splitlines()
    doubted, remembered = map(json.loads, lines)
    assert (doubted["origin"], doubted["confidence"]) == ("machine", 0.5)
    assert doubted["warnings"] == [
        {"kind": "copied", "message": "never seen", "source": [3, 8], "text": [6, 11]}
    ]
    assert [remembered[key] for key in ("origin", "confidence", "warnings")] == ["memory", 1, []]


@pytest.mark.parametrize("model", [shouting, reversing])
def test_spans_point_into_the_plain_text_of_the_segment(model):
    tally = review("r.tmx", model=model())
    mixed, remembered = etree.parse("r.tmx").iter("tu")
    assert [each.text for each in mixed.iter("prop")][:3] == ["both", "0.33", "a.html"]
    source, target = (each.text for each in mixed.iter("seg"))
    words = []
    for warning in mixed.iterfind("prop[@type='x-warning']"):
        for text, span in zip((source, target), warning.text.split()[1:]):
            words.append(text[slice(*map(int, span.split("-")))])
    assert words == ["okänd", "OKÄND", "okänd1", "OKÄND1", "okänd2", "OKÄND2"]
    assert mixed.findtext("note") == "copied “okänd” → “OKÄND”: never seen"
    assert [each.get("creationid") for each in (mixed, remembered)] == ["MT!", None]
    assert (tally.flagged, tally.segments) == (1, 2)


def test_the_table():
    review("r.tsv", "<p>Kör <code>ls</code>-okänd nu<p>Hej du.")
    assert [row.split("\t") for row in Path("r.tsv").read_text("utf-8").splitlines()] == [
        ["sv", "en", "origin", "confidence", "warnings", "file", "draft", "match"],
        [
            "Kör ls-okänd nu",
            "KÖR ls-OKÄND NU",
            "machine",
            "0.50",
            "copied “okänd” → “OKÄND”: never seen",
            "a.html",
            stamp_of("KÖR ls-OKÄND NU"),
            "",
        ],
        ["Hej du.", "Hi there.", "memory", "1.00", "", "a.html", "", ""],
    ]


@pytest.mark.parametrize("languages", [("sv", "en"), (None, None), ("se", "fit")])
@pytest.mark.parametrize("separator", "\t;,")
def test_a_table_that_a_spreadsheet_saved_is_read_as_its_two_sides(languages, separator):
    model = shouting()
    model.source_language, model.target_language = languages
    review("r.tsv", "<p>en okänd sak<p>två okända, tre<p>mer okänd text<p>slut", model)
    with Path("r.tsv").open(encoding="utf-8") as table:
        rows = list(csv.reader(table, delimiter="\t"))
    rows[1][1] = "a corrected thing"
    with Path("saved.csv").open("w", encoding="utf-8-sig", newline="") as saved:
        csv.writer(saved, delimiter=separator).writerows(rows)
    pairs = [tuple(row[:2]) for row in rows[1:]]
    assert list(read_pairs("saved.csv")) == list(read_pairs("saved.csv", *languages)) == pairs


def test_quoting_that_first_shows_in_a_table_s_last_row_is_undone():
    review("r.tsv", '<p>en sak<p>sa "hej"', identity())
    Path("r.tsv").write_bytes(Path("r.tsv").read_bytes().rstrip())
    assert list(read_pairs("r.tsv"))[-1] == ('sa "hej"', 'sa "hej"')


ENTRY = """\
msgid ""
msgstr "Language: en\\nContent-Type: text/plain; charset=UTF-8\\n"

# Ask Anna.
#. For the menu.
#: a.c:1
#, c-format
msgid "en okänd %s"
msgstr ""
"""


def test_po_comments_replace_ours_and_keep_those_of_people():
    first = translate(ENTRY, "po", shouting())
    assert polib.pofile(first)[0].tcomment.split("\n") == [
        "Ask Anna.",
        "smt: origin machine, confidence 0.50",
        "smt: copied “okänd” → “OKÄND”: never seen",
    ]
    assert translate(first.replace("EN OKÄND %s", ""), "po", shouting()) == first
    assert translate(first, "po", reversing()) == first


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
def test_gettext_reads_a_comment_whose_line_would_end_in_a_backslash():
    model = saying("\\" * 100 + "@1 \ue000@2")
    filled = translate(ENTRY, "po", model)
    assert "\\…\n" in filled
    command = ["msgfmt", "--check-format", "--use-fuzzy", "-o", "-", "-"]
    subprocess.run(command, input=filled.encode(), capture_output=True, check=True)


VERSION_1 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2"><file><body>
<trans-unit id="1"><source>en okänd</source><note from="Anna">Ask</note><x:y xmlns:x="x"/>
</trans-unit></body></file></xliff>"""
VERSION_2 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0"><file><unit id="1">
<x:y xmlns:x="x"/>{}<originalData/><segment><source>klar</source><target>done</target></segment>
<segment><source>en okänd</source></segment></unit></file></xliff>"""
NOTE = "origin machine, confidence 0.50\ncopied “okänd” → “OKÄND”: never seen"


@pytest.mark.parametrize(
    ("text", "order", "notes"),
    [
        (VERSION_1, "source target note note y", [NOTE, "Ask"]),
        (VERSION_2.format(""), "y notes originalData segment segment", [f"segment 2: {NOTE}"]),
        (
            VERSION_2.format("<notes><note>Ask</note></notes>"),
            "y notes originalData segment segment",
            ["Ask", f"segment 2: {NOTE}"],
        ),
    ],
)
def test_xliff_notes_stand_where_the_schema_wants_them_and_do_not_pile_up(text, order, notes):
    first = translate(text, "xliff", shouting())
    unit = etree.fromstring(first.encode()).find(".//*[@id]")
    assert [etree.QName(each).localname for each in unit] == order.split()
    assert [each.text for each in unit.iter("{*}note")] == notes
    assert translate(first.replace("EN OKÄND<", "<"), "xliff", shouting()) == first
