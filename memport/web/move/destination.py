"""The third step: where the memory goes. A store on this machine is then shown, and written."""

from typing import Any

from flask import abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from memport.app.move import places
from memport.app.move.places import Choices, Place
from memport.app.plan import Plan
from memport.causes import Cause
from memport.web import addresses, changes, state, words
from memport.web.move.work import Written, blueprint, current, key_of, needs_entries


@blueprint.get("/to")
@needs_entries
def destinations() -> ResponseReturnValue:
    return render_template(
        "move/destinations.html",
        chats=places.chats_to_paste_into(),
        assistants=places.assistants(state.current().machine),
    )


@blueprint.route("/to/computer/<format>", methods=["GET", "POST"])
@needs_entries
def to_computer(format: str) -> ResponseReturnValue:
    machine = state.current().machine
    if format not in places.assistants(machine):
        abort(404)
    offered = {
        key_of(one): one for one in places.places_in(machine, format, current().draft.memory())
    }
    if request.method == "GET":
        return render_template("move/to_computer.html", name=words.product(format), places=offered)
    place = offered.get(request.form.get("place", "")) or abort(404)
    return changes.propose(_proposal(place, back=addresses.here()))


@blueprint.get("/done")
def done() -> ResponseReturnValue:
    written = current().written
    if not written or written.revision != state.current().revision:
        return redirect(url_for(".destinations"))
    return render_template("move/done.html", name=words.product(written.format), plan=written.plan)


def _proposal(place: Place, back: str) -> changes.Proposal:
    now, work, name = state.current(), current(), words.product(place.format)
    choices = Choices()

    def then(plan: Plan) -> str:
        work.written, work.handover = Written(place.format, plan, now.revision), None
        return url_for("move.done")

    def plan() -> Plan:
        return places.plan_for(now.machine, work.draft.memory(), place, choices)

    def instead(label: str, *causes: Cause, **chosen: Any) -> changes.Alternative:
        def plan_again() -> Plan:
            nonlocal choices  # Each choice is added to those before it.
            choices = choices._replace(**chosen)
            return plan()

        def applies_to(shown: Plan) -> bool:
            is_new = choices._replace(**chosen) != choices
            return is_new and words.has_cause(shown.results, *causes)

        return changes.Alternative(label, plan_again, applies_to)

    alternatives = [
        instead("Add the personal entries anyway", Cause.IN_GIT, include_personal=True),
        instead("Add other projects' entries too", Cause.OTHER_PROJECT, from_any_project=True),
        instead("Replace the versions that are there", Cause.DIFFERS, prefer="source"),
        instead("Bring back all that was left out before", *words.LEFT_OUT_BEFORE, readd=True),
    ]
    return changes.Proposal(
        f"Move memory to {name}",
        plan,
        back,
        button=f"Add to {name}",
        done="",
        then=then,
        alternatives=alternatives,
    )
