"""A person at the app, without a browser. Each page comes back as BeautifulSoup."""

import io

from bs4 import BeautifulSoup

from memport import Machine
from memport.web.factory import create_app
from memport.web.gate import Gate


def words(element):
    return " ".join(element.get_text(" ").split())


def upload(name, content):
    return io.BytesIO(content if isinstance(content, bytes) else content.encode()), name


class Visitor:
    def __init__(self, upload_folder):
        upload_folder.mkdir()
        self.gate, self.upload_folder = Gate(8123), upload_folder
        self.app = create_app(Machine.current(), self.gate, upload_folder, stop=lambda: None)
        self.app.testing = True  # A request then waits for its job, however long that takes.
        self.client = self.app.test_client()
        self.response = self.page = None

    def enter(self):
        self.client.get(self.gate.address)
        return self

    @property
    def address(self):
        return self.response.request.full_path.removesuffix("?").removeprefix(self.gate.root)

    @property
    def text(self):
        return words(self.page.main)

    @property
    def messages(self):
        return [words(one) for one in self.page.select("#messages .message")]

    def url(self, address):
        """Return the whole of an address, which may be given without the secret path."""
        return self.gate.origin + self.gate.root + address.removeprefix(self.gate.root)

    def get(self, address, status=200):
        return self._open("GET", address, status)

    def post(self, address, status=200, **fields):
        return self._open("POST", address, status, data=fields)

    def send(self, address, status=200, **data):
        """Post JSON as a page's script does, and return the answer."""
        origin = self.gate.origin
        response = self.client.post(self.url(address), json=data, headers={"Origin": origin})
        assert response.status_code == status, response.text
        return response.json

    def press(self, label, **fields):
        """Follow the first link, or send the form of the first button, that starts with `label`."""
        every = self.page.select("main a, main button, .undo button, nav a")
        control = next((one for one in every if words(one).startswith(label)), None)
        assert control, f"{label!r} is not among {[words(one) for one in every]}"
        if control.name == "a":
            return self.get(control["href"])
        form = control.find_parent("form")
        given = [*form.select("input[type=hidden], input[checked]"), control]
        data = {one["name"]: one.get("value", "on") for one in given if one.get("name")}
        address = control.get("formaction") or form.get("action") or self.address
        return self.post(address, **{**data, **fields})

    def _open(self, method, address, status, **body):
        origin = self.gate.origin
        headers = {"Origin": origin, "Referer": self.url(self.address if self.response else "/")}
        self.response = self.client.open(
            self.url(address), method=method, headers=headers, follow_redirects=True, **body
        )
        assert self.response.status_code == status, self.response.text
        self.page = BeautifulSoup(self.response.text, "html.parser")
        return self.page
