"""A new user's first jobs, as the README gives them, each command in a process of its own.

CI also runs this file on the built wheel: with the lowest declared versions, and under Wine. So it
imports nothing from smt, needs no shell, and reaches every required library.
"""

import gzip
import json
import shlex
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener
from xml.etree import ElementTree

import openpyxl
import pytest

SAMPLE = Path(__file__).parents[1] / "corpora/sample"
SMT = [sys.executable, "-m", "smt"]
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
CHAPTER = 100

# Swedish, English with its entities, and the right links.
FIVE = [
    ("Tom bor i Sverige .", "Tom/PER lives in Sweden/LOC .", "0-0 1-1 2-2 3-3 4-4"),
    ("Jag har en hund .", "I have a dog .", "0-0 1-1 2-2 3-3 4-4"),
    ("I dag läser Anna en bok .", "Today Anna/PER reads a book .", "1-0 2-2 3-1 4-3 5-4 6-5"),
    ("Vi bor i Stockholm .", "We live in Stockholm/LOC .", "0-0 1-1 2-2 3-3 4-4"),
    ("Nu har Tom en bil .", "Now Tom/PER has a car .", "0-0 1-2 2-1 3-3 4-4 5-5"),
]


def smt(line):
    done = subprocess.run(
        [*SMT, *shlex.split(line)], input="", capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    assert "Warning:" not in done.stderr  # Such as a library's, about a call that is going away.
    return done.stdout


def read(path):
    return Path(path).read_text("utf-8")


def write(path, lines):
    Path(path).write_text("".join(f"{line}\n" for line in lines), "utf-8")


def write_docx(path, paragraphs):
    body = "".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in paragraphs)
    with zipfile.ZipFile(path, "w") as archive:
        xml = f'<w:document xmlns:w="{WORD}"><w:body>{body}</w:body></w:document>'
        archive.writestr("word/document.xml", xml)


def read_docx(path):
    with zipfile.ZipFile(path) as archive:
        root = ElementTree.fromstring(archive.read("word/document.xml"))
    return ["".join(paragraph.itertext()) for paragraph in root.iter(f"{{{WORD}}}p")]


@pytest.fixture(scope="module", autouse=True)
def desk(tmp_path_factory):
    """The working folder: a corpus, the same as old documents, and five annotated pairs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("mitt skrivbord på ön"))
        Path("old").mkdir()
        for language in ("sv", "en"):
            write(f"corpus.{language}", lines := read(SAMPLE / f"train.{language}").splitlines())
            for start in range(0, len(lines), CHAPTER):
                write_docx(f"old/Översikt {start}_{language}.docx", lines[start : start + CHAPTER])
        Path("old/Thumbs.db").write_bytes(bytes(64))
        swedish, english, links = zip(*FIVE)
        write("five.sv", swedish)
        write("five.en", (" ".join(w.split("/")[0] for w in line.split()) for line in english))
        write("gold.links", links)
        yield


@pytest.fixture(scope="module")
def translator(desk):
    smt("train old --source sv --target en -o sv-en")


def test_old_documents_give_a_translated_document_and_a_review_page(translator):
    write_docx(
        "rapport.docx", ["Var är stationen?", "Jag har 1 250 böcker.", "Vi har en kvastfening."]
    )
    smt("translate sv-en rapport.docx -o report.docx --tm old --bilingual review.html")
    question, number, unknown = read_docx("report.docx")
    assert (question, number) == ("Where is the station?", "I have 1,250 books.")
    assert "kvastfening" in unknown
    assert "Var är stationen?" in read("review.html") and question in read("review.html")


@contextmanager
def serving(model):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*SMT, "serve", model, "--port", "0"], **pipes) as server:
        try:
            address = server.stdout.readline().strip()

            def ask(path, **form):
                data = urlencode({"source": "sv", "target": "en"} | form).encode() if form else None
                with build_opener(ProxyHandler({})).open(address + path, data) as answer:
                    return answer.read().decode()

            yield ask
        finally:
            server.kill()


def test_a_correction_through_the_server_is_used_at_once_and_kept(translator):
    with serving("sv-en") as ask:
        assert "<textarea" in ask("/")
        assert "a dog" in ask("/translate", q="Vi har en hund.", source="auto")
        assert json.loads(ask("/suggest", q="Jag har en hund.", s="I have a hound."))["success"]
        assert "a hound" in ask("/translate", q="Vi har en hund.")
    write("hund.txt", ["Vi har en hund."])
    assert smt("translate sv-en hund.txt") == "We have a hound.\n"
    smt("forget sv-en 1")
    assert smt("translate sv-en hund.txt") == "We have a dog.\n"


def test_five_pairs_are_aligned_and_their_labels_projected():
    smt("align corpus.sv corpus.en --tokenize -o links --tsv dictionary.tsv --save aligner")
    assert "\nhund\tdog\t" in read("dictionary.tsv")
    found = smt("align five.sv five.en --load aligner").splitlines()
    assert len(found) == 5 and found[:2] == [links for *_, links in FIVE[:2]]
    for name, side in {"sv.bio": 0, "en.bio": 1}.items():
        rows = (word for pair in FIVE for word in [*pair[side].split(), ""])
        tagged = (row.replace("/", "\tB-") if "/" in row else row and f"{row}\tO" for row in rows)
        write(name, tagged)
    smt("project en.bio sv.bio --load aligner -o tagged.bio")
    entities = [row for row in read("tagged.bio").splitlines() if "\tB-" in row]
    assert entities == [
        "Tom\tB-PER",
        "Sverige\tB-LOC",
        "Anna\tB-PER",
        "Stockholm\tB-LOC",
        "Tom\tB-PER",
    ]


def test_three_aligners_are_compared():
    table = smt(
        "compare --gold gold.links --text five.sv five.en --train corpus.sv corpus.en "
        "--models ibm1,hmm,joint --html report.html"
    )
    assert {row.split()[0] for row in table.splitlines()[1:4]} == {"ibm1", "hmm", "joint"}
    assert "<svg" in read("report.html") and "Stockholm" in read("report.html")


def test_other_formats_are_translated(translator):
    Path("site").mkdir()
    write("site/a.html", ["<p>Jag har en <b>bil</b>.</p>"])
    write("site/b.md", ["---", "a: b", "---", "Jag har en *bil*."])
    book = openpyxl.Workbook()
    book.active.append(["Jag har en bil.", "=A1&A1"])
    book.save("site/c.xlsx")
    smt("translate sv-en site -o site-en")
    assert read("site-en/a.html") == "<p>I have a <b>car</b>.</p>\n"
    assert read("site-en/b.md") == "---\na: b\n---\nI have a *car*.\n"
    (row,) = openpyxl.load_workbook("site-en/c.xlsx").active.values
    assert row == ("I have a car.", "=A1&A1")


def test_the_other_main_commands():
    assert "noisy channel, beam search" in smt("demo")
    assert "europarl" in smt("corpora list")
    smt("pair old old --source sv --target en -o memory.tmx.zst")
    smt("lm train memory.tmx.zst --language en --tokenize --order 3 -o lm.arpa.gz")
    assert b"ngram 3=" in gzip.decompress(Path("lm.arpa.gz").read_bytes())
    assert smt("lm predict lm.arpa.gz I have").split()[0] == "a"
    assert json.loads(smt("score five.en five.en --json"))["BLEU"]["score"] == pytest.approx(100)
