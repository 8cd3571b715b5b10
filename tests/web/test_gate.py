"""The app lets nobody else in."""

import os
import signal
import subprocess
import sys
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from bs4 import BeautifulSoup

from tests.web.serving import served
from tests.web.visitor import Visitor


@pytest.fixture
def stranger(tmp_path):
    return Visitor(tmp_path / "uploads")


def status(visitor, path="/move/", method="GET", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return visitor.client.open(visitor.url(path), method=method, headers=headers).status_code


@pytest.mark.parametrize(
    "path", ["/", "/move/", "/static/app.css", "/?token=", "/?token=é", "/none"]
)
def test_nothing_is_shown_without_the_token(stranger, path):
    assert status(stranger, path) == 403


def test_the_token_is_exchanged_for_a_strict_cookie(stranger):
    response = stranger.client.get(stranger.gate.address)
    cookie = response.headers["Set-Cookie"]
    assert response.location == f"{stranger.gate.root}/"
    assert "HttpOnly" in cookie and "SameSite=Strict" in cookie
    assert stranger.gate.address.partition("=")[2] not in cookie
    assert status(stranger) == 200


@pytest.mark.parametrize("path", ["/", "/move/", "/guess/move/"])
def test_the_cookie_is_of_no_use_without_the_secret_path(stranger, path):
    cookie = stranger.client.get(stranger.gate.address).headers["Set-Cookie"].partition(";")[0]
    get = partial(stranger.app.test_client(use_cookies=False).get, headers={"Cookie": cookie})
    assert get(stranger.url("/move/")).status_code == 200
    refusal = get(stranger.gate.origin + path)
    assert refusal.status_code == 403
    assert stranger.gate.root not in f"{refusal.headers}{refusal.text}"


def test_the_address_that_a_browser_is_started_with_works_once(stranger):
    address = stranger.gate.single_use_address()
    answers = [stranger.app.test_client().get(address).status_code for _ in range(2)]
    assert answers == [302, 403]


def test_another_host_name_is_refused_even_with_the_token(stranger):
    response = stranger.client.get(stranger.gate.address, headers={"Host": "example.invalid:8123"})
    assert response.status_code == 403


@pytest.mark.parametrize("origin", [{}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:8124"}])
def test_only_the_apps_own_pages_may_post(visitor, origin):
    assert status(visitor, "/changes/undo", "POST", **origin) == 403


def test_a_page_on_another_port_may_not_load_anything(visitor):
    assert status(visitor, Sec_Fetch_Site="same-site") == 403


@pytest.mark.parametrize("path", ["/move/", "/static/app.css", "/none"])
def test_every_answer_has_the_policy_and_is_not_cached(visitor, path):
    headers = visitor.client.get(visitor.url(path)).headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize(
    "path", ["/static/../gate.py", "/static/%2e%2e/gate.py", "/shared/paste.j2"]
)
def test_no_other_file_is_served(visitor, path):
    assert status(visitor, path) == 404


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_the_private_folder_is_gone_on_exit(tmp_path, name):
    with served(tmp_path / "temporary") as server:
        address = urlsplit(server.address)
        connection = HTTPConnection(address.netloc)
        connection.request("GET", f"/?{address.query}")
        assert (address.hostname, connection.getresponse().status) == ("127.0.0.1", 302)
        connection.close()
        [folder] = (tmp_path / "temporary").iterdir()
        assert folder.stat().st_mode & 0o777 == 0o700
        (folder / "upload.txt").write_text("private")
        server.process.send_signal(getattr(signal, name))
        assert server.process.wait() == 0
        assert not folder.exists()


def test_quit_says_so_and_stops_the_server_but_only_for_its_own_page(tmp_path):
    with served(tmp_path / "temporary") as server:
        address = urlsplit(server.address)

        def ask(method, path, **headers):
            with closing(HTTPConnection(address.netloc)) as connection:
                connection.request(method, path, headers=headers)
                response = connection.getresponse()
                return response, BeautifulSoup(response.read(), "html.parser")

        entry, _ = ask("GET", f"/?{address.query}")
        own = {"Cookie": entry.headers["Set-Cookie"], "Origin": f"http://{address.netloc}"}
        _, page = ask("GET", entry.headers["Location"] + "move/", **own)
        action = page.find("button", string="Quit").parent["action"]
        assert ask("POST", action, Cookie=own["Cookie"])[0].status == 403
        _, page = ask("POST", action, **own)
        assert page.h1.text == "memport has stopped" and not page.select("a, button")
        assert server.process.wait() == 0
        assert not any((tmp_path / "temporary").iterdir())


def test_no_other_command_loads_flask():
    code = "import sys, memport.cli as c; c.main(['--help'], standalone_mode=False); print('flask' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.endswith("False\n")
