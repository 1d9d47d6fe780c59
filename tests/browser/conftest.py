import os
from urllib.parse import urlparse

import pytest
from playwright.sync_api import expect, sync_playwright

from .harness import CHROMIUM, serving

PATIENCE = 60_000


@pytest.fixture(scope="package")
def browser():
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser):
    """Fails the test if anything is fetched from another host."""
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    context.set_default_timeout(PATIENCE)
    outside = []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    context.route(lambda url: url.startswith("http") and urlparse(url).hostname != "127.0.0.1", refuse)
    yield context.new_page()
    context.close()
    assert outside == []


@pytest.fixture
def app(tmp_path):
    with serving("app", tmp_path) as server:
        yield server


@pytest.fixture
def lab(tmp_path):
    with serving("lab", tmp_path) as server:
        yield server
