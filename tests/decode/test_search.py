"""The search against a slow one that tries every derivation."""

from collections import defaultdict
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

from smt import Settings
from smt.decode.buffers import Beam
from smt.decode.features.distortion import DISTORTION
from smt.decode.features.language_model import LanguageModels
from smt.decode.features.nnjm import NNJM, NnjmFeature
from smt.decode.features.registry import FEATURES
from smt.decode.features.word_order import WORD_ORDER, WordOrder
from smt.nnjm import network as joint
from smt.phrases.table import ORIENTATIONS
from smt.system.options.entries import OutputWords
from smt.text.sentences import Sentences
from smt.text.shapes import row_of

WIDE = Beam(20_000, 60_000)


def problem_of(translator, *sentences):
    source = translator.options.protector.read(sentences, pretokenized=False)
    return translator.options.problem(source, OutputWords(translator.target))


def thinned(lattice, most):
    """The lattice with at most `most` options for a span, spread over those that it had."""
    kept = [
        lattice.members[start : stop : -(-(stop - start) // most) or 1]
        for start, stop in zip(lattice.spans, lattice.spans[1:])
    ]
    spans = np.cumsum([0, *map(len, kept)])
    return lattice._replace(spans=spans, members=np.concatenate(kept))


def derivations(lattice, limit, covered=frozenset(), last_end=0):
    """Every list of (start, end, option) that Moses's rule for the distortion limit allows."""
    length = int(lattice.sentences[1])
    free = [position for position in range(length) if position not in covered]
    if not free:
        yield []
    for start in free:
        for end in range(start + 1, min(length, start + lattice.longest) + 1):
            if end - 1 in covered:
                break
            reach = min(limit, lattice.reach[free[0]])
            if abs(start - last_end) > limit or (start != free[0] and end - free[0] > reach):
                continue
            span = start * lattice.longest + end - start - 1
            for option in lattice.members[lattice.spans[span] : lattice.spans[span + 1]]:
                for rest in derivations(lattice, limit, covered | set(range(start, end)), end):
                    yield [(start, end, option), *rest]


def joint_scores(tables, source, words, links):
    """`links` holds each word's set of source positions, from 1; a last set leads to the end."""
    anchor, move, linked, history = 0, joint.NO_MOVE, set(), [joint.START] * 3
    scores = [0.0, 0.0]

    def event(for_word, output):
        near = [anchor + step for step in (-4, -3, -2, -1, 1, 2, 3, 4)]
        coverage = sum(1 << bit for bit, at in enumerate(near) if at <= 0 or at in linked)
        hidden = source[anchor] + tables.history.take(3 * np.array(history) + [0, 1, 2]).sum(axis=0)
        hidden += tables.situations[for_word * joint.MOVES + move]
        hidden += tables.situations[2 * joint.MOVES + 256 * for_word + coverage]
        return float(np.maximum(hidden, 0) @ tables.outputs.take(output))

    for word, positions in zip([*words, None], links):
        chosen = 7 + int(np.clip(min(positions) - anchor, -7, 7)) if positions else joint.NO_MOVE
        scores[0] += tables.move_priors[chosen] + event(0, chosen - joint.MOVES)
        anchor, move, linked = min(positions, default=anchor), chosen, linked | positions
        if word is not None:
            row = tables.rows[row_of(word, len(tables.rows))]
            scores[1] += event(1, row)
            history = [row, *history[:2]]
    return scores


def evaluate(decoder, problem, steps):
    """A derivation's words and features, worked out from scratch."""
    lattice = problem.lattice
    options, values = lattice.options, defaultdict(float)
    words, links, last = [], [], (-1, 0, None)
    odds = problem.views[FEATURES.index(WordOrder)].odds
    for start, end, option in steps:
        for name, value in zip(decoder.static_names, options.features[option]):
            values[name] += float(value)
        values[DISTORTION] -= abs(start - last[1])
        kind = 0 if start == last[1] else 1 if end == last[0] else 2
        if options.reordering.size:
            values[ORIENTATIONS[kind]] += options.reordering[option, kind]
        if options.reordering.size and last[2] is not None:
            values[ORIENTATIONS[3 + kind]] += options.reordering[last[2], 3 + kind]
        for place in range(options.offsets[option], options.offsets[option + 1]):
            words.append(int(options.words[place]))
            links.append(
                {start + k + 1 for k in range(end - start) if options.links[place] >> k & 1}
            )
        last = start, end, option
    for word, other in combinations(range(lattice.sentences[1] if len(odds) else 0), 2):
        (phrase, *_), (other_phrase, *_) = (
            [n for n, step in enumerate(steps) if step[0] <= each < step[1]]
            for each in (word, other)
        )
        ends = [
            [n for n, own in enumerate(links) if each + 1 in own][-1:] for each in (word, other)
        ]
        if other_phrase < phrase or (phrase == other_phrase and all(ends) and ends[1] < ends[0]):
            values[WORD_ORDER] += float(odds[word, other - word - 1])
    language, network = decoder.feature(LanguageModels), decoder.feature(NnjmFeature).network
    tokens = language.tokens
    for column, (name, model) in enumerate(language.models.items()):
        ids = [tokens[row_of(word, len(tokens)), column] for word in words]
        values[name] = float(model.token_log_probabilities(Sentences.of([ids])).sum())
    if network:
        view = problem.views[FEATURES.index(NnjmFeature)]
        moved = [{int(view.rows[each - 1]) for each in own} for own in links]
        moved.append({int(lattice.sentences[1]) + 1})
        values |= zip(NNJM, joint_scores(network.tables, view.encoded, words, moved))
    return tuple(words), np.array([values[name] for name in decoder.weights])


@pytest.mark.parametrize("limit", [0, 2, 6])
@pytest.mark.parametrize("sentence", ["Varför minskar inte vi", "Idag äter Zoltan fisk", "Hej"])
@pytest.mark.parametrize("system", ["word", "phrase"])
def test_a_wide_beam_finds_what_exhaustive_search_does(systems, system, sentence, limit):
    decoder = systems[system].decoder
    random = np.random.default_rng(limit)
    weights = {name: weight + random.normal(0, 0.3) for name, weight in decoder.weights.items()}
    decoder = replace(decoder, weights=weights, distortion_limit=limit)
    problem = problem_of(systems[system], sentence)
    problem = problem._replace(lattice=thinned(problem.lattice, 3))
    best = {}
    for steps in derivations(problem.lattice, limit):
        words, features = evaluate(decoder, problem, steps)
        score = features @ list(weights.values())
        if score > best.get(words, (-np.inf,))[0]:
            best[words] = score, features

    found = decoder.search(problem, WIDE, nbest=10)
    expected = sorted((score for score, _ in best.values()), reverse=True)[:10]
    assert found.scores == pytest.approx(expected, abs=1e-3)
    for number in range(found.targets.size):
        _, features = best[tuple(found.targets.sentence(number).tolist())]
        assert found.features[number] == pytest.approx(features, abs=1e-3)


@pytest.mark.parametrize("width", [1, 4])
def test_a_narrow_beam_scores_its_translations_truly(systems, width):
    translator = systems["phrase"]
    long = " ".join(["Igår åt vi fisk, men varför minskar inte Zoltan sina utsläpp?"] * 30)
    found = translator.decoder.search(
        problem_of(translator, long, "", "Hej"), translator.beam_of(width), 20
    )
    assert (np.diff(found.offsets) > 0).all()
    weights = list(translator.decoder.weights.values())
    assert found.scores == pytest.approx(found.features @ weights, rel=1e-4, abs=1e-3)


def test_a_varied_beam_passes_over_a_hypothesis_like_a_better_one(systems):
    def beams_with_twins(varied):
        problem = problem_of(systems["phrase"], "Igår åt vi fisk, men varför minskar inte vi dem?")
        made = systems["phrase"].decoder.run(problem, Beam(4, 200, varied), 1)[1].hypotheses
        extended = made[np.unique(made["previous"][made["end"] > 0])]
        kinds = {(each["window"], each["gap"], *each["history"][:2]) for each in extended}
        return len(extended) - len(kinds)

    assert beams_with_twins(True) < beams_with_twins(False)


@pytest.mark.parametrize("system", ["word", "phrase"])
def test_the_search_graph_ends_in_the_best_hypothesis(systems, system):
    translator, sentence = replace(systems[system], reranker=None), "varför äter <b> fisk ?"
    settings = Settings(beam=3, pretokenized=True)
    graph = translator.search_graph(sentence, settings)
    (best,), words = graph.stacks[-1], []
    ((expected,),) = translator.explain([sentence], settings)
    assert best.promise == pytest.approx(expected.score, abs=1e-3)
    while best:
        words, best = best.words.split() + words, best.previous
    assert " ".join(words) == expected.text
    assert "<b>" in "".join(ElementTree.fromstring(graph.svg()).itertext())
    assert str(graph).count("covered") == 5
    ElementTree.fromstring(translator.search_graph("").svg())
