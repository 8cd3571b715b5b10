"""The last step: what the new product lacks, and a paste of just that."""

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

import memport
from memport.app.move import places
from memport.app.plan import Plan
from memport.web import addresses, words
from memport.web.move.handover import show_paste, with_plan
from memport.web.move.work import Handover, blueprint, current, needs_entries, take_in


@blueprint.route("/check", methods=["GET", "POST"])
@needs_entries
def check() -> ResponseReturnValue:
    work = current()
    if not (work.handover and work.handover.format in places.chats_to_paste_into()):
        return redirect(url_for(".destinations"), 303)
    format = work.handover.format
    name = words.product(format)
    if request.method == "POST":
        work.remainder = Handover(format, work.handover.readd)
        return take_in(
            work.arrived, f"Pasted from {name}", then=url_for(".missing"), back=addresses.here()
        )
    return render_template("move/check.html", name=name, prompt=memport.prompt(format))


@blueprint.post("/check/<int:id>/remove")
def remove_reply(id: int) -> ResponseReturnValue:
    current().arrived.remove(id)
    return redirect(url_for(".check"), 303)


@blueprint.get("/missing")
@needs_entries
def missing() -> ResponseReturnValue:
    work = current()
    if not (work.remainder and work.arrived.intakes):
        return redirect(url_for(".check"))
    name = words.product(work.remainder.format)

    def show(plan: Plan) -> str:
        entries = [one.entry for one in plan.results if one.outcome == "added"]
        return render_template("move/missing.html", name=name, entries=entries)

    return with_plan(work.remainder, work.arrived, show)


@blueprint.get("/missing/take")
@needs_entries
def take_missing() -> ResponseReturnValue:
    remainder, arrived = current().remainder, current().arrived
    if not (remainder and arrived.intakes):
        return redirect(url_for(".check"))
    return with_plan(
        remainder, arrived, lambda plan: show_paste(remainder, plan, is_remainder=True)
    )
