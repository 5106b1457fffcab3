import functools
import math
import pickle
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smt.formats.lines import block_of, read_blocks
from smt.lm import NgramModel, induce_classes, perplexities, train_ngram
from smt.lm.estimation import counts
from smt.lm.estimation.backoff import Estimator, estimate, survey
from smt.lm.estimation.good_turing import simple_good_turing
from smt.lm.estimation.smoothing import SMOOTHERS
from smt.lm.estimation.tuning import needed_for
from smt.lm.ngram.automaton import advance
from smt.lm.ngram.layout import lay_out
from smt.runtime.errors import SmtError
from smt.runtime.job import SERIAL
from smt.text.corpus import Corpus
from smt.text.sentences import Sentences
from smt.text.splitter import CHARACTERS
from tests.lm.naive import Counted, probability, sentences, texts, total_probability, zipf_lines

FOXES = ["The fox is red", "The red fox jumped", "I saw a red fox"]


def train(lines, *arguments, **options):
    return train_ngram(Corpus.from_lines(lines), *arguments, **options)


def perplexity(model, lines):
    return perplexities([model], [block_of(lines)])[0]


def test_maximum_likelihood_worked_values():
    white = train(["white house"] * 7 + ["white whale"] * 3, 2, smoothing="maximum-likelihood")
    assert probability(white, "house", "white") == pytest.approx(7 / 10)
    foxes = train(FOXES, 2, smoothing="maximum-likelihood")
    assert probability(foxes, "fox", "red") == pytest.approx(2 / 3)
    assert probability(foxes, "saw", "I") == pytest.approx(1)
    assert foxes.score("I saw a brown fox jumped") == -math.inf
    result = perplexity(foxes, ["I saw a brown fox jumped"])
    assert (result.perplexity, result.impossible_tokens) == (math.inf, 1)


def test_add_one_worked_value():
    vocabulary = [f"w{number}" for number in range(998)]  # STOP and the unknown word make 1,000.
    model = train(["w0 " * 10 + "w1 " * 89], 1, smoothing="add-alpha", vocabulary=vocabulary)
    assert probability(model, "w0") == pytest.approx(11 / 1100)


def test_kneser_ney_prefers_words_with_varied_contexts():
    lines = ["San Francisco"] * 100 + [f"w{number} Minneapolis" for number in range(10)]
    for smoothing, winner in ("kneser-ney", "Minneapolis"), ("absolute", "Francisco"):
        model = train(lines, 2, smoothing=smoothing)
        assert max("Francisco", "Minneapolis", key=lambda w: probability(model, w, "new")) == winner


def test_good_turing_counts():
    frequencies = np.array([0, 3000, 600, 0, 100, 50])
    smooth = simple_good_turing(frequencies)
    assert smooth[1] == 0.4
    assert all(0 < smooth[count] < count for count in range(1, 6))


def test_good_turing_gives_the_unseen_the_mass_of_singletons():
    lines = zipf_lines(300, 10_000)
    model = train(lines, 1, smoothing="good-turing", vocabulary=(f"w{n}" for n in range(10_000)))
    seen = Counter(" ".join(lines).split())
    unseen = [word not in seen for word in model.vocabulary.words] + [True, False]
    mass = np.exp(model.next_log_probabilities(np.zeros(0, np.int32)))[unseen].sum()
    assert mass == pytest.approx(Counter(seen.values())[1] / (seen.total() + 300), rel=0.05)


def test_katz_keeps_large_counts_and_backs_off_in_proportion():
    lines = zipf_lines(400)
    model, counted = train(lines, 2, smoothing="katz"), Counted(lines, 2)
    seen = counted.after(("w1",))
    total = sum(seen.values())
    assert probability(model, "w2", "w1") == pytest.approx(seen["w2"] / total)
    assert probability(model, min(seen, key=seen.get), "w1") < 1 / total
    unseen = [word for word in model.vocabulary.words if word not in seen]
    ratios = [probability(model, word, "w1") / probability(model, word, "new") for word in unseen]
    assert ratios == pytest.approx([ratios[0]] * len(ratios), rel=1e-5)


FORMULAS = {
    "add-alpha": lambda text, ngram: text.add_alpha(ngram, 0.3),
    "interpolation": lambda text, ngram: text.interpolated(ngram, lambda *_: 0.3),
    "witten-bell": lambda text, ngram: text.interpolated(ngram, lambda n, t: n / (n + 0.3 * t)),
    "stupid-backoff": lambda text, ngram: text.stupid(ngram, 0.3),
    "absolute": lambda text, ngram: text.discounted(ngram, text.counts, lambda *_: 0.3),
    "kneser-ney": lambda text, ngram: text.discounted(ngram, text.adjusted, lambda *_: 0.3),
}


@pytest.mark.parametrize("smoothing", FORMULAS)
@settings(max_examples=25)
@given(texts, sentences, st.integers(1, 7))
def test_smoothers_follow_their_formulas(smoothing, lines, other, order):
    model, text = train(lines, order, smoothing=smoothing, parameter=0.3), Counted(lines, order)
    for line in lines[0], other, f"{lines[-1]} new {other}":
        expected = text.score(line, functools.partial(FORMULAS[smoothing], text))
        assert model.score(line) == pytest.approx(expected, rel=1e-5)


def test_modified_kneser_ney_follows_its_formula_over_many_partitions(monkeypatch):
    monkeypatch.setattr(counts, "PARTITION_TOKENS", 50)
    lines = zipf_lines(600, 5000)
    model, text = train(lines, 3), Counted(lines, 3)

    @functools.cache
    def discount(order, count):
        n = Counter(value for ngram, value in text.adjusted.items() if len(ngram) == order)
        k = min(count, 3)
        return k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k]

    test = lines[:3] + zipf_lines(5, seed=1)
    formula = functools.partial(text.discounted, counts=text.adjusted, discount=discount)
    expected = [text.score(line, formula) for line in test]
    assert model.log_probabilities(Corpus.from_lines(test)) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("smoothing", sorted(set(SMOOTHERS) - {"stupid-backoff"}))
@given(texts, sentences, st.integers(1, 6), st.sampled_from([(), (0, 1), (1, 2)]), st.booleans())
def test_distributions_sum_to_one(smoothing, lines, other, order, prune, capped):
    vocabulary = 2 if capped else None
    model = train(lines, order, smoothing=smoothing, prune=prune[:order], vocabulary=vocabulary)
    for history in "", lines[0], lines[-1][:5], other, "new":
        assert total_probability(model, history) == pytest.approx(1, abs=1e-5)
    assert math.isfinite(model.score(f"{other} new")) or smoothing == "maximum-likelihood"


@pytest.mark.parametrize("lines", [["a"], ["a a a"] * 500, FOXES, ["", "a", ""]])
@pytest.mark.parametrize("options", [{}, {"splitter": CHARACTERS}])
def test_degenerate_corpora_give_valid_models(lines, options):
    model = train(lines, 9, **options)
    assert total_probability(model, "a") == pytest.approx(1, abs=1e-5)
    assert math.isfinite(perplexity(model, ["a b", ""]).perplexity)


def test_characters_include_spaces():
    model = train(["på  ön", "", "a"], 3, splitter=CHARACTERS)
    assert sorted(model.vocabulary.words) == sorted(["<space>", *"påöna"])
    assert perplexity(model, [" på ön "]).tokens == 6
    assert model.sample(prefix="på", temperature=0) == ["på ön"]


def test_pruning_drops_just_the_rare_ngrams():
    lines = zipf_lines(300)
    kept = Counter(len(ngram) for ngram, count in Counted(lines, 4).counts.items() if count > 2)
    whole, pruned = train(lines, 4), train(lines, 4, prune=[0, 0, 2])
    assert pruned.sizes == [*whole.sizes[:2], kept[3], kept[4]]


def test_a_capped_vocabulary_teaches_the_unknown_word():
    model = train(["a b x", "a b y", "a b z"], 2, vocabulary=2)
    assert model.vocabulary.words == ["a", "b"]
    assert model.predict("a b", 1)[0][0] == "<unk>"


@pytest.mark.parametrize("smoothing", ["add-alpha", "interpolation", "witten-bell", "kneser-ney"])
def test_tuning_beats_a_grid(smoothing):
    lines, dev = zipf_lines(300), zipf_lines(100, seed=1)
    tuned = perplexity(train(lines, 3, smoothing=smoothing, dev=Corpus.from_lines(dev)), dev)
    for value in 0.001, 0.01, 0.1, 0.3, 0.6, 0.9:
        fixed = perplexity(train(lines, 3, smoothing=smoothing, parameter=value), dev)
        assert tuned.perplexity < fixed.perplexity * 1.001


@given(texts, texts, st.integers(1, 6), st.sampled_from(["add-alpha", "kneser-ney"]), st.booleans())
def test_tuning_needs_only_the_contexts_of_dev(lines, dev, order, smoothing, prune):
    whole = train(lines, order, smoothing=smoothing, prune=[0, prune][:order])
    text, held_out = (whole.encode(Corpus.from_lines(each)) for each in (lines, dev))
    orders, censuses = survey(
        counts.count_ngrams(text, whole.unknown, order, SERIAL), smoothing, SERIAL
    )
    recipe = Estimator(smoothing, None, [0, *[prune] * (order - 1)])
    in_dev = counts.count_ngrams(held_out, whole.unknown, order, SERIAL).ngrams
    levels = estimate(needed_for(in_dev, orders), censuses, recipe, SERIAL)
    part = NgramModel(whole.vocabulary, whole.splitter, *lay_out(levels, SERIAL))
    expected = whole.token_log_probabilities(held_out)
    assert part.token_log_probabilities(held_out) == pytest.approx(expected, abs=1e-5)


@given(texts, sentences, st.integers(1, 5))
def test_all_next_words_score_as_each_alone_does(lines, history, order):
    model = train(lines, order)
    words = model.encode_block(f"{history} {lines[0]}".encode()).words
    expected = model.token_log_probabilities(Sentences.of([words]))
    for place, word in enumerate([*words, model.stop]):
        assert model.next_log_probabilities(words[:place])[word] == expected[place]


def test_a_pickle_holds_the_cells_once():
    model = train(zipf_lines(500), smoothing="stupid-backoff")
    copied = pickle.loads(pickled := pickle.dumps(model))
    assert len(pickled) < 1.5 * model.cells.nbytes
    assert (copied.score("w1 w2"), copied.normalized) == (model.score("w1 w2"), False)


def test_histories_with_the_same_future_share_a_state():
    model = train(FOXES, 4)

    def state_after(text):
        state = model.start_state
        for word in model.vocabulary.ids(text.split()).tolist():
            state = advance(model.tables, state, word)[1]
        return state

    assert state_after("is is red fox") == state_after("saw red fox") != state_after("a red fox")
    assert advance(model.tables, model.start_state, model.unknown)[1] == model.empty_state


def test_no_sentences_have_no_scores_and_foreign_ids_are_refused():
    model = train(FOXES)
    assert model.log_probabilities(Corpus.from_lines([])).tolist() == []
    with pytest.raises(ValueError, match="word ids"):
        model.token_log_probabilities(model.vocabulary.encode(b"an owl"))


def test_threads_do_not_change_the_model(monkeypatch):
    monkeypatch.setattr(counts, "PARTITION_TOKENS", 200)
    one, two = (train(zipf_lines(2000), threads=threads) for threads in (1, 2))
    assert one.tables.keys.tobytes() == two.tables.keys.tobytes()


def test_samples_follow_the_model():
    model = train(["a"] * 7 + ["b"] * 3, 2, smoothing="maximum-likelihood")
    assert model.sample(1000).count("a") == pytest.approx(700, abs=45)
    assert model.sample(1000, temperature=0.5).count("a") == pytest.approx(845, abs=35)
    assert model.sample(20, seed=1) == model.sample(20, seed=1) != model.sample(20, seed=2)


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        ([], {}, "no words"),
        (["", " "], {}, "no words"),
        (FOXES, {"order": 10**12}, "from 1 to 32"),
        (FOXES, {"vocabulary": ['"fox"']}, "no word of the training text"),
        (FOXES, {"prune": [1, 0]}, "never falling"),
        (FOXES, {"smoothing": "absolute", "parameter": 1.5}, "at most 1"),
        (FOXES, {"smoothing": "add-alpha", "parameter": math.nan}, "above 0"),
    ],
)
def test_refusals(lines, options, message):
    with pytest.raises(SmtError, match=message):
        train(lines, **options)


def test_no_word_would_be_better_in_another_class():
    lines = zipf_lines(60, words=25)
    corpus = Corpus.from_lines(lines)
    classes = dict(zip(corpus.vocabulary.words, induce_classes(corpus, 4).tolist()))

    def likelihood(classes):
        text = [-1, *(each for line in lines for each in [*map(classes.get, line.split()), -1])]
        pairs, singles = Counter(pairwise(text)).values(), Counter(text).values()
        return sum(n * math.log(n) for n in pairs) - 2 * sum(n * math.log(n) for n in singles)

    best = max(likelihood(classes | {word: other}) for word in classes for other in range(4))
    assert likelihood(classes) == pytest.approx(best)


def test_hansards_perplexity_equals_kenlms(data):
    model = train_ngram(Corpus.read(data / "align/fr-en/train.en.xz"))
    [result] = perplexities([model], read_blocks(data / "align/fr-en/test.en"))
    assert model.sizes == [57_691, 1_494_677, 5_719_031, 10_151_349, 12_688_868]
    assert (result.tokens, result.unknown_tokens) == (7467, 28)
    assert (result.perplexity, result.known_perplexity) == pytest.approx((59.4764, 56.5595), 1e-5)
