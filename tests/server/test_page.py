"""The page, in a browser."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.server.conftest import KEY

DOG = "Jag har en hund."
expect.set_options(timeout=40_000)  # A first request may compile kernels.


@pytest.fixture
def visit(browser):
    """The page may neither break its own policy nor fetch anything from elsewhere."""
    context, faults = browser.new_context(viewport={"width": 390, "height": 800}), []

    def call(client):
        page = context.new_page()
        page.on("console", lambda said: "Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: client.address in sent.url or faults.append(sent.url))
        page.goto(client.address)
        expect(page.locator("#pair option")).to_have_text(["Swedish → English"])
        return page

    yield call
    context.close()
    assert faults == []


def drop(page, name, text):
    script = """([name, text]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    page.evaluate(script, [name, text])


def test_words_show_their_sources_doubts_and_other_translations_by_keyboard(visit, client, model):
    page = visit(client)
    page.fill("#text", f"😀 {DOG}\nTom har en xqzwk.")
    expect(page.locator(".target mark")).to_have_text(["xqzwk"])
    expect(page.locator(".reasons").last).to_contain_text("copied xqzwk: ")
    page.locator(".target .token", has_text="have").first.hover()
    expect(page.locator(".source .pointed")).to_have_text(["har"])
    page.mouse.move(0, 0)
    target = page.locator(".target").first
    for key in "ArrowRight", "ArrowRight", "ArrowRight", "Enter":
        target.press(key)
    expect(page.locator(".panel h2")).to_have_text("Translations of “har”")
    expect(page.locator(".option").first.locator("bdi").first).to_contain_text("har")
    before, other = target.inner_text(), page.locator(".option button").nth(1).inner_text()
    for key in "Tab", "Tab", "Enter":
        page.keyboard.press(key)
    expect(target).to_have_text(after := before.replace("have", other))
    page.keyboard.press("Control+Enter")
    expect(page.locator("#progress")).to_have_text("1 of 2 confirmed")
    expect(page.locator(".target").last).to_be_focused()
    assert model.lessons() == [(1, f"😀 {DOG}", after)]
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_document_is_reviewed_reloaded_and_downloaded(visit, client, model):
    page = visit(client)
    drop(page, "a.html", f"<p>{DOG}<p>Tom har en hund.<p>Xqzwk <b>blörp</b> fnurk.")
    expect(page.locator(".segment")).to_have_count(3)
    page.locator(".target").first.press("Enter")
    page.locator(".segment textarea").first.fill("I have a hound.")
    page.keyboard.press("Control+Enter")
    editors = page.locator(".segment textarea")
    expect(editors.nth(1)).to_have_value(re.compile("hound"))
    expect(editors.nth(1)).to_be_focused()
    editors.nth(1).fill("Not yet confirmed.")
    page.reload()
    expect(page.locator(".target").nth(1)).to_have_text("Not yet confirmed.")
    page.check("#worst")
    expect(page.locator(".source").first).to_have_text("Xqzwk blörp fnurk.")
    with page.expect_download() as download:
        page.click("#download")
    assert download.value.suggested_filename == "a-en.html"
    saved = Path(download.value.path()).read_text("utf-8")
    assert saved.startswith("<p>I have a hound.<p>Not yet confirmed.<p>") and "<b>" in saved
    assert len(model.lessons()) == 1
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#close")
    expect(page.locator("#text")).to_be_visible()
    assert "hound" not in page.evaluate("localStorage.smt") and not page.evaluate("storedFile()")


def test_a_long_document_has_pages(visit, client):
    page = visit(client)
    drop(page, "a.txt", "".join(f"Jag har {n} hundar.\n" for n in range(60)))
    page.click("#next")
    expect(page.locator(".source")).to_have_text([f"Jag har {n} hundar." for n in range(50, 60)])
    page.reload()
    expect(page.locator("#place")).to_have_text("Page 2 of 2")


def test_an_edit_that_loses_a_placeholder_is_not_learnt(visit, client, model):
    page = visit(client)
    drop(page, "a.po", '#, c-format\nmsgid "Öppna %s"\nmsgstr ""\n')
    page.get_by_role("button", name="Edit").click()
    page.fill(".segment textarea", "Open")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".reasons")).to_contain_text("must keep these, in order: %s")
    assert not model.lessons()


@pytest.mark.parametrize("system", ["word", "phrase"])
def test_why_shows_the_grid_and_the_scores(visit, serve, systems, system):
    page, ((best,),) = visit(serve(model := systems[system])), model.explain([DOG])
    page.fill("#text", DOG)
    page.get_by_role("button", name="Why this translation").click()
    expect(page.locator(".grid [data-cell]")).to_have_count(len(best.links))
    expect(page.locator("tfoot td").last).to_have_text(f"{best.score:.2f}")
    if system == "word":
        language, channel, _ = model.log_probabilities(DOG, best.text)
        terms = f"ln P(y) = {language:.2f}; ln P(x | y) = {channel:.2f}"
        expect(page.locator(".bayes")).to_contain_text(terms)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_text_stays_text(visit, client, model):
    markup = "<img src=x onerror=alert(1)> hund"
    model.learn(markup, "<img src=y> hound")
    page = visit(client)
    page.fill("#text", markup)
    page.click(".target .token >> text=hound")
    expect(page.locator(".panel")).to_contain_text(markup)
    drop(page, "<img src=z>.pdf", "%PDF-1.4")
    expect(page.locator("#fault")).to_contain_text("<img src=z>.pdf is ")
    assert page.locator("img").count() == 0


def test_a_second_tab_follows_the_first(visit, client):
    first, second = visit(client), visit(client)
    first.fill("#text", DOG)
    expect(second.locator(".source")).to_have_text([DOG])


def test_it_asks_for_the_key_and_says_when_the_server_is_gone(visit, serve):
    page = visit(client := serve(key=KEY))
    page.fill("#text", DOG)
    expect(page.locator("#fault")).to_contain_text("API key")
    page.fill("#secret", KEY)
    page.keyboard.press("Enter")
    expect(page.locator(".segment")).to_have_count(1)
    client.stop()
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("#fault")).to_contain_text("The server does not answer")
    expect(page.locator("#progress")).to_have_text("0 of 1 confirmed")
