import bz2
import gzip
import lzma
import os
import sys
import threading
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

from smt.formats import lines
from smt.formats.encoding import decode
from smt.formats.escape import escape, unescape
from smt.formats.lines import read_lines, whole_lines
from smt.runtime.errors import SmtError

TEXT = "Så varför\n\nökar utsläppen?\n"
LINES = ["Så varför", "", "ökar utsläppen?"]

SAVED_AS = {
    "clean": TEXT.encode(),
    "utf-8 mark": TEXT.encode("utf-8-sig"),
    "utf-16": TEXT.encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + TEXT).encode("utf-16-be"),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "cr": TEXT.replace("\n", "\r").encode(),
    "no final newline": TEXT[:-1].encode(),
    "decomposed": unicodedata.normalize("NFD", TEXT).encode(),
    "two marked files joined": b"".join(f"{line}\n".encode("utf-8-sig") for line in LINES),
    "gzip": gzip.compress(TEXT.encode()),
    "bzip2": bz2.compress(TEXT.encode()),
    "xz": lzma.compress(TEXT.encode()),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, form):
    (tmp_path / "text").write_bytes(SAVED_AS[form])
    assert list(read_lines(tmp_path / "text")) == LINES


@pytest.mark.parametrize("form", ["clean", "gzip", "utf-16"])
def test_a_pipe(monkeypatch, form):
    reading, writing = os.pipe()
    os.write(writing, SAVED_AS[form])
    os.close(writing)
    with os.fdopen(reading) as pipe:
        monkeypatch.setattr(sys, "stdin", pipe)
        assert list(read_lines("-")) == LINES


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pipes among its files")
def test_a_named_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[SAVED_AS["gzip"]]).start()
    assert list(read_lines(tmp_path / "pipe")) == LINES


@pytest.mark.parametrize("extension", ["gz", "bz2", "xz", "zst"])
def test_a_compressed_file_reads_whole_or_not_at_all(tmp_path, extension):
    path = tmp_path / f"text.{extension}"
    with xopen(path, "wb", threads=0) as stream:
        stream.write(TEXT.encode())
    assert list(read_lines(path)) == LINES
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(SmtError, match="damaged or cut short"):
        list(read_lines(path))


def test_another_encoding_is_named_or_refused(tmp_path):
    path = tmp_path / "old.sv"
    path.write_bytes("hej\nhej då\n".encode("latin-1"))
    assert list(read_lines(path, "latin-1")) == ["hej", "hej då"]
    with pytest.raises(SmtError, match=r"old\.sv, line 2.*--encoding"):
        list(read_lines(path))
    with pytest.raises(SmtError, match="unknown encoding"):
        list(read_lines(path, "klingon"))


@pytest.fixture
def sides(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.sv").write_bytes("på kafé\n".encode("latin-1"))
    (tmp_path / "a.en").write_bytes("a café\n".encode())
    (tmp_path / "ascii.en").write_bytes(b"a cafe\n")


@pytest.mark.parametrize(
    "encoding", ["a.sv=latin-1", "./a.sv=latin-1", "*.sv=cp1252", "latin-1, *.en=utf-8"]
)
def test_each_file_can_have_its_own_encoding(sides, encoding):
    texts = [next(read_lines(name, encoding)) for name in ("a.sv", "a.en", "ascii.en")]
    assert texts == ["på kafé", "a café", "a cafe"]


@pytest.mark.parametrize("encoding", ["latin-1", "a.*=cp1252", "utf-16-le"])
def test_utf8_is_not_garbled_by_another_files_encoding(sides, encoding):
    with pytest.raises(SmtError, match=r"a\.en was to be read as .* looks like UTF-8"):
        list(read_lines("a.en", encoding))


def test_an_encoding_holds_for_ascii_and_for_a_file_named_in_full(sides):
    assert next(read_lines("ascii.en", "latin-1")) == "a cafe"
    assert next(read_lines("a.en", "a.en=latin-1")) == "a cafÃ©"


def test_a_piped_line_that_is_utf8_by_chance_is_read_like_those_before_it():
    typed = ["你好\n", "位\n"]
    chunks = [line.encode("gbk") for line in typed]
    assert chunks[1].decode() == "λ\n"
    assert "".join(decode(chunks, "a pipe", "gbk")) == "".join(typed)
    with pytest.raises(SmtError, match="looks like UTF-8"):
        list(decode([*chunks, "你好\n".encode() * 100], "a pipe", "gbk"))


def test_one_bad_byte_does_not_make_utf8_another_encoding(tmp_path):
    (tmp_path / "text").write_bytes(TEXT.encode() + b"\xe5\n")
    with pytest.raises(SmtError, match="looks like UTF-8"):
        list(read_lines(tmp_path / "text", "cp1252"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_mark_that_comes_a_byte_at_a_time(encoding):
    assert "".join(decode((bytes([b]) for b in TEXT.encode(encoding)), "a pipe")) == TEXT


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("hej\n".encode("utf-16-le"), "NUL"),
        (TEXT.encode("utf-16")[:-1], "not valid utf-16, which the file's byte-order mark promises"),
    ],
)
def test_a_file_that_would_be_misread_is_refused(tmp_path, content, cause):
    (tmp_path / "text").write_bytes(content)
    with pytest.raises(SmtError, match=cause):
        list(read_lines(tmp_path / "text"))


def test_only_a_line_feed_ends_a_line(tmp_path):
    line = "a\u2028b\x85c\fd\re"
    (tmp_path / "text").write_bytes(f"{line}\nf\n".encode())
    assert list(read_lines(tmp_path / "text")) == [line, "f"]


@pytest.mark.parametrize("content", [b"a\rb", b"a\rb\r"])
def test_two_lines_may_end_in_cr_alone(tmp_path, content):
    (tmp_path / "text").write_bytes(content)
    assert list(read_lines(tmp_path / "text")) == ["a", "b"]


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE_CHARACTERS", 100)
    with pytest.raises(SmtError, match="line of over 100"):
        list(whole_lines(iter(lambda: "word ", None), "text"))


@given(st.text("a\u030a\r\n "), st.integers(0, 20))
def test_where_the_input_is_cut_makes_no_difference(text, cut):
    text += "\n"
    assert "".join(whole_lines([text[:cut], text[cut:]], "")) == "".join(whole_lines([text], ""))


@given(st.sampled_from(["NULL", "<s>", "</s>", "<unk>", "|||", "&amp;", "a"]), st.integers(0, 2))
def test_the_escape_is_reversible(word, backslashes):
    word = "\\" * backslashes + word
    assert unescape(escape(word)) == word
    assert escape(word) not in ("NULL", "<s>", "</s>", "<unk>", "|||")


@pytest.mark.parametrize("encoding", ["utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("given", [None, "utf-32"])
def test_utf32_is_known_by_its_mark(tmp_path, encoding, given):
    (tmp_path / "text").write_bytes("\ufeffhär\n".encode(encoding))
    assert list(read_lines(tmp_path / "text", given)) == ["här"]


def test_no_encoding_is_advised_for_a_binary_file(tmp_path):
    (tmp_path / "text").write_bytes(bytes(range(256)) * 9)
    with pytest.raises(SmtError, match=r"is a binary file, not text$"):
        list(read_lines(tmp_path / "text"))
