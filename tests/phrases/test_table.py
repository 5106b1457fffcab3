"""Extraction and scoring against their definitions."""

import math
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.formats.links.links import Links
from smt.phrases import score
from smt.phrases.extract import LONGEST_PHRASE
from smt.phrases.index import build_index, build_table
from smt.phrases.linked import linked_sides
from smt.runtime.job import Job
from smt.text.parallel import ParallelCorpus


@st.composite
def linked_pair(draw):
    source = draw(st.lists(st.sampled_from("abcd"), min_size=1, max_size=9))
    target = draw(st.lists(st.sampled_from("wxyz"), min_size=1, max_size=9))
    link = st.tuples(st.integers(0, len(source) - 1), st.integers(0, len(target) - 1))
    return source, target, sorted(draw(st.sets(link, min_size=1, max_size=6)))


def spans(words):
    return [(a, b) for a, b in combinations(range(len(words) + 1), 2) if b - a <= LONGEST_PHRASE]


def count_pairs(pairs):
    counts = Counter()
    for source, target, links in pairs:
        for start, end in spans(source):
            for first, stop in spans(target):
                inside = [(start <= i < end, first <= j < stop) for i, j in links]
                if (True, True) in inside and all(left == right for left, right in inside):
                    counts[" ".join(source[start:end]), " ".join(target[first:stop])] += 1
    return counts


def whole_table(corpus, links, job):
    return build_table(build_index(*linked_sides(corpus, links, job), job), job, whole=True)


def table_of(pairs):
    """By (source, target) phrase: features by name, orientations and links."""
    sources, targets, links = zip(*pairs)
    corpus = ParallelCorpus.from_lines(map(" ".join, sources), map(" ".join, targets))
    table = whole_table(corpus, Links.of(links), Job.current())
    entries, listed = table.entries, {}
    for phrase in range(table.sources.size):
        source = " ".join(corpus.source.vocabulary.decode(table.sources.sentence(phrase)))
        for row in range(table.offsets[phrase], table.offsets[phrase + 1]):
            target = " ".join(corpus.target.vocabulary.decode(entries.targets.sentence(row)))
            listed[source, target] = dict(zip(table.names, entries.features[row].tolist())) | {
                "orientations": np.exp(entries.reordering[row]),
                "links": entries.links[entries.offsets[row] : entries.offsets[row + 1]].tolist(),
            }
    return listed


@given(st.lists(linked_pair(), min_size=1, max_size=4))
def test_pairs_and_their_smoothed_probabilities(monkeypatch, pairs):
    monkeypatch.setattr(score, "TRANSLATIONS_KEPT", 1000)
    counts, table = count_pairs(pairs), table_of(pairs)
    assert table.keys() == counts.keys()
    for (source, target), count in counts.items():
        total = sum(each for pair, each in counts.items() if pair[0] == source)
        seen = sum(" ".join(words[a:b]) == target for _, words, _ in pairs for a, b in spans(words))
        entry = table[source, target]
        assert math.exp(entry["phrase forward"]) == pytest.approx((count - 0.9) / total, rel=1e-4)
        if len(pairs) == 1:  # Otherwise a few of the occurrences run into the next sentence.
            reverse = min((count - 0.9) / seen, 1)
            assert math.exp(entry["phrase reverse"]) == pytest.approx(reverse, rel=0.04)
        assert entry["orientations"].reshape(2, 3).sum(axis=1) == pytest.approx(1, rel=1e-4)


def test_lexical_weights_links_and_orientations():
    swapped = (["då", "åt", "vi"], ["then", "we", "ate"], [(0, 0), (1, 2), (2, 1)])
    table = table_of([swapped] * 9 + [(["åt"], ["to", "towards"], [(0, 1)])])
    assert math.exp(table["åt vi", "we ate"]["lexical forward"]) == pytest.approx(0.9, rel=0.04)
    assert math.exp(table["åt vi", "we ate"]["lexical reverse"]) == pytest.approx(1)
    assert table["åt vi", "we ate"]["links"] == [0b10, 0b01]
    assert table["åt", "to towards"]["links"] == [0, 1]
    likeliest = {
        pair: table[pair]["orientations"].reshape(2, 3).argmax(1).tolist() for pair in table
    }
    assert likeliest["då", "then"] == [0, 2]
    assert likeliest["vi", "we"] == [2, 1]
    assert likeliest["åt", "ate"] == [1, 2]
    assert likeliest["åt vi", "we ate"] == [0, 0]


def test_a_quote_stays_a_quote():
    assert not table_of([(['"'], ["'"], [(0, 0)])])


def test_a_number_is_never_translated_as_another():
    table = table_of([(["12", "3,5"], ["21", "3.5"], [(0, 0), (1, 1)])])
    assert list(table) == [("3,5", "3.5")]
