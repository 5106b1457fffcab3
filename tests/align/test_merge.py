import random
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smt.align.symmetrize import MERGES, merge
from smt.formats.links.links import Links
from smt.formats.links.pharaoh import format_links
from smt.runtime.errors import SmtError

links_of_a_pair = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=12)


def slow_merge(forward, reverse, method):
    accepted, union = set(forward) & set(reverse), sorted({*forward, *reverse})
    if method in ("intersect", "union"):
        return union if method == "union" else sorted(accepted)

    def free_words(i, j):
        return all(i != s for s, _ in accepted) + all(j != t for _, t in accepted)

    size = -1
    while size != len(accepted):
        size = len(accepted)
        for i, j in union:
            if free_words(i, j) and any(abs(i - s) <= 1 and abs(j - t) <= 1 for s, t in accepted):
                accepted.add((i, j))
    if "final" in method:
        for i, j in sorted(forward) + sorted(reverse):
            if free_words(i, j) >= (2 if method.endswith("and") else 1):
                accepted.add((i, j))
    return sorted(accepted)


@pytest.mark.parametrize("method", MERGES)
@given(st.lists(st.tuples(links_of_a_pair, links_of_a_pair), max_size=5))
def test_equals_the_slow_merge(method, pairs):
    merged = merge(Links.of(f for f, _ in pairs), Links.of(r for _, r in pairs), method)
    expected = [slow_merge(forward, reverse, method) for forward, reverse in pairs]
    assert merged == expected


def noisy_diagonals(seed, size):
    choose = random.Random(seed)
    return Links.of(
        [(max(0, j + choose.choice([-3, -1, 0, 0, 0, 1, 2])), j) for j in range(n % 40)]
        for n in range(size)
    )


@pytest.mark.skipif(not shutil.which("atools"), reason="needs fast_align's atools on PATH")
@pytest.mark.parametrize("method", MERGES)
def test_equals_atools(method, tmp_path):
    forward, reverse = noisy_diagonals(1, 6000), noisy_diagonals(2, 6000).inverted()
    (tmp_path / "f").write_bytes(format_links(forward))
    (tmp_path / "r").write_bytes(format_links(reverse))
    command = ["atools", "-c", method, "-i", tmp_path / "f", "-j", tmp_path / "r"]
    expected = subprocess.run(command, capture_output=True, check=True).stdout
    for threads in (1, 3):
        assert format_links(merge(forward, reverse, method, threads=threads)) == expected


def test_refuses_bad_requests():
    one = Links.of([[(0, 0)]])
    with pytest.raises(SmtError, match="choose from intersect"):
        merge(one, one, "gdfa")
    with pytest.raises(SmtError, match="1 and 0 pairs"):
        merge(one, Links.of([]), "union")
    with pytest.raises(SmtError, match="from 0 to 65,535"):
        merge(one, Links.of([[(0, -1)]]), "union")
