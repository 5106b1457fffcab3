import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.align import MODELS, Aligner
from smt.align.models import zero_order
from smt.align.models.lexicon import variational_bayes
from smt.align.models.positions import tension_of
from smt.align.tables.counts import COUNT, PairCounts
from smt.align.tables.pairs import bucket_of, find_entry, hash_of, table_of
from smt.runtime.jit.kernel import kernel
from smt.text.sentences import Sentences
from smt.text.vocabulary import UNKNOWN
from tests.align import naive
from tests.align.corpora import cipher, corpus_of, noise

EXACT = {
    "ibm1": MODELS["ibm1"],
    "ibm2": MODELS["ibm2"],
    "diagonal": replace(MODELS["diagonal"], dirichlet=None),
    "hmm": replace(MODELS["hmm"], agreement=False),
    "hmm2": replace(MODELS["hmm2"], agreement=False),
    "jumps by word": replace(MODELS["hmm2"], agreement=False, word_jumps=1.0),
}


def log_poisson(length, mean):
    return math.log(mean**length * math.exp(-mean) / math.factorial(length))


@pytest.mark.parametrize("direction", ["forward", "reverse"])
@pytest.mark.parametrize("section", [50, 1 << 26])
def test_model_one_learns_the_textbook_table(direction, section, monkeypatch):
    monkeypatch.setattr("smt.align.tables.inverted._SECTION_CELLS", section)
    pairs = noise()
    aligner = Aligner.train(corpus_of(pairs), "ibm1", iterations=3)
    sides = aligner.source, aligner.target
    if direction == "reverse":
        pairs, sides = [pair[::-1] for pair in pairs], sides[::-1]
    table = naive.dense_table(aligner, direction)
    for (one, other), chance in naive.model_one(pairs, 3).items():
        row = -1 if one is None else sides[0].id(one)
        assert table[row, sides[1].id(other)] == pytest.approx(chance, rel=1e-4)


def test_counting_by_word_equals_counting_posteriors(monkeypatch):
    monkeypatch.setattr("smt.align.tables.inverted._SECTION_CELLS", 500)
    corpus = corpus_of([*cipher(100)[0], *noise(), (["alone"], [])])
    recipes = MODELS["ibm1"], replace(MODELS["ibm1"], pruning=1e-12)
    assert [recipe.is_model_one for recipe in recipes] == [True, False]
    for quick, plain in zip(*(Aligner.steps(corpus, each) for each in recipes), strict=True):
        assert quick.log_likelihoods == pytest.approx(plain.log_likelihoods, abs=1e-4)
        scores = (step.aligner.explain(corpus).scores for step in (quick, plain))
        np.testing.assert_allclose(*scores, atol=1e-4)


def test_ibm1_runs_the_zero_order_steps(monkeypatch):
    """An E-step that links nothing, or an M-step that learns nothing, takes effect."""
    corpus, (source, target) = corpus_of(cipher(50)[0]), cipher(1)[0][0]
    uniform = np.full((len(source), len(target)), 1 / (len(source) + 1))

    def posteriors():
        return Aligner.train(corpus, "ibm1").posteriors(source, target)[0]

    assert posteriors().max() > 0.5
    e_step = zero_order.e_step
    with monkeypatch.context() as patch:
        patch.setattr(zero_order, "e_step", lambda prior, t, out: e_step(0 * prior, t, out))
        with np.errstate(all="ignore"):
            assert not posteriors().any()
    monkeypatch.setattr(zero_order, "m_step", lambda counts, *_: np.ones(len(counts.given)))
    monkeypatch.setattr(zero_order, "null_m_step", lambda _, seen, *__: np.ones(len(seen), "f4"))
    np.testing.assert_allclose(posteriors(), uniform, rtol=1e-4)


@pytest.mark.parametrize("model", ["ibm1", "ibm2"])
@pytest.mark.parametrize("seed", [None, 3])
def test_zero_order_likelihood_never_falls(model, seed):
    steps = Aligner.steps(corpus_of(cipher(100)[0] + noise()), model, iterations=12, seed=seed)
    likelihoods = np.array([step.log_likelihoods for step in steps])
    assert len(likelihoods) == 12
    assert np.diff(likelihoods, axis=0).min() > 0


def test_a_seed_gives_its_own_repeatable_start():
    corpus = corpus_of(noise())
    tables = [Aligner.train(corpus, "ibm1", seed=s).table().arrays.probabilities for s in (1, 1, 2)]
    assert np.array_equal(tables[0], tables[1])
    assert not np.allclose(tables[0], tables[2], rtol=0.01)


@pytest.mark.parametrize("model", EXACT)
@pytest.mark.parametrize("direction", [0, 1])
def test_posteriors_and_probabilities_equal_enumeration(model, direction):
    aligner = Aligner.train(corpus_of(noise()), EXACT[model])
    draw = np.random.default_rng(0)
    shapes = [(1, 1), (1, 4), (3, 4), (9, 3), (14, 2)]  # The last two need long jumps.
    pairs = [[draw.integers(5, size=length) for length in shape] for shape in shapes]
    way = -1 if direction else 1
    source, target = (Sentences.of([pair[::way][side] for pair in pairs]) for side in (0, 1))
    together = aligner.log_probabilities(source, target, ("forward", "reverse")[direction])
    for number, (one, other) in enumerate(pairs):
        total, expected = naive.enumerate_alignments(aligner, direction, one, other)
        length = log_poisson(len(other), 0.05 + len(one) * aligner.length_ratios[direction])
        assert together[number] == pytest.approx(math.log(total) + length, abs=2e-3)
        found = aligner.posteriors(
            aligner.source.decode(source.sentence(number)),
            aligner.target.decode(target.sentence(number)),
        )[direction]
        np.testing.assert_allclose(found.T if direction else found, expected, atol=1e-3)


@pytest.mark.parametrize(
    "model",
    [*list(EXACT.values())[:-1], replace(MODELS["joint"], spelling=0, last_words=1, word_jumps=0)],
)
def test_the_sentences_of_one_length_share_its_probability(model):
    aligner = Aligner.train(corpus_of(noise()), model)
    targets = list(itertools.product(range(5), repeat=3))
    source = Sentences.of([[0, 1, 2, 3, 4, 0, 1, 2]] * len(targets))
    total = np.exp(aligner.log_probabilities(source, Sentences.of(targets))).sum()
    expected = math.exp(log_poisson(3, 0.05 + 8 * aligner.length_ratios[0]))
    assert total == pytest.approx(expected, rel=0.001)


@pytest.mark.parametrize("model", MODELS)
def test_rows_sum_to_one(model):
    aligner = Aligner.train(corpus_of(cipher(100)[0]), model)
    for direction in "forward", "reverse":
        np.testing.assert_allclose(naive.dense_table(aligner, direction).sum(axis=1), 1, rtol=1e-5)


@pytest.mark.parametrize("model", MODELS)
def test_unknown_words_and_empty_sides_have_finite_probabilities(model):
    aligner = Aligner.train(corpus_of(cipher(50)[0]), model)
    source = Sentences.of([[UNKNOWN, 0], [], [1], [], [0] * 1300])
    target = Sentences.of([[0, UNKNOWN], [2], [], [], [1]])
    for direction in "forward", "reverse":
        scores = aligner.log_probabilities(source, target, direction)
        assert np.isfinite(scores).all() and (scores < 0).all()
    with pytest.raises(ValueError, match="this model's ids"):
        aligner.log_probabilities(Sentences.of([[999]]), Sentences.of([[0]]))


def test_tension_follows_the_word_order():
    pairs = cipher()[0]
    jumbled = [(source, sorted(target)) for source, target in pairs]
    orderly, free = (Aligner.train(corpus_of(each), "diagonal") for each in (pairs, jumbled))
    assert tension_of(orderly.parameters.positions[0]) > 10
    assert tension_of(free.parameters.positions[0]) < 1.5


def test_digamma():
    x = np.array([0.05, 0.5, 1, 7, 1000])
    slopes = [(math.lgamma(each + 1e-6) - math.lgamma(each - 1e-6)) / 2e-6 for each in x]
    np.testing.assert_allclose(variational_bayes(x - 0.01, 0.01), np.exp(slopes), rtol=2e-4)


@given(st.lists(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), max_size=60)))
def test_pair_counts_add_up(parts):
    counts = PairCounts()
    for part in parts:
        counts.add(np.array([(*pair, 1, 2, 3) for pair in part], COUNT))
    pairs = [pair for part in parts for pair in part]
    expected = [(*pair, n := pairs.count(pair), 2 * n, 3 * n) for pair in sorted(set(pairs))]
    assert sorted(counts.totals().tolist()) == expected


@kernel
def _read_all(table, out):
    for source in range(out.shape[0]):
        first, count = table.rows[source], table.rows[source + 1] - table.rows[source]
        for target in range(out.shape[1]):
            bucket = bucket_of(first, count, hash_of(target))
            out[source, target] = table.values[find_entry(table, bucket, np.int32(target)), 0]


def test_a_table_finds_its_pairs_and_no_others():
    dense = np.random.default_rng(0).random((6, 3000), np.float32)
    dense *= dense < np.array([0, 0.001, 0.005, 0.1, 1, 1])[:, None]
    with np.errstate(over="ignore"):  # The last row's words crowd into one bucket.
        dense[5, [hash_of(word) > 1 << 26 for word in range(3000)]] = 0
    sources, targets = (ids.astype(np.int32) for ids in dense.nonzero())
    values = dense[sources, targets]
    table = table_of(6, [(sources, targets, values, values)])
    assert np.diff(table.buckets).max() > 32
    found = np.empty_like(dense)
    _read_all(table, found)
    assert np.array_equal(found, dense)
