import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU

from smt.decode.candidates import Candidates
from smt.decode.tuning import Pool, bleu_counts, expected_bleu_gradient, tune
from smt.text.sentences import Sentences

sentences = st.lists(st.integers(0, 2), max_size=12)


@given(sentences, sentences)
def test_counts_equal_sacrebleu(candidate, reference):
    counts = bleu_counts(
        Sentences.of([candidate]), np.zeros(1, np.int64), Sentences.of([reference])
    )
    left, right = (" ".join(map(str, words)) for words in (candidate, reference))
    expected = BLEU(tokenize="none").corpus_score([left], [[right]])
    assert counts[0].tolist() == [*expected.counts, *expected.totals, expected.ref_len]


def noisy_lists(sentences=60, each=12, length=10):
    """Candidates that spoil their reference; the first feature knows how badly, the second not."""
    random = np.random.default_rng(0)
    references = random.integers(0, 50, (sentences, length))
    spoilt = random.random((sentences * each, length)) < random.random((sentences * each, 1))
    targets = np.where(spoilt, 99, references.repeat(each, axis=0))
    features = np.column_stack([-spoilt.sum(axis=1), 3 * random.normal(size=len(spoilt))])
    offsets, nothing = np.arange(sentences + 1) * each, np.zeros(0)
    found = Candidates(offsets, Sentences.of(targets), features.astype("f4"), *[nothing] * 4)
    return found, Sentences.of(references)


def test_the_gradient_is_that_of_expected_bleu():
    pool = Pool.of(*noisy_lists())
    pool.counts[:, -1] = 1  # No brevity penalty.

    def objective(weights):
        chances = np.exp(pool.features @ weights).reshape(-1, 12)
        counts = (chances / chances.sum(axis=1, keepdims=True)).reshape(-1) @ pool.counts + 0.1
        return np.log(counts[:4] / counts[4:8]).mean()

    weights, steps = np.array([0.2, 0.1]), np.eye(2) * 1e-4
    slopes = [(objective(weights + step) - objective(weights - step)) / 2e-4 for step in steps]
    assert expected_bleu_gradient(pool, weights) == pytest.approx(slopes, rel=1e-2)


def test_tuning_learns_which_feature_to_trust():
    found, references = noisy_lists()
    weights = tune(lambda _: found, references, {"useful": -0.1, "noise": 0.5}, rounds=4)
    assert weights["useful"] > 5 * abs(weights["noise"])
    assert tune(lambda _: found, references, {"a": 0.0, "b": 0.5}, 1, fixed=["b"])["b"] == 0.5
