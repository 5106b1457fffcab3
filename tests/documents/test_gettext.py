"""Gettext's grammar, format flags, contexts and plural rules, in PO and MO files."""

import shutil
import struct
import subprocess

import polib
import pytest

from smt.documents import Memory
from smt.formats.bitext.gettext.mo import read_mo
from smt.formats.bitext.gettext.po import read_po
from smt.runtime.errors import SmtError
from tests.documents.fakes import Fake, shouting, translate
from tests.documents.test_messages import message
from tests.fuzzing import fuzz_file

needs_gettext = pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")

ARABIC = "nplurals=6; plural=n<3 ? n : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5;"
RUSSIAN = "nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 ? 1 : 2;"
SINGLE = "nplurals=1; plural=0;"


def header(rule="", language="en", charset="UTF-8"):
    fields = f"Language: {language}\\nContent-Type: text/plain; charset={charset}\\n"
    return f'msgid ""\nmsgstr "{fields}' + f"Plural-Forms: {rule}\\n" * bool(rule) + '"\n\n'


def plural(*forms, singular="en fil"):
    targets = "".join(f'msgstr[{n}] "{form}"\n' for n, form in enumerate(forms))
    return f'#, c-format\nmsgid "{singular}"\nmsgid_plural "%d filer"\n{targets}'


def compiled(text, *options):
    command = ["msgfmt", "--check", "--use-fuzzy", *options, "-o", "-", "-"]
    result = subprocess.run(command, input=text.encode(), capture_output=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def adding(word):
    return Fake(lambda tokens: [(word, None), *((token, n) for n, token in enumerate(tokens))])


def pairs(units):
    return [tuple(row.values()) for row in units.rows]


ADDED = "it's5%{x}$y~"
ESCAPES = [
    ("c", "%s", "it's5%%{x}$y~"),
    ("possible-python", "%(a b)s", "it's5%%{x}$y~"),
    ("no-c", "%s", ADDED),
    ("elixir", "%{a}", ADDED),
    ("python-brace", "{a.b}", "it's5%{{x}}$y~"),
    ("csharp", "{0,-5:N}", "it's5%{{x}}$y~"),
    ("java", "{0,number}", "it''s5%'{'x'}'$y~"),
    ("java-printf", "%,d", "it's5%%{x}$y~"),
    ("qt", "%L1", ADDED),
    ("kde", "%1", ADDED),
    ("sh", "${A}", "it's5%{x}\N{FULLWIDTH DOLLAR SIGN}y~"),
    ("perl-brace", "{a}", "it's5%{ x}$y~"),
    ("php", "%'*10s", "it's5%%{x}$y~"),
    ("boost", "%|1$+5|", "it's5%%{x}$y~"),
    ("ruby", "%<a>5.1f", "it's5%%{x}$y~"),
    ("object-pascal", "%0:s", "it's5%%{x}$y~"),
    ("gcc-internal", "%<-o %s%>", "it's5%%{x}$y~"),
    ("lisp", "~10,'0d", "it's5%{x}$y~~"),
]


@pytest.mark.parametrize(("kind", "directive", "escaped"), ESCAPES)
def test_each_format_has_its_own_directives_and_escapes(kind, directive, escaped):
    flags = [f"{kind}-format"]
    assert message(f"ett {directive} två", flags=flags) == f"TVÅ {directive} ETT"
    assert message(f"ett {directive}", adding(ADDED), flags) == f"{escaped} ett {directive}"


@needs_gettext
def test_gettext_accepts_every_format():
    entry = '#, {}-format\nmsgctxt "{}"\nmsgid "ett {}"\nmsgstr ""\n\n'
    text = "".join(entry.format(kind, kind, directive) for kind, directive, _ in ESCAPES)
    assert compiled(translate(text, "po", adding(ADDED))).count(b"it'") == len(ESCAPES)


@pytest.mark.parametrize(
    ("kind", "source", "expected"),
    [
        ("qt", "från %L1 till %2", "%2 TILL %L1 FRÅN"),
        ("boost", "från %1% till %2%", "%2% TILL %1% FRÅN"),
        ("ruby", "från %{a} till %<b>d", "%<b>d TILL %{a} FRÅN"),
        ("java-printf", "från %1$s till %<d", "FRÅN %1$s TILL %<d"),
        ("java-printf", "ett två%ntre fem", "TVÅ ETT%nFEM TRE"),
        ("lisp", "från ~a till ~s~%", "FRÅN ~a TILL ~s~%"),
        ("java", "se O''Hara och '{'", "'{' OCH O''HARA SE"),
        ("java", "{0,choice,0#ingen fil|1<{0} filer}", "{0,choice,0#FIL INGEN|1<FILER {0}}"),
    ],
)
def test_arguments_change_places_only_where_they_may(kind, source, expected):
    assert message(source, flags=[f"{kind}-format"]) == expected


def test_a_percentage_does_not_become_a_numbered_argument():
    assert message("ett %1", adding("%50"), ["qt-format"]) == "% 50 ett %1"


@pytest.mark.parametrize(
    ("above", "expected"),
    [
        ("#= c-format\n", "#, fuzzy\n#= c-format\n"),
        ("#Tätt\n#:a.c:1\n#,c-format\n", "#Tätt\n#:a.c:1\n#, fuzzy,c-format\n"),
        ('domain "a"\n#, c-format\n', 'domain "a"\n#, fuzzy, c-format\n'),
        ('#= fuzzy, c-format\n#| msgid "b"\n', '#= fuzzy, c-format\n#| msgid "b"\n'),
        (
            '#, fuzzy\n#~| msgid "a"\n#~ msgid "b"\n#~ msgstr "c"\n#, c-format\n',
            '#, fuzzy\n#~| msgid "a"\n#~ msgid "b"\n#~ msgstr "c"\n#, fuzzy, c-format\n',
        ),
    ],
)
def test_comments_and_flags(above, expected):
    output = translate(f'{header()}{above}msgid "ett"\nmsgstr ""\n', "po", adding("5%"))
    lines = [line for line in output.splitlines(True) if not line.startswith("# smt:")]
    assert "".join(lines) == f'{header()}{expected}msgid "ett"\nmsgstr "5%% ett"\n'


def test_strings_as_gettext_reads_them(tmp_path):
    (path := tmp_path / "a.po").write_text('msgid"a" "\\303\\245\\x41\\\n\\t" msgstr\n"\\"b"')
    assert pairs(read_po(path)) == [("aåA\t", '"b')]


def test_a_fault_is_named_by_its_line():
    with pytest.raises(SmtError, match=r"not a valid PO file \(line 5\)"):
        translate(header() + 'msgid "a"\n"b\nmsgstr ""\n', "po")


def test_what_is_left_is_reported(caplog):
    text = '#, fuzzy\nmsgid "a"\nmsgstr "b"\n\nmsgid "translator-credits"\nmsgstr ""\n'
    assert translate(header() + text, "po") == header() + text
    assert "fuzzy translations, left as they are: 1 (line 5)" in caplog.text
    assert "credits, left empty: 1 (line 8)" in caplog.text


def test_each_context_gets_its_own_translation(tmp_path):
    entries = (
        'msgctxt "dörr"\nmsgid "Stäng"\nmsgstr "{}"\nmsgctxt "el"\nmsgid "Stäng"\nmsgstr "{}"\n'
    )
    (path := tmp_path / "a.po").write_bytes(entries.format("Shut", "Turn off").encode())
    output = translate(entries.format("", ""), "po", memory=Memory(pairs(read_po(path))))
    assert [entry.msgstr for entry in polib.pofile(output)] == ["Shut", "Turn off"]


@pytest.mark.parametrize(
    ("rule", "singular", "expected"),
    [
        (ARABIC, "en fil", ["%d FILER", "EN FIL", *["%d FILER"] * 4]),
        (RUSSIAN, "%d fil", ["%d FIL", "%d FILER", "%d FILER"]),
        (RUSSIAN, "en fil", ["%d FILER"] * 3),
        (SINGLE, "en fil", ["%d FILER"]),
        ("nplurals=INTEGER; plural=EXPRESSION;", "en fil", ["EN FIL", "%d FILER"]),
    ],
)
def test_forms_are_filled_by_the_plural_rule(rule, singular, expected):
    output = translate(header(rule) + plural("", "", singular=singular), "po", shouting())
    assert list(polib.pofile(output)[0].msgstr_plural.values()) == expected


@needs_gettext
@pytest.mark.parametrize(("language", "forms"), [("ar", 6), ("pl", 3), ("es", 2), ("ja", 1)])
def test_a_template_gets_the_plural_rule_of_its_language(language, forms):
    model = shouting()
    model.target_language = language
    template = header("nplurals=INTEGER; plural=EXPRESSION;", "", "CHARSET") + plural("", "")
    assert f"nplurals={forms};".encode() in compiled(translate(template, "po", model))


@pytest.mark.parametrize(
    "rule", ["2; plural=n", "2; plural=1/n", "2; plural=exit()", "99; plural=0"]
)
def test_a_faulty_plural_rule_is_refused(rule):
    with pytest.raises(SmtError, match="Plural-Forms"):
        translate(header(f"nplurals={rule};") + plural("", ""), "po")


@pytest.mark.parametrize(
    ("rule", "forms", "expected"),
    [
        (ARABIC, "012345", [("en fil", "1"), ("%d filer", "5")]),
        (RUSSIAN, "012", [("en fil", "0"), ("%d filer", "2")]),
        (SINGLE, "0", [("%d filer", "0")]),
        ("", "01", [("en fil", "0"), ("%d filer", "1")]),
    ],
)
def test_forms_are_paired_by_the_plural_rule(tmp_path, caplog, rule, forms, expected):
    (path := tmp_path / "a.po").write_text(header(rule) + plural(*forms))
    assert pairs(read_po(path)) == expected
    assert ("further plural forms" in caplog.text) == (len(forms) > 2)


@needs_gettext
@pytest.mark.parametrize("order", ["little", "big"])
def test_a_compiled_catalogue_has_the_pairs_of_its_source(tmp_path, order):
    text = header(RUSSIAN, "ru") + plural("%d a", "%d b", "%d c")
    text += (
        'msgctxt "x"\nmsgid "å"\nmsgstr "ö"\n#, c-format\nmsgid "%<PRIu64> a"\nmsgstr "b %<PRIu64>"'
    )
    (tmp_path / "a.po").write_bytes(text.encode())
    (tmp_path / "a.mo").write_bytes(compiled(text, f"--endianness={order}"))
    found = pairs(read_mo(tmp_path / "a.mo"))
    assert found == pairs(read_po(tmp_path / "a.po"))
    assert [source.context for source, _ in found] == ["", "", "x", ""]


@pytest.fixture
def mo(tmp_path):
    catalogue = polib.pofile(header("", "", "ISO-8859-1") + 'msgid "Open"\nmsgstr "Öppna"\n')
    (path := tmp_path / "sv/LC_MESSAGES/a.mo").parent.mkdir(parents=True)
    path.write_bytes(catalogue.to_binary())
    return path


def test_a_compiled_catalogue_has_its_own_charset_and_its_folders_language(mo):
    assert list(read_mo(mo).rows) == [{"en": "Open", "sv": "Öppna"}]


def test_a_damaged_compiled_catalogue_is_refused(mo, tmp_path):
    fuzz_file(lambda path: pairs(read_mo(path)), mo, tmp_path)
    whole = mo.read_bytes()
    for data in whole[:-3], whole[:8] + struct.pack("I", 1 << 31) + whole[12:]:
        mo.write_bytes(data)
        with pytest.raises(SmtError, match="damaged or cut short"):
            read_mo(mo)
