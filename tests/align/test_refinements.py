"""The default aligner's additions, each against its slow twin."""

from dataclasses import replace

import numpy as np
import pytest

from smt.align import MODELS, Aligner
from smt.align.models.lexicon import back_off
from smt.align.tables.batches import side_of
from tests.align import naive
from tests.align.corpora import cipher, corpus_of, noise


def strengths(aligner, pairs):
    """For each pair, the confidence of every link, as [source position, target position]."""
    found = aligner.explain(corpus_of(pairs), threshold=0)
    links, dense = found.links, [np.zeros((len(one), len(other))) for one, other in pairs]
    for pair, i, j, value in zip(links.owners, links.source, links.target, found.confidences):
        dense[pair][i, j] = value
    return dense


@pytest.mark.parametrize("direction", [0, 1])
def test_agreement_leave_one_out_and_back_off(direction):
    pairs = noise(size=30, words=25, longest=5)
    corpus = corpus_of(pairs)
    settings = {"forms": (0, -1), "smoothing": (2, 7), "pruning": 0, "zero_order_passes": 2}
    recipe = replace(MODELS["ibm1"], agreement=True, leave_one_out=True, **settings)
    before, after = (step.aligner for step in Aligner.steps(corpus, recipe))
    way = -1 if direction else 1
    links = [
        (*(source[i], target[j])[::way], float(product) ** 0.8)
        for source, target in pairs
        for (i, j), product in np.ndenumerate(np.multiply(*before.posteriors(source, target)))
    ]
    words = [word for pair in pairs for word in pair[1 - direction]]
    chance = naive.left_out_table(links, words, [str, lambda word: word[-1]], recipe.smoothing)

    sides = tuple(side_of(side.sentences, np.arange(16)) for side in (corpus.source, corpus.target))
    traits = tuple(language.traits for language in after.languages)
    lifts = back_off(after.parameters.levels, sides, traits, recipe)[direction][0]
    for lane, pair in enumerate(pairs[:16]):
        given, generated = pair[::way]
        expected = [[chance(x, y) * len(words) / words.count(y) for x in given] for y in generated]
        np.testing.assert_allclose(lifts[: len(generated), : len(given), lane], expected, rtol=2e-3)


@pytest.mark.parametrize("model", ["ibm2", "hmm"])
def test_consultation(model):
    recipe = replace(MODELS[model], agreement=False, consult=True, crowding=0.2)
    aligner, pairs = Aligner.train(corpus_of(noise()), recipe), noise(size=20, longest=4, seed=2)
    for (source, target), found in zip(pairs, strengths(aligner, pairs)):
        ids = aligner.source.ids(source), aligner.target.ids(target)
        forward, reverse = (
            naive.consulted(aligner, 0, *ids),
            naive.consulted(aligner, 1, *ids[::-1]),
        )
        np.testing.assert_allclose(found, (forward + reverse.T) / 2, atol=1e-3)


def test_attachment():
    pairs = noise(words=40) + cipher(20)[0]
    aligner = Aligner.train(corpus_of(pairs), replace(MODELS["joint"], consult=False))
    left, right = (language.traits for language in aligner.languages)
    most = 0
    for (source, target), found in zip(pairs, strengths(aligner, pairs)):
        p = np.mean(aligner.posteriors(source, target), axis=0)
        x, y = aligner.source.ids(source), aligner.target.ids(target)
        gains = naive.attachment_gains(p, left.capacities[x], right.leanings[y])
        gains += naive.attachment_gains(p.T, right.capacities[y], left.leanings[x]).T
        np.testing.assert_allclose(found, np.minimum(p + gains, 1), atol=1e-5)
        most = max(most, gains.max())
    assert most > 0.05
