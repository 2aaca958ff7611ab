import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.server.conftest import HOSTILE


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )


@pytest.fixture
def page(browser, site):
    page, faults = browser.new_page(base_url=site), []
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.startswith(site) or faults.append(request.url))
    yield page
    page.close()
    assert not faults


def test_from_a_search_to_an_entity_to_a_quotation_in_its_document(page):
    page.goto("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.type("girden")
    expect(page.locator("#results li")).to_have_count(1)
    page.locator("#results li a").click()
    expect(page.locator("h1")).to_contain_text("Mantas Girdenis")
    page.locator("figure", has_text="Biudžete").locator("a.source").click()
    expect(page.locator("#passage")).to_contain_text("Biudžete")
    page.locator("article .mention", has_text="Mano").hover()
    expect(page.locator("#tip")).to_contain_text("Rasa Petraitė — speaker")


def test_markup_stays_text(page):
    page.goto("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.type("eva lind")
    page.locator("#results li a", has_text="Eva Lind").click()
    expect(page.locator("blockquote")).to_contain_text(HOSTILE)
    page.locator("a.source").click()
    expect(page.locator("h1")).to_have_text(HOSTILE)
    expect(page.locator("article")).to_contain_text(HOSTILE)
    expect(page.locator("main script, a[href^=javascript]")).to_have_count(0)
    page.goto("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.type(HOSTILE)
    page.keyboard.press("Enter")
    expect(page.get_by_role("searchbox")).to_have_value(HOSTILE)


def test_the_editor_runs_a_saved_query(page):
    page.goto("/query?saved=said-by&name=Eva+Lind")
    page.get_by_label("Query", exact=True).press("Control+Enter")
    expect(page.locator("#answer")).to_contain_text(HOSTILE)


@pytest.mark.parametrize("path", ["/?q=pet", "/entity/Q37", "/document/lt-wind-farm", "/impact", "/query"])
def test_pages_fit_a_phone(page, path):
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.goto(path).ok
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
