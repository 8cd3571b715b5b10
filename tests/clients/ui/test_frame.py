"""The app's frame in a real browser."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.clients


def test_an_empty_machine_opens_on_move_and_the_token_leaves_the_address(app):
    page = app.open()
    expect(page.locator("nav [aria-current=page]")).to_have_text("Move")
    assert "token" not in page.url
    assert page.evaluate("document.cookie") == ""
    app.look("frame")


def test_another_local_server_that_is_visited_learns_nothing(app):
    seen = []

    class Neighbour(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append((self.headers["Cookie"], self.headers["Referer"]))
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Neighbour) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = app.open().context.new_page()
        page.goto(app.page.url)
        address = f"http://127.0.0.1:{server.server_port}/"
        with page.expect_navigation():
            page.evaluate("address => { location = address }", address)
        server.shutdown()
    assert seen[0] == (None, None)


def test_quit_leaves_a_page_that_says_so(app):
    page = app.open()
    page.get_by_role("button", name="Quit").click()
    expect(page.get_by_role("heading")).to_have_text("memport has stopped")
    expect(page.get_by_role("link")).to_have_count(0)
    app.look("stopped")
