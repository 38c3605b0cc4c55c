"""Headless Chromium, and a page in it that fails its test on a script error or a foreign host."""

import shutil

import pytest

from tests.page.player import Player

QUIET = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "these tests need chromium on PATH"
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield chromium
        chromium.close()


@pytest.fixture
def player(browser):
    with browser.new_context(viewport={"width": 1400, "height": 900}) as context:
        page = context.new_page()
        faults, requests, messages = [], [], []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: messages.append(message.text))
        yield Player(page)
    assert not faults
    # Chromium logs refusals, which some tests bring about, and breaches of the page's policy.
    assert not [text for text in messages if "Failed to load resource" not in text]
    assert len({url.split("/")[2] for url in requests}) == 1
