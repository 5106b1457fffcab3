import numpy as np

from smt.formats.links.links import Links
from smt.phrases.linked import smoothed_sides
from smt.phrases.side import COST_STEPS
from smt.runtime.job import SERIAL
from smt.text.parallel import ParallelCorpus


def test_a_lexical_weight_is_the_mean_of_the_words_and_its_stems():
    corpus = ParallelCorpus.from_lines(["klocka", "klockor", "Klockan"], ["bell", "watch", "watch"])
    _, target = smoothed_sides(corpus, Links.of([[(0, 0)]] * 3), SERIAL)
    np.testing.assert_allclose(
        np.exp(target.costs / -COST_STEPS) ** 2, [1 / 3, 2 / 3, 2 / 3], rtol=0.07
    )
