import numpy as np
import pytest

from smt.align.aligner import Aligner
from smt.text.corpora.cleaning import characters, clean
from smt.text.corpora.slips import find_slips
from smt.text.parallel import ParallelCorpus


def lines_of(data, name, count):
    return (data / "sv-en" / name).read_text("utf-8").lower().split("\n")[:count]


def slips_in(source, target):
    corpus = ParallelCorpus.from_lines(source, target)
    keep, scores = clean(corpus).keep, np.full(len(corpus), np.nan)
    kept = corpus.where(keep)
    scores[keep] = Aligner.train(kept).explain(kept).scores
    return find_slips(characters(corpus.source), characters(corpus.target), scores)


def test_no_scores_show_no_slip():
    for size in (0, 200):
        assert find_slips(np.zeros(size), np.zeros(size), np.full(size, np.nan)) == []


@pytest.mark.parametrize(
    "stretches",
    [[], [(0, 1500)], [(0, 400)], [(300, 1500)], [(1300, 1500)], [(200, 400), (800, 1100)]],
)
def test_each_slip_is_found_near_its_lines(data, stretches):
    source, target = (lines_of(data, f"train.{side}", 1500) for side in ("sv", "en"))
    for start, stop in stretches:
        target[start:stop] = [*target[start + 1 : stop], "x"]
    slips = slips_in(source, target)
    for slip, (start, stop) in zip(slips, stretches, strict=True):
        assert slip.start == pytest.approx(start, abs=5)
        assert slip.stop == pytest.approx(stop, abs=50 if start == 0 else 10)


@pytest.mark.parametrize("key", [lambda pair: len(pair[0]), lambda pair: len("".join(pair))])
def test_a_corpus_sorted_by_length_is_in_step(data, key):
    source, target = (lines_of(data, f"train.{side}", 5000) for side in ("sv", "en"))
    source += lines_of(data, "test-tatoeba.sv", 3000)
    target += lines_of(data, "test-tatoeba.en", 3000)
    assert slips_in(*zip(*sorted(zip(source, target), key=key))) == []
