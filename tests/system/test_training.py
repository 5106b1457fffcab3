"""Which pairs training learns from, and what it says of the others."""

import pytest

import smt as api
from smt.runtime.job import SERIAL
from smt.system.training import data as training_data


def write_lines(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return path


@pytest.fixture
def sides(data):
    return [
        (data / f"sv-en/train.{side}").read_text("utf-8").split("\n")[:1500]
        for side in ("sv", "en")
    ]


def test_lines_after_a_slip_are_left_out(smt, sides, tmp_path):
    source, target = sides
    source[1200] = "Enhörningen " + source[1200]
    files = write_lines(tmp_path / "a.sv", source), tmp_path / "a.en"
    write_lines(files[1], [*target[:900], *target[901:], "The end."])
    outcome = smt("train", *files, "--system", "word", "-o", tmp_path / "model")
    assert outcome.status == 0
    assert "slip out of step near line 90" in outcome.err and "to 1,500\n" in outcome.err
    known = api.Translator.load(tmp_path / "model").reader.vocabulary.words
    assert "enhörningen" not in map(str.lower, known)


def test_a_corpus_that_is_never_in_step_is_refused(smt, sides, tmp_path):
    source, target = sides
    files = write_lines(tmp_path / "a.sv", ["Rubrik", *source[:-1]]), tmp_path / "a.en"
    write_lines(files[1], target)
    outcome = smt("train", *files, "--system", "word", "-o", tmp_path / "model")
    assert outcome.status == 2
    assert "slip out of step near line 1;" in outcome.err


def test_a_small_corpus_is_never_held_out(sample_corpus, monkeypatch):
    monkeypatch.setattr(training_data, "_LEAST_TO_HOLD_OUT", 1000)
    corrections = api.ParallelCorpus.from_lines(
        *([f"{words} {n}." for n in range(60)] for words in ("Ett fel nr", "A fault no"))
    )
    corpus = corrections.join([corrections, sample_corpus, corrections.reversed()])
    parts = [("first", 60), ("large", len(sample_corpus)), ("last", 60)]
    data = training_data.prepare(corpus, None, [], None, ("sv", "en"), False, True, SERIAL, parts)
    assert data.keep[:60].all() and data.keep[-60:].all()
    assert len(data.dev.sources) >= 30


def test_what_is_left_out_is_named_by_file_and_line(smt, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    good = ["ett hus ||| a house", "en bil ||| a car"]
    write_lines(tmp_path / "main", [*good, "hus ||| ", "ord " * 121 + "||| word", " ||| car"])
    write_lines(tmp_path / "more", ["OK ||| ok", "ja ||| " + "yes " * 30, "ett tak ||| a roof"])
    write_lines(tmp_path / "dev", ["ett tak ||| a roof", "tak ||| "])
    words = "main", "--corpus", "more", "--dev-corpus", "dev", "--system", "word", "-o", "model"
    assert [line for line in smt("train", *words).err.splitlines() if ": left out" in line] == [
        "dev: left out of tuning, empty: 1 (line 2)",
        "main: left out, empty: 2 (lines 3, 5)",
        "main: left out, overlong: 1 (line 4)",
        "more: left out, untranslated: 1 (line 1)",
        "more: left out, mismatched: 1 (line 2)",
        "more: left out, in the dev set: 1 (line 3)",
    ]
