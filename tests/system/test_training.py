"""What training does with a corpus whose sides slip out of step."""

import pytest

import smt as api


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
