import json
import math
import shutil
import subprocess
from pathlib import Path

import pytest

from smt.align import Aligner
from smt.formats.links.links import Links
from smt.formats.links.pharaoh import format_links
from smt.formats.models.dictionaries import LinkedWords, format_tsv
from tests.align.corpora import cipher, corpus_of, noise

PAIRS, GOLD = cipher(300)
LINES = [f"{' '.join(source)} ||| {' '.join(target)}\n" for source, target in PAIRS]
EXPECTED = format_links(Links.of(GOLD)).decode()


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("both", *LINES)
    write("both.tsv", *(line.replace(" ||| ", "\t") for line in LINES))
    for side, name in enumerate(["left", "right"]):
        write(name, *(" ".join(pair[side]) + "\n" for pair in PAIRS))


def write(name, *lines):
    Path(name).write_text("".join(lines), "utf-8")


def read(name):
    return Path(name).read_text("utf-8").splitlines()


@pytest.mark.parametrize("inputs", [["left", "right"], ["both"], ["both.tsv"], ["-"]])
def test_every_form_of_input_gives_the_links_of_the_api(smt, inputs):
    status, out, err = smt("align", *inputs, stdin="".join(LINES).encode())
    corpus = corpus_of(PAIRS)
    assert (status, out) == (0, format_links(Aligner.train(corpus).align(corpus)).decode())
    assert err.count("log-likelihood per word") == 6


def test_a_loaded_model_repeats_the_training_run(smt, monkeypatch):
    write(
        "both", *LINES, " ||| lonely\n", "\n", "NULL <s> ||| <eps> |||\n", "a " * 1201 + "||| b\n"
    )
    first = smt("align", "both", "--save", "model", "--json")
    monkeypatch.setattr("smt.formats.lines.BLOCK_BYTES", 4000)
    second = smt("align", "both", "--load", "model", "--json")
    assert second.out == first.out
    for outcome in first, second:
        assert "both: left out, empty: 2 (lines 301, 302)\n" in outcome.err
        assert "both: left out, overlong: 1 (line 304)\n" in outcome.err
    records = [json.loads(line) for line in first.out.splitlines()]
    assert [bool(record["links"]) for record in records[300:]] == [False, False, True, False]
    assert records[0]["source"] == PAIRS[0][0]
    assert records[0]["links"] == [list(link) for link in GOLD[0]]
    assert len(records[0]["confidences"]) == len(GOLD[0])
    assert smt("align", "-", "--load", "model")[:2] == (0, "")


def test_pairs_without_links_are_named_in_their_own_files(smt):
    write("more.tsv", "source\ttarget\n", "a\tb\n", "c\t\n")
    write("last", "a ||| \n")
    err = smt("align", "left", "right", "--corpus", "more.tsv", "--corpus", "last").err
    assert "more.tsv: left out, empty: 1 (pair 2)\n" in err
    assert "last: left out, empty: 1 (line 1)\n" in err
    assert "right: left out" not in err


def test_keep_drops_misaligned_pairs(smt):
    wrong = [f"{' '.join(PAIRS[n][0])} ||| {' '.join(PAIRS[n + 9][1])}\n" for n in range(10)]
    write("both", *LINES, *wrong)
    outcome = smt("align", "both", "--keep", "kept", "--scores", "scores", "-o", "links")
    assert read("kept") == [line.strip() for line in LINES]
    assert "Kept 300 pairs" in outcome.err
    assert "both: left out, scoring under 0: 10 (lines 301, 302, 303, 304, 305, …)" in outcome.err
    assert len(read("scores")) == len(read("links")) == 310


def test_raw_text_is_tokenised_for_links_but_kept_as_written(smt):
    write("both", *(line.replace(" |||", "! |||").replace("\n", "!\n") for line in LINES))
    out = smt("align", "both", "--tokenize", "--keep", "kept").out
    last = len(GOLD[0])
    assert out.splitlines()[0] == f"{EXPECTED.splitlines()[0]} {last}-{last}"
    assert read("kept") == read("both")


def test_dictionaries(smt):
    write("both", *["hund ||| dog\n"] * 7, *["hund ||| NULL\n"] * 3, "hund ||| \n")
    options = "--tsv", "words.tsv", "--moses-lex", "lex", "--fast-align-table", "table"
    assert smt("align", "both", "--model", "diagonal", *options).status == 0
    assert read("words.tsv")[1:] == ["hund\tdog\t0.7\t1\t7", "hund\tNULL\t0.3\t1\t3"]
    assert read("lex.f2e") == ["dog hund 0.7000000", "\\NULL hund 0.3000000"]
    assert read("lex.e2f")[0] == "hund dog 1.0000000"
    given, word, logarithm = read("table")[0].split("\t")
    assert (given, word) == ("hund", "dog")
    assert float(logarithm) == pytest.approx(math.log(0.7), abs=0.05)


def test_a_written_dictionary_serves_as_a_prior(smt):
    smt("align", "both", "--tsv", "words.tsv")
    swapped = next(n for n, links in enumerate(GOLD) if links[0] != (0, 0))
    write("one", LINES[swapped])
    _, out, err = smt("align", "one", "--dictionary", "words.tsv")
    assert f"with words of this corpus: {len(GOLD[swapped])} of " in err
    assert out.splitlines() == [EXPECTED.splitlines()[swapped]]


def test_a_dictionary_starts_with_the_commonest_word(smt):
    write("both", "katt ||| cat\n", "hund ||| hound\n", *["hund ||| dog\n"] * 3)
    smt("align", "both", "--model", "diagonal", "--tsv", "words.tsv")
    assert [row.split("\t")[1] for row in read("words.tsv")[1:]] == ["dog", "hound", "cat"]


def test_raw_text_is_noticed(smt):
    assert "--tokenize" not in smt("align", "both").err
    write("both", *["Да, конечно. ||| Yes, of course.\n"] * 3)
    assert "--tokenize" in smt("align", "both").err


def test_a_table_that_cannot_fit_is_refused_before_the_first_pass(smt, monkeypatch):
    pairs = noise(size=2000, words=3000, longest=30)
    write("both", *(f"{' '.join(source)} ||| {' '.join(target)}\n" for source, target in pairs))
    size = next(Aligner.steps(corpus_of(pairs), "ibm1")).aligner.parameters.levels[0].nbytes
    command = "align", "both", "--model", "ibm1", "--iterations", 1, "--memory", "512M"
    monkeypatch.setattr("smt.runtime.memory._INTERPRETER", (512 << 20) - int(1.1 * size))
    assert smt(*command).status == 0
    monkeypatch.setattr("smt.runtime.memory._INTERPRETER", (512 << 20) - int(0.9 * size))
    monkeypatch.delattr("smt.align.training.em._iterate")
    status, _, err = smt(*command)
    assert status == 2 and "needs about 513M" in err and "--prune" in err


def test_words_stay_text_in_a_spreadsheet():
    rows = format_tsv(
        [LinkedWords("=1+1", '"', 1, 1, 2), LinkedWords("-5", "-", 1, 1, 2)]
    ).splitlines()
    assert rows[1:] == [b'\'=1+1\t""""\t1\t1\t2', b"-5\t-\t1\t1\t2"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("align left both.tsv", "holds one language"),
        ("align both -o both", "one of the inputs"),
        ("align both --keep both", "one of the inputs"),
        ("align both -o x --scores x", "two outputs"),
        ("align both --scores -", "two outputs"),
        ("align both --save left", "not a model"),
        ("align both --load nowhere", "no model"),
        ("align both --load x --model hmm", "without training"),
        ("align both --model ibm7", "unknown alignment model"),
        ("align both --links best", "unknown way"),
        ("align both --iterations 0", "at least 1"),
        ("align both --dictionary words.tsv", "--tsv writes one"),
        ("align both --dictionary /dev/null", "no entries"),
        ("align both --min-score 1", "only to --keep"),
        ("align both --keep x --min-score nan", "must be a number"),
        ("fast-align -i both -t 0 -p x", "-t must"),
        ("fast-align -i both -p both", "one of the inputs"),
        ("fast-align -i both -q 1", "-q must"),
        ("fast-align -i both -f left", "left, line 1"),
    ],
)
def test_mistakes_are_refused_before_any_work(smt, arguments, message):
    status, out, err = smt(*arguments.split())
    assert (status, out) == (2, "")
    assert message in err and "pass" not in err
    assert read("both") == [line.strip() for line in LINES]


def test_fast_align_orders_links_by_the_generated_word(smt):
    assert smt("fast-align", "-i", "both", "-dvr").out == EXPECTED
    assert smt("fast-align", "-i", "both", "-dvr", "-t", "0").out == EXPECTED
    by_target = Links.of(sorted(links, key=lambda link: link[1]) for links in GOLD)
    assert smt("fast-align", "-i", "both", "-d", "-v").out == format_links(by_target).decode()


def test_fast_align_forces_alignments_with_its_own_table(smt):
    lines = [f"{' '.join(source)} ||| {' '.join(target)}\n" for source, target in noise()]
    write("both", *lines)  # No entry of its table is small enough to be pruned.
    trained = smt("fast-align", "-i", "both", "-d", "-o", "-s", "-p", "table", "-t", "-20")
    ratio, tension = (line.split()[-1] for line in trained.err.splitlines()[-2:])
    options = "-d", "-T", tension, "-m", ratio, "-f", "table"
    forced = smt("fast-align", "-i", "-", *options, stdin="".join(lines).encode())
    for line, before, after in zip(
        lines, trained.out.splitlines(), forced.out.splitlines(), strict=True
    ):
        (links, score), (*sides, again, rescored) = (
            [field.strip() for field in each.split("|||")] for each in (before, after)
        )
        assert (sides, again) == (line.strip().split(" ||| "), links)
        assert float(rescored) == pytest.approx(float(score), abs=0.001)


def test_fast_align_scores_by_the_published_formula(smt):
    write("table", f"a\tx\t{math.log(0.5)}\n", f"<eps>\tx\t{math.log(0.1)}\n")
    out = smt("fast-align", "-i", "-", "-f", "table", stdin=b"b a ||| x new\n").out
    *start, score = out.split(" ||| ")
    assert start == ["b a", "x new", "1-0"]
    expected = math.log(2.05**2 * math.exp(-2.05) / 2 * (0.6 / 3) * 1e-9)
    assert float(score) == pytest.approx(expected, abs=1e-3)


def test_fast_align_reads_reserved_words_blank_lines_and_repeated_rows(smt):
    write("table", "a x -1\r\n\n", "\\<eps>\tx\t-2\n", "  a x -9e0 \n", "b x -inf")
    out = smt("fast-align", "-i", "-", "-f", "table", stdin=b"a <eps> b ||| x\n").out
    assert out.split(" ||| ")[2] == "1-0"


@pytest.mark.skipif(not shutil.which("fast_align"), reason="needs fast_align on PATH")
@pytest.mark.parametrize("flags", ["-d -v", "-d -r", "-N -T 6", "-I 3"])
def test_fast_align_agrees_with_the_original(smt, data, flags):
    sides = (read(data / "align" / "es-en" / f"train.{side}") for side in ("src", "en"))
    write("both", *(f"{source} ||| {target}\n" for source, target in zip(*sides)))
    arguments = ["-i", "both", *flags.split()]
    theirs = subprocess.run(["fast_align", *arguments], capture_output=True, text=True, check=True)
    one, other = (
        {(number, link) for number, line in enumerate(out.splitlines()) for link in line.split()}
        for out in (theirs.stdout, smt("fast-align", *arguments).out)
    )
    assert len(one & other) > 0.95 * len(one | other)


def test_a_model_of_raw_text_tokenises_what_it_aligns(smt, tmp_path):
    (text := tmp_path / "text").write_text("Ja, tack. ||| Yes, thanks.\nJa. ||| Yes.\n" * 5)
    trained = smt("align", text, "--tokenize", "--save", tmp_path / "model")
    assert "3-3" in trained.out
    assert smt("align", text, "--load", tmp_path / "model").out == trained.out
