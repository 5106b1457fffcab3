"""A file is known by what it holds, and prose is never taken for anything else."""

import io
import zipfile

import pytest

from smt.documents.formats import FORMATS
from smt.formats.kinds import KINDS, kind_of, recognise


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return data.getvalue()


STRUCTURED = [
    ("xliff", '<?xml version="1.0"?>\n<!-- a -->\n<x:xliff version="1.2"><file/></x:xliff>'),
    ("tmx", '<!DOCTYPE tmx SYSTEM "tmx14.dtd">\n<tmx version="1.4"/>'),
    ("tbx", '<martif type="TBX"/>'),
    ("xml", '<?xml version="1.0"?>\n<root><data name="a"><value>Hej</value></data></root>'),
    ("xml", '<resources>\n  <string name="a">Hej</string>\n</resources>\n'),
    ("xml", "<!DOCTYPE TS>\n<TS><context/></TS>"),
    ("html", "<!doctype HTML>\nHej"),
    ("html", '<?xml version="1.0"?>\n<html lang="sv">\n<body>Hej</body></html>'),
    ("html", '<div class="a">\nHej <a href="b">du</a>\n</div>\n'),
    ("po", '# En titel\n#, fuzzy\nmsgid ""\nmsgstr ""\n'),
    ("srt", "\n1\n00:00:01,000 --> 00:00:02,000\nHej\n"),
    ("vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\nHej\n"),
    ("ass", "[Script Info]\nTitle: Hej\n"),
    ("json", '{\n  "a": [1.5e3, true, null],\n  "b": "sa \\"hej\\""\n}\n'),
    ("json", '["en", "hund"]\n["en", "katt"]\n'),
    ("json", '[{"a": "' + "lång " * 20_000 + '"}]'),
    ("yaml", "---\nsv:\n  hej: Hej du\n  lista:\n    - en\n"),
    ("settings", "# Texter\nmeny.öppna=Öppna filen\nmeny.spara = Spara\n"),
    ("settings", "[meny]\nspara=Spara\n"),
    ("strings", '/* Knapp */\n"save" = "Spara";\n'),
    ("latex", "% Brev\n\\documentclass{article}\nHej\n"),
    ("code", "#!/bin/sh\necho Hej\n"),
    ("code", "// Hälsa\n#include <stdio.h>\n"),
    ("code", 'void hej() {\n    puts("Hej");\n}\n'),
    ("code", '"""Hälsa."""\n\nimport os\nimport sys\n'),
    ("code", "using System;\nusing System.IO;\n"),
    ("code", 'const hej = require("hej");\nhej();\n'),
    ("yaml", 'titel: "Hej"\ntext: "Hej du"\n'),
    ("yaml", "save_button: Spara\nquit_button: Avsluta\n"),
    ("yaml", "".join(f"{letter * 3}: Hej\n" for letter in "abcdefghijklmnop")),
    ("markdown", "# Titel\n\nSe [här](a.md).\n"),
    ("csv", 'id,namn\n1,"en hund, en katt"\n'),
    ("conllu", "# text = Hej\n1\tHej" + "\t_" * 8 + "\n"),
]


@pytest.mark.parametrize(("kind", "text"), STRUCTURED, ids=[kind for kind, _ in STRUCTURED])
def test_a_structured_text_with_no_name(kind, text):
    for encoding in "utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252":
        assert kind_of(text.replace("\n", "\r\n").encode(encoding)) == kind


BINARIES = {
    "pdf": b"%PDF-1.7\n",
    "rtf": b"{\\rtf1\\ansi Hej}",
    "image": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "office": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "binary": b"\x7fELF\2\1\1" + bytes(50),
    "docx": zipped({"[Content_Types].xml": "", "word/document.xml": ""}),
    "xlsx": zipped({"[Content_Types].xml": "", "xl/workbook.xml": ""}),
    "slides": zipped({"[Content_Types].xml": "", "ppt/presentation.xml": ""}),
    "odt": zipped({"mimetype": "application/vnd.oasis.opendocument.text"}),
    "zip": zipped({"word/a.sv": "", "word/a.en": ""}),
}


@pytest.mark.parametrize("kind", BINARIES)
def test_a_signature_outranks_the_name(tmp_path, kind):
    (tmp_path / "a.html").write_bytes(BINARIES[kind])
    assert recognise(tmp_path / "a.html").kind == kind_of(BINARIES[kind]) == kind


@pytest.mark.parametrize(
    "text",
    [
        "",
        "<namn> är <okänd>\n",
        "<namn>\n<i>Inget har valts.</i>\n",
        "<b>Obs!</b> Läs noga.\n",
        "<s> <unk> sover </s>\n<s> hej </s>\n",
        "<s snum=1> hej </s>\n<s snum=2> du </s>\n",
        "<p>Beskrivning:</p>\nEn hund.\nEn katt.\n",
        "{0} filer\n{namn} sover\n",
        '["Hej"], sa hon\n',
        "[Musik]\n[Applåder]\n",
        "1\nEtt kapitel\n",
        "Anna: Hej!\nBo: Hallå.\n",
        "varning: disken är full\nvarning: filen saknas\nvarning: fel namn\n",
        "Handla:\n  - mjölk\n  - bröd\n",
        "(a) varor som förs in;\n(b) varor som förs ut;\n",
        "x = 1 ||| x = 1\ny = 2 ||| y = 2\n",
        "Hej, du\nJa, tack\n",
        '"""Hej"", sa hon."\nHan teg.\n"""Hej då"""\n',
        "anna: kommer du?\nbo: ja\n",
        "Pannkakor\nmjöl: 3 dl\nmjölk: 6 dl\nsalt: 1 tsk\n",
        "hund = dog\nkatt = cat\n",
        "Artikel 3(1) gäller;\nbilaga(or) krävs inte;\n",
        "class action: en grupptalan\n",
        "import certificates\nimport marks from this file\n",
        "use it;\nor lose it\n",
        "let x = 5 and y = 3.\nThe sum is 8.\n",
        "\\set [NAMN] sätt en variabel\n\\quit avsluta\n",
        "Привет, мир\n" * 20,
    ],
)
def test_prose_is_text(text):
    for encoding in "utf-8", "utf-16", "utf-16-be":
        assert kind_of(text.encode(encoding)) == "text"


@pytest.mark.parametrize(
    ("kind", "text"),
    [("xml", '<?xml version="1.0"?><tt/>'), ("json", '{"a": 1}'), ("po", 'msgid "a"\nmsgstr ""')],
)
def test_a_sure_sign_outranks_the_name(tmp_path, kind, text):
    (tmp_path / "a.md").write_text(text)
    assert recognise(tmp_path / "a.md").kind == kind


def test_a_name_outranks_a_guess(tmp_path):
    (tmp_path / "a.md").write_text('<p align="center">Hej</p>\n')
    assert recognise(tmp_path / "a.md").kind == "markdown"


@pytest.mark.parametrize("language", ["arb", "sh", "pl", "cs"])
def test_a_language_is_no_kind(tmp_path, language):
    (path := tmp_path / f"dev.{language}").write_text("Dobar dan\n")
    assert recognise(path).kind == "text"


def test_every_format_is_a_kind():
    for name, (_, extensions) in FORMATS.items():
        assert KINDS[name].extensions.split() == [*filter(None, extensions)]


def test_real_corpora_are_text(data):
    files = [path for suffix in ("sv", "en", "src", "xz") for path in data.rglob(f"*.{suffix}")]
    assert {recognise(path).kind for path in files} == {"text"}
