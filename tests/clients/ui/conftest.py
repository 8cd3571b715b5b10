"""A real `memport ui` process in a scratch home, and a real Chromium that looks at it."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.clients.ui.browsing import App
from tests.web.serving import served


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def app(browser, home, project, tmp_path):
    """The app, not yet opened. The test fails if a page logs an error or asks another host."""
    with served(tmp_path / "temporary") as server, browser.new_context() as context:
        app = App(context, server.address)
        yield app
        assert app.faults == []
