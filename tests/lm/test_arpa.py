import math
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smt.formats import lines as line_reader
from smt.lm import load_language_model, save_language_model, train_ngram
from smt.lm.estimation.smoothing import SMOOTHERS
from smt.runtime.errors import SmtError
from smt.text.corpus import Corpus
from smt.text.splitter import CHARACTERS, Splitter
from tests.lm.naive import sentences, texts, zipf_lines

ARPA = """\\data\\
ngram 1=5
ngram 2=2
ngram 3=1

\\1-grams:
-2\t<unk>
-99\t<s>\t-0.5
-1\t</s>
-0.5\tå\t-0.25
-0.75\tb\t-0.125

\\2-grams:
-0.2\t<s> å\t-0.1
-0.3\tå b

\\3-grams:
-0.05\t<s> å b

\\end\\
"""


@pytest.fixture
def load(tmp_path):
    def from_text(text, encoding="utf-8"):
        (tmp_path / "lm.arpa").write_bytes(text.encode(encoding))
        return load_language_model(tmp_path / "lm.arpa")

    return from_text


def log10(model, line):
    return model.score(line) / math.log(10)


def backed_off(path, line):
    """Score by the format's definition."""
    entries = {}
    for row in "".join(line_reader.read_text(path)).splitlines():
        if "\t" in row:
            score, words, *backoff = row.split("\t")
            entries[tuple(words.split())] = float(score), float(*backoff)
    entries.setdefault(("<unk>",), (-100, 0))

    def conditional(ngram):
        if ngram in entries:
            return entries[ngram][0]
        return entries.get(ngram[:-1], (0, 0))[1] + conditional(ngram[1:])

    tokens = ("<s>", *(w if (w,) in entries else "<unk>" for w in [*line.split(), "</s>"]))
    return sum(conditional(tokens[:end]) for end in range(2, len(tokens) + 1))


@pytest.mark.parametrize(
    "text",
    [
        ARPA,
        ARPA.replace("\n", "\r\n"),
        ARPA.replace("\n", " \n"),
        ARPA.replace("\n", "\n\n  "),
        ARPA.replace("\n\n", "\n").rstrip(),
        ARPA.replace("\t", "  "),
        ARPA.replace("ngram ", "ngram  ").replace("=", " =   "),
        ARPA.replace("<unk>", "<UNK>").replace("-0.125", "-1.25E-01").replace("-0.3", "-.3"),
        ARPA.replace("-99", "-inf").replace("<s> å b", "<s> å b\t0"),
        "Made by some toolkit\n# on some day\n" + ARPA + "the end\n",
        "\ufeff" + unicodedata.normalize("NFD", ARPA),
        ARPA.replace("1=5", "1=6").replace("-2\t", "-7\ta\u030a\t-3\n-2\t"),
    ],
)
def test_harmless_layouts(load, text):
    model = load(text)
    assert log10(model, "å b") == pytest.approx(-0.2 - 0.05 - 0.125 - 1)
    assert log10(model, "b å new") == pytest.approx(-1.25 - 0.625 - 2.25 - 1)


def test_a_missing_context_or_suffix_is_supplied(load):
    model = load(ARPA.replace("<s> å b", "b b å"))
    assert log10(model, "b b å b") == pytest.approx(-1.25 - 0.875 - 0.05 - 0.3 - 1.125)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\data\\", "", "has no .data"),
        ("ngram 2=2", "ngram 2=two", "line 3: expected `ngram 2=COUNT`"),
        ("ngram 2=2", "ngram 2=999999999999", "line 17: 2 2-grams .* says 999,999,999,999"),
        ("ngram 2=2", "ngram 2=0", "line 17: 2 2-grams"),
        ("-0.3\t", "0.3\t", "line 15: .* above 0"),
        ("-0.3\t", "-0,3\t", "line 15: .* log probability"),
        ("-0.3\t", "nan\t", "line 15: .* log probability"),
        ("-0.3\tå b", "-0.3\tå", "line 15: .* too few"),
        ("-0.3\tå b", "-0.3\tå b b", "line 15: .* too many"),
        ("-0.1\n", "1e999\n", "line 14: .* backoff"),
        ("-0.1\n", "1e30\n", "line 14: .* backoff is above"),
        ("-0.3\t", f"-0.{'3' * 305}\t", "line 15: .* log probability"),
        ("ngram 3=1", "".join(f"ngram {n}=1\n" for n in range(3, 99)), "the limit is 32"),
        ("ngram 3=1", "".join(f"ngram {n}={2**40}\n" for n in range(3, 33)), "expected .4-grams"),
        ("\\data\\", "\niARPA\n\n\\data\\", "iARPA format; .* compile-lm"),
        ("\\data\\", "mmap lm http://kheafield.com/code\n\0", "binary file of KenLM"),
        ("-0.3\tå b", "-0.3\tå c", "line 15: 'c' is not among"),
        ("\\2-grams:", "\\3-grams:", "line 13: expected .2-grams"),
        ("\\end\\\n", "", "line 19: the file is cut short"),
    ],
)
@pytest.mark.parametrize("block_bytes", [16, 1 << 20])
def test_damage_is_reported_by_line(load, monkeypatch, block_bytes, old, new, message):
    monkeypatch.setattr(line_reader, "BLOCK_BYTES", block_bytes)
    with pytest.raises(SmtError, match=message):
        load(ARPA.replace(old, new))


def test_a_file_cut_anywhere_is_refused(load):
    for end in range(len(ARPA) - 1):
        with pytest.raises(SmtError):
            load(ARPA[:end])


@pytest.mark.parametrize("smoothing", sorted(set(SMOOTHERS) - {"stupid-backoff"}))
@settings(max_examples=10)
@given(lines=texts, other=sentences, order=st.integers(1, 8), prune=st.integers(0, 1))
def test_round_trip(tmp_path, smoothing, lines, other, order, prune):
    corpus, path = Corpus.from_lines(lines), tmp_path / "lm.arpa.gz"
    model = train_ngram(corpus, order, smoothing=smoothing, prune=[0, prune][:order])
    save_language_model(model, path)
    loaded = load_language_model(path)
    assert loaded.sizes == model.sizes
    for line in lines[0], other:
        expected = pytest.approx(max(log10(model, line), -90), abs=1e-4)
        assert max(backed_off(path, line), -90) == expected
        assert max(log10(loaded, line), -90) == expected


def test_markers_in_text_are_ordinary_words(tmp_path):
    line = "<s> NULL </s> \\<s> <unk> <UNK> \\end\\ ||| -1.5 no\u00a0break"
    model = train_ngram(Corpus.from_lines([line]), 3)
    save_language_model(model, tmp_path / "lm.arpa")
    loaded = load_language_model(tmp_path / "lm.arpa")
    assert loaded.vocabulary.words == line.split(" ")
    assert loaded.score(line) == pytest.approx(model.score(line))


@pytest.mark.parametrize("line", ["a red fox", "fox"])
def test_a_character_model_stays_one(tmp_path, line):
    model = train_ngram(Corpus.from_lines([line]), splitter=CHARACTERS)
    save_language_model(model, tmp_path / "lm.arpa")
    loaded = load_language_model(tmp_path / "lm.arpa")
    assert loaded.score("a fox") == pytest.approx(model.score("a fox"))


def test_characters_that_were_split_in_advance_stay_words(tmp_path):
    line = "a <space> r e d <space> f o x"
    model = train_ngram(Corpus.from_lines([line]))
    save_language_model(model, tmp_path / "lm.arpa")
    assert load_language_model(tmp_path / "lm.arpa").score(line) == pytest.approx(model.score(line))
    for_raw_text = load_language_model(tmp_path / "lm.arpa", characters=True)
    assert for_raw_text.score("a red fox") == pytest.approx(model.score(line))


@pytest.mark.parametrize(
    "name",
    ["kenlm-test.arpa", "kenlm-test-nounk.arpa", "irstlm.arpa", "moses-model/europarl.arpa.gz"],
)
def test_other_toolkits_files(data, name):
    model = load_language_model(data / "formats" / name)
    for line in [
        "looking on a little more loin also would consider higher looking",
        "new however new to look a foo bar baz",
        "Musharraf ' s Last Act ? of the european union , it is",
    ]:
        assert log10(model, line) == pytest.approx(backed_off(data / "formats" / name, line))


@pytest.mark.parametrize("order", range(2, 7))
def test_kenlm_scores_our_files_alike(tmp_path, order):
    kenlm = pytest.importorskip("kenlm", reason="needs KenLM's Python module")
    corpus, test = Corpus.from_lines(zipf_lines(300)), zipf_lines(20, 400, seed=1)
    for smoothing in set(SMOOTHERS) - {"stupid-backoff", "maximum-likelihood"}:
        model = train_ngram(corpus, order, smoothing=smoothing, prune=[0, order % 2])
        model.splitter = Splitter("tokens")  # The file then starts with a comment.
        save_language_model(model, tmp_path / "lm.arpa")
        theirs = list(map(kenlm.Model(str(tmp_path / "lm.arpa")).score, test))
        assert [log10(model, line) for line in test] == pytest.approx(theirs, rel=1e-5)
