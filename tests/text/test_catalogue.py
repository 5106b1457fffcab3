"""`smt corpora`, against a server on this machine. Nothing here reaches OPUS."""

import io
import json
import os
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from smt.text.corpora.pairs import read_pairs

TATOEBA = "/OPUS-Tatoeba/v2023-04-12/moses/en-sv.txt.zip"


def archive(language="sv", readme="-" * 100_000):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as members:
        members.writestr("README", readme)
        members.writestr("Tatoeba.en-sv.en", "a house\n")
        members.writestr(f"Tatoeba.en-{language}.{language}", "ett hus\n")
    return data.getvalue()


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        """The server's `faults` come first: each a status, or how many bytes to leave unsent."""
        server, wanted = self.server, self.headers["Range"]
        start = int(wanted[len("bytes=") : -1]) if wanted and server.ranges else 0
        server.requests.append(self.path)
        server.starts.append(start)
        fault = server.faults.pop(0) if server.faults else 0
        if self.path != server.path or fault > 0 or start >= len(server.body):
            self.send_error(404 if self.path != server.path else fault or 416)
            return
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", len(server.body) - start)
        self.end_headers()
        self.wfile.write(server.body[start : fault or None])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("smt.runtime.files.download.PAUSES", [0] * 4)
    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.path, server.body, server.ranges = TATOEBA, archive(), True
        server.faults, server.requests, server.starts = [], [], []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(smt, server, tmp_path):
    mirror = f"http://127.0.0.1:{server.server_port}"
    return lambda *words: smt("corpora", "fetch", *words, "--mirror", mirror, "-o", tmp_path)


def test_the_list_gives_licence_and_credit(smt):
    assert "Licence: CC BY 2.0 FR" in smt("corpora", "list").out
    corpora = json.loads(smt("corpora", "list", "--json").out)
    assert {"europarl", "tatoeba"} <= {corpus["name"] for corpus in corpora}


def test_a_corpus_is_downloaded_once(fetch, server):
    first = fetch("tatoeba")
    assert list(read_pairs(first.out.strip(), "sv", "en")) == [("ett hus", "a house")]
    assert "CC BY 2.0 FR" in first.err
    assert fetch("TATOEBA:V2023-04-12", "--source", "EN", "--target", "sv").out == first.out
    assert server.requests == [TATOEBA]


def test_a_damaged_copy_is_replaced(fetch):
    path = Path(fetch("tatoeba").out.strip())
    path.write_bytes(path.read_bytes().replace(b"ett hus", b"ett mus"))
    assert fetch("tatoeba").status == 0
    assert list(read_pairs(path, "sv", "en")) == [("ett hus", "a house")]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (archive().replace(b"ett hus", b"ett mus"), "fails its checksum"),
        (b"<html>Log in to the network</html>", "no zip archive"),
    ],
    ids=["corrupt", "a web page"],
)
def test_a_broken_download_is_not_kept(fetch, server, tmp_path, body, message):
    server.body = body
    outcome = fetch("tatoeba")
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["tatoeba", "--source", "fo"], "tatoeba has no en-fo part"),
        (["tatoeba", "europal"], "the choices are europarl, tatoeba"),
        (["tatoeba", "--source", "../x"], "expected two language codes"),
    ],
)
def test_mistakes(fetch, words, message):
    outcome = fetch(*words)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


@pytest.mark.parametrize("ranges", [True, False])
def test_a_failing_download_is_retried_from_where_it_stopped(fetch, server, tmp_path, ranges):
    server.faults, server.ranges = [503, 503, 503, -50_000, 429, 502, -1000], ranges
    path = Path(fetch("tatoeba").out.strip())
    assert path.read_bytes() == server.body and list(tmp_path.iterdir()) == [path]
    assert (server.starts[-1] > 90_000) == ranges


@pytest.mark.parametrize("replaced", [False, True])
def test_the_next_run_resumes(fetch, server, tmp_path, replaced):
    server.faults = [-1000, *[503] * 4]
    outcome = fetch("tatoeba")
    assert outcome.status == 2 and "the same command resumes it" in outcome.err
    assert not list(tmp_path.glob("*.zip"))
    if replaced:
        server.body = archive(readme="")
    assert Path(fetch("tatoeba").out.strip()).read_bytes() == server.body
    assert server.starts[5] > 90_000 and server.starts[6:] == [0] * replaced


def test_a_refusal_is_not_retried(fetch, server):
    server.faults = [403]
    assert "could not download" in fetch("tatoeba").err
    assert len(server.requests) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no umask")
def test_the_umask_holds(fetch):
    before = os.umask(0o027)
    try:
        assert Path(fetch("tatoeba").out.strip()).stat().st_mode & 0o777 == 0o640
    finally:
        os.umask(before)


@pytest.mark.parametrize("code", ["toki", "es_419", "zh_cn", "sr_Latn", "pt-BR"])
def test_the_codes_of_opus_pass(fetch, server, code):
    spelt = code.replace("-", "_")
    server.path, server.body = TATOEBA.replace("-sv", f"-{spelt}"), archive(spelt)
    path = fetch("tatoeba", "--source", code).out.strip()
    assert Path(path).read_bytes() == server.body
