"""LibreTranslate's and APy's requests, as their clients make them."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from libretranslatepy import LibreTranslateAPI

from smt.documents import DocumentTranslator
from smt.runtime.errors import SmtError
from smt.system.adapt.course import Course
from smt.system.demo import sample
from smt.system.translator import Translator
from tests.documents.word import docx_of, file_in
from tests.server.conftest import KEY, Client

DOG = "Jag har en hund."


def test_libretranslatepy(serve, model):
    api = LibreTranslateAPI(serve(key=KEY).address, KEY)
    assert api.translate(DOG, "sv", "en") == model.translate([DOG])[0]
    assert api.translate(DOG, "auto", "en") == model.translate([DOG])[0]
    assert api.languages() == [
        {"code": "en", "name": "English", "targets": []},
        {"code": "sv", "name": "Swedish", "targets": ["en"]},
    ]
    best, other = api.detect("Det här är en mening som är skriven på svenska.")
    assert best["language"] == "sv" and best["confidence"] > 50 > other["confidence"]


def test_weblate_as_a_client_of_libretranslate(client, model):
    assert {each["code"] for each in client.get("/languages").json()} == {"sv", "en"}
    check = client.ask("/translate", api_key="", q=["test"], source="en", target="de")
    assert check.json() == {"translatedText": ["test"]}
    assert client.ask("/translate", q=["tests"], source="en", target="de").status_code == 400
    answer = client.ask("/translate", api_key="", q=[DOG, "", "Jag har [X8X] hundar."]).json()
    first, empty, marked = answer["translatedText"]
    assert (first, empty) == (model.translate([DOG])[0], "") and "[X8X]" in marked


def test_weblate_and_omegat_as_clients_of_apy(serve, model):
    client, done = serve(key=KEY), {"responseDetails": None, "responseStatus": 200}
    pairs = [{"sourceLanguage": "sv", "targetLanguage": "en"}]
    assert client.get("/listPairs").json() == {"responseData": pairs} | done
    for pair in "sv|en", "swe|eng", "sv|en_US":
        answer = client.get(
            f"/translate?q=Jag+har+en+hund.&markUnknown=no&langpair={pair}&key={KEY}"
        )
        assert (
            answer.json() == {"responseData": {"translatedText": model.translate([DOG])[0]}} | done
        )
    refused = client.get(f"/translate?q=a&langpair=en|sv&key={KEY}").json()
    assert refused["responseStatus"] == 400 and "sv to en" in refused["responseDetails"]


def test_omegat_tags_follow_their_words(client):
    text = "Jag har en <g1>hund</g1> <x2/> & en katt."
    answer = client.get("/translate", params={"q": text, "langpair": "sv|en"}).json()
    assert answer["responseData"]["translatedText"].startswith("I have a <g1>dog</g1> <x2/> & ")


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("text", f"  {DOG} Tom är här.\r\n\n- 1 < 2\n"),
        ("html", "<p>Jag har en <b>hund</b>. &lt;\n"),
    ],
)
def test_it_translates_as_the_command_does(client, model, format, text):
    expected = DocumentTranslator(model).translate_bytes(text.encode(), format).decode()
    assert client.ask("/translate", q=text, format=format).json() == {"translatedText": expected}


def test_alternatives(client):
    one = client.ask("/translate", q=f"{DOG} Tom är här.", alternatives=3).json()
    assert len({one["translatedText"], *one["alternatives"]}) == 4
    both = client.ask("/translate", q=[DOG, ""], alternatives="1", source="auto").json()
    assert [*map(len, both["alternatives"])] == [1, 0]
    assert [each["language"] for each in both["detectedLanguage"]] == ["sv", "sv"]


def test_each_direction_has_its_model(serve, model):
    other = replace(model, reader=replace(model.reader, languages=("de", "en")), course=Course())
    client, german = serve(model, other), "Ich habe einen Hund und eine Katze."
    client.ask("/suggest", q=german, s="Mine.", source="de")
    assert client.ask("/translate", q=german, source="auto").json()["translatedText"] == "Mine."
    made = client.upload("/translate_file", "a.txt", german, source="auto").json()
    assert client.get(made["translatedFileUrl"]).text == "Mine.\n"
    assert not model.lessons()
    with pytest.raises(SmtError, match="same languages"):
        serve(model, model)


def test_a_file_is_translated_and_can_be_fetched_once(client, model):
    data = docx_of(f"<w:p><w:r><w:t>{DOG}</w:t></w:r></w:p>")
    address = client.upload("/translate_file", "å/b.docx", data).json()["translatedFileUrl"]
    answer, expected = client.get(address), DocumentTranslator(model).translate_bytes(data, "docx")
    assert file_in(answer.content, "word/document.xml") == file_in(expected, "word/document.xml")
    assert answer.headers["Content-Disposition"] == "attachment; filename*=UTF-8''%C3%A5%2Fb.docx"
    assert client.get(address).status_code == 404 and not client.app.state.downloads


def test_concurrent_requests_get_their_own_answers(client, model):
    lines = [line for line in sample("test.sv") if line.count(".") == 1][:40]
    expected = DocumentTranslator(model).translate_bytes("\n".join(lines).encode(), "text")

    def ask(line):
        with Client(client.address) as own:
            return own.ask("/translate", q=line).json()["translatedText"]

    with ThreadPoolExecutor(8) as pool:
        assert [*pool.map(ask, lines)] == expected.decode().splitlines()


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({}, "q is missing"),
        ({"q": [1]}, "not a string"),
        ({"q": "\ud800"}, "surrogate"),
        ({"q": "a", "format": "pdf"}, "unknown format"),
        ({"q": "a", "alternatives": -1}, "whole number"),
        ({"q": "a", "alternatives": 11}, "from 0 to 10"),
        ({"q": "a", "target": "fi"}, "the choices are sv to en"),
        ({"q": "a", "langpair": "sv"}, "two languages"),
    ],
)
def test_a_bad_request_is_told_why(client, values, message):
    answer = client.ask("/translate", **values)
    assert answer.status_code == 400 and message in answer.json()["error"]


def test_the_command_has_a_correction_on_disk_when_it_answers(model, tmp_path):
    model.save(folder := tmp_path / "model")
    (tmp_path / "tm.tsv").write_text("sv\ten\nGod natt.\tNighty night.\n", "utf-8")
    (tmp_path / "terms.tsv").write_text("sv\ten\nbil\tautomobile\n", "utf-8")
    command = [sys.executable, "-m", "smt", "serve", folder, "--port", "0"]
    command += "--tm", tmp_path / "tm.tsv", "--glossary", tmp_path / "terms.tsv"
    with subprocess.Popen(command, stdout=-1, stderr=-1, text=True) as server:
        try:
            client = Client(server.stdout.readline().strip())
            assert client.address.startswith("http://127.0.0.1:")
            texts = client.ask("/translate", q=["God natt.", "Tom har en bil."]).json()
            night, car = texts["translatedText"]
            assert night == "Nighty night." and "automobile" in car
            assert client.get("/translate?langpair=sv|en&q=hemlig").ok
            learnt = client.ask("/suggest", q=DOG, s="I have a hound.").json()
            assert learnt == {"success": True, "lesson": 1}
            assert client.ask("/translate", q=DOG).json() == {"translatedText": "I have a hound."}
        finally:
            server.kill()
        assert "hemlig" not in server.stdout.read() + server.stderr.read()
    assert Translator.load(folder).lessons() == [(1, DOG, "I have a hound.")]
