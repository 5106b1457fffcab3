"""Slow, obvious versions of the alignment models."""

import itertools
import math
from collections import Counter, defaultdict

import numpy as np

from smt.align.models.hmm import REACH
from smt.align.models.jumps import SENTENCE_START


def model_one(pairs, iterations):
    """The textbook EM of IBM Model 1, as {(given word or None, generated word): probability}."""
    words = [word for _, generated in pairs for word in generated]
    table = defaultdict(lambda: 1 / len(set(words)))
    for _ in range(iterations):
        counts, totals = defaultdict(float), defaultdict(float)
        for given, generated in pairs:
            for word in generated:
                norm = sum(table[each, word] for each in [None, *given])
                for each in [None, *given]:
                    counts[each, word] += table[each, word] / norm
                    totals[each] += table[each, word] / norm
        table = {pair: count / totals[pair[0]] for pair, count in counts.items()}
    return table


def dense_table(aligner, direction):
    """[given word or, last, NULL; generated word]."""
    offsets, words, probabilities = aligner.table(direction).arrays
    dense = np.zeros((len(offsets) - 1, words.max() + 1))
    dense[np.repeat(np.arange(len(offsets) - 1), np.diff(offsets)), words] = probabilities
    return dense


def zero_order_prior(aligner, direction, n, m, choices):
    """P(alignment), where a choice is a position from 1, or 0 for NULL."""
    null = aligner.recipe.null
    null = 1 / (n + 1) if null is None else null
    weights = aligner.parameters.positions[direction]
    steps = len(weights) // 2
    chance = 1.0
    for j, choice in enumerate(choices, 1):
        row = [weights[math.floor(steps * (1 + i / n - j / m) + 0.5)] for i in range(1, n + 1)]
        chance *= (1 - null) * row[choice - 1] / sum(row) if choice else null
    return chance


def hmm_prior(aligner, direction, given, generated, choices):
    by_state, by_class = aligner.parameters.jumps[direction]
    origins = [SENTENCE_START, *aligner.languages[direction].traits.classes[given]]
    classes = [SENTENCE_START, *aligner.languages[1 - direction].traits.classes[generated]]
    n, null = len(given), aligner.recipe.null
    chance, position, state = 1.0, 0, 0
    for j, choice in enumerate(choices, 1):
        if not choice:
            chance *= null
            continue
        weights = by_state[state] * by_class[0, classes[j]] * by_class[1, classes[j - 1]]
        weights = weights * by_class[2, origins[position]]
        row = [
            weights[min(max(i - position, -REACH), REACH) + REACH]
            * (n / (n + 4)) ** max(abs(i - position) - REACH, 0)
            for i in range(1, n + 1)
        ]
        chance *= (1 - null) * row[choice - 1] / sum(row)
        if aligner.recipe.second_order:
            state = 1 if choice < position else {0: 2, 1: 0}.get(choice - position, 3)
        position = choice
    return chance


def enumerate_alignments(aligner, direction, given, generated, factors=None):
    """P(generated | given, length) and the posteriors [given, generated], by trying every way.

    `factors[choice, j]` multiplies the word table's values.
    """
    table = dense_table(aligner, ("forward", "reverse")[direction])
    n, m = len(given), len(generated)
    posteriors = np.zeros((n + 1, m))
    for choices in itertools.product(range(n + 1), repeat=m):
        if aligner.parameters.jumps:
            chance = hmm_prior(aligner, direction, given, generated, choices)
        else:
            chance = zero_order_prior(aligner, direction, n, m, choices)
        for choice, word in zip(choices, generated):
            chance *= table[given[choice - 1] if choice else -1, word]
        if factors is not None:
            chance *= factors[choices, range(m)].prod()
        posteriors[choices, range(m)] += chance
    total = posteriors[:, 0].sum()
    return total, posteriors[1:] / total


def left_out_table(links, words, forms, smoothing):
    """P(y | x) by leave-one-out and back-off, from links (x, y, count) and the generated words."""
    if not forms:
        frequencies = Counter(words)
        return lambda x, y: frequencies[y] / len(words)
    form, lower = forms[0], left_out_table(links, words, forms[1:], smoothing[1:])
    occurrences = defaultdict(list)
    for x, y, count in links:
        occurrences[form(x), form(y)].append(count)
    # Leave each occurrence out in turn, and average what is left, weighted by its count.
    left = {
        pair: np.average([sum(ps[:k] + ps[k + 1 :]) for k in range(len(ps))], weights=ps)
        for pair, ps in occurrences.items()
    }

    def chance(x, y):
        total = smoothing[0] + sum(count for word, _, count in links if form(word) == form(x))
        listed = sum(count for pair, count in left.items() if pair[0] == form(x))
        within_form = words.count(y) / sum(form(word) == form(y) for word in words)
        own = left.get((form(x), form(y)), 0) * within_form
        return (own + (total - listed) * lower(x, y)) / total

    return chance


def consulted(aligner, direction, given, generated):
    """One direction's posteriors [given, generated] after consultation."""
    p = enumerate_alignments(aligner, direction, given, generated)[1]
    q = enumerate_alignments(aligner, 1 - direction, generated, given)[1].T
    factors = np.full((len(given) + 1, len(generated)), 0.1)
    for i, j in np.ndindex(p.shape):
        neighbours = sum(q[i, k] for k in range(len(generated)) if abs(k - j) == 1)
        fertility = sum(p[i, k] for k in range(len(generated)) if k != j)
        frequency = aligner.languages[direction].traits.frequencies[given[i]]
        cost = (4000 * frequency) ** aligner.recipe.crowding / 2
        factors[i + 1, j] = (0.02 + q[i, j] + neighbours / 2) / (1 + cost * fertility) ** 2
    return 0.4 * p + 0.6 * enumerate_alignments(aligner, direction, given, generated, factors)[1]


def attachment_gains(p, capacities, leanings):
    """What each link [i, j] gains from word j's neighbours, given the mean posteriors."""
    gains = np.zeros(p.shape)
    for i, j in np.ndindex(p.shape):
        for neighbour, leaning in zip((j - 1, j + 1), leanings[j]):
            if 0 <= neighbour < p.shape[1]:
                odds = leaning * capacities[i]
                gains[i, j] += max(0, 1 - p[:, j].sum()) * p[i, neighbour] * odds / (1 + odds)
    return gains
