"""A damaged file or model is refused, or else it can be asked anything."""

import numpy as np
import pytest

from smt.formats.models.word_lists import read_tags, read_words
from smt.lm import (
    Architecture,
    CompactModel,
    Mixture,
    NgramModel,
    load_language_model,
    mix_models,
    perplexities,
    save_language_model,
    score_text,
    train_neural,
    train_ngram,
)
from smt.lm.ngram.automaton import CELL
from smt.text.corpus import Corpus
from smt.text.splitter import Splitter
from tests.fuzzing import fuzz_file, fuzz_model
from tests.lm.naive import zipf_lines

LINES = zipf_lines(12, words=20)
TEXT = Corpus.from_lines(LINES)
BLOCK = "".join(f"{line}\n" for line in [*LINES, "", "w1 new w2"]).encode()


def ask(model):
    assert b"nan" not in b"".join(score_text(model, [BLOCK], words=True, threads=1))
    assert perplexities([model], [BLOCK], 1)[0].perplexity >= 0
    assert all(probability >= 0 for _, probability in model.predict("w1", 100))
    model.sample(max_tokens=5)


@pytest.fixture
def use(tmp_path):
    def load_and_ask(path):
        model = load_language_model(path, threads=1)
        ask(model)
        if isinstance(model, NgramModel | CompactModel):
            save_language_model(model, tmp_path / "again.arpa", 1)
            ask(load_language_model(tmp_path / "again.arpa", threads=1))
            ask(mix_models([model, model], [1, 2], 1))

    return load_and_ask


@pytest.mark.parametrize("name", ["lm.arpa", "lm"])
def test_an_ngram_model(use, tmp_path, name):
    model = train_ngram(TEXT, 3, splitter=Splitter.for_raw_text(TEXT, "en"))
    save_language_model(model, tmp_path / name)
    (fuzz_model if name == "lm" else fuzz_file)(use, tmp_path / name, tmp_path, cases=200)


def test_a_compact_model(use, tmp_path):
    save_language_model(CompactModel.of(train_ngram(TEXT, 3)), tmp_path / "lm")
    fuzz_model(use, tmp_path / "lm", tmp_path, cases=200)


def test_a_mixture(use, tmp_path):
    save_language_model(Mixture([train_ngram(TEXT, order) for order in (1, 2)]), tmp_path / "lm")
    fuzz_model(use, tmp_path / "lm", tmp_path)


@pytest.mark.parametrize("name", ["log-linear", "feed-forward", "lstm"])
def test_a_learnt_model(use, tmp_path, name):
    pytest.importorskip("torch", reason="needs the extra `neural`")
    model = train_neural(TEXT, Architecture(name, hidden=4), epochs=1, threads=1)
    save_language_model(model, tmp_path / "lm")
    fuzz_model(use, tmp_path / "lm", tmp_path, cases=40)


def test_each_field_of_each_cell():
    model, random, refused = train_ngram(TEXT, 3), np.random.default_rng(0), 0
    for place in range(model.cells.size):
        bundle = model.to_bundle()
        cells = bundle.arrays["cells"] = model.cells.copy()
        states = CELL * np.flatnonzero(cells[:, 0] < 0)
        cells.flat[place] = random.choice([-9, -1, 0, 9, place - 2, random.choice(states)])
        try:
            damaged = NgramModel.from_bundle(bundle)
        except ValueError:
            refused += 1
        else:
            assert not np.isnan(damaged.log_probabilities(TEXT)).any()
            assert not np.isnan(damaged.next_log_probabilities(TEXT.sentences.words[:2])).any()
    assert 0 < refused < model.cells.size


def test_a_hash_table_without_a_free_cell_is_refused():
    model = train_ngram(TEXT, 3)
    assert model.cells[:, 0].min() < -1
    model.cells[model.cells[:, 0] == 0, 0] = model.stop
    with pytest.raises(ValueError, match="cells"):
        NgramModel.from_bundle(model.to_bundle())


def test_word_lists(tmp_path):
    def use(path):
        ask(train_ngram(TEXT, 1, vocabulary=read_words(path), threads=1))
        assert all(word and tag for word, tag in read_tags(path).items())

    (tmp_path / "words").write_text("".join(f"w{n}\t{n}\n" for n in range(9)) + "på 1\n", "utf-8")
    fuzz_file(use, tmp_path / "words", tmp_path)
