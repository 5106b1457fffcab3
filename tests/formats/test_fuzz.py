"""A damaged file of links is read whole, or refused."""

import pytest

from smt.formats.links.files import read_alignments
from tests.fuzzing import fuzz_file

LINKS = {
    "rwth": "SENT: 0\nS 0 0\nP 1 2\n\nSENT: 1\nS 0 1\n",
    "json": '{"source": ["å", "b"], "target": ["x"], "links": [[0, 0], [1, 0]]}\n' * 2,
}


@pytest.mark.parametrize("name", LINKS)
def test_links(name, tmp_path):
    def use(path):
        read = read_alignments(path)
        assert read.links == read.links.ordered()
        assert all(side.count(b"\n") == len(read.links) for side in read.text or ())

    (tmp_path / name).write_bytes(LINKS[name].encode())
    fuzz_file(use, tmp_path / name, tmp_path)
