import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU, CHRF, TER

from smt.evaluate.translation import score_translations
from smt.system.demo import sample


def sacrebleus(output, *references):
    for metric in BLEU(), CHRF(), TER():
        found = metric.corpus_score(output, references)
        yield found.name, found.score, str(metric.get_signature())


@pytest.mark.parametrize("processes", [1, 2])
def test_scores_in_parts_equal_sacrebleus_own(processes):
    first, second, third = sample("test.en"), sample("train.en")[:100], sample("train.en")[100:200]
    output = [" ".join(line.split()[::-1][1:]) for line in first[:70]] + second[70:]
    scores = score_translations(output, first, second, third, processes=processes)
    assert scores == list(sacrebleus(output, first, second, third))


@settings(deadline=None)
@given(st.lists(st.tuples(*[st.text("abA. ", max_size=9)] * 3), min_size=1, max_size=4))
def test_so_do_those_of_short_and_empty_lines(rows):
    sides = list(zip(*rows))
    assert score_translations(*sides) == list(sacrebleus(*sides))
