from pathlib import Path

import pytest

from smt.compat.atools import atools
from smt.evaluate import compare_links, convert_links, score_files, text_summary
from smt.formats.links.files import read_alignments
from tests.evaluate.test_convert import LINKS, NAACL, TSV
from tests.fuzzing import fuzz_file

SAMPLES = {
    "links": LINKS,
    "scored": "0-0 1?2 ||| -3.5\n ||| -1\n0-1 2-0 ||| -7\n",
    "forced": TSV.replace("|||", "u").replace("\t", " ||| ").replace("\n", " ||| -3\n"),
    "tsv": "source\ttarget\tlinks\n" + TSV,
    "naacl": "# gold\n" + NAACL + "2 0 1 P 0.5\n",
    "giza": "# Sentence pair (2)\nv\nNULL ({ 1 }) c ({ })\n"
    "# Sentence pair (1)\nx y z\nNULL ({ }) a ({ 1 2 }) b ({ 3 })\n"
    "# Sentence pair (3)\nt u\nNULL ({ }) d ({ 2 }) e ({ }) f ({ 1 })\n",
}


@pytest.fixture(autouse=True)
def samples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in SAMPLES.items():
        Path(name).write_text(content)
    for name, lines in ("source", ["a b", "c", "d e f"]), ("target", ["x y z", "v", "t u"]):
        Path(name).write_text("".join(f"<s snum={n}> {s} </s>\n" for n, s in enumerate(lines, 1)))


@pytest.mark.parametrize("name", SAMPLES)
def test_what_is_read_is_written_back_the_same(name, tmp_path):
    def use(path):
        read = read_alignments(path).links
        for form in "naacl", "links":
            convert_links(path, "written", to=form)
            again = read_alignments("written").links
            assert (again.source.tolist(), again.target.tolist()) == (
                read.source.tolist(),
                read.target.tolist(),
            )

    fuzz_file(use, name, tmp_path)


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    "compared",
    [
        lambda path: score_files([path], "links"),
        lambda path: compare_links(["naacl"], gold=path, nulls=True),
        lambda path: compare_links({"a": path, "b": "naacl"}),
    ],
)
def test_comparing(name, compared, tmp_path):
    fuzz_file(lambda path: text_summary(compared(path)), name, tmp_path, cases=40)


def test_numbered_text(tmp_path):
    def use(path):
        str(compare_links(["naacl"], gold="links", text=(path, "target")).grid(1))
        convert_links("naacl", "written", to="tsv", text=(path, "target"))

    fuzz_file(use, "source", tmp_path)


@pytest.mark.parametrize("files", [("display",), ("grow-diag-final", "links")])
def test_atools(files, tmp_path):
    fuzz_file(lambda path: list(atools(files[0], path, *files[1:])), "links", tmp_path)
