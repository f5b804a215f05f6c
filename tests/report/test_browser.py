import shutil

import pytest

OFFLINE = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


@pytest.fixture(scope="module")
def opened(full_run):
    """The page with every block unfolded, and the errors and requests that opening it caused."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("Chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE.split())
        page, errors, requests = browser.new_page(offline=True), [], []
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", errors.append)
        page.on("request", lambda request: requests.append(request.url))
        page.goto((full_run.folder / "report.html").as_uri())
        page.evaluate("document.querySelectorAll('details').forEach((block) => { block.open = true })")
        yield page, errors, requests
        browser.close()


def test_the_page_needs_nothing_else(opened, full_run):
    page, errors, requests = opened
    assert errors == []
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    widths = page.evaluate("[...document.images].map((image) => image.naturalWidth)")
    assert len(widths) == len(list(full_run.folder.rglob("*.svg")))
    assert all(widths)


def test_links_lead_to_sections_and_files(opened, full_run):
    page = opened[0]
    for link in set(page.evaluate("[...document.links].map((link) => link.getAttribute('href'))")):
        assert page.locator(link).count() if link.startswith("#") else (full_run.folder / link).is_file(), (
            link
        )


def test_users_text_stays_text(opened):
    page = opened[0]
    text = page.inner_text("main")
    for name in ("IF @SUM(1)</td> >= ", "THEN <img src=x>", '"><script>', "<i>gene</i>", "007", "1e3"):
        assert name in text
    assert page.locator("main i, main script, img[src=x]").count() == 0


def test_sorting_goes_by_value_and_keeps_gaps_last(opened, full_run):
    table = opened[0].locator("#compare table").first
    aucs = full_run.results.auc.query("dataset == '1e3'").set_index("method")["auc"].dropna()
    assert aucs.is_unique
    best_first = list(aucs.sort_values(ascending=False).index)
    for heading, expected in [
        ("1e3", [*best_first, "trl", "unmeasured"]),
        ("1e3", [*best_first[::-1], "trl", "unmeasured"]),
        ("Method", ["paper", "rl", "svm", "trl", "unmeasured"]),
    ]:
        table.get_by_role("button", name=heading).click()
        assert table.locator("tbody th").all_inner_texts() == expected


def test_a_narrow_window_does_not_scroll_sideways(opened):
    page = opened[0]
    page.set_viewport_size({"width": 420, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 420
