"""PO catalogues, and the messages that they share with XLIFF."""

import shutil
import subprocess
from html import escape

import polib
import pytest
from lxml import etree

from smt.documents import Memory
from smt.runtime.errors import SmtError
from tests.documents.fakes import reversing, saying, translate

NOTE = "origin machine, confidence 1.00"
HEADER = """\
msgid ""
msgstr ""
"Language: en\\n"
"Content-Type: text/plain; charset=UTF-8\\n"
"Plural-Forms: nplurals=3; plural=n==1 ? 0 : n<5 ? 1 : 2;\\n"
"""
CATALOGUE = """
#: a.c:1
#, c-format
msgid "läser %s nu\\a\\n"
msgstr ""

msgid "klar"
msgstr "done"

# En not.
msgctxt "x"
msgid ""
"en {n} fil"
msgid_plural "många {n} filer"
msgstr[0] "kept {n}"
msgstr[1] ""

#~ msgid "gammal"
#~ msgstr ""
"""


def test_only_empty_targets_are_filled_and_flagged():
    expected = (
        CATALOGUE.replace("#, c", "#, fuzzy, c")
        .replace('\\n"\nmsgstr ""', '\\n"\nmsgstr "NU %s LÄSER\\a\\n"')
        .replace("#: a.c", f"# smt: {NOTE}\n#: a.c")
        .replace("msgctxt", f"# smt: {NOTE}\n# smt: plural: {NOTE}\n#, fuzzy\nmsgctxt")
        .replace('[1] ""', '[1] "FILER {n} MÅNGA"\nmsgstr[2] "FILER {n} MÅNGA"')
    )
    assert translate(HEADER + CATALOGUE, "po") == HEADER + expected


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
def test_gettext_accepts_a_filled_template():
    template = CATALOGUE + '\n#, c-format\nmsgid "%d av %s, %5.1f%% i %s"\nmsgstr ""\n'
    command = ["msgfmt", "--check-format", "--use-fuzzy", "-o", "-", "-"]
    compiled = subprocess.run(
        command, input=translate(template, "po").encode(), capture_output=True
    )
    assert compiled.returncode == 0, compiled.stderr
    assert b"AV" in compiled.stdout


def message(text, model=None, flags=(), **options):
    entry = polib.POEntry(msgid=text, flags=list(flags))
    return polib.pofile(translate(str(entry), "po", model, **options))[0].msgstr


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("flytta %1$s till %2$d", "%2$d TILL %1$s FLYTTA"),
        ("flytta %(a)s till {b.c:>3}", "{b.c:>3} TILL %(a)s FLYTTA"),
        ("nu flyttas %s vidare till %d", "FLYTTAS NU %s TILL VIDARE %d"),
        ("om %0.1f steg %s", "OM %0.1f STEG %s"),
        ("se apt.conf(5) och A::B", "A::B OCH apt.conf(5) SE"),
        ("från {} till {}", "FRÅN {} TILL {}"),
        ("använd --size=%dk eller %s/%s.conf", "ANVÄND --size=%dk ELLER %s/%s.conf"),
        ("läs /etc/fstab och $HOME", "$HOME OCH /etc/fstab LÄS"),
        ("  -v, --verbose    visa mer\n", "  -v, --verbose    MER VISA\n"),
        ("en <b>fet stil</b>", "<b>STIL FET</b> EN"),
        ("ett två\ntre fem", "FEM TRE\nTVÅ ETT"),
        ("20 % i år", "ÅR I% 20"),
        (
            "{n, plural, =0 {inget} one {# fil} other {{a} och {b}}} kvar nu",
            "{n, plural, =0 {INGET} one {FIL #} other {{b} OCH {a}}} NU KVAR",
        ),
        ("se https://x.se/a%20bok?q=%s&b nu", "NU https://x.se/a%20bok?q=%s&b SE"),
        ("kör -Wall och -march=x nu", "NU -march=x OCH -Wall KÖR"),
        ("_Spara spara.txt", "spara.txt _SPARA"),
        ("_Öppna fil", "FIL _ÖPPNA"),
        ("Sp&ara nu", "NU SP&ARA"),
        ("ett\u2028två", "TVÅ ETT"),
    ],
)
def test_placeholders_survive_exactly(source, expected):
    assert message(source) == expected


def test_translated_text_never_becomes_a_placeholder():
    assert message("fem procent", saying("5@0 %@1"), ["c-format"]) == "5%%"
    assert message("namn", saying("{x}@0"), ["python-brace-format"]) == "{{x}}"


@pytest.mark.parametrize("sign", "_~&")
def test_a_shortcut_sign_that_the_model_says_is_not_a_second_mark(sign):
    assert message(f"{sign}Språk", saying(f"{sign} Language@0")) == f"{sign}Language"


def test_a_memory_match_is_verbatim():
    memory = Memory([("Läs %s\noch gå.\nSlut.", "Read %s and\nleave. The\nend.")])
    assert message("Läs %s\noch gå.\nSlut.\n", memory=memory) == "Read %s and\nleave. The\nend.\n"


def test_a_catalogue_for_another_language_is_refused():
    with pytest.raises(SmtError, match="into de, but the model translates into en"):
        translate(HEADER.replace(": en", ": de") + CATALOGUE, "po")


def xliff_message(text, model=None, **options):
    xliff = f"<xliff><trans-unit><source>{escape(text)}</source></trans-unit></xliff>"
    return etree.fromstring(translate(xliff, "xliff", model, **options).encode())[0][1].text


@pytest.mark.parametrize("translated", [message, xliff_message])
def test_both_formats_treat_a_message_alike(translated):
    pairs = {"_Öppna fil": "Op_en", "en <b>fet</b> stil": "<i>bold</i>", "Namn:  %s": "Name=%s"}
    for source, target in pairs.items():
        assert translated(f"{source} ", memory=Memory(pairs.items())) == f"{target} "
    assert translated("Sp&ara nu") == "NU SP&ARA"
    assert translated("fem av %s", saying("5@0 %@1 of@1 \ue000@2")) == "5%% of %s"
    assert translated("<b>ett</b>", saying("<i>@0")) == "<b>&lt;i></b>"


def test_a_catalogue_that_is_cut_short_is_reported():
    with pytest.raises(SmtError, match="its last message has no msgstr"):
        translate(HEADER + '\nmsgid "ett"\n', "po")


@pytest.mark.parametrize("share", ["50 %%", "%d %%"])
def test_a_percentage_stays_whole(share):
    assert message(f"fick {share} nu", reversing(), ["c-format"]) == f"NU {share} FICK"
