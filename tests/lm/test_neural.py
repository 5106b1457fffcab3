import logging
import math

import numpy as np
import pytest

from smt.lm import Architecture, load_language_model, save_language_model, train_neural
from smt.text.corpus import Corpus
from tests.lm.naive import probability, total_probability, zipf_lines

pytest.importorskip("torch", reason="needs the extra `neural`")

# The last word agrees with the first, across a word that says nothing.
AGREEMENT = [f"{a} {b} {c}" for a, c in [("he", "is"), ("we", "are")] for b in "xyz"] * 150


@pytest.fixture(scope="module", params=["log-linear", "feed-forward", "rnn", "lstm"])
def model(request):
    # Enough words for the softmax to need bands.
    vocabulary = ["he", "is", "we", "are", *"xyz", *(f"w{number}" for number in range(2500))]
    architecture = Architecture(request.param, hidden=32)
    corpus = Corpus.from_lines([*AGREEMENT, "", "w1 " * 150])
    return train_neural(corpus, architecture, epochs=8, vocabulary=vocabulary, threads=1)


def test_it_learns_agreement_at_a_distance(model):
    assert probability(model, "is", "he x") > 3 * probability(model, "are", "he x")
    assert probability(model, "are", "we x") > 3 * probability(model, "is", "we x")


def test_distributions_sum_to_one(model):
    for history in "", "he", "we y", "new w2400 x x x x":
        assert total_probability(model, history) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("at_once", [1, 2, 100])
def test_shared_prefixes_score_as_each_word_alone_does(model, monkeypatch, at_once):
    monkeypatch.setattr("smt.lm.neural.model.AT_ONCE", at_once)
    lines = ["he x is", "he x are", "he x", "", "he x is", "new w1500 w2400 x x x he"]
    expected = []
    for line in lines:
        ids = np.append(model.encode_block(line.encode()).words, np.int32(model.stop))
        expected.append(sum(model.next_log_probabilities(ids[:n])[w] for n, w in enumerate(ids)))
    assert model.log_probabilities(Corpus.from_lines(lines)) == pytest.approx(expected, rel=1e-4)


def test_a_reloaded_model_is_the_same(model, tmp_path):
    save_language_model(model, tmp_path / "lm")
    assert len(list((tmp_path / "lm").glob("*.safetensors"))) == 1
    loaded = load_language_model(tmp_path / "lm")
    assert loaded.score("we z are w2400") == model.score("we z are w2400")
    assert loaded.sample(2, max_tokens=5) == model.sample(2, max_tokens=5)


def test_early_stopping_keeps_the_best_weights(caplog):
    corpus, dev = Corpus.from_lines(["a b c d"] * 20), Corpus.from_lines(["d c b a"])
    with caplog.at_level(logging.INFO, "smt"):
        model = train_neural(corpus, Architecture(hidden=32), dev=dev, epochs=80, threads=1)
    figures = [float(line.split("dev ")[1].split()[0]) for line in caplog.messages if "dev" in line]
    assert len(figures) < 40
    assert math.exp(-model.score("d c b a") / 5) == pytest.approx(min(figures), abs=0.06)


def test_without_dev_held_out_sentences_stop_the_overfitting(caplog):
    with caplog.at_level(logging.INFO, "smt"):
        train_neural(Corpus.from_lines(zipf_lines(200)), "log-linear", epochs=20, threads=1)
    assert 3 < sum("on dev" in line for line in caplog.messages) < 20


def test_tags_generalise_to_words_never_seen_in_a_context():
    corpus = Corpus.from_lines(["cat ran", "red cat"] * 50)
    tags = {"cat": "N", "dog": "N", "red": "A", "big": "A", "ran": "V"}
    architecture = Architecture("log-linear", features=("tag1",))
    model = train_neural(corpus, architecture, tags=tags, vocabulary=tags, threads=1)
    assert probability(model, "cat", "big") == probability(model, "cat", "red") > 0.5
    assert probability(model, "cat", "dog") < 0.1


def test_a_seed_repeats_a_run():
    corpus = Corpus.from_lines(zipf_lines(20))
    first, again, other = (
        train_neural(corpus, Architecture(hidden=8), epochs=1, seed=seed, threads=1).score("w1 w2")
        for seed in (1, 1, 2)
    )
    assert first == again != other
