"""Giving entries of a backup back to their assistant, or restoring all that it has."""

import secrets
from collections.abc import Callable
from functools import partial

from flask import abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

import memport
from memport.app.backup.timeline import Step
from memport.app.plan import Plan
from memport.app.restore import give_back
from memport.app.restore.give_back import Chosen
from memport.phrases import count
from memport.web import addresses, changes, jobs, state
from memport.web.backups.steps import blueprint, name_of, pick
from memport.web.changes import Alternative, Proposal

_PREFER_BACKUP = "Use the backup’s version in place of today’s"
_WITH_ERASED = "Also bring back what you chose to forget"


class _Pastes(dict[str, tuple[Step, Plan, str]]):
    """The pastes that were asked for, each with the address to go back to, by their ids."""


@blueprint.post("/<name>/<int:number>/")
def give_back_forgotten(name: str, number: int) -> ResponseReturnValue:
    return _give_back(pick(name, number).step, give_back.choose_forgotten)


@blueprint.post("/<name>/<int:number>/entries")
def give_back_saved(name: str, number: int) -> ResponseReturnValue:
    return _give_back(pick(name, number).step, give_back.choose_saved)


def _give_back(step: Step, choose: Callable[..., Chosen]) -> ResponseReturnValue:
    now, back = state.current(), addresses.here()
    positions = request.form.getlist("entry", int)

    def work() -> str:
        chosen = choose(now.machine, step, positions)
        if chosen.has_store:
            proposal = _proposal(step, chosen, back)
            return changes.address_of(proposal, proposal.make_plan())
        id = secrets.token_hex(8)
        now.part(_Pastes)[id] = step, give_back.as_pastes(now.machine, chosen), back
        return url_for(".show_pastes", id=id)

    return jobs.run("Getting the entries ready", work, back=back)


def _proposal(step: Step, chosen: Chosen, back: str) -> Proposal:
    to_store = partial(give_back.to_store, state.current().machine, chosen)
    return Proposal(
        f"Give {count(len(chosen.entries), 'entry')} back to {name_of(step)}",
        to_store,
        back,
        button="Give back",
        done=f"Given back to {name_of(step)}.",
        alternatives=[
            Alternative(_PREFER_BACKUP, partial(to_store, prefer="source"), _has_conflicts),
            Alternative(
                _WITH_ERASED, partial(to_store, with_erased=True), give_back.leaves_erased_out
            ),
        ],
    )


def _has_conflicts(plan: Plan) -> bool:
    return plan.counts["conflict"] > 0


@blueprint.get("/pastes/<id>")
def show_pastes(id: str) -> ResponseReturnValue:
    step, plan, back = state.current().part(_Pastes).get(id) or abort(404)
    return render_template("backups/pastes.html", step=step, plan=plan, back=back)


@blueprint.post("/<name>/restore")
def restore(name: str) -> ResponseReturnValue:
    root = pick(name).moment.snapshot.source.root or abort(404)
    plan = partial(memport.restore, root, machine=state.current().machine)
    return changes.propose(
        Proposal(
            "Put back what this backup has and the computer lacks",
            plan,
            url_for(".index"),
            button="Put back",
            done="What was missing is back.",
            alternatives=[
                Alternative(_PREFER_BACKUP, partial(plan, prefer="source"), _has_conflicts),
                Alternative(_WITH_ERASED, partial(plan, readd=True), give_back.leaves_erased_out),
            ],
        )
    )
