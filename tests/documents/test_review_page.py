"""`--bilingual review.html`, in a browser."""

import pytest

from smt.documents.review.assessment import Assessment
from smt.documents.review.bilingual import write_bilingual
from smt.system.translation import Doubt, Match
from tests.evaluate.test_report import MARKUP

SEGMENTS = [
    Assessment("Hej du.", "Hi there.", "memory"),
    Assessment(
        "😀 Sten Holm kom inte.",
        "😀 Stone Holm came.",
        "machine",
        0.4,
        [
            Doubt("name", (2, 11), (2, 12), "may be a name"),
            Doubt("copied", (7, 11), (8, 12), "never seen"),
            Doubt("negation", (16, 20), None, "may be lost"),
        ],
    ),
    Assessment("Linux är fritt.", "Linux هو نظام حر ومفتوح.", "both", 0.2),
]


@pytest.fixture
def open_review(browser, tmp_path):
    """The page may neither fail nor fetch anything."""
    page = browser.new_page(viewport={"width": 390, "height": 800}, offline=True)
    faults, path = [], tmp_path / "review.html"
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda sent: sent.url == path.as_uri() or faults.append(sent))

    def call(segments, name="a.docx"):
        write_bilingual(path, [(name, each) for each in segments], "sv", "en")
        page.goto(path.as_uri())
        return page

    yield call
    page.close()
    assert faults == []


def listed(page):
    return [int(number[1:]) for number in page.locator(".about b").all_inner_texts()]


def test_a_fuzzy_match_is_shown_as_text(open_review):
    page = open_review([SEGMENTS[2]._replace(matches=[Match(75, "<i>Linux</i>", "<b>fri")])])
    assert page.inner_text(".match") == "75% match: <i>Linux</i> → <b>fri"


def test_doubtful_words_are_marked_on_both_sides_with_their_reasons(open_review):
    page = open_review(SEGMENTS)
    assert page.inner_text("#summary") == "1 of 3 segments flagged."
    assert page.locator(".source mark").all_text_contents() == ["Sten ", "Holm", "inte"]
    assert page.locator(".target mark").all_text_contents() == ["Stone ", "Holm"]
    numbers = page.eval_on_selector_all(".source sup", "all => all.map(s => s.dataset.numbers)")
    assert numbers == ["1,2", "3"]
    assert page.locator(".reasons li").all_inner_texts()[2] == "3 negation: may be lost"
    about = "#2 confidence 0.40 machine a.docx"
    assert page.inner_text(".flagged .about").split() == about.split()
    directions = page.eval_on_selector_all(".target", "all => all.map(p => p.dir)")
    assert directions == ["ltr", "ltr", "rtl"]


def test_sorting_and_filtering_by_keyboard(open_review):
    page = open_review(SEGMENTS)
    for keys, expected in [("Tab Space", [3, 2, 1]), ("Tab Space", [2]), ("Space Tab H i", [1])]:
        for key in keys.split():
            page.keyboard.press(key)
        assert listed(page) == expected


def test_every_one_of_50_000_segments_can_be_reached(open_review):
    page = open_review([SEGMENTS[0]] * 49_999 + [SEGMENTS[1]])
    page.click("#next")
    assert listed(page) == list(range(201, 401))
    page.select_option("#page", index=249)
    assert listed(page)[-1] == 50_000
    page.check("#worst")
    assert listed(page)[:2] == [50_000, 1]


def test_text_stays_text_and_fits_a_phone(open_review):
    warning = Doubt("copied", (0, 9), (0, 9), MARKUP)
    page = open_review([Assessment(MARKUP, "x" * 500, "machine", 0, [warning])], MARKUP)
    assert page.text_content(".source") == page.text_content("bdi") == MARKUP
    assert page.evaluate("document.documentElement.scrollWidth") == 390
