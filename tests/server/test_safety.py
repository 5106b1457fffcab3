"""Who may ask, how much, and what is kept."""

import asyncio
import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from smt.documents.document import Passage
from smt.documents.engine import Engine
from smt.runtime.errors import SmtError
from smt.server import batching, limits
from smt.server.batching import Batcher
from tests.documents.word import docx_of
from tests.server.conftest import KEY, Client

LESSON = {"q": "Hej.", "s": "Spam.", "source": "sv", "target": "en"}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "foreign.example"},
        {"Host": "localhost.foreign.example", "Origin": "http://localhost.foreign.example"},
        {"Origin": "http://foreign.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_a_foreign_page_can_neither_read_nor_teach(client, model, headers):
    assert client.post("/suggest", data=LESSON, headers=headers).status_code == 403
    assert client.get("/languages", headers=headers).status_code == 403
    assert client.get("/suggest", params=LESSON).status_code == 405
    assert not model.lessons()
    assert client.post("/suggest", data=LESSON, headers={"Origin": client.address}).ok


def test_all_that_reaches_a_model_needs_the_key(serve, model):
    client = serve(key=KEY)
    paths = {route.path for route in client.app.routes if "POST" in route.methods} - {"/listPairs"}
    for key in None, "", "å" * 16:
        assert {client.ask(path, **LESSON, api_key=key).status_code for path in paths} == {403}
    assert not model.lessons()
    assert client.post(
        "/suggest", data=LESSON | {"api_key": KEY}, headers={"Host": "mt.example"}
    ).ok


@pytest.mark.parametrize(
    ("key", "options", "message"),
    [
        ("", ["--host", "0.0.0.0"], "put an API key in SMT_API_KEY"),
        ("short", [], "at least 16 characters"),
        ("", ["--host", "a b"], "takes an IP address"),
        ("", ["--port", "70000"], "from 0 to 65,535"),
    ],
)
def test_the_command_refuses_before_it_listens(smt, monkeypatch, key, options, message):
    monkeypatch.setenv("SMT_API_KEY", key)
    monkeypatch.setattr("socket.create_server", None)
    status, _, error = smt("serve", "model", *options)
    assert status == 2 and message in error


def test_a_port_in_use_is_named(smt, client):
    status, _, error = smt("serve", "model", "--port", client.address.rpartition(":")[2])
    assert status == 2 and "choose another --port" in error


def test_sizes_are_limited(client, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    chunks = (b"q=" + b"a" * 600_000 for _ in range(2))
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    answers = [
        client.ask("/translate", q="a" * limits.TEXT_BYTES),
        client.post("/translate", data=chunks, headers=form),
        client.ask("/translate", q=[""] * (limits.STRINGS + 1)),
        client.ask("/translate", q="a " * (limits.SENTENCE_WORDS + 1)),
        client.ask("/translate", q="a" * 10_001, alternatives=1),
        client.upload("/translate_file", "a.txt", bytes(limits.UPLOAD_BYTES)),
        client.upload("/translate_file", "a.docx", docx_of("<w:p/>" * 1000)),
    ]
    assert all(each.status_code == 413 and "limit is" in each.json()["error"] for each in answers)


def test_long_work_holds_up_no_short_request_and_a_full_queue_refuses(client, monkeypatch):
    begun, freed, translate = threading.Event(), threading.Event(), Engine.translate

    def held(engine, passages, assessed):
        if len(passages) > 1:
            begun.set()
            freed.wait(60)
        translate(engine, passages, assessed)

    monkeypatch.setattr(Engine, "translate", held)
    monkeypatch.setattr(limits, "LARGE_REQUESTS", 1)
    with ThreadPoolExecutor() as pool, Client(client.address) as other:
        long = pool.submit(other.ask, "/translate", q="Hej på dig.\n" * 6000)
        assert begun.wait(60)
        short, refused = (client.ask("/translate", q="Hej.\n" * n + "Hej.") for n in (0, 20_000))
        assert not long.done()
        freed.set()
        assert long.result().ok and short.ok
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")


def test_files_that_nobody_fetches_are_limited_and_deleted(client, monkeypatch):
    monkeypatch.setattr(limits, "DOWNLOAD_SECONDS", 0)
    address = client.upload("/translate_file", "a.txt", "Hej.").json()["translatedFileUrl"]
    time.sleep(0.05)
    assert client.get(address).status_code == 404
    monkeypatch.setattr(limits, "DOWNLOAD_SECONDS", 600)
    monkeypatch.setattr(limits, "DOWNLOADS", 1)
    codes = [client.upload("/translate_file", "a.txt", "Hej.").status_code for _ in range(2)]
    assert codes == [200, 429]


def test_no_text_is_logged_even_by_a_failure(client, caplog, monkeypatch):
    caplog.set_level(logging.INFO)
    catalogue = '#, fuzzy\nmsgid "hemlig"\nmsgstr "secret"\n'
    notes = client.upload("/translate_file", "hemlig.po", catalogue).json()["notes"]
    assert len(notes) == 1 and notes[0].startswith("fuzzy translations, left as they are")
    assert client.upload("/translate_file", "hemlig.pdf", "%PDF-1.4 hemlig").status_code == 400
    monkeypatch.setattr(Engine, "translate", lambda _, passages, __: int(passages[0].source[0]))
    failed = client.get("/translate?langpair=sv|en&q=hemlig")
    assert (failed.status_code, failed.json()["error"]) == (500, "the server failed: ValueError")
    assert "ValueError" in caplog.text and "hemlig" not in caplog.text


def test_waiting_requests_share_a_call_and_only_the_faulty_one_fails():
    calls = []

    def translate(passages):
        calls.append(len(passages))
        if "bad" in passages:
            raise SmtError("bad")

    async def ask(*requests):
        batcher = Batcher(translate)
        return await asyncio.gather(*map(batcher.translate, requests), return_exceptions=True)

    assert asyncio.run(ask(["a"], ["b", "c"])) == [None, None] and calls == [3]
    good, bad = asyncio.run(ask(["a"], ["bad"]))
    assert good is None and isinstance(bad, SmtError)


def test_a_document_is_cut_into_pieces(monkeypatch):
    monkeypatch.setattr(batching, "_PIECE", 25)
    passages = [Passage([str(n)]) for n in range(7)]
    assert [piece for piece, _ in batching.pieces(passages)] == [
        passages[n : n + 3] for n in (0, 3, 6)
    ]
