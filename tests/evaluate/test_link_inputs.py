import json
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("both").write_text("a b ||| x y\n" * 20)
    Path("links").write_text("0-0 1-1\n" * 20)


def test_rwth_gold_is_read(smt):
    Path("gold").write_text("SENT: 0\nS 0 0\nP 1 2\n\nSENT: 1\n\nSENT: 2\nS 3 0\n")
    assert smt("convert", "gold").out == "0-0 1?2\n\n3-0\n"


@pytest.mark.parametrize(
    "text",
    [
        "SENT: 0\nSENT: 2\n",
        "SENT: 0\nS 1\n",
        "SENT: 0\nS 1 70000\n",
        *(
            '{"source": [], "target": [], "links": []}\n' + line
            for line in [
                "[]",
                '{"source": "a", "target": ["x"], "links": []}',
                '{"source": ["a b"], "target": ["x"], "links": []}',
                '{"source": ["a"], "target": ["x"], "links": [[0, -1]]}',
                '{"source": ["a"], "target": ["x"]',
            ]
        ),
    ],
)
def test_a_faulty_line_is_named(smt, text):
    Path("bad").write_text(text)
    status, _, message = smt("convert", "bad")
    assert status == 2
    assert "bad, line 2: expected" in message


@pytest.mark.parametrize(
    "arguments",
    [
        "links --text both",
        "--text both links",
        "links --text both both",
        "links --text both -o -",
        "links --text=both",
    ],
)
def test_the_text_may_be_one_bilingual_file(smt, arguments):
    assert smt("convert", "--to", "tsv", *arguments.split()).out == "a b\tx y\t0-0 1-1\n" * 20


def test_gold_pairs_with_links_out_of_range_can_be_left_out(smt):
    arguments = "compare", "links", "--gold", "gold", "--text", "both", "--json"
    Path("gold").write_text("0-0 1-1\n" * 18 + "0-1 5-1\n0-0 1-1\n")
    assert "--skip-misfits" in smt(*arguments).err
    _, out, err = smt(*arguments, "--skip-misfits")
    assert "out of range: 1 (pair 19)" in err
    assert json.loads(out)["pairs"] == 19
    Path("gold").write_text("1-1 2-2\n" * 20)
    assert "--one-based" in smt(*arguments, "--skip-misfits").err
