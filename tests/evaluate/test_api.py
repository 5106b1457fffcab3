"""What a newcomer sees of smt.evaluate: reprs, pickles and the errors of wrong calls."""

import pickle
from pathlib import Path

import pytest

from smt import SmtError, evaluate
from smt.formats.links.pharaoh import parse_links

LINKS = parse_links(b"0-0 1-1\n0-0\n").links


@pytest.fixture
def comparison():
    gold = parse_links(b"0-0 1-1\n0-0 0-1\n")
    return evaluate.compare_links({"ours": LINKS}, gold=gold)


def test_results_print_briefly_and_pickle_after_use(comparison):
    results = [comparison, comparison.scores, comparison.grid(1)]
    assert list(map(repr, pickle.loads(pickle.dumps(results)))) == [
        "Comparison(['ours'], 2 pairs, with gold)",
        "Scores(2 pairs; AER: ours 14.29)",
        "AlignmentGrid(2 × 2 words, 2 links)",
    ]


def test_plain_links_serve_as_gold():
    assert evaluate.score_links(LINKS, LINKS).aer == 0


def test_an_unknown_system_is_refused_with_the_choices(comparison):
    with pytest.raises(SmtError, match="choose from ours"):
        comparison.grid(1, "theirs")


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (lambda: evaluate.compare_links(Path("a"), gold="b"), "a list of files"),
        (lambda: evaluate.compare_links([LINKS], gold=LINKS), "mapping from names"),
        (lambda: evaluate.compare_links(["a"], gold=[[(0, 0)]]), "a file of links, or Links"),
        (lambda: evaluate.compare_links({"a": LINKS}, text=["a", "b", "c"]), "two files"),
        (lambda: evaluate.compare_links(models="hmm"), "a list of models"),
        (lambda: evaluate.compare_links(["a"], one_based=True), "a list of files"),
        (lambda: evaluate.score_files("a", "b"), "a list of files"),
        (lambda: evaluate.score_links("a", "b"), "score_files takes files"),
        (lambda: evaluate.convert_links("a", write_text="b"), "two files"),
        (lambda: evaluate.write_report("a", "b"), "a Comparison"),
        (lambda: evaluate.text_summary(None), "compare_links"),
        (lambda: evaluate.AlignmentGrid("a", "b", "0-0"), "pairs of positions"),
        (lambda: evaluate.score_translations("a", "b"), "lists of sentences"),
        (lambda: evaluate.score_translations(["a"], [["b"]]), "a string for each sentence"),
        (lambda: evaluate.score_translations(["a"], ["b"], metrics="bleu"), "a list of metrics"),
    ],
)
def test_a_wrong_argument_says_what_was_expected(call, expected):
    with pytest.raises(TypeError, match=expected):
        call()
