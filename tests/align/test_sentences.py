"""The sentence aligner's kernels against slow, obvious versions, and what any result must be."""

import math
import random
from collections import Counter

import numpy as np
import pytest

from smt.align.sentences import guide, lexicon, search
from smt.align.sentences import lattice as lattices
from smt.align.sentences.aligner import SentenceAligner
from smt.align.sentences.lattice import Band, GroupLattice, best_path
from smt.align.sentences.text import SideText, stems_of
from smt.runtime.jit.kernel import kernel
from smt.runtime.job import Job
from smt.system.demo import sample
from smt.text.corpus import Corpus
from smt.text.vocabulary import Vocabulary

SHAPES = [(1, 1), (1, 2), (2, 1), (2, 2)]
SKIPS = [(1, 0), (0, 1)]


def random_lattice(seed):
    """A small lattice with a corner cut off, and the score of each group by its two corners."""
    chance = random.Random(seed)
    n, m = chance.randint(1, 4), chance.randint(2, 4)
    nodes = [(i + 3, j + 5) for i, j in np.ndindex(n + 1, m + 1)]
    if seed % 2:
        nodes = [each for each in nodes if each not in [(3, m + 5), (n + 3, 5)]]
    band = Band(np.array(nodes), np.searchsorted([i for i, _ in nodes], np.arange(3, n + 5)))
    arcs = band.arcs(np.array(SHAPES))
    steps = [(nodes[start], nodes[stop]) for start, stop in arcs]
    assert set(steps) == {
        (a, b) for a in nodes for b in nodes if tuple(np.subtract(b, a)) in SHAPES
    }
    groups = {step: chance.uniform(-8, 1) for step in steps if chance.random() < 0.8}
    kept = np.array([step in groups for step in steps])
    return GroupLattice(band, arcs[kept], np.array([*groups.values()])), groups, nodes


def paths(nodes, groups, at):
    """Every path, as a list of steps from one node to another."""
    if at == nodes[-1]:
        yield []
    for a, b in SHAPES + SKIPS:
        to = at[0] + a, at[1] + b
        if (at, to) in groups or (not a * b and to in nodes):
            yield from ([(at, to), *rest] for rest in paths(nodes, groups, to))


def weight(path, groups):
    """The sum over the ways to call each skip one in step, or one adrift."""
    skip, switch, cheap = map(math.exp, (lattices._SKIP, lattices._SWITCH, lattices._SKIP_ADRIFT))
    in_step, adrift = 1.0, 0.0
    for step in path:
        if step in groups:
            in_step, adrift = in_step * math.exp(groups[step]), 0.0
        else:
            adrift = (in_step * switch + adrift) * cheap
            in_step = in_step * skip + adrift * switch
    return in_step


def event(step, groups):
    """A skip is the same event wherever the other side stands."""
    (i, j), (next_i, _) = step
    return step if step in groups else ("source", i) if next_i > i else ("target", j)


@pytest.mark.parametrize("seed", range(12))
def test_posteriors_and_the_best_path_by_enumeration(seed):
    lattice, groups, nodes = random_lattice(seed)
    every = list(paths(nodes, groups, nodes[0]))
    total, chances = sum(weight(path, groups) for path in every), Counter()
    for path in every:
        for step in path:
            chances[event(step, groups)] += weight(path, groups) / total
    in_step, taken = map(np.exp, lattice.posteriors())
    assert in_step[[0, -1]] == pytest.approx(1, abs=1e-5)
    assert taken == pytest.approx([chances[step] for step in groups], abs=1e-5)

    def gain(path):
        earned = (chances[event(step, groups)] * (1 + (step in groups)) for step in path)
        return sum(earned) - lattices._COST_OF_A_GROUP * len(path)

    def is_allowed(path):
        return all(chances[step] > lattices._LEAST_CHANCE for step in path if step in groups)

    (starts, stops), confidences = best_path(lattice)
    found = [(tuple(a), tuple(b)) for a, b in zip(starts.tolist(), stops.tolist())]
    assert found in every
    assert gain(found) == pytest.approx(max(map(gain, filter(is_allowed, every))), abs=1e-4)
    assert confidences == pytest.approx([chances[event(step, groups)] for step in found], abs=1e-4)


@kernel
def compiled_evidence(table, own, other, places):
    return lexicon.word_evidence(table, own, other, places)


@pytest.mark.parametrize("seed", range(6))
def test_word_evidence_by_its_formula(seed):
    chance = np.random.default_rng(seed)
    links = lexicon.StemPairs(*chance.integers(0, 12, (2, 30)), chance.uniform(0.1, 5, 30))
    counts = list(chance.integers(1, 50, (2, 15)))
    table = lexicon.lexicon_of(links, counts)[0]
    own, other = (chance.integers(0, 15, chance.integers(1, 40), np.int32) for _ in range(2))
    m, n = len(own), len(other)
    tension = lexicon._TENSION * math.sqrt(1 + (m + n) / lexicon._TIGHTENING)
    grid, expected = (np.arange(20_000) + 0.5) / 20_000, 0.0
    for j, y in enumerate(own):
        entries = slice(*table.offsets[y : y + 2])
        lifts = dict(zip(table.partners[entries], table.lifts[entries]))
        # In unrelated text the ratio is 1 on average.
        by_chance = sum(lift * counts[1][x] / counts[1].sum() for x, lift in lifts.items())
        assert table.unexplained[y] + by_chance == pytest.approx(1, abs=1e-5)
        near, area = (
            (1 + tension * abs(places - (j + 0.5) / m)) ** -2
            for places in ((np.arange(n) + 0.5) / n, grid)
        )
        where = (lexicon._OFF_DIAGONAL + (1 - lexicon._OFF_DIAGONAL) * near / area.mean()) / n
        expected += math.log(table.unexplained[y] + where @ [lifts.get(x, 0) for x in other])
    places = lexicon.Places.for_stems(15)
    assert compiled_evidence(table, own, other, places) == pytest.approx(expected, abs=1e-3)
    assert not places.last.any()


def test_stems_are_alike_across_scripts():
    stems = Vocabulary()
    cut = stems_of(Corpus.from_lines(["Stockholm, 1990: Москва 東京"]), stems)
    assert [stems.words[n] for n in cut.words] == ["stock", ",", "1990", ":", "moskv", "東", "京"]


def translated_freely(seed, count):
    """The sample's pairs, some joined and some dropped, with the groups that they form."""
    chance, texts, gold = random.Random(seed), ([], []), set()
    pairs = chance.sample(list(zip(sample("train.sv"), sample("train.en"))), count)
    while pairs:
        draw, side = chance.random(), chance.randrange(2)
        size = 2 if draw < 0.1 else 1
        parts, pairs = [list(each) for each in zip(*pairs[:size])], pairs[size:]
        parts[side] = [] if draw > 0.97 else [" ".join(parts[side])]
        gold.add(tuple((len(text), len(part)) for text, part in zip(texts, parts)))
        for text, part in zip(texts, parts):
            text += part
    return texts, gold


def aligned(texts, threads=1):
    stems = Vocabulary()
    sides = tuple(SideText.of(Corpus.from_lines(text), stems) for text in texts)
    aligner = SentenceAligner(sides, stems, Job(threads))
    spans = np.array([[(0, 0), [*map(len, texts)]]])
    return aligner.align(spans, aligner.teach(spans))[0]


def assert_covers(found, texts):
    starts, stops = found.groups
    assert starts.tolist() == [[0, 0], *stops[:-1].tolist()]
    assert stops[-1].tolist() == [*map(len, texts)]
    assert ((stops - starts).sum(axis=1)[~found.paired] == 1).all()
    assert ((found.confidences >= 0) & (found.confidences <= 1)).all()


@pytest.mark.parametrize("seed", range(20))
def test_every_sentence_is_in_one_group_in_order(seed):
    chance = random.Random(seed)
    lines = [*sample("test.sv")[:20], "", "...", "12", "ord " * 1500]
    texts = [chance.choices(lines, k=chance.choice([1, 2, 9, 70, 200])) for _ in range(2)]
    assert_covers(aligned(texts), texts)


def test_sections_a_missing_chapter_and_threads(monkeypatch):
    monkeypatch.setattr(search, "_SECTION", 300)
    (source, target), gold = translated_freely(0, 900)
    texts = [*source, *sample("test.sv")], target
    found, again = aligned(texts), aligned(texts, threads=3)
    assert_covers(found, texts)
    assert np.array_equal(found.groups, again.groups)
    assert np.array_equal(found.confidences, again.confidences)
    groups = {tuple(zip(start, stop - start)) for start, stop in zip(*found.groups)}
    assert len(groups & gold) > 0.93 * len(gold)


def test_sentences_of_one_length_look_alike_wherever_they_stand():
    side = SideText.of(Corpus.from_lines(["ja", "kanske inte"] * 32), Vocabulary())
    vectors = np.zeros((8, 16), np.float32)
    guide._add_lengths(side, np.arange(0, 65, 8), vectors)
    assert vectors[0, 0] > 0
    assert (vectors[:, :8] == vectors[0, 0]).all()
