"""What each command that writes does with its plan: ask, apply, report and hand over."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import click

import memport
from memport.app.plan import Plan
from memport.cli import inputs, terminal
from memport.cli.report import report, show_diff
from memport.cli.terminal import say
from memport.contract import Output
from memport.errors import MemportError, PlanChangedError
from memport.secrets.files import masked_file

HOW_TO_UNDO = "`memport undo` takes this back."
WRITTEN_AS_ASKED = "Written. `memport undo` takes it back."


class RunFlags(NamedTuple):
    dry_run: bool = False
    yes: bool = False
    copy: bool = False
    as_json: bool = False
    verbose: bool = False
    stdin_is_used: bool = False


def carry_out(plan: Plan, flags: RunFlags, choose: Callable[[Plan], Plan] | None = None) -> None:
    """Exit with status 1 unless some entry ends up in the target.

    `choose` shows the checklist, and returns the plan for what was ticked.
    """
    must_ask = plan.needs_consent and not flags.yes
    if flags.dry_run:
        if not flags.as_json:
            show_diff(plan)
        _finish(plan, flags, is_done=False)
        say("Dry run: nothing was written.")
    elif must_ask and not terminal.can_ask(stdin_is_used=flags.stdin_is_used):
        _finish(plan, flags, is_done=False)
        raise no_terminal_error()
    elif must_ask:
        plan = apply_once_approved(plan, flags, choose)
        _hand_over(plan, flags)
        say("Written." if plan.purges else WRITTEN_AS_ASKED)
    else:
        plan = _apply(plan)
        _finish(plan, flags, is_done=True)
        if plan.changes and not plan.purges:
            say(HOW_TO_UNDO)
    if not plan.succeeds:
        raise MemportError("Every entry is held, so there is nothing to write.")


def no_terminal_error() -> MemportError:
    return MemportError(
        "Nothing was written: there is no terminal to ask in. Add --yes to write this."
    )


def apply_once_approved(
    plan: Plan, flags: RunFlags, choose: Callable[[Plan], Plan] | None = None
) -> Plan:
    """Ask, and ask again if the files have changed by the time of the answer."""
    while True:
        report(plan, is_done=False, verbose=flags.verbose, with_names=True)
        while (answer := _ask(can_choose=bool(choose))) == "d":
            show_diff(plan)
        if answer == "c" and choose:
            plan = choose(plan)
            continue
        if answer != "y":
            raise MemportError("Nothing was written.")
        try:
            return _apply(plan, replan=False)
        except PlanChangedError as changed:
            say("A file has changed meanwhile, so nothing was written. This is the new plan:")
            plan = changed.plan


def _ask(*, can_choose: bool) -> str:
    """Return the first letter of the answer."""
    words, offers = ["yes", "no", "diff"], "d shows the diff"
    if can_choose:
        words.append("choose")
        offers += ", c lets you choose entries"
    letters = [word[0] for word in words]
    answer: str = click.prompt(
        f"Write this? ({offers}) [y/N]",
        "n",
        type=click.Choice([*letters, *words], case_sensitive=False),
        show_choices=False,
        show_default=False,
        err=True,
    )
    return answer[0]


def _apply(plan: Plan, *, replan: bool = True) -> Plan:
    with terminal.working():
        return memport.apply(plan, replan=replan)


def _finish(plan: Plan, flags: RunFlags, *, is_done: bool) -> None:
    _hand_over(plan, flags)
    if not flags.as_json or sys.stderr.isatty():
        report(
            replace(plan, outputs=()) if flags.copy else plan,
            is_done=is_done,
            verbose=flags.verbose,
        )


def _hand_over(plan: Plan, flags: RunFlags) -> None:
    if flags.copy and not flags.dry_run:
        _copy_in_turn(plan.outputs, flags)
    if flags.as_json:
        terminal.show_json(plan.as_json())
    elif flags.dry_run or not flags.copy:
        for number, output in enumerate(plan.outputs, 1):
            if len(plan.outputs) > 1:
                gap = "\n" if number > 1 else ""
                terminal.hand_over(f"{gap}===== Paste {number} of {len(plan.outputs)} =====\n")
            terminal.hand_over(masked_file(output.text) if flags.dry_run else output.text)


def _copy_in_turn(outputs: Sequence[Output], flags: RunFlags) -> None:
    if len(outputs) > 1 and not terminal.can_ask(stdin_is_used=flags.stdin_is_used):
        raise MemportError(
            f"There are {len(outputs)} pastes, and no terminal to wait in between them. "
            "Use -o to save them as files."
        )
    for number, output in enumerate(outputs, 1):
        if not inputs.copy_to_clipboard(output.text):
            raise MemportError(f"{inputs.NO_CLIPBOARD}, or use -o to save the pastes as files.")
        say(
            f"Copied paste {number} of {len(outputs)}."
            + (f" It goes to {output.advice}" if output.advice else "")
        )
        if number < len(outputs):
            click.prompt("Press Enter for the next", default="", show_default=False, err=True)
