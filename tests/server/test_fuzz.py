"""A damaged request is answered or refused, and never fails. SMT_FUZZ=100 sends 100 times more."""

import json
import os
import random
from dataclasses import replace

import pytest
import requests

from smt.system.adapt.course import Course
from tests.documents.test_fuzz import BODY, SAMPLES
from tests.documents.word import docx_of
from tests.fuzzing import SPELLINGS, VALUES, damaged

TEXT = "Jag har 2 <b>hundar</b>, {name}.\nHej då!"
GOOD = [
    ("/translate", {"q": TEXT, "format": "text", "alternatives": "2"}),
    ("/translate", {"q": TEXT, "format": "html", "source": "auto"}),
    ("/translate", {"q": TEXT, "format": "", "langpair": "swe|eng"}),
    ("/detect", {"q": TEXT}),
    ("/suggest", {"q": "Jag har en hund.", "s": "I own a dog."}),
    ("/translate_file", {"encoding": "", "columns": "sv"}),
    ("/page/segments", {"q": TEXT, "only": "0 1", "corrections": '{"1": "Bye!"}'}),
    ("/page/segments", {"columns": "sv", "corrections": '{"0": "A house", "1": "%s"}'}),
    ("/page/download", {"encoding": "", "columns": "sv", "corrections": '{"0": "Hello"}'}),
    ("/page/options", {"q": "Jag har en hund.", "start": "4", "end": "7"}),
    ("/page/scores", {"q": "Jag har en hund.", "s": "I have a dog."}),
]
FILES = {name: text.encode() for name, text in SAMPLES.items()} | {"a.docx": docx_of(BODY)}
TEXTS = [*SPELLINGS, " ", "\0", "\r", "\n", "\ufeff", "\ue000", "a\u030a", "\ufdd0", "auto", "|"]
ENCODINGS = ["utf-7", "utf-16", "utf-32", "rot13", "hex", "idna", "unicode_escape", "=", "*=,"]


def request_of(rng, address):
    path, good = rng.choice(GOOD)
    values = {"source": "sv", "target": "en"} | good
    key = rng.choice([*values, *good, *good])
    choices = ENCODINGS if key == "encoding" else TEXTS
    mangled = damaged(values[key].encode(), rng).decode(errors="replace")
    values[key] = rng.choice([rng.choice(choices), mangled])
    if "q" not in values:
        name, data = rng.choice(list(FILES.items()))
        body = {"data": values, "files": {"file": (name, rng.choice([data, damaged(data, rng)]))}}
    elif rng.random() < 0.5:
        body = {"data": values}
    else:
        values[key] = rng.choice([values[key], [values[key]], "\ud800", rng.choice(VALUES)])
        body = {
            "data": json.dumps(values).encode(),
            "headers": {"Content-Type": "application/json"},
        }
    request = requests.Request("POST", address + path, **body).prepare()
    if rng.random() < 0.2:
        whole = request.body if isinstance(request.body, bytes) else request.body.encode()
        request.body = damaged(whole, rng)
        request.headers["Content-Length"] = str(len(request.body))
    return request


@pytest.mark.parametrize("system", ["word", "phrase"])
def test_no_request_fails(serve, systems, system):
    client = serve(replace(systems[system], course=Course()))
    statuses = {}
    for seed in range(150 * int(os.environ.get("SMT_FUZZ", 1))):
        statuses[seed] = client.send(request_of(random.Random(seed), client.address)).status_code
        client.app.state.downloads.clear()
    assert [seed for seed, status in statuses.items() if status not in (200, 400, 413)] == []
    assert {200, 400} <= set(statuses.values())
