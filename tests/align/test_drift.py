"""Line files that drift are put back in step, and unrelated ones are refused."""

import random

import pytest

from smt import ParallelCorpus, SmtError
from smt.align.sentences.drift import put_in_step
from smt.runtime.job import SERIAL
from smt.system.demo import sample
from smt.text.corpora.left_out import Part


@pytest.fixture(params=["sample", "real"])
def sides(request):
    if request.param == "sample":
        return sample("train.sv"), sample("train.en")
    files = (request.getfixturevalue("data") / f"sv-en/train.{code}" for code in ("sv", "en"))
    return [file.read_text("utf-8").split("\n")[:3000] for file in files]


def pairs_of(corpus):
    return list(zip(corpus.source.lines(), corpus.target.lines()))


def repaired(source, target):
    corpus = ParallelCorpus.from_lines(source, target)
    return put_in_step(corpus, [Part("a", len(corpus))], SERIAL)


def assert_true_pairs(corpus, sides, least):
    found, true = pairs_of(corpus), set(pairs_of(ParallelCorpus.from_lines(*sides)))
    assert len(found) >= least
    assert sum(pair not in true for pair in found) <= 2


def test_a_clean_corpus_is_left_alone(sides, caplog):
    corpus = ParallelCorpus.from_lines(*sides)
    assert put_in_step(corpus, [Part("a", len(corpus))], SERIAL)[0] is corpus
    assert not caplog.messages


def test_a_lost_line_is_found(sides, caplog):
    source, target = sides
    corpus, (part,) = repaired(source[:-1], target[:40] + target[41:])
    assert_true_pairs(corpus, sides, len(source) - 5)
    assert "where the sides slip: 1 (line 42)" in caplog.text
    assert part.lines[39:41].tolist() == [39, 41]


@pytest.mark.parametrize("shift", [1, 25, 300])
def test_a_shift_throughout_is_undone(sides, shift):
    source, target = sides
    corpus, _ = repaired(source[shift:], target[:-shift])
    assert_true_pairs(corpus, sides, len(source) - 2 * shift - 10)


@pytest.mark.parametrize("damage", ["shuffled", "sorted", "unrelated"])
def test_sides_that_are_not_translations_are_refused(sides, damage):
    source, target = sides[0][:500], sides[1][:500]
    other = {
        "shuffled": random.Random(0).sample(target, 500),
        "sorted": sorted(target),
        "unrelated": sides[1][-500:],
    }
    with pytest.raises(SmtError, match="a: the two sides are not translations of each other"):
        repaired(source, other[damage])


def test_only_the_file_that_drifts_is_touched(sides, caplog):
    source, target = sides
    corpus = ParallelCorpus.from_lines(source[:1000], target[:600] + target[601:1001])
    found, parts = put_in_step(corpus, [Part("good", 600), Part("bad", 400)], SERIAL)
    assert pairs_of(found)[:600] == pairs_of(corpus)[:600]
    assert_true_pairs(found, sides, 990)
    assert parts[0].length == 600 and all(each.startswith("bad: ") for each in caplog.messages)
