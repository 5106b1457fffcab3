from pathlib import Path

import pytest

LINKS = "0-0 1?2\n\n0-1 2-0\n"
TSV = 'a b\tx y z\t0-0 1?2\nc\tv\t\nNULL " ({\t" |||\t0-1 2-0\n'
NAACL = "1 1 1 S\n1 2 3 P\n3 1 2 S\n3 3 1 S\n"
GIZA = """\
# Sentence pair (2) source length 1 target length 1 alignment score : 0.1
v 
NULL ({ 1 }) c ({ }) 
# Sentence pair (1) source length 2 target length 3 alignment score : 1e-5
x y z 
NULL ({ }) NULL ({ 1 2 }) ({ ({ 3 }) 
"""  # noqa: W291


@pytest.fixture
def convert(smt, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda content, *options: smt("convert", "-", *options, stdin=content.encode())


@pytest.mark.parametrize(
    "content",
    [
        LINKS.replace("?", "p"),
        TSV,
        "source\ttarget\tlinks\n" + TSV.replace("v\t\n", "v\n"),
        "Gold, 2003\n\nsv\ten\tlänkar\n" + TSV.replace("\nc", "\n  \nc"),
        NAACL,
        "# a comment\n\n0003\t3\t1\t0.5\n 1 2 3 p 1e-3\n1 1 1\n3 1 2 S\n3 0 1 S\n",
        "0-0 1?2 ||| -3.5\n ||| -1\n0-1 2-0 ||| -7\n",
        "a b ||| x y z ||| 0-0 1?2 ||| -3\nc ||| v |||  ||| -1\nd e f ||| t u ||| 0-1 2-0 ||| -7\n",
    ],
)
def test_every_format_reads_alike(convert, content):
    assert convert(content).out == LINKS


def test_round_trip_through_every_format(smt, convert):
    assert convert(TSV, "-o", "a.naacl", "--write-text", "s", "t").status == 0
    assert Path("a.naacl").read_text() == NAACL
    assert Path("s").read_text().startswith("<s snum=1> a b </s>\n<s snum=2> c </s>\n")
    assert smt("convert", "a.naacl", "--to", "tsv", "--text", "s", "t").out == TSV


@pytest.mark.parametrize("name", ["a.json", "a.jsonl.gz", "a.CSV", "a.xlsx"])
def test_links_are_not_written_under_another_formats_name(convert, name):
    assert "write .links, .naacl or .tsv" in convert(LINKS, "-o", name).err
    assert not Path(name).exists()
    assert convert(LINKS, "-o", name, "--to", "links").status == 0


def test_a_spreadsheets_quotes_are_undone(convert):
    quoted = '"a "" b"\t"x"\t"0-0"\n" a "\tx\t2-0\n'
    assert convert(quoted, "--to", "tsv").out == 'a " b\tx\t0-0\n" a "\tx\t2-0\n'


def test_a_first_pair_without_a_target_is_not_taken_for_a_title(convert):
    table = convert("source\ttarget\tlinks\na\t\t\nb\tx\t0-0\n", "--to", "tsv").out
    assert convert(table).out == "\n0-0\n"


def test_giza(convert):
    assert convert(GIZA, "--to", "tsv").out == "NULL ({\tx y z\t0-0 0-1 1-2\nc\tv\t\n"
    assert convert(GIZA, "--to", "naacl", "--reversed").out.endswith("1 3 2 S\n2 1 0 S\n")


def test_a_control_character_is_a_giza_word_like_any_other(convert):
    content = "# Sentence pair (1)\nx\nNULL ({ }) \x01 ({ }) \x02a ({ 1 })\n"
    assert convert(content, "--to", "tsv").out == "\x01 \x02a\tx\t1-0\n"


def test_mends_conventions(convert):
    assert convert("1-1 3?2\n", "--one-based", "--reversed").out == "0-0 1?2\n"
    assert "give --one-based\n" in convert("a b\tx y z\t1-1 2-3\n").err
    assert "give --reversed\n" in convert("a b\tx y z\t0-0 2-1\n").err


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (NAACL + "4 1 x\n", "", "line 5: expected a NAACL link"),
        (NAACL + "4 1 70000\n", "", "line 5: expected a NAACL link"),
        (NAACL, "--one-based", "always counts from 1"),
        (GIZA.replace("({ 3 })", "({ 4 })"), "", "line 6: the line above has no word 4"),
        (GIZA[:-8], "", "line 6: expected `NULL"),
        (GIZA * 2, "", "line 7: a second sentence pair 2"),
        (TSV + "stray\n", "", "line 4: expected three columns"),
        ("source\ttarget\tlinks\na\tb\t0:0\n", "", "line 2: '0:0' is not a link"),
        ("source\ttarget\tlinks\n\na\tb\t0-1\n", "", "line 3: the link 0-1 lies outside"),
        ("Gold, 2003\t\t\n" + TSV, "", "line 1 has only a first column"),
        ("\t\t\nGold, 2003\n" + TSV, "", "line 2 has only a first column"),
        ("a\tb\tx\t0-0\n" + TSV, "", "line 1: 'x' is not a link"),
        ("source,target,links\na,x,0-0\n", "", "set off by tabs"),
        (LINKS, "--to tsv", "holds no sentences"),
        (LINKS, "--to xml", "choose from links, naacl, tsv"),
        (TSV, "-o a --write-text a b", "two outputs"),
    ],
)
def test_faults_are_named(convert, content, options, message):
    outcome = convert(content, *options.split())
    assert outcome.status == 2 and message in outcome.err


def test_real_files(smt, data):
    def links(text):
        return [set(line.split()) for line in text.splitlines()]

    for naacl, plain in ("test.ensv.naacl", "sv-en/test.links"), ("trial.wa", "fr-en/dev.links"):
        converted = smt("convert", data / "formats/naacl" / naacl, "--reversed").out
        assert links(converted) == links((data / "align" / plain).read_text())
    rows = smt("convert", data / "formats/giza.A3.final", "--to", "tsv").out.splitlines()
    source, target, first = (cell.split() for cell in rows[0].split("\t"))
    assert (len(rows), len(source), len(target)) == (50, 29, 34)
    assert first[:6] == ["0-0", "1-1", "3-5", "4-2", "4-3", "4-6"]


def test_no_cell_is_a_formula_and_every_token_comes_back(convert):
    sentences = ["=a b", "- x", "'@a", "' - a", '"hej då"', '"=1"', "-5"]
    bars = "".join(f"{sentence} ||| x ||| 0-0 ||| -1\n" for sentence in sentences)
    table = convert(bars, "--to", "tsv").out
    cells = ["'=a b ", "'- x ", "''@a ", "' - a", '"""hej då"""', '\'"=1" ', "-5"]
    assert table == "".join(f"{cell}\tx\t0-0\n" for cell in cells)
    assert convert(table, "--write-text", "s", "t").status == 0
    assert Path("s").read_text("utf-8").splitlines() == sentences


def test_an_apostrophe_that_smt_did_not_add_stays(convert):
    assert convert("'+' går inte\t'=' cannot\t0-0\n", "--write-text", "s", "t").status == 0
    assert [Path(side).read_text("utf-8") for side in "st"] == ["'+' går inte\n", "'=' cannot\n"]


def test_links_in_the_wrong_column_are_reported(convert):
    assert "line 2: 'y' is not a link" in convert("0-0\ta\tx\n0-0\tb\ty\n").err


def test_other_sentences_are_not_taken_for_reversed_ones(convert):
    Path("s").write_text("a b c\n")
    assert "belong to other sentences" in convert("a\tx y\t0-0\n", "--text", "s", "s").err
