"""The Quit button stops the app. After a double click, there may be no terminal to do that in."""

from collections.abc import Callable

from flask import Flask, Response, make_response, render_template


def offer(app: Flask, stop: Callable[[], None]) -> None:
    """Add the button's address. `stop` is called once its answer has been sent."""

    @app.post("/quit")
    def quit() -> Response:
        response = make_response(render_template("stopped.html"))
        response.call_on_close(stop)
        return response
