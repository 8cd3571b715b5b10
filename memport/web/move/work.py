"""What a move has come to so far. It is kept in the server, so that no reload loses any of it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from memport.app.move import intake
from memport.app.move.draft import Draft
from memport.app.plan import Plan
from memport.errors import SourceError
from memport.model import digest
from memport.web import jobs, state, words

blueprint = Blueprint("move", __name__, url_prefix="/move")
View = Callable[..., ResponseReturnValue]


@dataclass
class Handover:
    """Pastes or a file for the person to take, as they were made from one version of the draft."""

    format: str
    readd: bool = False
    plan: Plan | None = None
    made_from: object = None
    reached: int = 1  # The paste that was last shown.


@dataclass
class Written:
    """A move into a live store that has been made."""

    format: str
    plan: Plan
    revision: int


@dataclass
class Work:
    draft: Draft = field(default_factory=Draft)
    typed: dict[str, str] = field(default_factory=dict)  # What is typed and not yet sent.
    handover: Handover | None = None
    written: Written | None = None
    arrived: Draft = field(default_factory=Draft)  # What the new product says that it has.
    remainder: Handover | None = None  # What it lacks.

    def start_again(self) -> None:
        vars(self).update(vars(Work()))


def current() -> Work:
    return state.current().part(Work)


def key_of(place: object) -> str:
    """Return the word by which a form names a place that was offered. It never names a path."""
    return digest(repr(place))


@blueprint.context_processor
def _for_templates() -> dict[str, Any]:
    return {"work": current(), "key_of": key_of}


@blueprint.post("/typed")
def keep_typed() -> ResponseReturnValue:
    given = request.get_json()
    current().typed[str(given["name"])] = str(given["text"]).encode(errors="replace").decode()
    return {}


def needs_entries(view: View) -> View:
    """Lead to an earlier step while nothing is ticked."""

    @wraps(view)
    def checked(**arguments: Any) -> ResponseReturnValue:
        draft = current().draft
        if draft.ticked:
            return view(**arguments)
        if not draft.items:
            return redirect(url_for("move.index"), 303)
        state.current().tell("Tick at least one entry to move.", "warn")
        return redirect(url_for("move.review"), 303)

    return checked


def take_in(draft: Draft, paste_name: str, *, then: str, back: str) -> ResponseReturnValue:
    """Add the paste and the files of a form to a draft. A fault leads `back`."""
    now, work = state.current(), current()
    text, paths = request.form.get("text", ""), now.uploads.keep(request.files.getlist("files"))
    if not (text.strip() or paths):
        now.tell("Paste the reply first, or choose a file.", "warn")
        return redirect(back, 303)
    work.typed[request.path] = text

    def read() -> str:
        is_clean = add_all(draft, intake.from_files(now.machine, paths))
        if text.strip():
            is_clean &= add_all(draft, [intake.from_text(now.machine, paste_name, text)])
            work.typed[request.path] = ""
        return then if is_clean else back

    return jobs.run("Reading", read, back=back)


def add_all(draft: Draft, every: Iterable[intake.Intake | SourceError]) -> bool:
    """Add sources, and tell what is wrong with any. Return whether each of them gave entries."""
    now, is_clean = state.current(), True
    for one in every:
        if isinstance(one, SourceError):
            now.tell(words.error(one), "danger")
            is_clean = False
        elif not draft.add(one):
            now.tell(f"{words.place(one.name)}: you have added this already.", "warn")
        elif not one.memory.entries:
            now.tell(
                f"{words.place(one.name)}: none of it looks like memory, so every line is skipped.",
                "warn",
            )
            is_clean = False
    return is_clean
