"""Every write takes one path: show what will change, confirm, write, and offer to undo."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

import memport
from memport.app.plan import Plan
from memport.app.sync.run import SyncPlan
from memport.errors import PlanChangedError
from memport.web import addresses, jobs, state, words

blueprint = Blueprint("changes", __name__, url_prefix="/changes")
_MOST_KEPT = 8  # A plan holds the bytes of its files, so only the latest few are kept.


class Alternative(NamedTuple):
    """A button that makes the plan in another way, such as with its guarded removals."""

    label: str
    make_plan: Callable[[], Plan]
    applies_to: Callable[[Plan], bool] = lambda plan: True


@dataclass(frozen=True)
class Proposal:
    """A write, in a user's words."""

    title: str  # It heads the page and names the undo: "Move memory to Claude Code".
    make_plan: Callable[[], Plan]
    back: str  # Cancel and a failure lead to this address.
    button: str = "Make these changes"
    done: str = "Done."  # The message after the write.
    then: Callable[[Plan], str] | None = None  # It returns the address to go on to, if not `back`.
    alternatives: Sequence[Alternative] = ()
    summary: str = ""  # It says what the write does, where the files' lines would not.


class _Shown(dict[str, tuple[Proposal, Plan]]):
    """The plans that wait for a yes, by their ids. An id never stands for another plan."""


def propose(proposal: Proposal) -> ResponseReturnValue:
    """Make a plan, and lead to the page on which it is confirmed."""
    return jobs.run(
        "Working out what will change",
        lambda: address_of(proposal, proposal.make_plan()),
        back=proposal.back,
    )


def address_of(proposal: Proposal, plan: Plan) -> str:
    """Return the page on which a plan that is already made is confirmed."""
    shown, id = state.current().part(_Shown), secrets.token_hex(8)
    shown[id] = proposal, plan
    for old in list(shown)[:-_MOST_KEPT]:
        del shown[old]
    return url_for("changes.show", id=id, part=addresses.part_of(proposal.back))


def remember_write(title: str, take_back: Callable[[], object] | None = None) -> None:
    """Offer to undo what has just been written, which is the last run unless `take_back` says."""
    now = state.current()
    if take_back is None:
        run = memport.last_run(machine=now.machine)
        take_back = partial(memport.undo, expected=run, machine=now.machine)
    now.revision += 1
    now.writes.append(state.Write(secrets.token_hex(8), title, take_back))


@blueprint.get("/<id>")
def show(id: str) -> ResponseReturnValue:
    if id not in state.current().part(_Shown):
        return render_template("changes_gone.html", part=request.args.get("part"))
    proposal, plan = _shown(id)
    return render_template(
        "changes.html",
        id=id,
        proposal=proposal,
        plan=plan,
        routes=plan.routes if isinstance(plan, SyncPlan) else (),
    )


@blueprint.post("/<id>")
def confirm(id: str) -> ResponseReturnValue:
    now = state.current()
    proposal, plan = _shown(id)
    del now.part(_Shown)[id]  # A second click must not write again.

    def write() -> str:
        try:
            done = memport.apply(plan, replan=False)
        except PlanChangedError as changed:
            now.tell(
                "A file has changed since this was shown, so nothing was written. "
                "This is what would change now.",
                "warn",
            )
            return address_of(proposal, changed.plan)
        if done.purges:
            now.revision += 1
            now.writes.clear()
        elif done.changes:
            remember_write(proposal.title)
        if proposal.done:
            now.tell(proposal.done)
        return proposal.then(done) if proposal.then else proposal.back

    return jobs.run(proposal.title, write, back=proposal.back)


@blueprint.post("/<id>/alternatives/<int:number>")
def choose(id: str, number: int) -> ResponseReturnValue:
    proposal, _ = _shown(id)
    if number >= len(proposal.alternatives):
        abort(404)
    return propose(replace(proposal, make_plan=proposal.alternatives[number].make_plan))


@blueprint.post("/undo")
def undo() -> ResponseReturnValue:
    """Take back the write that the button named, and no other."""
    now, back = state.current(), url_for(_part_named(request.form.get("part", "")))
    if not now.writes or now.writes[-1].id != request.form["run"]:
        now.tell("That is no longer the last change, so nothing was undone.", "warn")
        return redirect(back, 303)
    write = now.writes[-1]

    def take_back() -> str:
        write.take_back()
        now.writes.remove(write)
        now.revision += 1
        now.tell(f"Undone: {write.title}.")
        return back

    return jobs.run("Undoing", take_back, back=back)


def _shown(id: str) -> tuple[Proposal, Plan]:
    return state.current().part(_Shown).get(id) or abort(404)


def _part_named(name: str) -> str:
    return f"{name}.index" if name in words.PARTS else "start"
