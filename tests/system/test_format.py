"""Stored models depend on these hashes, so changing one needs a new format version."""

from smt.nnjm.model import affix_rows
from smt.phrases.table import phrase_keys
from smt.text.sentences import Sentences
from smt.text.shapes import shapes_of


def test_the_hashes_of_format_version_1():
    keys = phrase_keys(Sentences.of([[0], [7, 300]]))
    assert keys.tolist() == [4354685565462078397, 5530943934407099817]
    assert affix_rows(["Utsläppen"]).tolist() == [[1290, 2011, 5681]]
    assert shapes_of(["3,5", "Ur", "EU", "§", "dörren"]).tolist() == [0, 1, 2, 3, 470]
