"""The gate lets in only the browser that was given the app's address."""

import secrets
from dataclasses import dataclass, field

from flask import Flask, Response, redirect, request
from flask.typing import ResponseReturnValue

LOOPBACK = "127.0.0.1"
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
        app.before_request(self._check)
        app.after_request(_with_headers)

    @property
    def _cookie_name(self) -> str:
        return f"memport-{self.port}"  # Browsers do not keep the cookies of two ports apart.

    def _check(self) -> ResponseReturnValue | None:
        if request.headers.get("Host") != f"{LOOPBACK}:{self.port}":
            return _refusal()
        if request.method == "GET" and self._accepts(request.args.get("token", "")):
            response = redirect("/")
            response.set_cookie(self._cookie_name, self._cookie, httponly=True, samesite="Strict")
            return response
        has_cookie = _is_same(request.cookies.get(self._cookie_name, ""), self._cookie)
        return None if has_cookie and self._is_from_own_page() else _refusal()

    def _accepts(self, token: str) -> bool:
        if self._single_use_token and _is_same(token, self._single_use_token):
            self._single_use_token = None
            return True
        return _is_same(token, self._token)

    def _is_from_own_page(self) -> bool:
        """A page on another port counts as the same site, so the cookie alone proves too little."""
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
