"""The system's Chromium, and pages that watch themselves for faults."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}

# The first is the same engine with no window around it, and so the quickest.
_NAMES = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
)
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# Says so on the console, which fails the test.
_WATCH_WIDTH = """
const checkWidth = () => {
  if (document.readyState !== "complete") return;
  const { scrollWidth, clientWidth } = document.documentElement;
  if (scrollWidth > clientWidth) console.error(`${location.pathname} scrolls sideways`);
};
addEventListener("load", checkWidth);
addEventListener("toggle", checkWidth, true);
"""


@contextmanager
def launched():
    named = os.environ.get("FORUMBRIDGE_TEST_CHROMIUM")
    chromium = named or next(filter(None, map(shutil.which, _NAMES)), None)
    if not chromium:
        reason = "no Chromium on the PATH, and FORUMBRIDGE_TEST_CHROMIUM names none"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=[*_OFFLINE, "--disable-gpu"]
        )


@pytest.fixture(scope="session")
def browser():
    with launched() as chromium:
        yield chromium


@contextmanager
def watched_page(browser, viewport=PHONE, locale="fr-FR", **options):
    """Fails on leaving if ``page.faults`` holds a console error or a sideways scroll."""
    context = browser.new_context(viewport=viewport, locale=locale, **options)
    context.add_init_script(_WATCH_WIDTH)
    page = context.new_page()
    page.faults = faults = []
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.on("console", lambda line: line.type == "error" and faults.append(line.text))
    try:
        yield page
        page.wait_for_load_state()
    finally:
        context.close()
    assert not faults, faults
