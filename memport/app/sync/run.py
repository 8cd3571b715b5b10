"""`sync` plans every route as one plan, which `apply` carries out and one `undo` takes back."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from memport import watch
from memport.app.continuity import Continuity
from memport.app.convert import policy_of
from memport.app.plan import Plan, in_order
from memport.app.sync import narrow, record, restamp, routes
from memport.app.sync.daily_snapshot import save_before_removing
from memport.app.sync.guard import Guard, Removal
from memport.app.sync.routes import Route
from memport.app.sync.shared import Arrival, Shared
from memport.app.sync.turns import Step, take_turns
from memport.causes import Cause, cause_of
from memport.disk import files
from memport.disk.journal import Journal
from memport.machine import Machine
from memport.merge.candidate import Result, Side
from memport.model import Outcome
from memport.notices import Code, Notice
from memport.secrets import mask

# A person is told of these at every run, until the cause has gone.
_LASTING = (
    Code.AMBIGUOUS,
    Code.NO_MEMORY,
    Code.UNREADABLE,
    Code.DAMAGED,
    Code.GIT_CONFLICT,
    Code.CONFLICT,
)


@dataclass(frozen=True, eq=False)
class RoutePlan:
    """What one route does in a sync. An entry that is already there has no result."""

    number: int
    route: Route
    results: Sequence[Result] = ()
    notices: Sequence[Notice] = ()
    error: str | None = None
    guarded: Sequence[Removal] = ()  # These removals are left out, since they need `force`.

    @property
    def counts(self) -> Counter[Outcome]:
        return Counter(result.outcome for result in self.results)

    @property
    def lasting_notices(self) -> list[Notice]:
        return [notice for notice in self.notices if notice.code in _LASTING]

    def as_json(self) -> dict[str, Any]:
        return {
            "number": self.number,
            "route": mask(str(self.route)),
            "counts": dict(self.counts),
            "error": self.error,
            "guarded": [
                {
                    "store": mask(str(one.store)),
                    "project": one.project and mask(one.project),
                    "removed": one.removed,
                    "of": one.held,
                }
                for one in self.guarded
            ],
        }


@dataclass(frozen=True, eq=False, repr=False)
class SyncPlan(Plan):
    """The plan of all the routes."""

    has_every_entry = False

    routes: Sequence[RoutePlan] = ()
    arrivals: Sequence[Arrival] = ()

    @property
    def guarded(self) -> list[Removal]:
        return [removal for one in self.routes for removal in one.guarded]

    @property
    def succeeds(self) -> bool:
        """Whether every route does all that it should."""
        return not any(one.error or one.guarded for one in self.routes)

    @property
    def is_pending(self) -> bool:
        """Whether a sync has memory to write or to remove."""
        return self.needs_consent or bool(self.guarded)

    def as_json(self) -> dict[str, Any]:
        return super().as_json() | {"routes": [one.as_json() for one in self.routes]}


def sync(
    *,
    prefer: Side | None = None,
    force: bool = False,
    afresh: bool = False,
    machine: Machine | None = None,
) -> SyncPlan:
    """Work out what running every route would do, and write nothing.

    `force` lets it remove most of a store. With `afresh`, projects that have not changed are
    planned too, so that all that is held is reported.

    Raises `SourceError` if the routes file is broken. A route that fails has its `error`.
    """
    survey = record.survey(machine or Machine.current())
    return plan_after(survey, prefer=prefer, force=force, afresh=afresh)


def plan_after(
    survey: record.Survey, *, prefer: Side | None, force: bool, afresh: bool
) -> SyncPlan:
    """This is `sync`, for a caller that has already looked at what has changed."""
    machine, last, changed = survey
    generation = Journal(machine.state_folder).generation()
    stamps = {} if afresh or prefer else dict(last.stamps)
    for subject in changed:
        stamps.pop(subject, None)
    with watch.watching(stamps):
        narrowing = None if afresh or prefer else narrow.narrowing(machine, last, changed)
        if not narrowing:
            stamps.clear()
        saved = routes.load(machine)
        shared = shared_on(machine, Guard(force=force, sizes=last.guarded), prefer, narrowing)
        steps = take_turns(saved, shared)
    if steps is None:
        return plan_after(survey, prefer=prefer, force=force, afresh=True)
    planned = [_route_plan(number, route, steps) for number, route in enumerate(saved, 1)]
    own_state = shared.continuity.state_changes(has_changes=bool(shared.changes))
    plan = SyncPlan(
        "sync",
        machine,
        [result for one in planned for result in one.results],
        in_order(shared.changes),
        [notice for one in planned for notice in one.notices],
        is_live=True,
        generation=generation,
        plan_again=partial(sync, prefer=prefer, force=force, afresh=afresh, machine=machine),
        state_changes=[*own_state, *shared.state_changes.values()],
        before_writing=partial(save_before_removing, machine, shared.guard.allowed),
        routes=planned,
        arrivals=shared.arrivals,
    )
    if not saved:
        return plan
    made = files.missing_folders(one.path for one in (*plan.changes, *plan.state_changes))
    return replace(plan, after_writing=partial(_save_record, plan, shared, stamps, made))


def shared_on(
    machine: Machine,
    guard: Guard,
    prefer: Side | None = None,
    narrowing: narrow.Narrowing | None = None,
) -> Shared:
    """A route means the same in any working folder, so it is planned from the home."""
    environment = watch.Environment(machine.environment)
    machine = replace(machine, working_folder=machine.home, environment=environment)
    prefer = policy_of(prefer=prefer).prefer
    continuity = Continuity(machine)
    for store, versions in narrowing.lost.items() if narrowing else ():
        continuity.note_lost(store, versions)
    return Shared(machine, continuity, guard, prefer, narrowing)


def _route_plan(number: int, route: Route, steps: Sequence[Step]) -> RoutePlan:
    own = [step for step in steps if step.route is route]
    results = [result for step in own for result in (*step.changed, *step.standing)]
    if len(own) > 1 and any(one.outcome == "conflict" for one in results):
        # One direction reports a conflict, and the other holds the same entry because of it.
        results = [one for one in results if cause_of(one.reason) is not Cause.CONTESTED]
    return RoutePlan(
        number,
        route,
        results,
        list(dict.fromkeys(notice.masked() for step in own for notice in step.notices)),
        next((step.error for step in own if step.error), None),
        [removal for step in own for removal in step.guarded],
    )


def _save_record(plan: SyncPlan, shared: Shared, stamps: watch.Stamps, made: list[str]) -> None:
    """The memory is written by now, and without a record the next run only takes longer."""
    machine, saved = shared.machine, [one.route for one in plan.routes]
    is_quiet = plan.succeeds and not (
        plan.counts["conflict"] or any(one.lasting_notices for one in plan.routes)
    )
    with suppress(OSError):
        stamps = restamp.after(stamps, (*plan.changes, *plan.state_changes), made)
        new = record.Record(
            record.release_on(machine),
            [routes.id_of(route) for route in saved],
            not any(one.error for one in plan.routes),
            is_quiet,
            record.journal_stamp(machine),
            stamps,
            {one.key: one.held for one in plan.guarded},
            carried=shared.carried,
        )
        if is_quiet:
            new = narrow.learn(machine, saved, shared.narrowing, new)
        record.save_state(machine, record.state_file(machine).name, new)
        files.discard(str(record.state_file(machine, record.HOOK_ERROR)))
