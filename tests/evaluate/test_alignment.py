import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.evaluate.alignment.aer import grade, score_links
from smt.evaluate.alignment.compare import compare_links
from smt.evaluate.alignment.scores import rank
from smt.evaluate.report.breakdown import Errors, precision_recall
from smt.formats.links.links import Links, MarkedLinks
from smt.formats.links.pharaoh import parse_links
from smt.runtime.job import Job
from smt.text.parallel import ParallelCorpus

links = st.sets(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=10)


@given(st.lists(st.tuples(links, links, links), min_size=1, max_size=5))
def test_equals_the_definition(pairs):
    a, s, p = ({(n, *link) for n, pair in enumerate(pairs) for link in pair[k]} for k in range(3))
    p |= s
    lines = [
        [f"{i}-{j}" for i, j in sure] + [f"{i}?{j}" for i, j in maybe] for _, sure, maybe in pairs
    ]
    gold = parse_links("".join(" ".join(line) + "\n" for line in lines).encode())
    score = score_links(Links.of(given for given, _, _ in pairs), gold)
    assert score.precision == pytest.approx(100 * len(a & p) / max(len(a), 1))
    assert score.recall == pytest.approx(100 * len(a & s) / max(len(s), 1))
    if a or s:
        assert score.aer == pytest.approx(100 - 100 * (len(a & s) + len(a & p)) / (len(a) + len(s)))


@given(st.lists(st.tuples(*[st.lists(st.tuples(st.integers(0, 70), st.integers(0, 70)))] * 2)))
def test_order_and_repeats_do_not_matter(pairs):
    given, wanted = (Links.of(pair[side] * 2 for pair in pairs) for side in (0, 1))
    gold = MarkedLinks(wanted, np.arange(len(wanted.source)) % 3 == 0)
    expected = grade(given.ordered(), gold.ordered()).counts
    assert (grade(given, gold).counts == expected).all()


def test_grades_a_pair_whose_links_collide():
    square = [(i, j) for i in range(150) for j in range(150)]
    gold = MarkedLinks.all_sure(Links.of([square[::2], square[::3]]))
    counts = grade(Links.of([square[::3], square]), gold).counts
    assert counts.tolist() == [[7500, 11250, 3750, 3750], [22500, 7500, 7500, 7500]]


def counts_of(right):
    """Pairs of one gold link and one given link, which is right or not."""
    right = np.asarray(right, np.int32)
    return np.stack([np.ones_like(right), np.ones_like(right), right, right], axis=1)


@pytest.mark.parametrize("pairs", [400, 50_000])
def test_interval_is_that_of_a_proportion(pairs):
    (result,) = rank({"a": counts_of(np.arange(pairs) % 5 > 0)})
    margin = 100 * 1.96 * np.sqrt(0.2 * 0.8 / pairs)
    assert result.score.aer == pytest.approx(20)
    assert result.score.aer - result.low.aer == pytest.approx(margin, rel=0.15)
    assert result.high.aer - result.score.aer == pytest.approx(margin, rel=0.15)


@pytest.mark.parametrize(("wins", "p_value"), [(0, 1), (1, 1), (3, 1 / 4), (5, 1 / 16), (40, 0)])
def test_paired_test_is_the_sign_test_on_single_links(wins, p_value):
    best, other = rank({"worse": counts_of(np.arange(99) >= wins), "best": counts_of([1] * 99)})
    assert best.p_value is None and (best.name == "best" or not wins)
    assert other.p_value == pytest.approx(p_value, abs=0.025)


def test_grades_in_chunks_on_any_number_of_threads():
    gold, given = parse_links(b"0-0 1?1 2-2\n" * 400_000), parse_links(b"0-0 1-1 2-3\n" * 400_000)
    grades, counts = grade(given.links, gold, Job(3))
    assert (grades.reshape(-1, 3) == [2, 1, 0]).all() and (counts == [3, 2, 2, 1]).all()


def test_breakdowns_by_hand():
    text = ParallelCorpus.from_lines(["a b a", "c " * 11], ["x y z", "v w"])
    gold = parse_links(b"0-0 2-1 1-2\n9-0 3?1\n")
    comparison = compare_links(
        {"s": Links.of([[(0, 0), (2, 1), (2, 2)], [(3, 1)]])}, gold=gold, text=text
    )
    errors = Errors(comparison, gold)

    def table(breakdown):
        return dict(zip(breakdown.labels, zip(breakdown.sure_links, breakdown.aer[0].round())))

    assert table(errors.by_length()) == {"1–10": (3, 33), "11–20": (1, 50)}
    assert table(errors.by_frequency(comparison.text, comparison.corpus)) == {
        "1": (1, 100),
        "2–4": (2, 20),
        "5–19": (1, 50),
    }
    assert table(errors.by_jump()) == {
        "−3 to −1": (1, 100),
        "+1": (1, 0),
        "+2, +3": (1, 0),
        "≥ +4": (1, 100),
    }
    source, target = (errors.mislinked_words(comparison.text, side) for side in (False, True))
    assert source == [("a", 2, [1], "z"), ("b", 1, [1], ""), ("c", 11, [1], "")]
    assert target == [("z", 1, [1], "a"), ("v", 1, [1], "")]


def test_precision_and_recall_by_threshold():
    given = Links.of([[(0, 0), (0, 1), (1, 1)]])
    curve = precision_recall(given, np.float32([0.9, 0.6, 0.3]), parse_links(b"0-0 1-1"))
    assert list(dict.fromkeys(map(tuple, curve.round().tolist()))) == [
        (50, 100),
        (50, 50),
        (100, 67),
    ]
