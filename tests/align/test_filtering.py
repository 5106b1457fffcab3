"""What `smt align --keep` does with other languages and copies. The junk is model-written."""

from itertools import pairwise, product
from pathlib import Path

import pytest

from smt.align.corpus.filtering import LanguageFilter
from smt.text.parallel import ParallelCorpus

FOREIGN = [
    "Meidän täytyy ostaa uusi pöytä keittiöön. ||| Tenemos que comprar una mesa para la cocina.",
    "Der Zug nach Berlin fährt heute nicht. ||| The train to Berlin is not running today.",
    "Jag vill inte gå hem ännu. ||| Je ne veux pas encore rentrer à la maison.",
    "I do not know what he wants. ||| Jag vet inte vad han vill.",
    "Я не знаю, где он. ||| I don't know where he is.",
]
COPIES = [
    "Jag vet inte vad han vill. ||| Jag vet inte vad han vill.",
    "We are here. ||| we are here !",
    "Ostrich feathers adorn hats. ||| Ostrich feathers adorn hats.",
    "我不知道他在哪里。 ||| 我不知道他在哪里。",
]
ALIKE = [
    "OK",
    "Tom!",
    "1984",
    "New York",
    "Anna Maria Lindqvist Berg",
    "https://example.org/a/to/b",
]


def corpus_of(lines):
    return ParallelCorpus.from_lines(*zip(*(line.split(" ||| ") for line in lines)))


@pytest.fixture
def good(sample_corpus):
    return [*map(" ||| ".join, zip(sample_corpus.source.lines(), sample_corpus.target.lines()))]


def faults(lines, named=(None, None)):
    corpus = corpus_of(lines)
    kinds = LanguageFilter.of_corpus(corpus, named).faults(corpus)
    return {kind: [lines[n] for n in marked.nonzero()[0]] for kind, marked in kinds.items()}


def test_only_junk_is_marked(good):
    found = faults([*good, *FOREIGN, *COPIES, *(f"{text} ||| {text}" for text in ALIKE)])
    assert found == {"untranslated": COPIES, "in other languages than sv and en": FOREIGN}


def test_junk_in_bulk_does_not_vouch_for_itself_and_named_languages_outvote_it(good):
    subjects = ("Der Lehrer", "The teacher"), ("Meine Schwester", "My sister"), ("Er", "He")
    verbs = ("kauft", "buys"), ("sucht", "seeks"), ("verkauft", "sells"), ("braucht", "needs")
    objects = ("ein großes Haus", "a big house"), ("die alten Bücher", "the old books")
    parts = product(subjects, verbs, objects)
    german = [" ||| ".join(map(" ".join, zip(*each))) for each in parts]
    assert faults(good + german * 20)["in other languages than sv and en"] == german * 20
    found = faults(good + german * 100, ("sv", "en"))
    assert found["in other languages than sv and en"] == german * 100


def test_a_wrong_name_costs_no_pair(good):
    assert not any(faults(good, ("fi", "en")).values())


def test_a_language_that_the_identifier_lacks_costs_no_pair(good):
    pairs = (line.split(" ||| ") for line in good)
    assert not any(faults([f"{left[::-1]} ||| {right}" for left, right in pairs]).values())


def test_sides_in_one_language_may_be_alike(sample_corpus):
    pairs = [f"{left} ||| {right}" for left, right in pairwise(sample_corpus.target.lines())]
    assert not faults([*pairs, "I like you. ||| I like you."])["untranslated"]


@pytest.mark.parametrize("line", ["1 ||| 2", "a ||| a", "ett hus ||| a house"])
def test_a_corpus_of_one_pair(line):
    assert not any(faults([line]).values())


def test_keep_names_the_junk_with_a_new_or_a_loaded_model(smt, good, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("both").write_text("\n".join([*FOREIGN, *COPIES, "OK ||| OK", *good]), "utf-8")
    for option in "--save", "--load":
        err = smt("align", "both", "--keep", "kept", "--min-score", "-9", option, "model").err
        assert Path("kept").read_text("utf-8").splitlines() == ["OK ||| OK", *good]
        assert "both: left out, untranslated: 4 (lines 6, 7, 8, 9)" in err
        assert "in other languages than sv and en: 5 (lines 1, 2, 3, 4, 5)" in err
    assert smt("align", "-", "--load", "model", "--keep", "kept").status == 0
