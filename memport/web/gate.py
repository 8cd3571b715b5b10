"""The gate lets in only the browser that was given the app's address.

Browsers send a cookie to every port of a host, and so to any other local server that is visited.
The app therefore lives under a secret path, which the cookie is limited to. A request needs both.
"""

import secrets
from dataclasses import dataclass, field

from flask import Flask, Response, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.middleware.dispatcher import DispatcherMiddleware

LOOPBACK = "127.0.0.1"
_COOKIE_NAME = "memport"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # With "no-referrer", a form would send no origin.
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}
_REFUSAL = "This page is private. Open the address that memport showed when it started.\n"


def _new_token() -> str:
    return secrets.token_urlsafe(32)


@dataclass
class Gate:
    port: int
    root: str = field(default_factory=lambda: f"/{secrets.token_hex(16)}")
    _token: str = field(default_factory=_new_token)
    _single_use_token: str | None = None
    _cookie: str = field(default_factory=_new_token)

    @property
    def origin(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"

    @property
    def address(self) -> str:
        return f"{self.origin}/?token={self._token}"

    def single_use_address(self) -> str:
        """Return an address for a browser's command line, which other users may be able to see."""
        self._single_use_token = _new_token()
        return f"{self.origin}/?token={self._single_use_token}"

    def guard(self, app: Flask) -> None:
        app.wsgi_app = DispatcherMiddleware(app.wsgi_app, {self.root: app.wsgi_app})  # type: ignore[method-assign]
        app.before_request(self._check)
        app.after_request(_with_headers)

    def _check(self) -> ResponseReturnValue | None:
        if request.headers.get("Host") != f"{LOOPBACK}:{self.port}":
            return _refusal()
        if request.method == "GET" and self._accepts(request.args.get("token", "")):
            response = redirect(f"{self.root}/")
            response.set_cookie(
                _COOKIE_NAME, self._cookie, path=self.root, httponly=True, samesite="Strict"
            )
            return response
        if request.script_root != self.root:
            return _refusal()
        has_cookie = _is_same(request.cookies.get(_COOKIE_NAME, ""), self._cookie)
        return None if has_cookie and self._is_from_own_page() else _refusal()

    def _accepts(self, token: str) -> bool:
        if self._single_use_token and _is_same(token, self._single_use_token):
            self._single_use_token = None
            return True
        return _is_same(token, self._token)

    def _is_from_own_page(self) -> bool:
        """A page on another port counts as the same site, so a strict cookie does not stop it."""
        if request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
            return False
        origin = request.headers.get("Origin")
        return origin == self.origin or (origin is None and request.method in ("GET", "HEAD"))


def _is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())


def _refusal() -> Response:
    return Response(_REFUSAL, 403, mimetype="text/plain")


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
