import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.skipping import skip_outside_ci

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


# Playwright runs an event loop in this thread, so it must not outlive these tests.
@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        skip_outside_ci("the console's tests need chromium on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[*OFFLINE, "--disable-gpu", "--no-first-run"])


@pytest.fixture
def visit(browser):
    """Opens a service's console. A script error, a breach of the policy or a call elsewhere fails the test."""
    faults, contexts = [], []

    def visit(stack, route="", **options):
        contexts.append(browser.new_context(base_url=f"{stack.http_url}/console/", **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(stack.http_url) or faults.append(request.url))
        page.goto(f"{stack.http_url}/{route}")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []
