"""The `scan` command shows the stores on this machine as a table."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

import memport
from memport.cli import options, terminal
from memport.cli.report import show_notices
from memport.cli.table import show_table
from memport.phrases import count

if TYPE_CHECKING:
    from memport.app.scan import StoreSummary


@click.command("scan")
@options.project
@options.as_json
@options.verbose
def command(project: str | None, as_json: bool, verbose: bool) -> None:
    """Show where assistants keep memory on this machine.

    Each such place is a store. An assistant loads only so much of it at the start, and Load says
    how much of that room is used. If a store's project is gone, the command to move it is shown.

    \b
    Example:
      memport scan
    """
    with terminal.working():
        found = memport.scan(project)
    if as_json:
        terminal.show_json(found.as_json())
        return
    if found.stores:
        header = ("Format", "Project", "Entries", "Size", "Changed", "Load")
        show_table(header, [_row(store, verbose) for store in found.stores])
    entries = count(sum(store.entries for store in found.stores), "entry")
    terminal.say(f"{count(len(found.stores), 'store')}, {entries}", bold=True)
    show_notices(found.notices, verbose=verbose)
    if not found.stores:
        terminal.say("For a chat product's memory, start with `memport prompt` or `memport ui`.")
    orphans = [store for store in found.stores if store.orphaned]
    if orphans:
        terminal.say("To move a store whose project is gone or unknown:", fg="yellow")
        terminal.say("\n".join(f"  {store.advice}" for store in orphans))


def _row(store: StoreSummary, verbose: bool) -> tuple[str, ...]:
    name = _whose(store)
    name += f" ({store.label})" if store.label else ""
    name += " (gone)" if store.orphaned and store.project != "unknown" else ""
    name += f" in {terminal.short(store.path)}" if verbose else ""
    size = f"{store.bytes / 1e6:.1f} MB" if store.bytes >= 1e6 else f"{-(-store.bytes // 1000)} kB"
    load = "" if store.fullness is None else f"{store.fullness:.0%}"
    return store.format, name, f"{store.entries:,}", size, (store.changed or "")[:10], load


def _whose(store: StoreSummary) -> str:
    if store.shared_by:
        return " and ".join(map(terminal.short, store.shared_by)) + " (shared)"
    if store.project:
        return terminal.short(store.project)
    return "user" if store.user_level else "all"
