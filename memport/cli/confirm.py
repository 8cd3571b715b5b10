"""What `convert` and `restore` do with a plan: ask, apply, report and hand over."""

import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import click

import memport
from memport.app.plan import masked_file
from memport.cli import terminal
from memport.cli.report import report, show_diff
from memport.cli.terminal import say
from memport.contract.format import Output
from memport.disk import journal
from memport.errors import MemportError


class RunFlags(NamedTuple):
    dry_run: bool
    yes: bool
    copy: bool
    as_json: bool
    verbose: bool
    stdin_is_used: bool = False


def carry_out(plan: memport.Plan, flags: RunFlags) -> None:
    """Exit with status 1 unless some entry ends up in the target."""
    must_ask = plan.is_live and not flags.yes and (plan.changes or journal.is_interrupted())
    if flags.dry_run:
        if not flags.as_json:
            show_diff(plan.changes)
        _finish(plan, flags, is_done=False)
        say("Dry run: nothing was written.")
    elif must_ask and not terminal.can_ask(stdin_is_used=flags.stdin_is_used):
        _finish(plan, flags, is_done=False)
        raise MemportError(
            "Nothing was written: there is no terminal to ask in. Add --yes to write this."
        )
    elif must_ask:
        report(plan, is_done=False, verbose=flags.verbose)
        if not click.confirm("Write this?", err=True):
            raise MemportError("Nothing was written.")
        plan = _apply(plan)
        _hand_over(plan, flags)
        say("Written. `memport undo` takes it back.")
    else:
        plan = _apply(plan)
        _finish(plan, flags, is_done=True)
        if plan.changes and plan.is_live:
            say("`memport undo` takes this back.")
    if not plan.succeeds:
        raise MemportError("None of the entries is in the target.")


def _apply(plan: memport.Plan) -> memport.Plan:
    with terminal.working():
        return memport.apply(plan)


def _finish(plan: memport.Plan, flags: RunFlags, *, is_done: bool) -> None:
    _hand_over(plan, flags)
    if not flags.as_json or sys.stderr.isatty():
        report(
            plan._replace(outputs=()) if flags.copy else plan,
            is_done=is_done,
            verbose=flags.verbose,
        )


def _hand_over(plan: memport.Plan, flags: RunFlags) -> None:
    if flags.copy and not flags.dry_run:
        _copy_in_turn(plan.outputs, flags)
    if flags.as_json:
        terminal.show_json(plan.as_json())
    elif flags.dry_run or not flags.copy:
        for number, output in enumerate(plan.outputs, 1):
            if len(plan.outputs) > 1:
                terminal.hand_over(
                    "\n" * (number > 1) + f"===== Paste {number} of {len(plan.outputs)} =====\n"
                )
            terminal.hand_over(masked_file(output.text) if flags.dry_run else output.text)


def _copy(text: str) -> bool:
    """Without a screen, xclip fails in silence. With one, it takes a moment to hold the text."""
    import pyperclip

    with suppress(pyperclip.PyperclipException):
        pyperclip.copy(text)
        for pause in (0, 0.1, 0.5):
            time.sleep(pause)
            if pyperclip.paste().split() == text.split():
                return True
    return False


def _copy_in_turn(outputs: Sequence[Output], flags: RunFlags) -> None:
    if len(outputs) > 1 and not terminal.can_ask(stdin_is_used=flags.stdin_is_used):
        raise MemportError(
            f"There are {len(outputs)} pastes, and no terminal to wait in between them. "
            "Use -o to save them as files."
        )
    for number, output in enumerate(outputs, 1):
        if not _copy(output.text):
            raise MemportError(
                "There is no clipboard here. Install xclip or wl-clipboard, "
                "or use -o to save the pastes as files."
            )
        say(
            f"Copied paste {number} of {len(outputs)}."
            + (f" It goes to {output.advice}" if output.advice else "")
        )
        if number < len(outputs):
            click.prompt("Press Enter for the next", default="", show_default=False, err=True)
