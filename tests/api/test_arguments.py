"""The calls that a newcomer would guess work, and a wrong one says what was expected."""

import subprocess
import sys
from pathlib import Path

import pytest

import smt
from smt import Corpus, ParallelCorpus, SmtError, lm
from smt.align import MODELS, Aligner
from smt.runtime.fingerprint import fingerprint
from smt.system.demo import sample

SV, EN = sample("train.sv")[:250], sample("train.en")[:250]
PAIRS = list(zip(SV, EN))


def split(lines):
    return [line.split() for line in lines]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, lines in ("a.sv", SV), ("a.en", EN), ("a.txt", map(" ||| ".join, PAIRS)):
        (tmp_path / name).write_text("\n".join(lines), "utf-8")


@pytest.fixture(scope="module")
def aligner():
    return Aligner.train(ParallelCorpus.from_lines(SV, EN), "ibm1")


FORMS = {
    "files": lambda: ("a.sv", "a.en"),
    "a list of files": lambda: (["a.sv", "a.en"],),
    "a bilingual file": lambda: ("a.txt",),
    "strings": lambda: (SV, EN),
    "tokens": lambda: (split(SV), split(EN)),
    "generators": lambda: (iter(SV), (line + "\r\n" for line in EN)),
    "a file and strings": lambda: ("a.sv", EN),
    "two sides in one": lambda: ((SV, EN),),
    "pairs": lambda: (PAIRS,),
    "zipped tokens": lambda: (zip(split(SV), split(EN)),),
    "two corpora": lambda: (Corpus.from_lines(SV), Corpus.read("a.en")),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_of_a_corpus_gives_the_same_links(aligner, form):
    expected = aligner.align(ParallelCorpus.from_lines(SV, EN), method="forward")
    assert Aligner.train(*form(), "ibm1").align(*form(), "forward") == expected


def test_a_translator_from_memory_is_that_from_files():
    options = {"system": "word", "source": "sv", "target": "en"}
    sv, en = sample("test.sv")[:20], sample("test.en")[:20]
    for name, lines in ("dev.sv", sv), ("dev.en", en):
        Path(name).write_text("\n".join(lines), "utf-8")
    translators = [
        smt.train("a.sv", "a.en", dev=["dev.sv", "dev.en"], mono="a.en", **options),
        smt.train(SV, EN, dev=(sv, en), mono=[EN], **options),
        smt.train(PAIRS, dev=zip(sv, en), mono=["a.en"], **options),
    ]
    assert len(set(map(fingerprint, translators))) == 1


@pytest.mark.parametrize("form", [list, iter, split, Corpus.from_lines])
def test_language_models_and_scores_take_text_in_memory(form):
    model = lm.train("a.en", order=2)
    assert fingerprint(lm.train(form(EN), order=2)) == fingerprint(model)
    assert fingerprint(lm.train_ngram(form(EN), 2)) == fingerprint(model)
    assert lm.perplexities([model], form(EN)) == lm.perplexities([model], "a.en")
    assert lm.mix_models([model, model], form(EN)).order == 2
    assert model.score(EN[0].split()) == pytest.approx(model.score(EN[0]))
    bleu = {"metrics": ["bleu"]}
    assert smt.score(form(SV), form(EN), **bleu) == smt.score("a.sv", "a.en", **bleu)


def test_two_pairs_are_told_from_two_sides():
    assert smt.read_parallel([("a", "b"), ("c", "d")]) == [(["a"], ["b"]), (["c"], ["d"])]
    assert smt.read_parallel((["a", "b"], ["c", "d"])) == [(["a"], ["c"]), (["b"], ["d"])]


def test_a_mapping_is_its_pairs():
    assert smt.read_parallel({"a": "b", "c": "d"}) == [(["a"], ["b"]), (["c"], ["d"])]


def test_a_line_break_stays_inside_its_sentence():
    corpus = ParallelCorpus.from_lines(["a\nb", "", "c\r\n"], [["x\xa0y"], [], ["z"]])
    assert corpus == [(["a", "b"], ["x\xa0y"]), ([], []), (["c"], ["z"])]
    assert (corpus[-1], corpus[1:].source) == ((["c"], ["z"]), [[], ["c"]])


def test_an_aligner_remembers_to_tokenise(smt):
    assert smt("align", "a.sv", "a.en", "--tokenize", "--save", "model", "-o", "links").status == 0
    loaded, trained = Aligner.load("model"), Aligner.train("a.sv", "a.en", tokenize=True)
    assert fingerprint(loaded) == fingerprint(trained)
    links, tokens = loaded.align(SV, EN), loaded.tokenize(SV, EN)
    written = smt("align", "a.sv", "a.en", "--load", "model").out.splitlines()
    assert [" ".join(f"{i}-{j}" for i, j in pair) for pair in links] == written
    assert loaded.align(tokens) == loaded.align(ParallelCorpus.read("a.sv", "a.en")) == links
    assert loaded.align_pair(SV[0], EN[0]) == loaded.align_pair(*tokens[0]) == links[0]
    assert loaded.posteriors("Hej!", "Hello, you!")[0].shape == (2, 4)
    assert loaded.posteriors(["Hej!"], "Hello, you!")[0].shape == (1, 4)
    assert loaded.tokenize([["Hej!"]], ["Hi!"]) == [(["Hej!"], ["Hi", "!"])]


def test_the_public_tokeniser():
    assert smt.tokenize("Mr. Li's 3.5 kg.", "en") == ["Mr.", "Li", "'s", "3.5", "kg", "."]


def test_a_word_table_is_a_mapping_of_mappings():
    aligner = Aligner.train(["ett hus", "ett träd", "hus"], ["a house", "a tree", "house"], "ibm1")
    table = aligner.table()
    assert list(table) == ["ett", "hus", "träd"]
    assert next(iter(table["hus"])) == "house"
    assert table["hus"]["house"] > 0.8 < aligner.table("reverse")["house"]["hus"]
    assert all(sum(table[word].values()) == pytest.approx(1) for word in [*table, None])
    assert table["hus"]["tree"] == table["bil"]["car"] == table["two words"]["a"] == 0
    assert "bil" not in table
    likely, unlikely = aligner.log_probabilities(["hus", "hus"], ["house", "tree"])
    assert likely > unlikely


def test_a_dictionary_may_be_a_mapping():
    aligner = Aligner.train(SV, EN, MODELS["ibm1"], dictionary={"kobolt": "cobalt"})
    assert aligner.table()["kobolt"]["cobalt"] == 1


def test_a_bare_import_is_light_and_reaches_every_name(smt):
    code = "import smt, sys; print('smt', smt.__version__, 'numpy' in sys.modules)"
    shown = subprocess.check_output([sys.executable, "-c", f"{code}; smt.align.merge.merge"])
    assert shown.decode().split() == [*smt("--version").out.split(), "False"]


WRONG = {
    "aligner.align([['New York']], [['x']])": "white space: 'New York'",
    "aligner.align([['a', '']], [['x']])": "empty",
    "aligner.align([['\\ufeff', 'a']], [['x']])": "empty",
    "aligner.align_pair(['a\\nb'], ['x'])": "white space",
    "aligner.align(['a', ['b']], ['x', 'y'])": "strings or lists of tokens",
    "aligner.align([[1, 2]], [[3]])": "a token, which is a string",
    "aligner.align(['a', None], ['x', 'y'])": "a sentence",
    "aligner.align('ett hus', 'a house')": "list of sentences",
    "aligner.align(SV, EN[1:])": "250 lines but the target has 249",
    "aligner.align(PAIRS, method='best')": "choose from posterior",
    "aligner.table('backward')": "choose from forward, reverse",
    "aligner.table()['hus', 'house']": "expected a word",
    "Aligner.train(SV)": "list of sentences",
    "Aligner.train(Corpus.from_lines(SV))": "pair",
    "Aligner.train([('a', 'b', 'c')])": "pair",
    "Aligner.train([['a', 'b'], ['c', 'd']])": "two pairs or two sides",
    "Aligner.train(PAIRS, 'ibm9')": "choose from joint",
    "Aligner.train(SV, EN, model=1)": "a model's name",
    "Aligner.train(SV, EN, tokenize='sv')": "codes in `languages`",
    "Aligner.train(None)": "files, a source and a target, or a list of pairs",
    "Aligner.train(SV, EN, languages='sv')": "two language codes",
    "Aligner.train(SV, EN, dictionary='a.txt')": "list of pairs",
    "ParallelCorpus(SV, EN)": "from_lines",
    "Corpus.from_lines('a b')": "list of sentences",
    "smt.train(source=SV, target=EN)": "name languages",
    "smt.train(SV, EN, EN)": "two lists",
    "smt.train(SV, EN, mono=EN)": "list of sentences",
    "smt.train(SV, EN, mono=[EN, ['']])": "--mono text 2 of 2 has no words",
    "smt.train(SV, EN, dev=ParallelCorpus.from_lines([], []))": "the dev set has no pair",
    "smt.train(SV, EN, rescore=3)": "a language model",
    "smt.train(SV, EN, aligner=lambda pairs: [[]] * len(pairs))": "Links.of",
    "smt.train_translator(PAIRS)": "a ParallelCorpus",
    "smt.train_translator(smt.read_parallel(PAIRS), parts=[('a', 9)])": "250 pairs, but its parts",
    "smt.train_translator(smt.read_parallel(PAIRS), languages='sv')": "two language codes",
    "smt.score('a house', 'the house')": "list of sentences",
    "smt.score(EN, [EN])": "white space",
    "smt.tokenize(EN)": "one string",
    "smt.Links.of([(0, 1)])": "positions",
    "smt.Links.of([[(0, 1, 2), (3, 4, 5)]])": "positions",
    "lm.train(EN, 3)": "list of sentences, not int",
    "lm.train(['a.sv', 'a.en'])": "an argument of its own",
    "lm.train(EN, order='3')": "whole number for the order, not str",
    "lm.train(EN, order=33)": "from 1 to 32, not 33",
    "lm.train(EN, threads='2')": "whole number for the number of threads",
    "lm.train(EN, max_words='9')": "whole number for max_words",
    "lm.train(EN, model='rnn', hidden='8')": "whole number for the hidden size",
    "lm.train(EN, smoothing='add-alpha', alpha='1')": "a number for alpha",
    "lm.train(EN, prune=['0', '1'])": "numbers as the counts",
    "lm.train(EN).predict('the', '3')": "whole number for count",
    "lm.train(EN).sample(temperature='1')": "a number for the temperature",
    "Aligner.train(SV, EN, iterations='3')": "whole number for the number of iterations",
    "Aligner.train(SV, EN, seed='3')": "whole number for the seed",
    "Aligner.load(3)": "path of a model's folder, not int",
    "lm.train(EN, vocabulary=[])": "no word of the training text",
    "lm.train(EN, model='log-linear', features='word1')": "list of features",
    "lm.train_ngram(EN, splitter=smt.Splitter('letters'))": "characters",
    "lm.train(EN, prune=1)": "list of counts",
    "lm.perplexities(lm.train(EN), EN)": "list of language models",
    "lm.perplexities(['lm.arpa'], EN)": "load_language_model",
    "lm.save_language_model('lm', lm.train(EN))": "expected language models",
    "lm.train(EN).score(EN)": "white space",
}


@pytest.mark.parametrize(("call", "message"), WRONG.items(), ids=WRONG)
def test_a_wrong_argument_says_what_was_expected(aligner, call, message):
    with pytest.raises((SmtError, TypeError), match=message):
        eval(call)
