"""The `restore` command plans from a snapshot, asks, and reports."""

from typing import TYPE_CHECKING

import click

import memport
from memport.cli import options, terminal
from memport.cli.confirm import RunFlags, carry_out

if TYPE_CHECKING:
    from memport.merge.candidate import Side


@click.command("restore")
@click.argument("snapshot", type=click.Path())
@options.mapping
@options.prefer
@click.option("--readd", is_flag=True, help="Bring back text that `forget` has erased.")
@options.writing
def command(
    snapshot: str, map: dict[str, str], prefer: "Side | None", readd: bool, **flags: bool
) -> None:
    """Put back what a snapshot has and this machine lacks.

    SNAPSHOT is a snapshot's folder, or its name in `memport backup --list`. Nothing is
    overwritten: where a file differs, both are kept. For a chat product, it gives the paste.

    \b
    Examples:
      memport restore 2026-11-14-093000
      memport restore /media/usb/2026-11-14-093000 --map 'D:\\code=~/code'
    """
    with terminal.working():
        plan = memport.restore(snapshot, map=map, prefer=prefer, readd=readd)
    carry_out(plan, RunFlags(**flags))
