"""The report as it is used on a desktop, on a phone and in the dark."""

import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from smt.evaluate import compare_links, write_report
from smt.evaluate.report import html

DESKTOP = {"viewport": {"width": 1366, "height": 800}}
SCREENS = {
    "desktop": DESKTOP,
    "phone": {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True},
    "dark": DESKTOP | {"color_scheme": "dark"},
}
LONG_WORD = "realisationsvinstbeskattningsunderlagsberäkningen"
SYSTEMS = ["exact", "sparse", "shifted-by-one-word.grow-diag-final-and.links"]
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Thirty pairs, of which the page holds the first twenty. The first is wide and tall."""
    folder = tmp_path_factory.mktemp("report")
    sources = [" ".join(f"ord{n}" for n in range(60)), f"{LONG_WORD} a\x01b <i>", "ett hus 17"]
    sources += ["huset är rött"] * 27
    sizes = [len(line.split()) for line in sources]
    files = {"sv": sources, "en": [" ".join(f"word{n}" for n in range(size)) for size in sizes]}
    for name, step, shift in zip(["gold", *SYSTEMS], [1, 1, 2, 1], [0, 0, 0, 1]):
        files[name] = [" ".join(f"{i}-{(i + shift) % n}" for i in range(0, n, step)) for n in sizes]
    files[SYSTEMS[2]][20:] = files["gold"][20:]
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n", "utf-8")
    systems, text = [folder / name for name in SYSTEMS], (folder / "sv", folder / "en")
    comparison = compare_links(systems, gold=folder / "gold", text=text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(html, "MOST_PAIRS_SHOWN", 20)
        write_report(comparison, folder / "report.html")
    return (folder / "report.html").as_uri()


@pytest.fixture(scope="module", params=SCREENS)
def tab(browser, request):
    with browser.new_context(offline=True, **SCREENS[request.param]) as context:
        yield context.new_page()


@pytest.fixture
def page(tab, report):
    faults = []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.goto(report)
    yield tab
    assert faults == []


def listed(page):
    return [int(number[1:]) for number in page.locator("#pairs b").all_inner_texts()]


def show(page, pair, system):
    page.fill("#search", f"#{pair}")
    page.click(f"#views button:has-text('{system}')")


def is_seen(element):
    """Whether its middle is on the screen, and neither clipped nor covered."""
    return element.evaluate("""node => {
        const { x, y, width, height } = node.getBoundingClientRect();
        const top = document.elementFromPoint(x + width / 2, y + height / 2);
        return node.contains(top) || (top !== null && top === node.ownerSVGElement);
    }""")


@pytest.mark.parametrize("screen", ["desktop", "phone"])
@pytest.mark.parametrize(("scheme", "forced"), [("dark", False), ("dark", True), ("light", True)])
def test_words_and_boxes_show_in_the_dark(browser, report, screen, scheme, forced):
    with browser.new_context(color_scheme=scheme, offline=True, **SCREENS[screen]) as context:
        page = context.new_page()
        chrome = context.new_cdp_session(page)
        chrome.send("Emulation.setAutoDarkModeOverride", {"enabled": forced})
        page.goto(f"{report}?q=%233&system=sparse")
        for part in ".rows text", ".columns text", "[data-cell='0-0'] rect", ".chart text":
            shot = page.locator(part).first.screenshot()
            greys = np.array(Image.open(io.BytesIO(shot)).convert("L"))
            assert greys.min() < 40 and greys.max() > 180, part


def test_both_axes_stay_at_a_readable_size(page):
    show(page, 1, "exact")
    page.evaluate("grid.scrollIntoView(); grid.scrollTo(1e5, 1e5)")
    assert page.evaluate("grid.scrollLeft > 0 && grid.scrollTop > 0")
    row, column, cell = map(page.locator, [".rows text", ".columns text", "[data-cell='59-59']"])
    assert is_seen(row.last) and is_seen(column.last) and is_seen(cell)
    assert row.last.bounding_box()["height"] >= 13
    page.focus("#grid")
    page.keyboard.press("ArrowDown")
    assert is_seen(page.locator("[data-cell='0-0']"))


def test_every_column_can_be_reached_and_a_cut_table_says_so(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    width, cut = page.viewport_size["width"], 0
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.is_visible("#scores th:text-is('Links')")
    for frame in page.locator(".scroll:has(table)").all():
        frame.scroll_into_view_if_needed()
        is_cut = frame.evaluate("frame => frame.scrollWidth > frame.clientWidth + 1")
        hint = frame.evaluate("frame => getComputedStyle(frame, '::before').content")
        assert ("Scroll sideways" in hint) == is_cut
        frame.evaluate("frame => { frame.scrollIntoView(); frame.scrollTo(1e5, 0) }")
        headings = frame.locator("thead th")
        assert is_seen(headings.first) and is_seen(headings.last)
        cut += is_cut
    assert cut or width > 390


def test_the_address_holds_the_state(page):
    def state():
        controls = [page.input_value("#search"), page.input_value("#order")]
        system = page.inner_text("#views [aria-pressed=true]").split()[0]
        return *controls, system, page.inner_text("[aria-selected] b"), listed(page)

    page.fill("#search", "rött")
    page.select_option("#order", "number")
    page.click("#views button:has-text('sparse')")
    page.click("#pair-2")
    expected = "rött", "number", "sparse", "#6", [*range(4, 21)]
    assert state() == expected
    address = page.url
    page.goto("about:blank")
    page.go_back()
    assert state() == expected
    page.click("nav a[href='#words']")
    page.fill("#search", "ett")
    page.go_back()
    page.wait_for_function("() => search.value === 'rött'")
    assert state() == expected
    page.goto("about:blank")
    page.goto(address)
    assert state() == expected and is_seen(page.locator("#search"))


def test_an_address_that_fits_another_report_is_harmless(page, report):
    page.goto(f"{report}?order=none&system=none&pair=none")
    assert page.input_value("#order") == "aer" and len(listed(page)) == 20


def test_a_search_finds_or_says_why_not(page):
    page.select_option("#order", "number")
    for query, pairs, remark in [
        ("17", [17, 1, 3], ""),
        ("#17", [17], ""),
        ("HUS", [*range(3, 21)], ""),
        ("hus rö", [*range(4, 21)], ""),
        ('"hus"', [3], ""),
        ('"ett hus"', [3], ""),
        ("vinst", [2], ""),
        ("saknas", [], "0 pairs among the 20 held"),
        ("#25", [], "Pair 25 is not held; smt show --pair 25"),
        ("#31", [], "There is no pair 31"),
    ]:
        page.fill("#search", query)
        assert listed(page) == pairs and remark in page.inner_text("#found"), query


def test_slash_brings_the_search_into_view(page):
    assert not is_seen(page.locator("#search"))
    page.keyboard.press("/")
    assert is_seen(page.locator("#search:focus"))


def test_a_saved_picture_says_what_it_shows(page):
    names = set()
    for system in ["All", *SYSTEMS[1:]]:
        show(page, 2, system)
        with page.expect_download() as download:
            page.click("#save")
        names.add(download.value.suggested_filename)
        saved = download.value.path().read_text("utf-8")
        title, *texts = (each.text for each in ElementTree.fromstring(saved).iter(f"{SVG}text"))
        assert title.startswith(f"Pair 2: {system.lower()}") and "var(" not in saved
        key = [*SYSTEMS, "missing from all"] if system == "All" else ["right", "wrong", "missing"]
        assert {LONG_WORD, "a\ufffdb", "<i>", *key} <= set(texts)
    assert len(names) == 3 and "pair-2-sparse.svg" in names
    page.goto(download.value.path().rename(download.value.path().with_suffix(".svg")).as_uri())
    assert page.evaluate("""() => {
        const frame = document.documentElement.getBoundingClientRect();
        return [...document.querySelectorAll("text")].map(text => text.getBoundingClientRect())
            .every(box => box.left >= 0 && box.top >= 0 && box.right <= frame.right);
    }""")


def test_the_key_is_beside_the_grid_and_names_missing_links(page):
    show(page, 1, "sparse")
    assert page.locator("#grid .missing").count() == 30
    page.evaluate("grid.scrollIntoView({ block: 'end' })")
    assert is_seen(page.locator("#key span:has-text('missing')"))
    page.hover("[data-cell='1-1']")
    assert "Missing from sparse" in page.inner_text("#cell")
