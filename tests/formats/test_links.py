import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.formats.links.files import read_alignments
from smt.formats.links.links import MAX_POSITION, Links
from smt.formats.links.pharaoh import format_links, parse_links
from smt.runtime.errors import SmtError

position = st.integers(0, 12) | st.integers(0, MAX_POSITION)
alignments = st.lists(st.lists(st.tuples(position, position), max_size=8), max_size=6)


@given(alignments)
def test_writes_in_order_and_reads_back_ordered(pairs):
    text = format_links(Links.of(pairs))
    assert text.decode() == "".join(" ".join(f"{i}-{j}" for i, j in p) + "\n" for p in pairs)
    expected = [sorted(set(links)) for links in pairs]
    assert list(parse_links(text).links) == list(Links.of(pairs).ordered()) == expected


def test_orders_a_very_long_line():
    links = [(i, j) for i in range(200) for j in range(200)]
    assert Links.of([random.Random(0).sample(links, len(links))]).ordered()[0] == links


def test_selects_pairs_and_links():
    links = Links.of([[(0, 1), (2, 3)], [], [(4, 5)]])
    assert list(links.between(1, 3)) == [[], [(4, 5)]]
    assert list(links.take(np.array([2, 0]))) == [[(4, 5)], [(0, 1), (2, 3)]]
    assert list(links.only(links.source > 0)) == [[(2, 3)], [], [(4, 5)]]
    assert list(Links.join([links, links.inverted()]))[3:] == [[(1, 0), (3, 2)], [], [(5, 4)]]


def test_possible_links_and_loose_spacing():
    marked = parse_links(b"  2p2\t1?1  0?0 0-0 \n\n3-4")
    assert format_links(*marked) == b"0-0 1?1 2?2\n\n3-4\n"


@pytest.mark.parametrize(
    "bad", ["1", "1-", "-1", "1-2-3", "1:2", "a-b", "1-2,", "0-65536", "9" * 30]
)
def test_names_the_line_of_a_fault(bad, tmp_path):
    path = tmp_path / "links"
    path.write_text("0-0 1-1 2-2\n" * 100_000 + f"0-0 {bad}\n")
    with pytest.raises(SmtError, match=f"line 100001: '{bad}' is not a link"):
        read_alignments(path)


def test_links_read_as_a_list_of_pairs():
    pairs = [[(0, 1), (2, 3)], [], [(4, 5)], [(0, 0)]]
    links = Links.of(pairs)
    assert (len(links), links[0], links[-2], list(links)) == (4, pairs[0], pairs[-2], pairs)
    for span in (slice(1, 3), slice(None, None, -2), slice(9, None)):
        assert links[span] == Links.of(pairs[span]) == pairs[span]
    assert links != links.inverted()
    assert repr(links) == "<Links of 4 pairs: [(0, 1), (2, 3)] [] ...>"
    with pytest.raises(IndexError, match="no pair -5 among 4"):
        links[-5]
