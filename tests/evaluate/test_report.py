import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from smt.evaluate.report import html as report
from smt.evaluate.report.charts import Axis

TEXT = ("--text", "test.src", "test.tgt")
MARKUP = "</script><script>document.title='run'</script><img/src=x/onerror=alert(1)><!--"


@pytest.fixture
def open_report(smt, study, browser):
    """Run `smt compare`, and open its report. The page may neither fail nor fetch anything."""
    page = browser.new_page(viewport={"width": 1366, "height": 800}, offline=True)
    faults, address = [], Path("report.html").resolve().as_uri()
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent))

    def call(*arguments):
        outcome = smt("compare", *arguments, "--html", "report.html")
        assert outcome.status == 0, outcome.err
        page.goto(address)
        return page

    yield call
    page.close()
    assert faults == []


def chosen(page):
    return page.inner_text("#pairs [aria-selected] b")


def listed(page):
    return [int(number[1:]) for number in page.locator("#pairs b").all_inner_texts()]


def test_clicking_through(open_report, study):
    page = open_report("--gold", "gold", "good", "poor", *TEXT, "--models", "hmm")
    assert page.locator("#scores tbody th").all_inner_texts()[-1] == "poor"
    assert page.locator(".chart").count() == 6

    page.click("#views button:has-text('poor')")
    page.select_option("#order", "errors")
    wrong = [len(set(poor) - set(gold)) for poor, gold in zip(study.poor, study.gold)]
    assert listed(page) == sorted(range(1, 41), key=lambda line: -wrong[line - 1])
    assert page.locator("#grid .wrong").count() == max(wrong)

    page.fill("#search", "#7")
    assert page.inner_text("#source").split() == Path("test.src").read_text().split("\n")[6].split()
    page.click("#views button:has-text('hmm')")
    assert page.locator("#grid rect[opacity]").count() > 0
    i, j = study.gold[6][1]
    page.hover(f"[data-cell='{i}-{j}']", force=True)
    assert f"({i}-{j}). Gold: sure." in page.inner_text("#cell")
    with page.expect_download() as download:
        page.click("#save")
    assert ElementTree.parse(download.value.path()).getroot().tag.endswith("svg")

    word = page.locator(".word").nth(2)
    word.click()
    lines = enumerate(Path("test.src").read_text().splitlines(), 1)
    assert sorted(listed(page)) == [n for n, line in lines if word.inner_text() in line.split()]
    page.fill("#search", "absent")
    assert page.inner_text("#found") == "0 pairs" and not page.is_visible("#grid")


def test_keyboard_and_phone(open_report):
    page = open_report("--gold", "gold", "good", "poor", *TEXT)
    page.select_option("#order", "number")
    page.focus("#pairs")
    for key, line in [("j", 2), ("ArrowDown", 3), ("k", 2), ("End", 40), ("j", 40), ("Home", 1)]:
        page.keyboard.press(key)
        assert chosen(page) == f"#{line}"
    page.keyboard.press("h")
    assert page.inner_text("#views [aria-pressed=true]").startswith("poor")
    page.keyboard.type("/#12\n")
    assert listed(page) == [12]
    page.focus("#grid")
    for key in ("ArrowDown", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    assert "(1-1)" in page.inner_text("#cell")
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_corpus_text_and_file_names_stay_text(open_report):
    name = "<b>$x_{$ & y"
    Path("gold.tsv").write_text(f"{MARKUP} b\t&amp; \u2028\t0-0 1-1\n\t\t\nc\td\t0-0\n")
    Path(name).write_text("0-1\n\n0-0\n")
    page = open_report("--gold", "gold.tsv", name)
    assert page.title() == "Word alignments compared"
    assert page.inner_text("#source").split()[0] == page.inner_text(".word >> nth=0") == MARKUP
    assert page.inner_text("#scores tbody th") == name
    page.keyboard.type("jjk")
    assert chosen(page) == "#2"


def test_without_gold_or_text_the_most_disputed_pairs_are_shown(open_report, study, monkeypatch):
    monkeypatch.setattr(report, "MOST_PAIRS_SHOWN", 5)
    page = open_report("good", "poor")
    disputes = [len(set(good) ^ set(poor)) for good, poor in zip(study.good, study.poor)]
    assert listed(page) == sorted(range(1, 41), key=lambda line: -disputes[line - 1])[:5]
    assert page.is_visible("#agreement") and not page.is_visible("#scores")


def test_a_thousand_pairs_are_listed_as_needed(open_report):
    for name in ("gold", "poor", "test.src", "test.tgt"):
        Path(name).write_text(Path(name).read_text() * 25)
    copies = [shutil.copy("poor", f"copy{number}") for number in range(5)]
    page = open_report("--gold", "gold", *copies, *TEXT)
    assert page.inner_text("#found") == "1,000 pairs" and len(listed(page)) == 100
    page.press("#pairs", "End")
    assert len(listed(page)) == 1000


@pytest.mark.parametrize(
    ("values", "least_step", "labels"),
    [
        ([0, 37.2], 1, "0 10 20 30 40"),
        ([0, 0], 1, "0 1"),
        ([1, 3], 1, "1 2 3"),
        ([-4.13, -3.71], 0.01, "−4.2 −4.1 −4 −3.9 −3.8 −3.7"),
    ],
)
def test_an_axis_has_round_ticks_that_enclose_its_values(values, least_step, labels):
    axis = Axis.of_numbers("", values, least_step)
    assert " ".join(axis.ticks.values()) == labels
    assert all(0 <= axis.share(value) <= 1 for value in values)
