"""Check-up lists what is wrong on this machine, each with its fix, and manages the sync routes."""

from functools import partial
from typing import NamedTuple

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

import memport
from memport.app.checkup.problem import Problem
from memport.app.checkup.problems import check_up, find_fix
from memport.app.sync import routes as saved_routes
from memport.app.sync.choices import Choices, choices
from memport.app.sync.manage import plan_new_route, plan_without_route
from memport.app.sync.run import SyncPlan
from memport.app.sync.status import RouteList
from memport.errors import SourceError, UsageError
from memport.web import changes, checkup_words, loading, state, words
from memport.web.changes import Alternative, Proposal

blueprint = Blueprint("checkup", __name__, url_prefix="/checkup")
_PROBLEMS_A_PAGE = 50


class _Shown(list[Problem]):
    """The problems of the last check-up. A fix looks at the files again before it plans."""


class _Routes(NamedTuple):
    listed: RouteList
    choices: Choices
    fault: str | None = None  # Why the routes file cannot be read.


@blueprint.context_processor
def _with_words() -> dict[str, object]:
    return {"says": checkup_words}


@blueprint.get("/")
def index() -> ResponseReturnValue:
    def work() -> tuple[loading.Stores, list[Problem]]:
        stores = loading.stores()
        return stores, check_up(stores.overview)

    def show(found: tuple[loading.Stores, list[Problem]]) -> str:
        stores, problems = found
        state.current().part(_Shown)[:] = problems
        most = max(request.args.get("most", _PROBLEMS_A_PAGE, type=int), 1)
        return render_template(
            "checkup/problems.html",
            stores=stores,
            problems=problems,
            most=most,
            step=_PROBLEMS_A_PAGE,
        )

    return loading.page("Checking your memory", work, show)


@blueprint.post("/problems/<key>")
def fix(key: str) -> ResponseReturnValue:
    problem, remedy = find_fix(state.current().part(_Shown), key, request.form["remedy"])
    return changes.propose(
        Proposal(
            checkup_words.REMEDIES[remedy],
            problem.fixes[remedy],
            back=url_for(".index"),
            done="That is fixed.",
            summary=checkup_words.outcome(problem, remedy),
        )
    )


@blueprint.get("/routes")
def routes() -> ResponseReturnValue:
    machine = state.current().machine

    def work() -> _Routes:
        try:
            return _Routes(memport.list_routes(machine=machine), choices(machine))
        except SourceError as error:
            return _Routes(RouteList([], None), choices(machine), words.error(error))

    def show(found: _Routes) -> str:
        saved = [plan.route for plan, _ in found.listed.routes]
        return render_template(
            "checkup/routes.html",
            **found._asdict(),
            suggested=found.choices.suggestions(saved),
            id_of=saved_routes.id_of,
        )

    return loading.page("Looking at your routes", work, show)


@blueprint.get("/routes/new")
def new_route() -> str:
    return render_template("checkup/new_route.html", choices=choices(state.current().machine))


@blueprint.get("/routes/folders")
def folders() -> ResponseReturnValue:
    now = state.current()
    try:
        trail = choices(now.machine).walk(request.args.get("at", ""))
    except UsageError as error:
        now.tell(words.error(error), "warn")
        return redirect(url_for(".folders"))
    return render_template("checkup/folders.html", trail=trail)


@blueprint.post("/routes")
def add_route() -> ResponseReturnValue:
    machine, form = state.current().machine, request.form
    offered = choices(machine)
    try:
        if "folder" in form:
            route = offered.through_folder(form["folder"])
        else:
            route = offered.between_assistants(
                form["source"], form["to"], form["scope"], both_ways="both_ways" in form
            )
    except UsageError as error:
        state.current().tell(words.error(error), "warn")
        return render_template("checkup/new_route.html", choices=offered)
    return changes.propose(
        Proposal(
            "Add a route",
            partial(plan_new_route, route, machine),
            back=url_for(".routes"),
            button="Add the route",
            done="The route is saved. No memory moves until you sync.",
            summary=checkup_words.route_outcome(route),
        )
    )


@blueprint.post("/routes/<id>/remove")
def remove_route(id: str) -> ResponseReturnValue:
    machine = state.current().machine
    route = saved_routes.with_id(machine, id)
    return changes.propose(
        Proposal(
            "Remove a route",
            partial(plan_without_route, id, machine),
            back=url_for(".routes"),
            button="Remove the route",
            done="The route is removed.",
            summary=f"{checkup_words.route_name(route)} stops. What it has copied stays.",
        )
    )


@blueprint.post("/sync")
def sync() -> ResponseReturnValue:
    plan = partial(memport.sync, afresh=True, machine=state.current().machine)
    forcing = Alternative(
        "Allow these removals",
        partial(plan, force=True),
        lambda shown: isinstance(shown, SyncPlan) and bool(shown.guarded),
    )
    return changes.propose(
        Proposal(
            "Sync",
            plan,
            back=url_for(".routes"),
            button="Sync now",
            done="The sync is done.",
            alternatives=[forcing],
        )
    )
