import numpy as np
import pytest

from smt.align.aligner import Aligner
from smt.text.cleaning import characters, clean
from smt.text.parallel import ParallelCorpus
from smt.text.slips import find_slips


def test_no_scores_show_no_slip():
    for size in (0, 200):
        assert find_slips(np.zeros(size), np.zeros(size), np.full(size, np.nan)) == []


@pytest.mark.parametrize(
    "stretches",
    [[], [(0, 1500)], [(0, 400)], [(300, 1500)], [(1300, 1500)], [(200, 400), (800, 1100)]],
)
def test_each_slip_is_found_near_its_lines(data, stretches):
    source, target = (
        (data / f"sv-en/train.{side}").read_text("utf-8").lower().split("\n")[:1500]
        for side in ("sv", "en")
    )
    for start, stop in stretches:
        target[start:stop] = [*target[start + 1 : stop], "x"]
    corpus = ParallelCorpus.from_lines(source, target)
    keep, scores = clean(corpus).keep, np.full(1500, np.nan)
    kept = corpus.where(keep)
    scores[keep] = Aligner.train(kept).explain(kept).scores
    slips = find_slips(characters(corpus.source), characters(corpus.target), scores)
    for slip, (start, stop) in zip(slips, stretches, strict=True):
        assert slip.start == pytest.approx(start, abs=5)
        assert slip.stop == pytest.approx(stop, abs=50 if start == 0 else 10)
