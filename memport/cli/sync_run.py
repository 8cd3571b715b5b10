"""What `sync` does once there may be something to do: plan, ask, apply and report."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import click

import memport
from memport.app.plan import Plan
from memport.app.sync.guard import Removal
from memport.app.sync.record import Survey
from memport.app.sync.routes import as_command
from memport.app.sync.run import RoutePlan, SyncPlan, plan_after
from memport.app.sync.status import RouteList
from memport.cli import terminal
from memport.cli.confirm import (
    HOW_TO_UNDO,
    WRITTEN_AS_ASKED,
    RunFlags,
    apply_once_approved,
    no_terminal_error,
)
from memport.cli.report import in_words, report, show_diff
from memport.cli.terminal import say, short, show
from memport.secrets import mask

# The reason why an entry is held may advise an option that `sync` itself does not take.
_OPTIONS_OF_OTHERS = {
    "--readd": "is an option of `memport convert`. Run the route's conversion once with it.",
    "--include-personal": "is an option of a route. Remove the route, and add it again with that.",
}


class SyncFlags(NamedTuple):
    dry_run: bool
    yes: bool
    check: bool
    force: bool
    prefer: Literal["source", "target"] | None
    quiet: bool
    as_json: bool
    verbose: bool


def run_routes(survey: Survey, flags: SyncFlags) -> None:
    """Exit with status 1 if a route fails or is guarded, or `--check` finds something pending."""
    plan = _plan(survey, flags, force=flags.force)
    if not plan.routes:
        _finish(plan, flags._replace(quiet=True), is_done=False)
        if not flags.quiet:
            _suggest()
        return
    if flags.dry_run or flags.check:
        if flags.dry_run and not flags.as_json:
            show_diff(plan)
        _finish(plan, flags, is_done=False)
        if flags.dry_run and not flags.quiet:
            say("Dry run: nothing was written.")
    else:
        plan = _carry_out(survey, plan, flags)
    if not plan.succeeds or (flags.check and plan.is_pending):
        raise click.exceptions.Exit(1)


def _plan(survey: Survey, flags: SyncFlags, *, force: bool) -> SyncPlan:
    with terminal.working():
        return plan_after(survey, prefer=flags.prefer, force=force, afresh=flags.verbose)


def _carry_out(survey: Survey, plan: SyncPlan, flags: SyncFlags) -> SyncPlan:
    must_ask = plan.needs_consent and not flags.yes
    if plan.guarded and not flags.yes and terminal.can_ask():
        for removal in _narrowest(plan.guarded):
            say(f"This would remove {_in_words(removal)}.", fg="yellow")
        if click.confirm("Allow that?", err=True):
            plan, must_ask = _plan(survey, flags, force=True), True
    if must_ask and not terminal.can_ask():
        _finish(plan, flags, is_done=False)
        raise no_terminal_error()
    done: Plan
    if must_ask:
        done = apply_once_approved(plan, RunFlags(verbose=flags.verbose))
    else:
        with terminal.working():
            done = memport.apply(plan)
    assert isinstance(done, SyncPlan)
    _finish(done, flags._replace(quiet=flags.quiet or must_ask), is_done=True)
    if done.memory_changes and not flags.quiet:
        say(WRITTEN_AS_ASKED if must_ask else HOW_TO_UNDO)
    return done


def _finish(plan: SyncPlan, flags: SyncFlags, *, is_done: bool) -> None:
    if flags.as_json:
        terminal.show_json(plan.as_json())
    elif not flags.quiet:
        report(plan, is_done=is_done, verbose=flags.verbose)
        reasons = " ".join({one.reason for one in plan.results if one.reason})
        for option, advice in _OPTIONS_OF_OTHERS.items():
            if option in reasons:
                say(f"{option} {advice}")
        if plan.succeeds and not (plan.memory_changes or plan.counts["conflict"]):
            say("Nothing to do.")
    for route in plan.routes:
        for fault in _faults(route):
            say(f"Route {route.number}: {fault}", fg="red")


def _faults(route: RoutePlan) -> list[str]:
    guarded = (
        f"it would remove {_in_words(one)}, so it removes none. "
        "Run `memport sync` in a terminal to confirm that, or add --force."
        for one in _narrowest(route.guarded)
    )
    return [*filter(None, [route.error]), *guarded]


def _narrowest(removals: Sequence[Removal]) -> list[Removal]:
    """A store is not named again if one project's part of it is all that it would lose."""
    parts = {(one.store, one.removed) for one in removals if one.project}
    return [one for one in removals if one.project or (one.store, one.removed) not in parts]


def _in_words(removal: Removal) -> str:
    whose = f" for {short(removal.project)}" if removal.project else ""
    return f"{removal.removed:,} of the {removal.held:,} entries{whose} in {short(removal.store)}"


def _suggest() -> None:
    say("There are no routes yet. These would suit this machine:\n")
    for route in memport.suggest_routes():
        say(f"  memport sync add {as_command(route)}")
    say("\nFor --folder, name any folder that your machines share.")


def show_routes(listed: RouteList) -> None:
    if not listed.routes:
        _suggest()
    for route, ran in listed.routes:
        show(f"{route.number}  {mask(str(route.route))}", bold=True)
        when = f"last run {ran.astimezone():%Y-%m-%d %H:%M}" if ran else "never run"
        state = in_words(route.counts, is_done=False)
        if not (state or _faults(route)):
            state = "nothing pending"
        show("   " + "; ".join(filter(None, [when, state])))
        for notice in route.lasting_notices:
            show("   " + ": ".join(filter(None, [terminal.place(notice.file), notice.message])))
        for fault in _faults(route):
            show(f"   {fault[0].upper()}{fault[1:]}", fg="red")
    if listed.hook_error:
        show(f"The last hook failed: {listed.hook_error}", fg="red")
