"""The `find` command shows each place on this machine that holds a text."""

from __future__ import annotations

import os
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

import click

import memport
from memport.cli import options, terminal
from memport.phrases import count, excerpt

if TYPE_CHECKING:
    from memport.app.forget.find import Hit

also = click.option(
    "--also",
    multiple=True,
    type=click.Path(),
    help="Another store to search, such as an archive. May be repeated.",
)


@click.command("find")
@click.argument("text")
@also
@options.project
@options.as_json
def command(text: str, also: tuple[str, ...], project: str | None, as_json: bool) -> None:
    """Search every store on this machine.

    TEXT is literal, in any letter case. The exit status is 1 if it is nowhere.

    \b
    Example:
      memport find "old address"
    """
    with terminal.working():
        found = memport.find(text, also=also, project=project)
    if as_json:
        terminal.show_json(found.as_json())
    else:
        show_hits(found.hits)
        for notice in found.notices:
            terminal.say(notice.message, fg="yellow")
    if not found.hits:
        raise click.exceptions.Exit(1)


def show_hits(hits: Sequence[Hit]) -> None:
    for (format, store), own in groupby(hits, key=lambda hit: (hit.format, hit.store)):
        terminal.show(f"{format} {terminal.short(store)}", bold=True)
        for hit in own:
            file = hit.file.removeprefix(store + os.sep)
            terminal.show(f"  {terminal.place(file, hit.line)}: {excerpt(hit.text, 200)}")
    stores = count(len({hit.store for hit in hits}), "store")
    terminal.say(f"{count(len(hits), 'hit')} in {stores}" if hits else "No hits", bold=True)
