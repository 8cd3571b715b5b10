"""The `forget` command shows the hits for a text, asks, and erases them."""

import click

import memport
from memport.cli import options, terminal
from memport.cli.confirm import RunFlags, carry_out
from memport.cli.find import also, show_hits


@click.command("forget")
@click.argument("text")
@also
@options.project
@click.option("--purge", is_flag=True, help="Also clear snapshots and the journal. This is final.")
@click.option("-n", "--dry-run", is_flag=True, help="Show the hits and the diff; write nothing.")
@click.option("-y", "--yes", is_flag=True, help="Erase without asking.")
@options.as_json
@options.verbose
def command(
    text: str, also: tuple[str, ...], project: str | None, purge: bool, **flags: bool
) -> None:
    """Erase a text from every store, and keep it from coming back.

    Each list item or paragraph that holds TEXT goes, and the entry if nothing else is left. No
    later run writes the text again, unless it is given --readd.

    \b
    Example:
      memport forget "old address"
    """
    if purge:
        terminal.say("--purge is final: `memport undo` cannot take it back.", fg="red", bold=True)
    with terminal.working():
        plan = memport.forget(text, also=also, project=project, purge=purge)
    if not flags["as_json"]:
        show_hits(plan.hits)
    carry_out(plan, RunFlags(**flags))
