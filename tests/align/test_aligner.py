import unicodedata
from itertools import pairwise

import numpy as np
import pytest

from smt.align import METHODS, MODELS, Aligner
from smt.align.symmetrize import MERGES, merge
from smt.align.tables.batches import LONGEST_SENTENCE
from smt.align.training import em
from smt.evaluate.alignment.aer import score_links
from smt.formats.lines import read_lines
from smt.formats.links.files import read_alignments
from smt.formats.links.links import Links, MarkedLinks
from smt.formats.links.pharaoh import format_links
from smt.runtime.errors import SmtError
from smt.text.parallel import ParallelCorpus
from tests.align.corpora import cipher, corpus_of, noise

PAIRS, GOLD = cipher()
CORPUS = corpus_of(PAIRS)


@pytest.fixture(scope="module")
def aligner():
    return Aligner.train(CORPUS)


def error_rate(links, gold=GOLD):
    return score_links(links, MarkedLinks.all_sure(Links.of(gold))).aer


def as_bytes(found):
    return format_links(found.links), found.confidences.tobytes(), found.scores.tobytes()


@pytest.mark.parametrize("model", MODELS)
def test_every_model_breaks_a_cipher(model):
    assert error_rate(Aligner.train(CORPUS, model).align(CORPUS)) < 1


def test_sampled_passes_learn_it_too(monkeypatch):
    monkeypatch.setattr(em, "_SMALLEST_SAMPLE", 5000)
    assert error_rate(Aligner.train(CORPUS).align(CORPUS)) < 1


@pytest.mark.parametrize("model", MODELS)
def test_threads_and_reloading_change_nothing(model, tmp_path):
    corpus = corpus_of(cipher(900, 200, 40)[0] + noise())
    one, two = (Aligner.train(corpus, model, threads=threads) for threads in (1, 2))
    two.save(tmp_path / "model")
    found = Aligner.load(tmp_path / "model").explain(corpus, threads=2)
    assert as_bytes(found) == as_bytes(one.explain(corpus, threads=1))


@pytest.mark.parametrize("model", ["joint", "diagonal", "hmm2"])
def test_a_pair_is_aligned_the_same_in_any_company(model):
    pairs = noise(longest=20)
    aligner = Aligner.train(corpus_of(pairs), model)
    together = aligner.explain(corpus_of(pairs), threshold=0.05)
    alone = [aligner.explain(corpus_of([pair]), threshold=0.05) for pair in pairs]
    assert as_bytes(type(together).join(alone))[:2] == as_bytes(together)[:2]
    links = aligner.align(corpus_of(pairs))
    assert [aligner.align_pair(*pair) for pair in pairs] == links


def test_directions_give_a_word_one_link_and_merge_as_usual():
    corpus = corpus_of(PAIRS + noise())
    aligner = Aligner.train(corpus, "hmm", agreement=False)
    links = {method: aligner.align(corpus, method) for method in METHODS}
    for method, generated in ("forward", 1), ("reverse", 0):
        words = list(zip(links[method].owners, links[method].arrays[generated]))
        assert len(set(words)) == len(words)
    assert len(links["intersect"].source) < len(links["union"].source)
    for method in MERGES:
        expected = merge(links["forward"], links["reverse"], method)
        assert format_links(links[method]) == format_links(expected)


def test_new_words_are_placed_by_case_stem_and_spelling(aligner):
    source, target = next(p for p, g in zip(PAIRS, GOLD) if g[:2] == [(0, 1), (1, 0)])
    expected = aligner.align_pair(source, target)
    assert aligner.align_pair([word.upper() for word in source], target) == expected
    assert aligner.align_pair([word + "erna" for word in source], target) == expected
    assert aligner.align_pair(["Лондон", "Берлин"], ["Berlin", "London"]) == [(0, 1), (1, 0)]


def test_decomposed_letters_are_the_same_word():
    pairs = [([f"{word}å" for word in source], target) for source, target in PAIRS]
    aligner = Aligner.train(corpus_of(pairs), "ibm1")
    source = [unicodedata.normalize("NFD", word) for word in pairs[0][0]]
    assert aligner.align_pair(source, pairs[0][1]) == GOLD[0]


def test_scores_tell_translations_from_strangers(aligner):
    fresh = cipher(500)[0][400:]
    strangers = [(one[0], other[1]) for one, other in pairwise(fresh)]
    good, bad = (aligner.explain(corpus_of(pairs)) for pairs in (fresh, strangers))
    assert good.scores.min() > 0 > np.quantile(bad.scores, 0.9)
    assert 0.9 < good.confidences.mean() <= good.confidences.max() <= 1


@pytest.mark.parametrize("model", ["joint", "ibm1"])
def test_a_dictionary_settles_what_the_corpus_cannot(model):
    corpus = corpus_of([*PAIRS, (["ett", "två"], ["two", "one"])])
    entries = [("ett", "one"), ("två", "two"), ("tre", "three"), ("", "nothing")]
    aligner = Aligner.train(corpus, model, dictionary=entries)
    assert aligner.align(corpus)[len(PAIRS)] == [(0, 1), (1, 0)]
    assert aligner.align_pair(["tre", "ett"], ["one", "three"]) == [(0, 1), (1, 0)]
    assert "tre" not in corpus.source.vocabulary


def test_long_sentences_align_up_to_the_limit(aligner):
    source, target = ([word for pair in PAIRS for word in pair[side]] for side in (0, 1))
    length = next(n for n in np.cumsum([len(pair[0]) for pair in PAIRS]) if n >= 1000)
    pairs = [(source[:n], target[:n]) for n in (length, LONGEST_SENTENCE + 1)]
    links = aligner.align(corpus_of(pairs))
    assert links.lengths[1] == 0
    translations = {(pair[0][i], pair[1][j]) for pair, gold in zip(PAIRS, GOLD) for i, j in gold}
    assert sum((source[i], target[j]) in translations for i, j in links[0]) > 0.99 * length


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "pairs",
    [
        [(["a"], ["b"])],
        [(["a", "b", "c"], ["x", "y"])] * 50,
        [(list("huset"), list("house")), ([], ["x"]), (["x"], []), (["."] * 90, ["!"])],
    ],
)
def test_odd_corpora_give_numbers(model, pairs):
    with np.errstate(divide="raise", invalid="raise"):
        steps = list(Aligner.steps(corpus_of(pairs), model))
        found = steps[-1].aligner.explain(corpus_of(pairs), "union")
    assert np.isfinite([step.log_likelihoods for step in steps]).all()
    assert np.isfinite(found.scores).all() and np.isfinite(found.confidences).all()
    assert len(found.links) == len(pairs)


def test_mistakes_are_named(aligner):
    with pytest.raises(SmtError, match="nothing to align"):
        Aligner.train(corpus_of([([], ["x"])]))
    with pytest.raises(SmtError, match="choose from joint"):
        Aligner.train(CORPUS, "ibm9")
    with pytest.raises(SmtError, match="choose from posterior"):
        aligner.align(CORPUS, "best")
    with pytest.raises(TypeError, match="list of tokens"):
        aligner.align_pair(["huset"], None)


@pytest.mark.parametrize(
    ("language", "most"), [("da", 10.2), ("es", 13.8), ("hu", 27.1), ("sv", 10.4)]
)
def test_error_rate_on_real_text(data, language, most):
    folder = data / "align" / f"{language}-en"
    corpus = ParallelCorpus.from_lines(
        *(
            [
                line
                for part in ("test", "dev", "train")
                for line in read_lines(folder / f"{part}.{side}")
            ]
            for side in ("src", "en")
        )
    )
    gold = read_alignments(folder / "test.links").marked
    links = Aligner.train(corpus).align(corpus).between(0, len(gold.links))
    assert score_links(links, gold).aer < most
