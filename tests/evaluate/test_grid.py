from xml.etree import ElementTree

import pytest

from smt.evaluate.grid import AlignmentGrid
from smt.runtime.errors import SmtError

SVG = "{http://www.w3.org/2000/svg}"


def test_text_lines_up_wide_letters_and_marks_errors():
    grid = AlignmentGrid(
        ["猫", "sover"], ["the", "cat"], [(0, 1), (1, 1)], [(0, 1), (0, 0)], [(1, 0)]
    )
    assert str(grid).splitlines()[:4] == ["      the", "      │ cat", "   猫 □ ■", "sover ▫ ×"]


def test_svg_keeps_words_as_text():
    words = ["<script>", "&amp;", '"']
    picture = ElementTree.fromstring(AlignmentGrid(words, ["a\x01"], [(1, 0)])._repr_svg_())
    assert [label.text for label in picture.iter(f"{SVG}text")] == [*words, "a\ufffd"]
    assert len(list(picture.iter(f"{SVG}circle"))) == 1


def test_refuses_a_link_outside_the_pair():
    with pytest.raises(SmtError, match="1-0 lies outside"):
        AlignmentGrid(["a"], ["b"], [(1, 0)])


def test_show(smt, study):
    arguments = "show", "good", "--text", "test.src", "test.tgt", "--pair", 3
    assert smt(*arguments).out.count("■") == len(study.good[2])
    assert smt(*arguments, "--gold", "gold", "-o", "pair.svg").status == 0
    assert len(list(ElementTree.parse("pair.svg").iter(f"{SVG}circle"))) == len(study.good[2])
    assert "only be written as .svg" in smt(*arguments, "-o", "pair.png").err
    assert "they run from 1 to 40" in smt("show", "good", "--pair", 41).err
