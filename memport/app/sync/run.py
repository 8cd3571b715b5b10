"""`sync` plans every route as one plan, in turns, until none has more to do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from memport import watch
from memport.app.continuity import Continuity
from memport.app.convert import policy_of
from memport.app.links import refuse_foreign_links
from memport.app.plan import Plan, in_order
from memport.app.sync import convert_route, folder_route, routes
from memport.app.sync.guard import Guard, Removal
from memport.app.sync.routes import FolderRoute, Route
from memport.app.sync.shared import Arrival, Contribution, Shared
from memport.disk.journal import Journal
from memport.machine import Machine
from memport.merge.candidate import Result, Side
from memport.notices import Notice

_MOST_TURNS = 12
_CHANGING = ("added", "updated", "pruned")


@dataclass(frozen=True, eq=False)
class RoutePlan:
    """What one route does in a sync."""

    number: int
    route: Route
    results: Sequence[Result] = ()
    notices: Sequence[Notice] = ()
    error: str | None = None
    guarded: Sequence[Removal] = ()


@dataclass(frozen=True, eq=False, repr=False)
class SyncPlan(Plan):
    routes: Sequence[RoutePlan] = ()
    arrivals: Sequence[Arrival] = ()


@dataclass(eq=False)
class _Step:
    """One direction of one route, with what its turns have brought so far."""

    route: Route
    plan: Callable[[Shared], Contribution]
    stamps: watch.Stamps = field(default_factory=dict)
    changed: list[Result] = field(default_factory=list)
    last: Contribution = field(default_factory=Contribution)


def _steps(route: Route) -> list[_Step]:
    if isinstance(route, FolderRoute):
        return [_Step(route, partial(folder_route.plan, route))]
    directions = convert_route.directions(route)
    return [_Step(route, partial(convert_route.plan, one)) for one in directions]


def _shared(machine: Machine, prefer: Side | None = None, force: bool = False) -> Shared:
    machine = replace(machine, working_folder=machine.home)
    return Shared(machine, Continuity(machine), Guard(force=force), prefer)


def try_out(route: Route, machine: Machine) -> None:
    for step in _steps(route):
        step.plan(_shared(machine))


def sync(
    *, prefer: Side | None = None, force: bool = False, machine: Machine | None = None
) -> SyncPlan:
    """Work out what running every route would do, and write nothing."""
    machine = machine or Machine.current()
    generation = Journal(machine.state_folder).generation()
    shared = _shared(machine, policy_of(prefer=prefer).prefer, force)
    saved = routes.load(machine)
    ordered = sorted(saved, key=lambda one: (not isinstance(one, FolderRoute), str(one)))
    steps = [step for route in ordered for step in _steps(route)]
    for _ in range(_MOST_TURNS):
        before = dict(shared.changes)
        for step in steps:
            with watch.watching(step.stamps):
                step.last = step.plan(shared)
            step.changed += [one for one in step.last.results if one.outcome in _CHANGING]
        if shared.changes == before:
            break
    refuse_foreign_links(machine, shared.changes.values())
    state = shared.continuity.state_changes(has_changes=bool(shared.changes))
    return SyncPlan(
        "sync",
        machine,
        [
            one
            for step in steps
            for one in (
                *step.changed,
                *(r for r in step.last.results if r.outcome not in ("present", *_CHANGING)),
            )
        ],
        in_order(shared.changes),
        [one.masked() for step in steps for one in step.last.notices],
        is_live=True,
        generation=generation,
        plan_again=partial(sync, prefer=prefer, force=force, machine=machine),
        state_changes=[*state, *shared.state_changes.values()],
    )
