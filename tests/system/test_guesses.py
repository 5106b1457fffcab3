"""Guesses at unknown words, from a dictionary small enough to check by eye."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from smt.formats.links.links import Links
from smt.runtime.job import SERIAL
from smt.system.oov import dictionary
from smt.system.oov.affixes import keeping_affixes
from smt.system.oov.dictionary import Dictionary
from smt.system.oov.model import OovModel
from smt.system.protect.knowledge import Knowledge
from smt.system.reader import SourceReader
from smt.text.corpus import Corpus
from smt.text.parallel import ParallelCorpus
from smt.text.raw.truecase import Truecaser
from tests.phrases.test_table import whole_table

NOUNS = {
    "fisk": "fish",
    "stol": "chair",
    "hund": "dog",
    "stad": "town",
    "klocka": "bell",
    "dörr": "door",
}


OTHERS = {
    "begränsad": "limited",
    "obegränsad": "limited",  # As a wrong link would teach.
    "läsbar": "readable",
    "socker": "sugar",
    "rökare": "smoker",
    "bok": "book",
    "boken": "steel",  # Likewise.
    "fem": "five",
    "tre": "four",
    "tal": "speech",
    "årsplan": "year plan",
    "mark": "land",
    "ören": "pennies",
    "sand": "sand",
    "berg": "mountain",
    "vår": "our",
    "fest": "party",
    "20-årsdagen": "20th anniversary",
}


@pytest.fixture(scope="module")
def oov():
    words = NOUNS | {f"{noun}en": f"the {NOUNS[noun]}" for noun in ("fisk", "stol", "hund", "stad")}
    words |= {"stadsfisk": "town fish", "hundstol": "dog chair", "1990-talet": "the 1990s"}
    words |= {f"{name}s": f"{name} 's" for name in ("Anna", "Erik", "Lena", "Olof", "Sara")}
    for letters in product("bdflmnpt", "aeiou", "bdflmnpt"):
        words[f"k{''.join(letters)}isk"] = f"c{''.join(letters)}ic"
    return learnt(words | OTHERS, "sv", "en")


def offered(oov, word, first=False):
    patterns = oov.patterns.options(word, oov.languages[1])
    return oov.guess([word], np.array([first])).texts + [" ".join(each.words) for each in patterns]


def learnt(words, *languages):
    corpus = ParallelCorpus.from_lines(list(words), list(words.values()))
    links = Links.of([[(0, j) for j in range(len(each.split()))] for each in words.values()])
    table = whole_table(corpus, links, SERIAL)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dictionary, "_FUNCTION_WORDS", 2)
        found = Dictionary.of(
            table, corpus.source.vocabulary, corpus.target, corpus.target.vocabulary
        )
    return replace(OovModel.learn(found), languages=languages)


@pytest.mark.parametrize(
    ("word", "guess"),
    [
        ("dörren", "the door"),
        ("dörrklocka", "door bell"),
        ("stadsdörren", "the town door"),
        ("EU-hunden", "the EU dog"),
        ("1970-talet", "1970s"),
        ("Ehuds", "Ehud 's"),
        ("klinisk", "clinic"),
        ("böcker", "book"),
        ("oläsbar", "unreadable"),
        ("sockerfria", "sugar-free"),
        ("icke-rökare", "non-smoker"),
        ("femårsplan", "five year plan"),
        ("21-årsdagen", "21st anniversary"),
        pytest.param("stadsdörrklocka", "town door bell", id="three parts"),
        pytest.param("EU-dörrklocka", "EU door bell", id="a compound after a hyphen"),
        pytest.param("katalitisk", "catalytic", id="a respelling that is one letter off"),
    ],
)
def test_a_guess_is_offered(oov, word, guess):
    assert guess in offered(oov, word)


@pytest.mark.parametrize(
    "word",
    [
        pytest.param("kmolidisk", id="a respelling that is no word"),
        pytest.param("sjukhusdörr", id="a part without a translation"),
        pytest.param("markören", id="an ending that looks like a head"),
        pytest.param("vårfest", id="a part that looks like a function word"),
        pytest.param("treårsplan", id="a wrong number"),
        pytest.param("femtal", id="a suffix after a number"),
    ],
)
def test_a_word_is_left_to_be_copied(oov, word):
    assert offered(oov, word) == []


def test_a_negative_prefix_survives_a_wrong_entry(oov):
    assert offered(oov, "obegränsade") == ["unlimited"]


def test_a_rare_word_asks_its_other_forms(oov):
    assert {"the book", "steel"} <= set(offered(oov, "boken"))


def test_a_capital_marks_a_name_except_at_the_start(oov):
    assert offered(oov, "Dörrklocka") == []
    assert "door bell" in offered(oov, "Dörrklocka", first=True)
    assert "book" in offered(oov, "Böcker", first=True)
    assert offered(oov, "Sandberg", first=True) == []


def test_swedish_joins_a_compound_that_is_real():
    words = {"door": "dörr", "bell": "klocka", "town": "stad", "sugar": "socker", "the": ". . ."}
    oov = learnt(words | {"towndoor": "stad dörr", "a": ", , ,"}, "en", "sv")
    assert offered(oov, "doorbell") == ["dörrklocka"]
    assert offered(oov, "EU-bell") == ["EU-klocka"]
    assert offered(oov, "sugar-free") == ["sockerfri"]


def test_the_table_may_not_lose_a_negative_prefix():
    pairs = [("obegränsat", "unlimited")] * 3 + [("obegränsat antal", "limited number")] * 2
    pairs += [("antal", "number"), ("olycka", "accident")] * 2
    corpus = ParallelCorpus.from_lines(*zip(*pairs))
    links = Links.of([[(n, n) for n in range(len(line.split()))] for line, _ in pairs])
    table = whole_table(corpus, links, SERIAL)
    reader = SourceReader(corpus.source.vocabulary, Truecaser.train(corpus.source), ("sv", "en"))
    target = corpus.target.vocabulary
    knowledge = Knowledge(reader, target, table, table.names.index("phrase forward"))
    text = Corpus(reader.vocabulary, reader.vocabulary.encode("obegränsat antal olycka".encode()))
    keep, _ = keeping_affixes(found := table.match(text.sentences), text, knowledge)
    assert target.spell(found.keeping(keep).phrases.targets) == ["unlimited", "number", "accident"]
