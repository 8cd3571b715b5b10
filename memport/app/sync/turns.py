"""The routes take turns at one plan, until none has more to do."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial

from memport.app.foreign_links import refuse_foreign_links
from memport.app.sync import convert_route, folder_route
from memport.app.sync.guard import Removal
from memport.app.sync.narrow import can_narrow
from memport.app.sync.routes import FolderRoute, Route
from memport.app.sync.shared import Contribution, Shared
from memport.contract.changes import Change
from memport.errors import MemportError, TargetError
from memport.merge.candidate import Result
from memport.notices import Notice
from memport.secrets import mask
from memport.sources.folder import leaving_out

_MOST_TURNS = 20
_CHANGING = ("added", "updated", "pruned")


@dataclass(eq=False)
class Step:
    """One direction of one route, with what its turns have brought so far."""

    route: Route
    plan: Callable[[Shared], Contribution]
    changed: list[Result] = field(default_factory=list)
    standing: Sequence[Result] = ()  # What was held or in conflict at the last turn.
    notices: Sequence[Notice] = ()
    guarded: Sequence[Removal] = ()
    error: str | None = None
    turns: int = 0


def _steps_of(route: Route) -> list[Step]:
    if isinstance(route, FolderRoute):
        return [Step(route, partial(folder_route.plan, route))]
    try:
        directions = convert_route.directions(route)
    except MemportError as error:
        return [Step(route, lambda _: Contribution(), error=str(error))]
    return [
        Step(route, partial(convert_route.plan, one, is_way_back=one is not directions[0]))
        for one in directions
    ]


def take_turns(routes: Iterable[Route], shared: Shared) -> list[Step] | None:
    """Plan the routes. Return None if that takes more projects than `shared` is narrowed to."""
    # The order is fixed here, so that the file's order cannot matter.
    ordered = sorted(routes, key=lambda one: (not isinstance(one, FolderRoute), str(one)))
    steps = [step for route in ordered for step in _steps_of(route)]
    waiting = list(steps)
    while waiting:
        step = waiting.pop(0)
        if step.error or not (planned := _take_turn(step, shared)):
            continue
        if _reaches_other_projects(step, planned, shared):
            return None
        waiting += [one for one in steps if one is not step and one not in waiting]
    return steps


def _reaches_other_projects(step: Step, planned: Sequence[Change], shared: Shared) -> bool:
    """Whether a step has touched a project that the run was narrowed to leave out."""
    if not (narrowing := shared.narrowing):
        return False
    if not narrowing.projects.issuperset(map(str, shared.projects)):
        return True
    paths = (name for one in planned for name in (one.path, one.named_as) if name)
    return narrowing.is_exceeded_by(paths, is_narrowed=can_narrow(step.route))


def _take_turn(step: Step, shared: Shared) -> list[Change]:
    """Return what the step has planned anew. One that fails leaves the plan as it was."""
    narrowing = shared.narrowing if can_narrow(step.route) else None
    changes, state = shared.changes.copy(), shared.state_changes.copy()
    arrivals, allowed = len(shared.arrivals), len(shared.guard.allowed)
    shared.guard.refused = []
    step.turns += 1
    try:
        with leaving_out(narrowing.left_out) if narrowing else nullcontext():
            results, notices = step.plan(shared)
        planned = [one for one in shared.changes.values() if changes.get(one.path) != one]
        planned += [one for path, one in changes.items() if path not in shared.changes]
        if planned and step.turns > _MOST_TURNS:
            raise TargetError("It and another route keep undoing each other. Remove one of them.")
        refuse_foreign_links(shared.machine, planned)
        _refuse_read_only(planned)
    except (MemportError, OSError) as error:
        step.error = mask(str(error))
        shared.changes.reset(to=changes)
        shared.state_changes.reset(to=state)
        del shared.arrivals[arrivals:], shared.guard.allowed[allowed:]
        return []
    changed = [one for one in results if one.outcome in _CHANGING]
    step.changed += changed
    step.standing = [one for one in results if one.outcome in ("held", "conflict")]
    # What was said about a change, such as a masked secret, is not said again at a later turn.
    step.notices = list(dict.fromkeys([*step.notices, *notices])) if step.changed else notices
    step.guarded = shared.guard.refused
    return planned


def _refuse_read_only(changes: Sequence[Change]) -> None:
    """A plan is written whole or not at all, so one route's refusal would stop the others."""
    places = {os.path.dirname(one.path) for one in changes}
    for place in sorted(places | {one.path for one in changes if one.before and one.after}):
        while not os.path.exists(place) and place != os.path.dirname(place):
            place = os.path.dirname(place)
        if not os.access(place, os.W_OK):
            raise TargetError(f"{place}: it is read-only. Put that right and sync again.")
