"""When a request fails, the page says why, and the work so far stays."""

from urllib.parse import urlsplit

from flask import Blueprint, current_app, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from memport.web import state, words

blueprint = Blueprint("failures", __name__)


@blueprint.app_errorhandler(Exception)
def explain(error: Exception) -> ResponseReturnValue:
    message, status = _message_and_status(error)
    if request.is_json:
        return {"error": message}, status
    if request.method == "POST" and (page := _page_that_asked()):
        state.current().tell(message, "danger")
        return redirect(page, 303)
    return render_template("failure.html", message=message), status


def _message_and_status(error: Exception) -> tuple[str, int]:
    if isinstance(error, RequestEntityTooLarge):
        return "That is more than memport takes at once. Add it in smaller parts.", 413
    if isinstance(error, HTTPException):
        return "There is nothing here, or not any more.", error.code or 400
    if isinstance(error, words.EXPECTED_ERRORS):
        return words.error(error), 422
    current_app.log_exception((type(error), error, error.__traceback__))  # type: ignore[arg-type]
    return words.error(error), 500


def _page_that_asked() -> str | None:
    is_own = urlsplit(request.referrer or "").netloc == request.host
    return request.referrer if is_own else None
