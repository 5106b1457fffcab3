import csv
import gzip
import io
import json
import re
import shlex
from pathlib import Path

import pytest

from smt.align.models.recipes import MODELS
from tests.evaluate.conftest import write_links

TEXT = ("--text", "test.src", "test.tgt")


@pytest.fixture
def figures(smt):
    def call(*arguments, **options):
        outcome = smt("compare", "--json", *arguments, **options)
        assert outcome.status == 0, outcome.err
        return json.loads(outcome.out)

    return call


@pytest.fixture
def aer(figures):
    return lambda *arguments, **options: figures(*arguments, **options)["systems"][0]["aer"]


@pytest.fixture
def refusal(smt):
    def call(*arguments):
        outcome = smt("compare", *arguments)
        assert (outcome.status, outcome.out) == (2, "")
        return outcome.err

    return call


def test_table_csv_and_json_agree(smt, study, figures):
    found, wanted = sum(map(len, study.good[:40])), sum(map(len, study.gold))
    expected = 100 - 200 * found / (found + wanted)
    good, poor = figures("--gold", "gold", "poor", "good")["systems"]
    assert (good["name"], good["precision"], good["links"]) == ("good", 100, found)
    assert good["aer_low"] < good["aer"] == pytest.approx(expected) and poor["p_value"] < 0.001
    table = smt("compare", "--gold", "gold", "poor", "good").out.splitlines()
    assert f"{expected:.2f}" in table[1] and table[1].endswith("best") and "<0.001" in table[2]
    rows = list(csv.DictReader(io.StringIO(smt("compare", "--gold", "gold", "good", "--csv").out)))
    assert float(rows[0]["aer"]) == pytest.approx(expected, abs=1e-4)
    smt("compare", "--gold", "gold", "good", "-o", "scores.csv")
    assert list(csv.DictReader(io.StringIO(Path("scores.csv").read_text()))) == rows


def test_streamed_and_held_files_score_alike(study, figures):
    for name in ("gold", "good", "poor"):
        Path(name).write_text(Path(name).read_text().replace("0-", "0?", 9) * 600)
    arguments = "--gold", "gold", "good", "poor"
    assert figures(*arguments, "--threads", 3) == figures(*arguments, "--start", 1, "--threads", 1)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: gzip.compress(text.rstrip().encode()),
        lambda text: (text.replace(" ", "\t") + "\n\n").encode(),
    ],
)
@pytest.mark.parametrize("name", ["gold", "poor", "test.src"])
def test_files_as_people_save_them(study, aer, saved, name):
    expected = aer("--gold", "gold", "poor")
    for each in [name, "test.tgt"] if name == "test.src" else [name]:
        Path(each).write_bytes(saved(Path(each).read_text()))
    assert aer("--gold", "gold", "poor") == aer("--gold", "gold", "poor", *TEXT) == expected


def test_reads_a_pipe(study, aer):
    assert aer("--gold", "gold", "-", stdin=Path("poor").read_bytes()) == aer(
        "--gold", "gold", "poor"
    )


@pytest.mark.parametrize("text", [(), TEXT])
@pytest.mark.parametrize("name", ["good", "gold"])
@pytest.mark.parametrize(
    ("spoil", "options"),
    [
        (lambda i, j: (i + 1, j + 1), ["--one-based"]),
        (lambda i, j: (j, i), ["--reversed"]),
        (lambda i, j: (j + 1, i + 1), ["--one-based", "--reversed"]),
    ],
)
def test_the_advice_mends_a_wrong_convention(study, aer, refusal, spoil, options, name, text):
    expected = aer("--gold", "gold", "good")
    write_links(name, [[spoil(*link) for link in pair] for pair in getattr(study, name)[:40]])
    message = refusal("--gold", "gold", "good", *text)
    assert re.search(r"(gold|good), line \d+: ", message)
    advice = shlex.split(re.search(r"give (--[^(\n]+)", message)[1])
    assert advice[::2] == options and (not text or set(advice[1::2]) == {name})
    assert aer("--gold", "gold", "good", *text, *advice) == expected


def test_one_based_links_that_fit_the_text_are_still_refused(study, refusal):
    write_links("short", [[(i + 1, j + 1) for i, j in pair[:-1]] for pair in study.gold])
    assert "give --one-based short" in refusal("--gold", "gold", "short", *TEXT)


def test_links_of_other_sentences_are_refused(study, refusal):
    write_links("other", study.links[40:80])
    assert "probably belong to other sentences" in refusal("--gold", "gold", "other", *TEXT)


def test_a_whole_corpus_is_scored_on_the_golds_lines(study, aer, refusal):
    expected = aer("--gold", "gold", "poor")
    write_links("first", study.poor)
    assert aer("--gold", "gold", "first", *TEXT) == expected
    assert aer("--gold", "gold", "first", "--text", "all.src", "all.tgt") == expected
    write_links("last", study.poor[40:] + study.poor[:40])
    assert "give --start 161" in refusal("--gold", "gold", "last")
    assert aer("--gold", "gold", "last", "--start", 161, *TEXT) == expected
    assert "200 lines, but 201 are needed" in refusal("--gold", "gold", "last", "--start", 162)
    write_links("long-gold", study.links)
    write_links("slipped", [*study.poor[:150], [], *study.poor[150:]])
    assert "line for line" in refusal("--gold", "long-gold", "slipped")
    write_links("absent", study.poor[40:])
    assert "not to be among them" in refusal("--gold", "gold", "absent")


def test_naacl_sentences_are_found_by_number(study, aer, refusal):
    def naacl(path, numbered):
        rows = (f"{n} {i + 1} {j + 1}\n" for n, pair in numbered for i, j in pair)
        Path(path).write_text("".join(rows))

    expected = aer("--gold", "gold", "poor")
    write_links("whole", study.poor)
    naacl("from-1001", zip(range(1001, 1081, 2), study.gold))
    naacl("poor.wa", enumerate(study.poor, 1))
    assert aer("--gold", "from-1001", "poor") == aer("--gold", "from-1001", "whole") == expected
    assert aer("--gold", "gold", "poor.wa", *TEXT) == expected
    naacl("last.wa", enumerate(study.poor[40:] + study.poor[:40], 1))
    assert "give --start 161" in refusal("--gold", "gold", "last.wa")
    assert aer("--gold", "gold", "last.wa", "--start", 161) == expected
    naacl("sample", [(n, study.links[n - 1]) for n in range(3, 200, 7)])
    write_links("right", study.links)
    assert aer("--gold", "sample", "right") == 0
    write_links("gap", [*study.gold[:5], [], *study.gold[6:]])
    naacl("gap.wa", [(n, pair) for n, pair in enumerate(study.gold, 1) if n != 6])
    assert aer("--gold", "gap.wa", "poor") == aer("--gold", "gap", "poor")
    assert aer("--gold", "gold", "gap.wa") == aer("--gold", "gold", "gap") > 0


def test_without_gold_no_sentence_is_passed_over(study, refusal):
    Path("more.wa").write_text("1 1 1\n41 1 1\n")
    assert "pair 41 that is not among the 40 of good" in refusal("good", "more.wa")


def test_links_to_null_count_only_on_request(study, aer):
    Path("g.wa").write_text("1 1 1 S\n1 2 0 S\n1 0 2 P\n")
    Path("a.wa").write_text("1 1 1\n1 0 2\n")
    assert aer("--gold", "g.wa", "a.wa") == 0
    assert aer("--gold", "g.wa", "a.wa", "--nulls") == pytest.approx(25)


def test_real_naacl_gold_equals_its_links(data, aer, refusal):
    naacl, links = data / "formats/naacl", data / "align/sv-en/test.links"
    gold, text = naacl / "test.ensv.naacl", (naacl / "test.sv.naacl", naacl / "test.en.naacl")
    assert "give --reversed" in refusal("--gold", gold, links, "--text", *text)
    assert aer("--gold", gold, "--reversed", gold, links, "--text", *text) == 0
    gold, text = naacl / "trial.wa", ("--text", naacl / "trial.f", naacl / "trial.e")
    arguments = "--gold", gold, "--reversed", gold, data / "align/fr-en/dev.links", *text
    assert "--encoding" in refusal(*arguments)
    assert aer(*arguments, "--encoding", "latin-1") == 0


def test_agreement_without_gold(smt, study, figures):
    Path("a").write_text("0-0 1-1\n0-0 1-1 2-2\n0-0\n")
    Path("b").write_text("0-0 1-1\n0-0 1-2 2-1\n\n")
    Path("s").write_text("a b\n=SUM(A1) <script> c\nd\n")
    Path("t").write_text('x y\n-x "y", \x1b[2J\nz\n')
    summary = figures("a", "b", "--text", "s", "t", "--by-pair", "pairs.csv")
    assert summary["systems"][0]["agreement"] == {"a": 100, "b": pytest.approx(600 / 11)}
    assert [(row["pair"], row["disputed"]) for row in summary["most_disputed"]] == [(2, 4), (3, 1)]
    rows = list(csv.reader(io.StringIO(Path("pairs.csv").read_text())))
    assert rows[2] == ["2", "'=SUM(A1) <script> c", '\'-x "y", \ufffd[2J', "4"]
    table = smt("compare", "a", "b", "--text", "s", "t").out
    assert "54.55" in table and "<script>" in table and "\x1b" not in table


def test_trains_models_on_the_gold_text_and_the_corpus(smt, study, figures):
    arguments = "--gold", "gold", "poor", *TEXT, "--train", "train.src", "train.tgt"
    assert "Training ibm1 on 200 pairs" in smt("compare", *arguments, "--models", "ibm1").err
    systems = {each["name"]: each for each in figures(*arguments, "--models", "all")["systems"]}
    assert set(systems) == {"poor", *MODELS}
    assert systems["hmm"]["aer"] < systems["ibm1"]["aer"] and systems["hmm"]["seconds"] > 0
    assert systems["hmm"]["iterations"][-1]["aer"] == pytest.approx(systems["hmm"]["aer"])
    assert figures("--train", "all.src", "all.tgt", "--models", "ibm1,hmm")["pairs"] == 200


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--gold gold", "nothing to compare"),
        ("good", "give --gold"),
        ("--gold gold good good", "good is given twice"),
        ("--gold gold missing", "cannot read missing"),
        ("--gold gold test.src", "test.src, line 1: 'k"),
        ("--gold gold empty", "empty has 0 lines, but 40 are needed"),
        ("--gold empty good", "no sure links"),
        ("--gold empty empty", "no sure links"),
        ("--gold gold good --text test.src empty", "empty is empty; --text takes"),
        ("--gold gold good --text empty empty", "empty is empty; --text takes"),
        ("good empty", "must match line for line"),
        ("--gold gold good --reversed poor", "name a file that is compared"),
        ("--gold gold good --one-based good", "has position 0"),
        ("--gold gold --models hmm", "give --text"),
        ("--gold gold good --encoder name", "give --text"),
        ("--gold gold good --train missing.sv missing.en", "missing.sv"),
        ("--gold gold --models hmm9 --text test.src test.tgt", "unknown alignment model"),
        ("--gold gold good -o report.html", "give --html report.html"),
        ("--gold gold good --html gold", "one of the inputs"),
        ("--gold gold good --html out -o out", "two outputs"),
        ("--gold gold good --text test.src all.tgt", "must match line for line"),
    ],
)
def test_mistakes(study, refusal, arguments, message):
    Path("empty").touch()
    assert message in refusal(*arguments.split())
