"""The suffix array against sorting, and extraction on demand against the whole table."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.formats.links.links import Links
from smt.phrases import index as indexing
from smt.phrases import score
from smt.phrases.extract import LONGEST_PHRASE
from smt.phrases.index import PhraseIndex, build_index, build_table, options_for
from smt.phrases.linked import linked_sides, smoothed_sides
from smt.phrases.suffixes import Suffixes
from smt.phrases.weighting import Weighting
from smt.runtime.job import SERIAL
from smt.text.parallel import ParallelCorpus
from smt.text.sentences import Sentences
from tests.phrases.test_parts import linked_pairs

WORDS = st.lists(st.integers(0, 2), max_size=40)


@given(WORDS, st.lists(st.integers(-1, 3), min_size=1, max_size=LONGEST_PHRASE))
def test_a_phrase_is_found_wherever_it_stands(text, phrase):
    words = np.array(text, np.int32)
    suffixes = Suffixes.of(words, 3, SERIAL)
    expected = [n for n in range(len(text)) if text[n : n + len(phrase)] == phrase]
    assert sorted(suffixes.places_of(words, phrase)) == expected


def indexed(count):
    sources, targets, links = zip(*linked_pairs(count))
    corpus = ParallelCorpus.from_lines(sources, targets)
    return corpus, build_index(*linked_sides(corpus, Links.of(links), SERIAL), SERIAL)


def listed(options):
    (starts, lengths, counts), phrases = options
    runs = zip(np.repeat(starts, counts).tolist(), np.repeat(lengths, counts).tolist())
    return {
        (run, tuple(phrases.targets.sentence(row))): [
            *phrases.features[row],
            *phrases.links[phrases.offsets[row] : phrases.offsets[row + 1]],
        ]
        for row, run in enumerate(runs)
    }


@pytest.mark.parametrize("rare", [0, 1, 8, 1000])
def test_the_table_and_the_index_together_give_what_the_whole_table_does(monkeypatch, rare):
    monkeypatch.setattr(indexing, "RARE", rare)
    corpus, index = indexed(150)
    text = Sentences.join([corpus.source.sentences.between(0, 30), Sentences.of([[0, -1, 0, 99]])])
    whole = build_table(index, SERIAL, whole=True).match(text)
    found = options_for(text, build_table(index, SERIAL), index)
    assert found.phrases.size == whole.phrases.size
    expected = listed(whole)
    for option, values in listed(found).items():
        assert values == pytest.approx(expected[option], rel=1e-3, abs=1e-3)


def test_a_common_phrase_is_judged_by_a_sample():
    targets = [["x"], ["x"], ["x"], ["y"]] * score.MOST_OCCURRENCES
    corpus = ParallelCorpus.from_lines(
        [["a"]] * len(targets), np.random.default_rng(0).permutation(targets).tolist()
    )
    sides = linked_sides(corpus, Links.of([[(0, 0)]] * len(targets)), SERIAL)
    reverse, _, forward, _ = np.exp(
        build_table(build_index(*sides, SERIAL), SERIAL, True).entries.features.T
    )
    assert forward == pytest.approx([0.75, 0.25], abs=0.04)
    assert reverse == pytest.approx([1, 1], abs=0.15)


@pytest.mark.parametrize("name", ["low", "high", "links"])
@pytest.mark.parametrize("side", ["source", "target"])
def test_stored_links_cannot_lead_a_kernel_out_of_bounds(side, name):
    """The tests compile kernels with their bounds checked."""
    corpus, index = indexed(20)
    bundle = index.to_bundle()
    values = bundle.parts[side].arrays[name]
    values[:] = np.random.default_rng(1).choice([0, 1, 5, 126, 127], len(values))
    sizes = len(corpus.source.vocabulary), len(corpus.target.vocabulary)
    options = PhraseIndex.from_bundle(bundle, *sizes).match(corpus.source.sentences)
    assert options.phrases.size == options.matches.counts.sum()


def test_an_occurrence_counts_as_its_corpus_weighs():
    """The first corpus has a-x four times and b-y once; the second a-y twice and b-z once."""
    corpus = ParallelCorpus.from_lines([*"aaaabaab"], [*"xxxxyyyz"])
    weighting = Weighting(np.array([0, 5, 8]), np.array([0.25, 1]))
    sides = smoothed_sides(corpus, Links.of([[(0, 0)]] * 8), SERIAL, weighting)
    stored = build_index(*sides, SERIAL, weighting).to_bundle()
    table = build_table(PhraseIndex.from_bundle(stored, 2, 3), SERIAL, True)
    pairs = zip(table.sources.words.repeat(np.diff(table.offsets)), table.entries.words)
    found = {
        "ab"[f] + "xyz"[e]: np.exp(row[:4]) for (f, e), row in zip(pairs, table.entries.features)
    }
    for pair, count, weight, source, target in [
        ("ax", 4, 1, 3, 1),
        ("ay", 2, 2, 3, 2.25),
        ("by", 1, 0.25, 1.25, 2.25),
        ("bz", 1, 1, 1.25, 1),
    ]:
        kept = 1 - score.DISCOUNT / count
        expected = weight * np.array([kept / target, 1 / target, kept / source, 1 / source])
        assert found[pair] == pytest.approx(expected, rel=0.05)
