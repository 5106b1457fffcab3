"""Files, folders and pipes."""

import gzip
import io
import json
import subprocess
import sys

import pytest

from smt.documents import DocumentTranslator, Memory
from smt.runtime.errors import SmtError
from smt.system.settings import Settings
from smt.text.corpora.pairs import read_pairs
from tests.documents.fakes import reversing, saying


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "a.txt": "en sak\n",
        "b.sv": "två saker\n",
        "sub/c.html": "<p>tre ting",
        "d.css": "p {}",
    }
    for name, text in files.items():
        (path := tmp_path / "in" / name).parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8")
    return tmp_path


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


def test_one_bad_file_does_not_stop_a_folder(folder):
    (folder / "in/bad.xlf").write_text("<xliff>")
    (folder / "in/old.txt").write_bytes(b"p\xe5\n")
    failures = DocumentTranslator(reversing()).translate_files(["in"], "out")
    assert sorted(failures) == ["in/bad.xlf", "in/old.txt"]
    assert "--encoding" in failures["in/old.txt"]
    assert contents(folder / "out") == {
        "a.txt": "SAK EN\n",
        "b.sv": "SAKER TVÅ\n",
        "sub/c.html": "<p>TING TRE",
    }


def test_content_decides_the_format(folder):
    (folder / "in/page.txt").write_text("<!DOCTYPE html><p class=a>en sak")
    (folder / "in/film.dat").write_text("WEBVTT\n\n00:01.000 --> 00:02.000\nen sak\n")
    (folder / "in/menu.txt").write_text('{"a": "en sak"}')
    documents = DocumentTranslator(reversing())
    [failure] = documents.translate_files(["in"], "out").values()
    assert "menu.txt is JSON" in failure
    assert "--format text" in failure
    assert contents(folder / "out")["page.txt"] == "<!DOCTYPE html><p class=a>SAK EN"
    assert contents(folder / "out")["film.dat"].endswith(" --> 00:02.000\nSAK EN\n")
    assert documents.translate_files(["in/menu.txt"], "forced", format="text") == {}


def test_standard_input_is_known_by_its_content(folder, monkeypatch):
    def translate(data):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
        DocumentTranslator(reversing()).translate_files(["-"], "out")
        return (folder / "out").read_bytes()

    assert translate(b"<p id=a>en sak</p>\n") == b"<p id=a>SAK EN</p>\n"
    assert translate("en sak\n".encode("utf-32")) == b"SAK EN\n"
    with pytest.raises(SmtError, match="standard input is XML"):
        translate(b"<root><data><value>en sak</value></data></root>")


def test_a_folder_follows_links_and_names_what_it_passes_over(folder, caplog):
    (folder / "more").mkdir()
    (folder / "more/e.txt").write_text("en sak\n")
    (folder / "in/.notes").write_text("en sak\n")
    (folder / "in/linked").symlink_to(folder / "more", target_is_directory=True)
    (folder / "more/back").symlink_to(folder / "in", target_is_directory=True)
    assert DocumentTranslator(reversing()).translate_files(["in"], "out") == {}
    assert sorted(contents(folder / "out")) == ["a.txt", "b.sv", "linked/e.txt", "sub/c.html"]
    for place in ".notes", "d.css", "linked/back":
        assert f"passed over: 1 ({place})" in caplog.text


def test_a_table_whose_row_numbers_have_no_heading():
    table = b'"sv"\t"pris"\n"1"\t"en sak"\t3\n'
    assert b"\n1\tSAK EN\t3" in DocumentTranslator(reversing()).translate_bytes(table, "tsv")


def test_text_files_can_share_an_output(folder):
    DocumentTranslator(reversing()).translate_files(["in/a.txt", "in/b.sv"], "out.en.gz")
    assert gzip.decompress((folder / "out.en.gz").read_bytes()).decode() == "SAK EN\nSAKER TVÅ\n"


@pytest.mark.parametrize(
    ("inputs", "output", "options", "message"),
    [
        (["in"], "in", {}, "one of the inputs"),
        (["in/a.txt"], "in", {}, "one of the inputs"),
        (["in/a.txt"], "link.txt", {}, "one of the inputs"),
        (["in/a.txt"], "in/b.sv", {"protect": ["in/b.sv"]}, "one of the inputs"),
        (["in/a.txt", "in"], "out", {}, "would both be written"),
        (["in/a.txt"], "in/sub/c.html", {"protect": ["in/sub"]}, "one of the inputs"),
        (["in"], None, {}, "name a folder"),
        (["in"], "in/d.css", {}, "not a folder"),
        (["in/a.txt"], "x.tsv", {"bilingual": "x.tsv"}, "twice"),
        (["in/a.txt"], "x", {"bilingual": "x.doc"}, "must end in .tsv, .tmx or .html"),
        (["in/a.txt"], "x", {"format": "pdf"}, "the choices are text, srt"),
        (["in/sub/c.html"], "x.docx", {}, "the translation is html"),
        (["in/a.txt"], "x.pdf", {}, "the translation is text"),
        (["memory.tmx"], "x", {}, "is a TMX memory, which cannot be translated"),
        (["report.pdf"], "x", {}, "is a PDF document, .* save it as DOCX"),
    ],
)
def test_refusals_change_nothing(folder, inputs, output, options, message):
    (folder / "link.txt").symlink_to("in/a.txt")
    before = contents(folder)
    with pytest.raises(SmtError, match=message):
        DocumentTranslator(reversing()).translate_files(inputs, output, **options)
    assert contents(folder) == before


@pytest.mark.parametrize("name", ["review.tsv", "review.tmx"])
def test_a_bilingual_file_serves_as_a_memory(folder, name):
    DocumentTranslator(saying('=1 <"x">')).translate_files(["in/a.txt"], "first", bilingual=name)
    if name == "review.tsv":
        assert (folder / name).read_text().split("\n")[1].startswith('en sak\t"\'=1 <""x"">"\t')
    memory = Memory(read_pairs(name, "sv", "en"))
    assert (
        DocumentTranslator(reversing(), memory=memory).translate_bytes(b"en sak") == b'=1 <"x">\n'
    )


def test_the_bilingual_file_may_go_into_the_new_folder(folder):
    DocumentTranslator(reversing()).translate_files(["in/sub"], "out", bilingual="out/all.tsv")
    assert "\ntre ting\tTING TRE\t" in contents(folder / "out")["all.tsv"]


def test_json_and_nbest_take_each_line_whole():
    text = "Hej du. En okänd.\nSlut\n".encode()
    first, _ = DocumentTranslator(reversing(), json=True).translate_bytes(text).splitlines()
    record = json.loads(first)
    assert record["text"] == "OKÄND EN. DU HEJ."
    assert [record["source_tokens"][n] for n in record["unknown"]] == ["okänd"]
    assert record["translations"][0]["links"][0] == [4, 0]
    listed = DocumentTranslator(reversing(), Settings(nbest=2)).translate_bytes(text).decode()
    assert listed.splitlines()[2:] == ["1 ||| SLUT ||| lm= -3 ||| -1.5"] * 2
    with pytest.raises(SmtError, match="for plain text"):
        DocumentTranslator(reversing(), json=True).translate_bytes(b"<p>x", "html")


PROMPT = """
import sys
from smt.documents import DocumentTranslator
from tests.documents.fakes import reversing
DocumentTranslator(reversing()).translate_files(["-"])
print(sorted({"lxml", "polib", "markdown_it", "turbohtml"} & set(sys.modules)))
"""


def test_a_pipe_is_answered_line_by_line_and_imports_no_parser(request):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": request.config.rootpath}
    with subprocess.Popen([sys.executable, "-c", PROMPT], bufsize=0, **pipes) as process:
        for line, answer in [(b"a\n", b"A\n"), (b"\n", b"\n"), (b"en sak\n", b"SAK EN\n")]:
            process.stdin.write(line)
            assert process.stdout.readline() == answer
        assert process.communicate()[0] == b"[]\n"
