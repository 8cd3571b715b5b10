"""The fourth step, where memport cannot write: each paste in turn, or a file to download."""

from collections.abc import Callable
from typing import NamedTuple

from flask import Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

import memport
from memport.app.move import places
from memport.app.move.draft import Draft
from memport.app.plan import Plan
from memport.web import addresses, jobs, state, words
from memport.web.move.work import Handover, blueprint, current, needs_entries


class _Download(NamedTuple):
    file_name: str
    media_type: str


_DOWNLOADS = {
    "memport": _Download("memory.json", "application/json"),
    "html": _Download("memory.html", "text/html"),
}


@blueprint.post("/to/<format>")
@needs_entries
def hand_over(format: str) -> ResponseReturnValue:
    if format not in (*_DOWNLOADS, *places.chats_to_paste_into()):
        abort(404)
    work, readd = current(), "readd" in request.form
    # Someone who has only gone back a step finds the paste that they had reached.
    if not (work.handover and (work.handover.format, work.handover.readd) == (format, readd)):
        work.handover, work.arrived, work.remainder = Handover(format, readd), Draft(), None
    work.written = None
    return redirect(url_for(".take"), 303)


@blueprint.get("/take")
@needs_entries
def take() -> ResponseReturnValue:
    handover = current().handover
    if not handover:
        return redirect(url_for(".destinations"))

    def show(plan: Plan) -> ResponseReturnValue:
        if handover.format not in _DOWNLOADS:
            return show_paste(handover, plan, is_remainder=False)
        file_name = _DOWNLOADS[handover.format].file_name
        return render_template("move/download.html", plan=plan, file_name=file_name)

    return with_plan(handover, None, show)


@blueprint.get("/take/file")
@needs_entries
def download() -> ResponseReturnValue:
    handover = current().handover
    if not handover or handover.format not in _DOWNLOADS:
        abort(404)
    file_name, media_type = _DOWNLOADS[handover.format]

    def send(plan: Plan) -> ResponseReturnValue:
        headers = {"Content-Disposition": f"attachment; filename={file_name}"}
        text = "".join(output.text for output in plan.outputs)
        return Response(text, mimetype=media_type, headers=headers)

    return with_plan(handover, None, send)


def with_plan(
    handover: Handover, minus: Draft | None, show: Callable[[Plan], ResponseReturnValue]
) -> ResponseReturnValue:
    """Show a handover, once it is made from the draft as it is now. `minus` is left out of it."""
    now, draft, here = state.current(), current().draft, addresses.here()
    made_from = draft.version, minus and minus.version, now.revision
    if handover.plan and handover.made_from == made_from:
        return show(handover.plan)

    def make() -> str:
        plan = memport.plan(
            draft.memory(),
            handover.format,
            "-",
            minus=minus.memory() if minus else None,
            readd=handover.readd,
            machine=now.machine,
        )
        if not (handover.plan and handover.plan.outputs == plan.outputs):
            handover.reached = 1
        handover.plan, handover.made_from = plan, made_from
        return f"{here}?paste={handover.reached}"

    title = "Comparing" if minus else "Getting it ready"
    return jobs.run(title, make, back=url_for("move.destinations"))


def show_paste(handover: Handover, plan: Plan, *, is_remainder: bool) -> str:
    asked = request.args.get("paste", handover.reached, type=int)
    handover.reached = max(1, min(asked, len(plan.outputs)))
    return render_template(
        "move/paste.html",
        name=words.product(handover.format),
        plan=plan,
        number=handover.reached,
        is_remainder=is_remainder,
    )
