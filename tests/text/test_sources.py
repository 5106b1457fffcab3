"""Every form of corpus gives the same pairs."""

import gzip
import json
import zipfile

import pytest

from smt.runtime.errors import SmtError
from smt.text.corpora.sources import Corpora, read_monolingual, read_parallel

PAIRS = [("ett hus, två bilar", "a house, two cars"), ('"Hej", sa Åsa', '"Hi", said Åsa')]
(SV1, EN1), (SV2, EN2) = PAIRS
QUOTED = [['"' + text.replace('"', '""') + '"' for text in pair] for pair in PAIRS]


def rows(form, pairs=PAIRS):
    return "".join(form.format(*pair, n=n) + "\n" for n, pair in enumerate(pairs, 1))


def escaped(text):
    return text.replace('"', '\\"')


FORMS = {
    "bars.txt": rows("{} ||| {}"),
    "bars.sv-en": rows("{}\t|||  {}"),
    "bare.tsv": rows("{}\t{}"),
    "tabs.txt": rows("{}\t{}"),
    "excel.tsv": rows("{}\t{}", QUOTED),
    "bare.csv": rows("{},{}", QUOTED),
    "typed.csv": "sv, en\n" + rows("{}, {}", QUOTED),
    "semicolons.csv": rows("{};{}", QUOTED),
    "declared.csv": "sep=|\n" + rows("{}|{}", QUOTED),
    "numbered.tsv": rows("{n}\t{}\t1{n}\t{}"),
    "scored.tsv": rows("1e-{n}\t{}\t{}\t2020-01-0{n}T10:00Z"),
    "header.csv": "id,English,note,Svenska\n" + rows("{n},{1},a note {n},{0}", QUOTED),
    "title.csv": "My corpus;;\n\nid;en-GB;sv_SE\n" + rows("{n};{1};{0}", QUOTED),
    "roles.tsv": "Target text\tSource text\n" + rows("{1}\t{0}"),
    "hub.jsonl": "".join(
        json.dumps({"id": "7", "translation": {"en": en, "sv": sv}}) + "\n" for sv, en in PAIRS
    ),
    "memory.tmx": '<tmx><header srclang="en-US"/><body><tu>'
    '<tuv xml:lang="en-US">'
    '<seg>a <bpt i="1">&lt;b&gt;</bpt>house<ept i="1">&lt;/b&gt;</ept>,\ntwo cars</seg></tuv>'
    '<tuv xml:lang="de"><seg>ein Haus</seg></tuv>'
    '<tuv xml:lang="sv-SE"><seg>ett <hi>hus</hi>, två bilar</seg></tuv></tu>'
    f'<tu><tuv lang="SV"><seg>{SV2}</seg></tuv><tuv lang="EN-GB"><seg>{EN2}</seg></tuv></tu>'
    "</body></tmx>",
    "sv.po": 'msgid ""\nmsgstr "Language: sv\\n"\n\n'
    f'msgid "{EN1}"\nmsgid_plural "{escaped(EN2)}"\nmsgstr[0] '
    f'"{SV1}"\nmsgstr[1] "{escaped(SV2)}"\n',
    "terms.tbx": "<martif><text><body>"
    + rows(
        '<termEntry><langSet xml:lang="sv"><tig><term>{}</term></tig></langSet>'
        '<langSet xml:lang="en"><tig><term>{}</term></tig></langSet></termEntry>'
    )
    + "</body></text></martif>",
    "one.xlf": '<xliff><file source-language="en" target-language="sv"><body>'
    + rows("<trans-unit><source>{1}<ph>x</ph></source><target><g>{0}</g></target></trans-unit>")
    + "</body></file></xliff>",
    "two.xliff": '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0"'
    ' srcLang="sv" trgLang="en"><file>'
    + rows("<unit><segment><source>{}</source><target>{}</target></segment></unit>")
    + "</file></xliff>",
}


@pytest.fixture(autouse=True)
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, text=None, encoding="utf-8"):
        (tmp_path / name).write_bytes((FORMS[name] if text is None else text).encode(encoding))
        return name

    return write


def pairs(*files, **options):
    corpus = read_parallel(files, **options)
    return list(zip(corpus.source.lines(), corpus.target.lines()))


@pytest.mark.parametrize("name", FORMS)
def test_each_form(write, tmp_path, name):
    assert pairs(write(name), source="sv", target="en") == PAIRS
    write(name, FORMS[name].replace("\n", "\r\n"), "utf-16")
    assert pairs(name, source="sv", target="en") == PAIRS
    (tmp_path / f"{name}.gz").write_bytes(gzip.compress(FORMS[name].encode("cp1252")))
    assert pairs(f"{name}.gz", source="sv", target="en", encoding="cp1252") == PAIRS


@pytest.mark.parametrize("name", ["bars.txt", "excel.tsv", "title.csv", "hub.jsonl"])
def test_lines_that_end_in_cr_alone(write, name):
    assert pairs(write(name, FORMS[name].replace("\n", "\r")), source="sv", target="en") == PAIRS


def test_a_latin_1_side_beside_a_utf_8_one(write):
    sides = write("a.sv", rows("{0}"), "latin-1"), write("a.en", rows("{1}"))
    with zipfile.ZipFile("both.zip", "w") as archive:
        for side in sides:
            archive.write(side)
    for files in (sides, ["both.zip"]):
        assert pairs(*files, source="sv", encoding="a.sv=latin-1") == PAIRS
        with pytest.raises(SmtError, match=r"a\.en was to be read as .* looks like UTF-8"):
            pairs(*files, source="sv", encoding="latin-1")


def test_an_opus_archive():
    with zipfile.ZipFile("en-sv.txt.zip", "w") as archive:
        for name, form in {
            "X.en-sv.en": "{1}",
            "X.en-sv.sv": "{0}",
            "X.en-sv.ids": "",
            "README": "",
        }.items():
            archive.writestr(name, rows(form))
    assert pairs("en-sv.txt.zip", source="sv") == PAIRS
    assert list(read_monolingual("en-sv.txt.zip", "en").lines()) == [EN1, EN2]
    with pytest.raises(SmtError, match="--source and --target; its choices are en, sv"):
        pairs("en-sv.txt.zip")


def test_several_corpora_take_one_direction(write):
    sides = [write("a.sv", rows("{0}")), write("a.en", rows("{1}"))]
    more = [write("hub.jsonl"), "a.en", "a.sv", write("sv.po")]
    assert pairs(*sides, more=more) == PAIRS * 4
    assert pairs("hub.jsonl", write("two.xliff")) == PAIRS * 2
    assert Corpora(sides, more).languages() == ("sv", "en")
    assert Corpora(["sv.po"]).languages() == ("en", "sv")


def test_columns_by_name_or_number(write):
    table = write("t.csv", "nr,svar,fråga,övrigt\n" + rows("{n},{1},{0},mer {n}", QUOTED))
    assert pairs(table, source="fråga", target="svar") == PAIRS
    assert pairs(write("numbered.tsv"), source="4", target="2") == [pair[::-1] for pair in PAIRS]
    assert Corpora([table], labels=("fråga", "svar")).languages() == (None, None)


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("hub.jsonl", None, {}, "its choices are en, sv"),
        ("memory.tmx", None, {}, "its choices are en-US, de, sv-SE"),
        (
            "header.csv",
            None,
            {"source": "fi"},
            "no language or column 'fi'; its choices are English, Svenska",
        ),
        ("sv.po", None, {"source": "sv", "target": "fi"}, "no language or column 'fi'"),
        ("a.tsv", "a\tb\tc\nd\te\tf\n", {}, "its choices are 1, 2, 3"),
        ("a.csv", "id,en\n1,a\n", {"source": "sv"}, "no language or column 'sv'"),
        ("a.csv", "sv,en\n", {}, "holds no sentences"),
        ("a.sv", "en rad\n", {}, "holds one language"),
        ("a.txt", "a ||| b\nc ||| d\ne\n", {}, r"line 3: no \|\|\|"),
        ("a.txt", "en hund||| a dog\n", {}, r"line 1: \|\|\| needs a space on each side"),
        ("a.csv", 'a,b\nc,d\ne,f\n"g,h\ni,j\n', {}, "line 4: broken quoting"),
        ("a.csv", "sv,en\na,b\nc,d,e\nf,g\n", {}, "row 3: 3 cells where the other rows have 2"),
        ("a.jsonl", '{"sv": "a", "en": "b"}\n[\n', {"source": "sv"}, "line 2: not valid JSON"),
        ("a.tmx", "<tmx><body><tu>", {}, "not well-formed XML"),
        ("a.po", "hej\n", {}, r"not a valid PO file \(line 1\)"),
        ("a.zip", "hej", {}, "no zip archive"),
        ("a.ods", "PK", {}, "save it as XLSX or CSV"),
        ("a.xlsx", "PK", {}, "no zip archive"),
    ],
)
def test_the_message_names_the_cause(write, name, text, options, message):
    with pytest.raises(SmtError, match=message):
        pairs(write(name, text), **options)


def test_pairs_stay_in_step_with_lines(write):
    bars = write("a.txt", "a ||| b ||| c\n\n||| d\n\\||| ||| e\u2028f\n")
    assert pairs(bars) == [("a", "b ||| c"), ("", ""), ("", "d"), ("|||", "e\u2028f")]
    table = write("a.tsv", '"a\t"b\n\nc"\td"\ne\nh\ti\n')
    assert pairs(table) == [('"a', '"b'), ("", ""), ('c"', 'd"'), ("e", ""), ("h", "i")]


@pytest.mark.parametrize(
    ("name", "form"),
    [("a.po", 'msgid "{1}"\nmsgstr "{0}"\n'), ("a.tsv", "{1}\t{0}"), ("a.txt", "{1} ||| {0}")],
)
def test_unnamed_sides_follow_the_languages_asked_for(write, name, form):
    wanted = [("Vi måste minska våra utsläpp.", "We must reduce our emissions.")] * 5
    assert pairs(write(name, rows(form, wanted)), source="sv", target="en") == wanted
    assert pairs(name, source="en")[0] == pairs(name)[0] == wanted[0][::-1]
    if name != "a.txt":
        assert next(iter(read_monolingual(name, "en").lines())) == wanted[0][1]


def test_unreviewed_translations_are_not_learnt(write):
    catalogue = write("a.po", '#, fuzzy\nmsgid "a"\nmsgstr "b"\n\nmsgid "c"\nmsgstr "d"\n')
    assert pairs(catalogue) == [("a", ""), ("c", "d")]


@pytest.mark.parametrize("label", ["sr@latin", "ca-ES-valencia", "ca@valencia", "de_DE.UTF-8@euro"])
def test_a_language_with_a_variant(write, label):
    write("a.po", f'msgid ""\nmsgstr "Language: {label}\\n"\n\nmsgid "a"\nmsgstr "b"\n')
    assert pairs("a.po", source=label[:2], target="en") == [("b", "a")]


def test_streaming(write):
    sides = [write("a", "1\n2\n"), write("b", "3\n4\n")]
    blocks = list(Corpora(sides, [write("c", "5 ||| 6\n")]).stream())
    assert blocks == [[(["1"], ["3"]), (["2"], ["4"])], [(["5"], ["6"])]]
    with pytest.raises(SmtError, match="a has 3 lines but b has 1"):
        list(Corpora([write("a", "1\n2\n3\n"), write("b", "1\n")]).stream())


def test_one_language_of_a_file(write):
    for name in ("memory.tmx", "header.csv", "hub.jsonl", "sv.po"):
        assert list(read_monolingual(write(name), "en").lines()) == [EN1, EN2]
    with pytest.raises(SmtError, match="its choices are en, sv"):
        read_monolingual("hub.jsonl")


def test_real_files(data):
    memory = pairs(data / "formats/omegat.tmx", source="sv", target="en")
    assert len(memory) == (data / "formats/omegat.tmx").read_text("utf-8").count("<tu>")
    assert memory[4] == ("&Om…", "&About...")
    export = data / "formats/tatoeba-export.tsv"
    first = ("I have to go to sleep.", "Jag måste gå och sova.")
    assert pairs(export)[0] == pairs(export, source="en", target="sv")[0] == first
    assert pairs(export, source="sv", target="en")[0] == first[::-1]


def test_an_archive_may_have_a_code_that_only_opus_uses(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
        for extension, text in {"en": "water", "toki": "telo", "xml": "<a/>"}.items():
            archive.writestr(f"Tatoeba.en-toki.{extension}", text)
        archive.writestr("README", "About")
    assert pairs(path, source="toki", target="en") == [("telo", "water")]


def test_lines_of_pairs_are_not_taken_for_one_language(write):
    with pytest.raises(SmtError, match="give one side"):
        read_monolingual(write("pairs.txt", "ja ||| yes\nnej ||| no\n"))
    assert len(read_monolingual(write("art.txt", "one\ntwo\nthree ||| four\n"))) == 3
