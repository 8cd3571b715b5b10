"""The `backup` command makes or lists snapshots, and shows what each source has changed."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import memport
from memport.cli import inputs, options, terminal
from memport.cli.diff import lines_of, tally
from memport.cli.report import show_notices
from memport.cli.table import show_table
from memport.errors import MemportError
from memport.phrases import count

if TYPE_CHECKING:
    from memport.app.backup.run import BackupSummary
    from memport.app.diff.difference import Difference

_FEW = 5


@click.command("backup")
@options.sources(required=False)
@click.option(
    "-o",
    "--output",
    "folder",
    type=click.Path(),
    metavar="DIR",
    help="Keep snapshots here. [default: your data folder]",
)
@click.option("--list", "only_list", is_flag=True, help="Show the snapshots that there are.")
@click.option("--allow-git", is_flag=True, help="In a repository, let git pick the snapshot up.")
@options.locating
@options.encoding
@options.as_json
@options.verbose
def command(
    sources: tuple[str, ...], only_list: bool, as_json: bool, verbose: bool, **how: Any
) -> None:
    """Save a snapshot, and say what was learned and forgotten.

    With no SOURCE, it saves every store on this machine. If nothing has changed, it makes no new
    snapshot.

    \b
    Examples:
      memport backup
      memport backup claude-memory-2026-11-14.zip -o ~/Backups
    """
    if only_list:
        _show_history(how["folder"], as_json)
        return
    with terminal.working():
        done = memport.backup(*inputs.sources_of(sources), **how)
    if as_json:
        terminal.show_json(done.as_json())
    else:
        entries = count(sum(source.entries for source in done.sources), "entry")
        state = "saved in" if done.is_new else "unchanged since"
        place = terminal.short(done.snapshot)
        terminal.say(
            f"{entries} of {count(len(done.sources), 'source')}, {state} {place}", bold=True
        )
        for source in done.sources:
            _show_difference(source, verbose)
        show_notices(done.notices, verbose=verbose)
    if not done.is_complete:
        raise MemportError("The backup lacks what could not be read.")


def _show_difference(source: BackupSummary, verbose: bool) -> None:
    name = f"{source.format}, {terminal.short(source.label)}"
    if found := source.difference:
        terminal.say(f"{name}: {tally(found)}")
        _show_lines(found, verbose)
    if source.forgotten_later:
        from memport.app.diff.difference import Difference

        later = Difference([], [], [], source.forgotten_later)
        terminal.say(f"{name}: {len(later.forgotten):,} forgotten by the next export")
        _show_lines(later, verbose)


def _show_lines(found: Difference, verbose: bool) -> None:
    lines = lines_of(found, None if verbose else _FEW)
    click.echo("\n".join(f"  {line}" for line in lines), err=True)
    if len(lines) < found.length:
        terminal.say("  and more; -v shows all", dim=True)


def _show_history(folder: str | None, as_json: bool) -> None:
    history = memport.history(folder)
    if as_json:
        terminal.show_json(history.as_json())
    elif history.snapshots:
        rows = [
            (Path(one.path).name, one.as_of, f"{one.entries:,}", ", ".join(one.formats))
            for one in history.snapshots
        ]
        show_table(("Snapshot", "As of", "Entries", "Of"), rows)
    number = count(len(history.snapshots), "snapshot")
    terminal.say(f"{number} in {terminal.short(history.folder)}", bold=True)
    for notice in history.notices:
        terminal.say(notice.message, fg="yellow")
