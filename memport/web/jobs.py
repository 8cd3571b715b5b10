"""Work that may be long runs beside the request, while a page shows how far it is."""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from flask import (
    Blueprint,
    abort,
    copy_current_request_context,
    current_app,
    redirect,
    render_template,
    url_for,
)
from flask.typing import ResponseReturnValue

from memport import progress
from memport.web import state, words

blueprint = Blueprint("jobs", __name__, url_prefix="/working")
_PATIENCE_SECONDS = 0.7  # Work that ends sooner needs no page of its own.
_one_at_a_time = threading.Lock()


@dataclass
class _Job:
    title: str
    next_address: str
    doing: str = "one moment…"
    ended: threading.Event = field(default_factory=threading.Event)


class _Jobs(dict[str, _Job]):
    """The jobs that have had a page, by their ids."""


def run(title: str, work: Callable[[], str], *, back: str) -> ResponseReturnValue:
    """Do some work, and go on to the address that it returns.

    If it fails, the page at `back` shows why. Read the form and keep the uploads before the call.
    """
    job = _Job(title, back)

    def listen(doing: str) -> None:
        job.doing = doing

    @copy_current_request_context
    def carry_out() -> None:
        progress.listener.set(listen)
        try:
            with _one_at_a_time:
                job.next_address = work()
        except Exception as error:
            if not isinstance(error, words.EXPECTED_ERRORS):
                current_app.logger.exception("%s failed", title)
            state.current().tell(words.error(error), "danger")
        finally:
            job.ended.set()

    threading.Thread(target=carry_out, daemon=True).start()
    if job.ended.wait(None if current_app.testing else _PATIENCE_SECONDS):
        return redirect(job.next_address, 303)
    id = secrets.token_hex(8)
    state.current().part(_Jobs)[id] = job
    return redirect(url_for("jobs.show", id=id), 303)


def wait_for_all() -> None:
    """Wait for the job that is running, so that a write is never cut off, and start no other."""
    _one_at_a_time.acquire()


@blueprint.get("/<id>")
def show(id: str) -> ResponseReturnValue:
    job = _job(id)
    if job.ended.is_set():
        return redirect(job.next_address, 303)
    return render_template("working.html", job=job, id=id)


@blueprint.get("/<id>/progress")
def report(id: str) -> ResponseReturnValue:
    job = _job(id)
    has_ended = job.ended.wait(0.25)
    return {"doing": words.sentence(job.doing), "next": job.next_address if has_ended else None}


def _job(id: str) -> _Job:
    return state.current().part(_Jobs).get(id) or abort(404)
