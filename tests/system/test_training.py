"""Which pairs training learns from, and what it says of the others."""

import smt as api
from smt.system.demo import sample


def write_lines(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return path


def test_a_corpus_and_a_dev_set_that_drift_are_put_in_step(smt, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source, target = sample("train.sv")[:900], sample("train.en")[:900]
    source[800], target[800] = "Vi såg en enhörning.", "We saw a unicorn."
    source[850] = target[850]
    write_lines(tmp_path / "a.sv", source[:-1])
    write_lines(tmp_path / "a.en", target[:40] + target[41:])
    write_lines(tmp_path / "dev.sv", sample("train.sv")[901:1051])
    write_lines(tmp_path / "dev.en", sample("train.en")[900:1050])
    outcome = smt("train", "a.sv", "a.en", "--dev", "dev.sv", "dev.en", "-o", "model")
    assert "a.sv and a.en: put 858 pairs back in step" in outcome.err
    assert "dev.sv and dev.en: put 14" in outcome.err
    assert "untranslated: 1 (line 851)" in outcome.err
    assert api.Translator.load("model").translate(source[800:801]) == target[800:801]


def test_sides_of_unequal_length_point_to_pairing(smt, tmp_path):
    files = (
        write_lines(tmp_path / "a.sv", ["Ja.", "Nej."]),
        write_lines(tmp_path / "a.en", ["Yes."]),
    )
    outcome = smt("train", *files, "-o", tmp_path / "model")
    assert outcome.status == 2 and "`smt pair`" in outcome.err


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
