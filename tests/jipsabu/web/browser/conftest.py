import pytest
from playwright.sync_api import expect, sync_playwright

from tests import needs

PATIENCE_MS = 45_000
expect.set_options(timeout=PATIENCE_MS)


# Not for the session: while Playwright runs it holds this thread's event loop, which other tests need.
@pytest.fixture(scope="package")
def browser():
    chromium = needs.program("chromium")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium)
        yield launched
        launched.close()


@pytest.fixture
def visit(browser, serve):
    """Opens a page as a new visitor. A script error or a request to another site fails the test."""
    contexts, faults = [], []

    def open_page(server, path="/", **options):
        contexts.append(browser.new_context(base_url=server.url, locale="ko-KR", **options))
        contexts[-1].set_default_timeout(PATIENCE_MS)
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
