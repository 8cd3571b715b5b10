"""The app's frame in a real browser."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.clients


def test_an_empty_machine_opens_on_move_and_the_token_leaves_the_address(app):
    page = app.open()
    expect(page.locator("nav [aria-current=page]")).to_have_text("Move")
    assert "token" not in page.url
    assert page.evaluate("document.cookie") == ""
    app.look("frame")
