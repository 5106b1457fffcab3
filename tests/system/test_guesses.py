"""Guesses at unknown words, from a dictionary small enough to check by eye."""

from itertools import product

import pytest

from smt.formats.links.links import Links
from smt.phrases.linked import linked_sides
from smt.phrases.score import build_table
from smt.runtime.job import SERIAL
from smt.system.oov import dictionary
from smt.system.oov.dictionary import Dictionary
from smt.system.oov.model import OovModel
from smt.text.parallel import ParallelCorpus

NOUNS = {
    "fisk": "fish",
    "stol": "chair",
    "hund": "dog",
    "stad": "town",
    "klocka": "bell",
    "dörr": "door",
}


@pytest.fixture(scope="module")
def oov():
    words = NOUNS | {f"{noun}en": f"the {NOUNS[noun]}" for noun in ("fisk", "stol", "hund", "stad")}
    words |= {"stadsfisk": "town fish", "hundstol": "dog chair", "1990-talet": "the 1990s"}
    words |= {f"{name}s": f"{name} 's" for name in ("Anna", "Erik", "Lena", "Olof", "Sara")}
    for letters in product("bdflmnt", "aeiou", "bdflmnt"):
        words[f"k{''.join(letters)}isk"] = f"c{''.join(letters)}ic"
    corpus = ParallelCorpus.from_lines(list(words), list(words.values()))
    links = Links.of([[(0, j) for j in range(len(each.split()))] for each in words.values()])
    table = build_table(*linked_sides(corpus, links, SERIAL), SERIAL)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dictionary, "_FUNCTION_WORDS", 2)
        found = Dictionary.of(
            table, corpus.source.vocabulary, corpus.target, corpus.target.vocabulary
        )
    return OovModel.learn(found)


@pytest.mark.parametrize(
    ("word", "guess"),
    [
        ("dörren", "the door"),
        ("dörrklocka", "door bell"),
        ("stadsdörren", "the town door"),
        ("EU-hunden", "the EU dog"),
        ("1970-talet", "1970s"),
        ("Ehuds", "Ehud 's"),
    ],
)
def test_a_guess_is_offered(oov, word, guess):
    (options,) = oov.guess([(word, False)])
    assert guess in [" ".join(option.words) for option in options]


def test_a_capital_marks_a_name_except_at_the_start(oov):
    inside, first = oov.guess([("Dörrklocka", False), ("Dörrklocka", True)])
    assert inside == []
    assert ("door", "bell") in [option.words for option in first]
