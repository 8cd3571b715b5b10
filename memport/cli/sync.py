"""The `sync` command runs the saved routes, and its subcommands manage them."""

from typing import Any

import click

import memport
from memport.cli import options
from memport.cli.terminal import say


@click.group("sync", invoke_without_command=True)
@click.option("-n", "--dry-run", is_flag=True)
@click.option("-y", "--yes", is_flag=True)
@click.option("--force", is_flag=True)
@options.prefer
@options.as_json
@click.pass_context
def command(ctx: click.Context, dry_run: bool, yes: bool, as_json: bool, **given: Any) -> None:
    """Keep assistants and machines level, by saved routes."""
    if ctx.invoked_subcommand is None:
        from memport.cli.confirm import RunFlags, carry_out

        carry_out(memport.sync(**given), RunFlags(dry_run, yes, False, as_json, False))


@command.command("add")
@options.sources(required=False)
@click.option("--to", type=options.FormatName("written"), help="The format to keep level.")
@click.option(
    "-o",
    "--output",
    "dest",
    type=click.Path(),
    metavar="DEST",
    help="Write here. [default: the live store]",
)
@click.option("--both-ways", is_flag=True, help="Carry the target's memory back to the source too.")
@click.option(
    "--folder",
    type=click.Path(file_okay=False),
    metavar="DIR",
    help="Keep level with other machines, through a folder that they share.",
)
@options.reading
@options.mapping
@options.privacy
def add(folder: str | None, map: dict[str, str], **given: Any) -> None:
    """Check a route and save it. No memory is written until `memport sync`.

    \b
    Examples:
      memport sync add claude-code --to codex --each-project --both-ways
      memport sync add --folder ~/Dropbox/memport
    """
    if any(given.values()) if folder else not (given["sources"] and given["to"]):
        raise click.UsageError("Give SOURCE and --to, or else --folder with no option but --map.")
    number, route = memport.add_route(
        memport.FolderRoute(folder, map) if folder else memport.ConvertRoute(**given, map=map)
    )
    say(f"Route {number}: {route}")
    say("`memport sync` runs it.")
