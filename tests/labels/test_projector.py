import random

import numpy as np
import pytest

from smt import SmtError
from smt.align.spans import best_run
from smt.labels import Projector, Span
from smt.labels.bio import scheme_of, spans_of, tags_of
from smt.labels.forms import FormModel, Votes
from smt.text.corpus import Corpus


def projector(*pairs):
    """Each pair is its source, its target and its links, as in a file of links."""
    links = [[tuple(map(int, x.split("-"))) for x in pair[2].split()] for pair in pairs]
    return Projector(*([pair[side].split() for pair in pairs] for side in (0, 1)), links=links)


def test_the_best_run_is_the_best_of_all_free_runs():
    chance = random.Random(1)
    for _ in range(300):
        votes = [chance.uniform(-1, 1) for _ in range(8)]
        taken = {*chance.sample(range(8), 2)}
        runs = (range(a, b) for a in range(8) for b in range(a, 9))
        best = max(sum(votes[n] for n in run) for run in runs if taken.isdisjoint(run))
        linked = [n for n in range(8) if votes[n] > 0]
        run = best_run(linked, range(8), taken, votes.__getitem__)
        assert taken.isdisjoint(run) and sum(votes[n] for n in run) == pytest.approx(best)


def test_a_word_takes_the_label_of_the_head_of_its_links():
    links = "0-0 1-0"
    both = projector(*((f"the {a}", b, links) for a, b in [("dog", "hunden"), ("house", "huset")]))
    assert both.tags([["DET", "NOUN"]] * 2) == [["NOUN"]] * 2


def test_an_unlinked_word_takes_the_label_that_it_got_elsewhere(caplog):
    both = projector(
        ("dogs and cats", "hundar och katter", "0-0 1-1 2-2"), ("men", "och män", "0-1")
    )
    assert both.tags([["NOUN", "CCONJ", "NOUN"], ["NOUN"]])[1] == ["CCONJ", "NOUN"]
    assert "form alone: 1 ('och' in sentence 2)" in caplog.text


def test_a_span_takes_unlinked_words_inside_it_but_no_stray_word():
    both = projector(("Bank Spain is here", "Banco de España está aquí ya", "0-0 1-2 2-3 3-4 1-5"))
    assert both.spans([[(0, 2, "ORG")]]) == [[Span(0, 3, "ORG")]]


def test_neighbours_stay_apart_and_nested_spans_stay_nested():
    both = projector(("a b c", "C A B", "0-1 1-2 2-0"))
    assert both.tags([["B-X", "I-X", "B-X"]]) == [["B-X", "B-X", "I-X"]]
    assert both.spans([[(0, 2, "X"), (1, 2, "Y")]]) == [[(1, 3, "X"), (2, 3, "Y")]]


def test_a_span_with_no_place_is_named(caplog):
    both = projector(("Tom and Ann", "De", "0-0 2-0"))
    assert both.spans([[(0, 1, "PER"), (2, 3, "PER")]]) == [[(0, 1, "PER"), None]]
    assert "not carried: 1 ('Ann' in sentence 1)" in caplog.text


@pytest.mark.parametrize(("names", "tag"), [(30, "O"), (3, "B-LOC")])
def test_a_name_that_became_a_common_word_is_left_once_names_are_known(names, tag, caplog):
    both = projector(*[("Spain", "Spanien", "0-0")] * names, ("UK", "brittiska", "0-0"))
    assert both.tags([["B-LOC"]] * (names + 1)) == [["B-LOC"]] * names + [[tag]]
    assert ("common words, not carried: 1 ('UK'" in caplog.text) == (tag == "O")


def test_offsets_count_the_characters_as_given():
    target = "😀  A\u030asa\nsover."
    both = Projector(["Åsa sleeps.", ""], [target, ""], links=[[(0, 1), (1, 2)], []])
    [[name, verb, space], []] = both.spans([[(0, 3, "PER"), (4, 9, "V"), (3, 4, "X")], []])
    assert [target[start:end] for start, end, _ in (name, verb)] == ["A\u030asa", "sover"]
    assert space is None


@pytest.mark.parametrize("tags", ["B-X I-X B-X O", "B-X E-X S-X O", "B-X L-X U-X O", "B I B O"])
def test_each_scheme_is_written_as_it_was_read(tags):
    tags = tags.split()
    assert [span[:2] for span in spans_of(tags)] == [(0, 2), (2, 3)]
    assert tags_of(spans_of(tags), 4, scheme_of(tags)) == tags


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: projector(("a", "b", "0-1")), "0-1 does not fit sentence 1"),
        (lambda: projector(("a", "b", "")).tags([["X", "Y"]]), "1 tokens but 2 labels"),
        (lambda: projector(("a", "b", "")).spans([[(0, 2, "X")]]), "0-2 does not fit"),
        (lambda: projector(("a", "b", "")).spans([]), "1 sentences but spans for 0"),
        (lambda: Projector(["a"], []), "1 sentences but the target has 0"),
        (lambda: Projector(["a"], ["b"], links=[[]], encoder="x"), "given links need no"),
    ],
)
def test_mistakes_are_explained(call, message):
    with pytest.raises(SmtError, match=message):
        call()


def test_with_no_links_or_no_sentences_nothing_is_guessed():
    both = projector(("a b", "c", ""), ("", "", ""))
    assert both.tags([["X", "Y"], []]) == [["_"], []]
    assert both.spans([[(0, 1, "X")], []]) == [[None], []]
    assert projector().tags([]) == projector().spans([]) == []


def test_the_form_model_leaves_a_tokens_own_votes_out():
    """The word has six classes: all words, its shape, three suffixes and itself."""
    text = Corpus.from_lines(["1 hundar hundar"])
    votes = Votes.summed(np.array([0, 1, 2]), np.array([0, 1, 1]), np.array([1, 0.5, 0.8]))
    expected = 0.8 / (1.8 + 2)
    for _ in range(5):
        expected = (0.8 + 2 * expected) / (0.8 + 2)
    assert FormModel(text, votes).probability(np.array([1]), 1) == pytest.approx([expected])
