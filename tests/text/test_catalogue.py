"""`smt corpora`, against a server on this machine. Nothing here reaches OPUS."""

import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from smt.text.corpora.pairs import read_pairs

TATOEBA = "/OPUS-Tatoeba/v2023-04-12/moses/en-sv.txt.zip"


def archive():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as members:
        members.writestr("README", "")
        members.writestr("Tatoeba.en-sv.en", "a house\n")
        members.writestr("Tatoeba.en-sv.sv", "ett hus\n")
    return data.getvalue()


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.send_response(200 if self.path == TATOEBA else 404)
        self.send_header("Content-Length", len(self.server.body) + self.server.missing)
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.body, server.missing, server.requests = archive(), 0, []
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
    assert fetch("Tatoeba:v2023-04-12", "--source", "en", "--target", "sv").out == first.out
    assert server.requests == [TATOEBA]


def test_a_damaged_copy_is_replaced(fetch):
    path = Path(fetch("tatoeba").out.strip())
    path.write_bytes(path.read_bytes().replace(b"ett hus", b"ett mus"))
    assert fetch("tatoeba").status == 0
    assert list(read_pairs(path, "sv", "en")) == [("ett hus", "a house")]


@pytest.mark.parametrize(
    ("body", "missing", "message"),
    [
        (archive()[:100], 500, "could not download"),
        (archive().replace(b"ett hus", b"ett mus"), 0, "fails its checksum"),
        (b"<html>Log in to the network</html>", 0, "no zip archive"),
    ],
    ids=["cut short", "corrupt", "a web page"],
)
def test_a_broken_download_is_not_kept(fetch, server, tmp_path, body, missing, message):
    server.body, server.missing = body, missing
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
