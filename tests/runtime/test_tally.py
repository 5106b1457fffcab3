from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from smt.runtime.counting import KeyCounts, places_in


@given(st.lists(st.lists(st.integers(-5, 5) | st.integers(0, 2**63 - 1))))
def test_chunks_add_up_to_the_counts_of_all_keys(lists):
    chunks = [np.array(keys, np.int64) for keys in lists]
    tally = KeyCounts.sum(map(KeyCounts.of, chunks))
    expected = Counter(key for keys in lists for key in keys)
    assert list(zip(tally.keys.tolist(), tally.counts.tolist())) == sorted(expected.items())
    for chunk in chunks:
        assert tally.keys[places_in(tally.keys, chunk)].tolist() == chunk.tolist()
