import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.lm import Mixture, train_ngram
from smt.lm.estimation.pruning import Pruning
from smt.lm.loading import model_from_bundle
from smt.lm.ngram.merging import merged
from smt.lm.training import train_mixed
from smt.runtime.job import SERIAL
from smt.text.corpus import Corpus
from tests.lm.naive import probability, sentences, texts, total_probability, zipf_lines


@given(texts, texts, sentences, st.integers(1, 5), st.integers(1, 5), st.sampled_from([None, 3]))
def test_mixtures_sum_to_one(first, second, history, first_order, second_order, cap):
    models = [
        train_ngram(Corpus.from_lines(first), first_order, vocabulary=cap),
        train_ngram(Corpus.from_lines([*second, "only here"]), second_order, smoothing="katz"),
    ]
    mixture = Mixture(models, [1, 3])
    for model in mixture, merged(mixture):
        for prefix in "", first[0][:3], second[0], history, "only", "new":
            assert total_probability(model, prefix) == pytest.approx(1, abs=1e-4)


def test_merging_is_exact_for_listed_ngrams():
    first, second = zipf_lines(50), zipf_lines(50, seed=1)
    models = [train_ngram(Corpus.from_lines(lines), 3) for lines in (first, second)]
    mixture = Mixture(models, [0.25, 0.75])
    parts = [probability(model, "w2", "w1") for model in models]
    assert probability(mixture, "w2", "w1") == pytest.approx(np.dot(parts, [0.25, 0.75]))
    seen = Corpus.from_lines(first + second)
    for same in merged(mixture), model_from_bundle(mixture.to_bundle()):
        assert same.log_probabilities(seen) == pytest.approx(mixture.log_probabilities(seen), 1e-5)


def test_weights_follow_the_dev_text():
    models = [train_ngram(Corpus.from_lines([f"{word} " * 1000]), 1) for word in "ab"]
    dev = Corpus.from_lines(["a " * 800 + "b " * 200 + "new " * 500])
    assert Mixture(models).fit(dev).weights == pytest.approx([0.8, 0.2], abs=0.01)


@pytest.mark.parametrize("has_dev", [True, False])
def test_text_of_another_domain_does_less_harm_mixed_than_joined(has_dev):
    own, dev, test = (Corpus.from_lines(zipf_lines(300, seed=seed)) for seed in range(3))
    other = Corpus.from_lines(line.replace("w", "w1") for line in zipf_lines(5000, seed=3))
    mixed = train_mixed([own, other], dev if has_dev else None, 3, Pruning(()), SERIAL).model
    joined = train_ngram(Corpus.join([own, other]), 3)
    assert mixed.log_probabilities(test).sum() > 0.97 * joined.log_probabilities(test).sum()
