"""Do-support, given the order model's verdict."""

import numpy as np
import pytest

from smt.system.options.do_support import DoSupport


def rewritten(translator, line, places):
    """By source token, its options before and after."""
    protector = translator.options.protector
    source, support = protector.read([line], False), DoSupport(protector.knowledge)
    found, sites = translator.decoder.match(source.text), support.sites(source, np.array(places))

    def by_token(options):
        starts, lengths, counts = options.matches
        texts = translator.target.spell(options.phrases.targets)
        alone = zip(starts.repeat(counts), lengths.repeat(counts), texts)
        kept = [(start, text) for start, length, text in alone if length == 1]
        return [{text for start, text in kept if start == n} for n in range(len(places))]

    return by_token(found), by_token(support.applied(found, sites) if sites else found)


def test_a_question_gets_its_auxiliary_and_an_infinitive(systems):
    before, after = rewritten(systems["phrase"], "Varför köpte hon fisk?", [0, 2, 1, 3, 4])
    assert "bought" in before[1] and "bought" not in after[1] and "buy" in after[1]
    assert "did she" in after[2] and all(text.startswith("did") for text in after[2])
    assert [before[n] for n in (0, 3, 4)] == [after[n] for n in (0, 3, 4)]


def test_a_negator_gets_both_forms_of_the_present(systems):
    _, after = rewritten(systems["phrase"], "Hon talar inte.", [0, 2, 1, 3])
    assert {"do not", "does not"} <= after[2] and "not" not in after[2]


@pytest.mark.parametrize(
    ("line", "places"),
    [
        ("Igår köpte hon fisk.", [0, 2, 1, 3, 4]),
        ("Varför är hon här?", [0, 2, 1, 3, 4]),
        ("Vem köpte fisk?", [0, 1, 2, 3]),
        ("Varför köpte hon inte fisk?", [0, 3, 1, 2, 4, 5]),
        ("Vilken hund svart?", [0, 2, 1, 3]),
    ],
)
def test_nothing_else_does(systems, line, places):
    before, after = rewritten(systems["phrase"], line, places)
    assert before == after
