"""The order model: its kernels against obvious versions, and what it learns."""

from itertools import combinations, pairwise

import numpy as np
import pytest

from smt.formats.links.links import Links
from smt.lm.contexts import WordVectors, ending_rows
from smt.nnjm.rearranged import move_links
from smt.order import network
from smt.order.examples import Examples
from smt.order.preordering import Ordering
from smt.order.training import gradients, train_order
from smt.phrases.linked import linked_sides
from smt.phrases.relinking import relinked
from smt.runtime.job import SERIAL
from smt.text.corpus import Corpus
from smt.text.parallel import ParallelCorpus
from smt.text.sentences import Sentences

OFFSETS = np.array([0, 12, 13, 17])


def slow_odds(weights, vectors):
    """By pair of words, for one sentence."""
    gates = (vectors @ weights.inputs + weights.gate_biases).reshape(len(vectors), 2, -1)
    states = np.zeros((len(vectors), 2, network.STATE))
    for direction, step in enumerate([1, -1]):
        state = np.zeros(network.STATE)
        for token in range(len(vectors))[::step]:
            own = gates[token, direction] + state @ weights.recurrent[direction]
            z, c = np.split(own / np.sqrt(1 + own**2), 2)
            state = states[token, direction] = ((1 + z) * state + (1 - z) * c) / 2
    first, second = np.split(states.reshape(len(vectors), -1) @ weights.sides, 2, axis=1)
    return {
        (i, j): np.maximum(first[i] + second[j] + weights.distances[j - i - 1], 0) @ weights.output
        + weights.biases[j - i - 1]
        for i, j in combinations(range(len(vectors)), 2)
        if j - i <= network.FURTHEST
    }


def all_odds(values, vectors):
    weights = network.NetworkWeights.within(values.astype(float))
    return {
        (start + i, start + j): odds
        for start, stop in pairwise(OFFSETS)
        for (i, j), odds in slow_odds(weights, vectors[start:stop].astype(float)).items()
    }


@pytest.fixture
def numbers():
    random = np.random.default_rng(0)
    values = 0.2 * random.standard_normal(network.SIZE, np.float32)
    vectors = random.standard_normal((OFFSETS[-1], network.WIDTH), np.float32)
    return values, vectors, random.integers(-1, 9, OFFSETS[-1]).astype(np.int8)


def test_the_network_follows_its_formula(numbers):
    values, vectors, _ = numbers
    odds = network.forward(network.NetworkWeights.within(values), vectors, OFFSETS).odds
    expected = all_odds(values, vectors)
    assert [odds[i, j - i - 1] for i, j in expected] == pytest.approx(
        [*expected.values()], abs=1e-4
    )
    assert np.count_nonzero(odds > -20) == len(expected)


def test_gradients_match_finite_differences(numbers):
    values, vectors, places = numbers

    def log_likelihood(*point):
        pairs = ((p, odds) for p, odds in all_odds(*point).items() if places[[*p]].min() >= 0)
        return -sum(np.logaddexp(0, -o if places[j] < places[i] else o) for (i, j), o in pairs)

    by_value, by_input = gradients(values, vectors, OFFSETS, places)
    point = [values.astype(float), vectors.astype(float)]
    parts = [*zip(*map(network.NetworkWeights.within, (point[0], by_value))), (point[1], by_input)]
    for own, gradient in parts:
        place = np.unravel_index(np.abs(gradient).argmax(), gradient.shape)
        before = log_likelihood(*point)
        own[place] += 1e-6
        assert (log_likelihood(*point) - before) / 1e-6 == pytest.approx(gradient[place], rel=1e-2)


class Given:
    def __init__(self, odds):
        self.odds = odds

    def swap_odds(self, text, spelt):
        return self.odds


def orders(words):
    """All that swaps of neighbouring blocks can make, where none overlap."""
    if not words:
        yield []
    for end in range(1, len(words) + 1):
        for middle in range(1, max(end, 2)):
            yield from (
                [*words[middle:end], *words[:middle], *rest] for rest in orders(words[end:])
            )


@pytest.mark.parametrize("seed", range(20))
def test_the_best_swaps_are_found(seed):
    odds = np.random.default_rng(seed).normal(-0.5, 2, (7, network.FURTHEST)).astype(np.float32)

    def gain(order):
        swapped = [(j, i) for i, j in combinations(order, 2) if j < i]
        # A swap's first word comes directly after its last.
        ends = [(j, i) for i, j in pairwise(order) if j < i]
        allowed = all(odds[i, j - i - 1] > 0 for i, j in ends)
        return sum(odds[i, j - i - 1] for i, j in swapped) if allowed else -np.inf

    places = Ordering.of(Given(odds), Sentences.of([[0] * 7]), None).places
    assert gain([*np.argsort(places)]) == pytest.approx(max(map(gain, orders([*range(7)]))))


def test_no_word_crosses_a_wall_or_a_sentences_end():
    odds, walls = np.ones((7, network.FURTHEST), np.float32), np.arange(7) == 2
    ordering = Ordering.of(Given(odds), Sentences.of([[0] * 5, [0] * 2]), None, walls)
    assert ordering.places.tolist() == [1, 0, 2, 4, 3, 6, 5]


def test_links_follow_their_words():
    firsts, links = np.array([1, 3, 0]), np.array([0b01, 0b10, 0, 0b1, 0b1], np.uint32)
    move_links(np.array([0, 3, 1, 2]), np.array([0, 3, 4, 5]), firsts, links)
    assert (firsts.tolist(), links.tolist()) == ([1, 2, 0], [0b100, 0b1, 0, 0b1, 0b1])


def verb_second(count):
    """A made-up language in which only pronouns ever follow their verb as its subject."""
    random, lines, links = np.random.default_rng(0), [], []
    for _ in range(count):
        verb = f"v{random.integers(6)}er"
        noun, other = (f"the n{random.integers(30)}en" for _ in range(2))
        subject = random.choice(["he", "she", noun])
        fronted = subject != noun and random.random() < 0.5
        lines.append(f"today {verb} {subject} {other}" if fronted else f"{subject} {verb} {other}")
        order = [0, 2, 1, 3, 4] if fronted else range(len(lines[-1].split()))
        links.append([*enumerate(order)])
    targets = [
        " ".join(line.split()[i] for i, _ in sorted(own, key=lambda link: link[1]))
        for line, own in zip(lines, links)
    ]
    corpus = ParallelCorpus.from_lines(lines, targets)
    return corpus.source, linked_sides(corpus, Links.of(links), SERIAL)[0]


def test_a_pronouns_move_teaches_that_of_a_phrase():
    corpus, source = verb_second(3000)
    model = train_order(corpus, source, np.zeros(len(corpus.vocabulary), np.int32), SERIAL)
    given = Corpus.from_lines(["today v1er the n3en the n4en", "the n3en v1er the n4en"])
    text = given.sentences.mapped(corpus.vocabulary.ids_of(given.vocabulary))
    assert Ordering.of(model, text, given).places.tolist() == [0, 3, 1, 2, 4, 5, *range(6, 11)]


def test_long_moves_are_kept_where_they_are_the_rule():
    line, turned = "a b c d e f g h i j", [(n, 9 - n) for n in range(10)]
    straight = [(n, n) for n in range(10)]
    for links, kept in ([turned] * 9 + [straight], 10), ([turned] + [straight] * 9, 9):
        corpus = ParallelCorpus.from_lines([line] * 10, [line] * 10)
        assert Examples.of(linked_sides(corpus, Links.of(links), SERIAL)[0]).text.size == kept


def test_an_unseen_word_is_nearest_to_those_that_end_alike():
    corpus, _ = verb_second(500)
    vectors = WordVectors.learn(corpus, np.zeros(len(corpus.vocabulary), np.int32), 8)
    known = vectors.values[vectors.rows[corpus.vocabulary.ids(["v1er", "n1en", "he"])]]
    new = vectors.values[ending_rows(vectors.endings, ["zzer", "zzen"])]
    assert np.linalg.norm(new[:, None] - known, axis=2).argmin(axis=1).tolist() == [0, 1]


def test_a_verb_is_taken_from_its_auxiliary():
    verbs = [(f"v{n}", f"w{n}") for n in range(8)]
    pairs = [(f"du {own}", f"you {other}") for own, other in verbs]
    pairs += [(f"{own} du", f"did you {other}") for own, other in verbs]
    links = Links.of([[(0, 0), (1, 1)]] * len(pairs))
    mended = relinked(ParallelCorpus.from_lines(*zip(*pairs)), links, SERIAL)
    assert list(mended) == [[(0, 0), (1, 1)]] * 8 + [[(0, 2), (1, 1)]] * 8
