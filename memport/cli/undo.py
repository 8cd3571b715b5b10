"""The `undo` command takes back the last run, and asks first if that was another project's."""

import click

import memport
from memport.cli import options, terminal
from memport.cli.report import show_files, show_notices
from memport.errors import MemportError


@click.command("undo")
@click.option(
    "--keep-changed",
    is_flag=True,
    help="Leave files that have changed since, and take back the rest.",
)
@click.option("-y", "--yes", is_flag=True, help="Take back another project's run without asking.")
@options.as_json
@options.verbose
def command(keep_changed: bool, yes: bool, as_json: bool, verbose: bool) -> None:
    """Take back the last run that wrote.

    Run it again for the one before. It refuses if a file has changed since. What you turned down
    in --review stays turned down.

    \b
    Example:
      memport undo
    """
    last = memport.last_run()
    if last.other_project and not yes and terminal.can_ask():
        terminal.say(f"The last run was in {terminal.short(last.other_project)}: {last.title}")
        if not click.confirm("Take it back?", err=True):
            raise MemportError("Nothing was undone.")
    with terminal.working():
        undone = memport.undo(keep_changed=keep_changed, expected=last)
    if as_json:
        terminal.show_json(undone.as_json())
    has_effect = undone.memory_changes or (undone.changes and not undone.notices)
    done = "Took back" if has_effect else "Nothing was left to take back of"
    terminal.say(f"{done}: {undone.title}", bold=True)
    show_files(undone, is_done=True, verbose=verbose)
    show_notices(undone.notices, verbose=verbose)
