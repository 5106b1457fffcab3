"""What a newcomer sees of smt.documents: reprs, pickles and the errors of wrong calls."""

import pickle

import pytest

import smt
from smt.documents import DocumentTranslator, Memory
from tests.documents.fakes import identity


def test_a_translator_prints_briefly_and_pickles_after_use():
    memory = Memory([("Hej.", "Hello.")])
    documents = DocumentTranslator(identity(), memory=memory)
    documents.translate_bytes(b"<p>Hej. Ett hus.", "html")
    copy = pickle.loads(pickle.dumps(documents))
    assert repr(copy) == "DocumentTranslator(source='sv', target='en', 2 sentences done)"
    assert copy.translate_bytes(b"Hej.\n") == b"Hello.\n"
    assert repr(memory) == "Memory(entries=1)"


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (lambda: Memory("memory.tmx"), "read_pairs"),
        (lambda: Memory({"ja": "yes"}), "pairs"),
        (lambda: DocumentTranslator("sv-en"), "Translator.load"),
        (lambda: DocumentTranslator(identity(), {"beam": 1}), "Settings"),
        (lambda: DocumentTranslator(identity(), memory="memory.tmx"), "a Memory"),
        (lambda: DocumentTranslator(identity(), columns="name"), "a list of columns"),
        (lambda: DocumentTranslator(identity()).translate_bytes("Hej"), "as bytes"),
        (lambda: DocumentTranslator(identity()).translate_files("a.md"), "a list of files"),
        (lambda: smt.import_moses(["moses.ini"]), "path of a moses.ini"),
        (lambda: smt.export_moses("sv-en", "out"), "Translator.load"),
    ],
)
def test_a_wrong_argument_says_what_was_expected(call, expected):
    with pytest.raises(TypeError, match=expected):
        call()
