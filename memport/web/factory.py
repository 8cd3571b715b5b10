"""This module puts the app together: the gate, the four parts, and what they share."""

from collections.abc import Callable
from pathlib import Path

from flask import Flask, send_from_directory, url_for
from flask.typing import ResponseReturnValue
from jinja2 import ChoiceLoader, PackageLoader, StrictUndefined

import memport
from memport import limits
from memport.machine import Machine
from memport.phrases import count, excerpt
from memport.web import (
    addresses,
    backups,
    changes,
    checkup,
    failures,
    jobs,
    loading,
    memory,
    move,
    quitting,
    state,
    words,
)
from memport.web.gate import Gate
from memport.web.uploads import Uploads, UploadsRequest

# The `html` export has these too.
_SHARED_FOLDER = Path(memport.__file__).parent / "templates"
_PARTS = (move.blueprint, memory.blueprint, backups.blueprint, checkup.blueprint)


def create_app(
    machine: Machine, gate: Gate, upload_folder: Path, stop: Callable[[], None]
) -> Flask:
    """Return the app for one person on one machine. The caller removes `upload_folder`."""
    app = Flask("memport.web")
    app.request_class = UploadsRequest
    app.config.update(
        MAX_CONTENT_LENGTH=limits.UPLOAD_BYTES,
        MAX_FORM_MEMORY_SIZE=limits.FILE_BYTES,
        MAX_FORM_PARTS=None,
    )
    app.jinja_options = {
        "loader": ChoiceLoader([PackageLoader("memport.web"), PackageLoader("memport")]),
        "autoescape": True,
        "undefined": StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    app.jinja_env.globals.update(
        addresses=addresses,
        words=words,
        limits=limits,
        count=count,
        excerpt=excerpt,
        state=state.current,
    )
    state.attach(app, state.State(machine, Uploads(upload_folder)))
    gate.guard(app)
    for blueprint in (*_PARTS, changes.blueprint, jobs.blueprint, failures.blueprint):
        app.register_blueprint(blueprint)
    quitting.offer(app, stop)
    app.add_url_rule("/", view_func=start)
    app.add_url_rule("/shared/<any('reading.css', 'search.js'):name>", view_func=shared)
    return app


def start() -> ResponseReturnValue:
    """Open on Memory if there is any, and else on Move."""

    def choose() -> str:
        return url_for("memory.index" if loading.stores().overview.entries else "move.index")

    return jobs.run("Looking for memory on this computer", choose, back=url_for("move.index"))


def shared(name: str) -> ResponseReturnValue:
    return send_from_directory(_SHARED_FOLDER, name)
