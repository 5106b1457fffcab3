"""The compact form against the model that it was made from."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt import lm
from smt.lm.compact.binning import Binned
from smt.lm.compact.packed import MISSING, Packed
from smt.runtime.errors import SmtError
from smt.runtime.fingerprint import fingerprint
from smt.runtime.job import SERIAL
from smt.system.training.pipeline import train_translator
from smt.text.corpus import Corpus
from smt.text.parallel import ParallelCorpus
from tests.lm.naive import zipf_lines

sentences = st.lists(st.sampled_from("abcd"), max_size=7).map(" ".join)
texts = st.lists(sentences, max_size=6).map(lambda lines: [*lines, "a"])


@pytest.mark.parametrize("size", [0, 1, 64, 65, 300])
@pytest.mark.parametrize("bits", [0, 1, 7, 31])
def test_packed_integers(size, bits):
    random = np.random.default_rng(size)
    values = np.sort(random.integers(0, 1 << bits, size, np.int32))
    packed = Packed.from_bundle(Packed.of(values).to_bundle(), size)
    assert packed.between(0, size).tolist() == values.tolist()
    pairs = packed.take_pairs(np.arange(size - 1, dtype=np.int32))
    assert pairs.tolist() == [values[:-1].tolist(), values[1:].tolist()]
    sought = random.choice(np.append(values, np.int32(3)), 600)
    firsts, stops = np.sort(random.integers(0, size + 1, (2, 600), np.int32), axis=0)
    for value, first, stop, found in zip(sought, firsts, stops, packed.find(sought, firsts, stops)):
        assert found == max((n for n in range(first, stop) if values[n] == value), default=MISSING)


def test_binning_keeps_the_mean_and_the_special_values():
    values = -np.random.default_rng(0).exponential(size=10_000).astype(np.float32)
    values[:2] = 0, -np.inf
    rounded = Binned.of(values, SERIAL).between(0, len(values))
    assert rounded[:2].tolist() == [0, -np.inf]
    assert rounded[2:].mean() == pytest.approx(values[2:].mean(), rel=0.005)
    assert np.median(np.abs(rounded[2:] - values[2:])) < 0.005


@given(
    texts,
    texts,
    st.integers(1, 6),
    st.sampled_from(["modified-kneser-ney", "maximum-likelihood", "stupid-backoff"]),
    st.integers(0, 1),
)
def test_a_model_with_few_weights_is_kept_exactly(lines, others, order, smoothing, prune):
    model = lm.train(lines, order=order, smoothing=smoothing, prune=[0, prune][:order])
    compact = lm.CompactModel.of(model)
    assert (compact.sizes, compact.normalized) == (model.sizes, model.normalized)
    text = model.encode(Corpus.from_lines([*lines, *others, "new a"]))
    expected = pytest.approx(model.token_log_probabilities(text), abs=1e-5)
    assert compact.token_log_probabilities(text) == expected
    assert compact.expanded().token_log_probabilities(text) == expected
    for history in text.sentence(0)[:2], text.sentence(len(lines)), text.words[:0]:
        expected = pytest.approx(model.next_log_probabilities(history), abs=1e-5)
        assert compact.next_log_probabilities(history) == expected


def test_a_larger_model_is_far_smaller_and_nearly_the_same(tmp_path):
    lines, held_out = zipf_lines(3000), zipf_lines(300, seed=1)
    models = {"whole": lm.train(lines), "compact": lm.train(lines, compact=True)}
    for name, model in models.items():
        lm.save_language_model(model, tmp_path / name)
    sizes = [sum(file.stat().st_size for file in (tmp_path / name).iterdir()) for name in models]
    assert sizes[1] < sizes[0] / 4
    whole, compact = (lm.load_language_model(tmp_path / name) for name in models)
    lm.save_language_model(compact, tmp_path / "lm.arpa")
    same = [
        pickle.loads(pickle.dumps(compact)),
        lm.load_language_model(tmp_path / "lm.arpa"),
        compact.expanded(),
    ]
    assert isinstance(lm.mix_models([compact, whole], [1, 1]), lm.NgramModel)
    exact, rounded, *others = lm.perplexities([whole, compact, *same], held_out)
    assert rounded.cross_entropy == pytest.approx(exact.cross_entropy, abs=0.1)
    for result in others:
        assert result.perplexity == pytest.approx(rounded.perplexity, rel=1e-5)
    assert fingerprint(lm.CompactModel.of(whole, threads=1)) == fingerprint(compact)


def test_a_translator_takes_one(sample_corpus):
    corpus = ParallelCorpus.where(sample_corpus, np.arange(len(sample_corpus)) < 100)
    model = lm.train(corpus.target, order=3, tokenize=True, compact=True)
    terms = train_translator(corpus, system="word", lm=model).log_probabilities("vi", "we are")
    assert terms[0] == pytest.approx(model.score("we are"), abs=1e-4)


def test_only_an_ngram_model_has_one():
    with pytest.raises(SmtError, match="--compact does not apply"):
        lm.train(["a b"], model="lstm", compact=True)
    with pytest.raises(SmtError, match="only an n-gram model"):
        lm.CompactModel.of(lm.Mixture([lm.train(["a b"])]))
