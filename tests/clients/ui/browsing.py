"""What the browser tests share. With SCREENSHOTS set to a folder, `look` saves pictures there."""

import os
from pathlib import Path

from playwright.sync_api import expect

from tests.clients.running import MODULES

PATIENCE_MS = 60_000
DESK, PHONE = {"width": 1180, "height": 800}, {"width": 375, "height": 740}
_VIEWS = {"phone": ("light", PHONE), "dark": ("dark", DESK), "light": ("light", DESK)}
_SERIOUS_FINDINGS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter((found) => ["serious", "critical"].includes(found.impact))
    .map((found) => `${found.id}: ${found.nodes[0].html} ${found.nodes[0].failureSummary}`)"""
expect.set_options(timeout=PATIENCE_MS)


class App:
    def __init__(self, context, address):
        self.address, self.origin = address, address.partition("/?")[0]
        self.faults = []
        context.set_default_timeout(PATIENCE_MS)
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        self.page = context.new_page()
        self.page.set_viewport_size(DESK)
        self.page.on("console", self._note_console)
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("request", self._note_request)

    def open(self, path=None):
        """Open the address that was printed, go on to `path`, and return Playwright's page."""
        if path is None:
            self.page.goto(self.address)
        else:
            # The browser gets the cookie, and loads no first page that might still lead on.
            root = self.page.request.get(self.address, max_redirects=0).headers["location"]
            self.page.goto(self.origin + root.removesuffix("/") + path)
        return self.page

    def press(self, name):
        """Click the first button or link whose name has these words."""
        role = self.page.get_by_role
        role("button", name=name).or_(role("link", name=name)).first.click()

    def shows(self, text):
        expect(self.page.locator("main")).to_contain_text(text)

    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")

    def look(self, name):
        """In light, in dark and on a phone, axe-core finds nothing serious, and the page fits."""
        self.page.wait_for_load_state()
        self.page.evaluate((MODULES / "axe-core/axe.min.js").read_text("utf-8"))
        for view, (scheme, size) in _VIEWS.items():
            self.page.emulate_media(color_scheme=scheme)
            self.page.set_viewport_size(size)
            self.screenshot(f"{name}-{view}")
            assert self.page.evaluate(_SERIOUS_FINDINGS) == [], f"{name}, {view}"
            width = self.page.evaluate("document.documentElement.scrollWidth")
            assert width <= size["width"], f"{name}, {view}"

    def screenshot(self, name):
        if folder := os.environ.get("SCREENSHOTS"):
            size = self.page.viewport_size
            height = min(self.page.evaluate("document.documentElement.scrollHeight"), 1600)
            self.page.set_viewport_size({**size, "height": height})
            # Playwright hides the caret with a style, which the page's policy refuses.
            self.page.screenshot(path=Path(folder) / f"{name}.png", caret="initial")
            self.page.set_viewport_size(size)

    def _note_console(self, message):
        # The browser also logs each request that the app refuses with a message of its own.
        if message.type == "error" and "status of 422" not in message.text:
            self.faults.append(f"{message.text} ({message.location['url']})")

    def _note_request(self, request):
        if not request.url.startswith((f"{self.origin}/", "data:")):
            self.faults.append(f"asked for {request.url}")
