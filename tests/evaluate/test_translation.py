import pytest

from smt.evaluate.translation import METRICS, score_translations
from smt.system.demo import sample


@pytest.mark.parametrize("processes", [1, 2])
def test_scores_in_parts_equal_sacrebleus_own(processes):
    first, second = sample("test.en"), sample("train.en")[:100]
    output = [" ".join(line.split()[::-1][1:]) for line in first[:70]] + second[70:]
    scores = score_translations(output, first, second, processes=processes)
    for found, kind in zip(scores, METRICS.values()):
        metric = kind()
        assert found.score == pytest.approx(metric.corpus_score(output, [first, second]).score)
        assert found.signature == str(metric.get_signature())
