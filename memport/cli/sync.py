"""The `sync` command runs the saved routes, and its subcommands manage them.

A hook runs this at every start of an assistant, so all that is heavy is imported late.
"""

from typing import Any

import click

import memport
from memport.cli import options, terminal
from memport.cli.terminal import say
from memport.secrets import mask


@click.group("sync", invoke_without_command=True, subcommand_metavar="[COMMAND [ARGS]...]")
@options.dry_run
@options.yes
@click.option("--check", is_flag=True, help="Write nothing; exit with 1 if something is pending.")
@click.option("--force", is_flag=True, help="Allow removing over half of a store.")
@options.prefer
@click.option("-q", "--quiet", is_flag=True, help="Print only errors and questions.")
@options.as_json
@options.verbose
@click.pass_context
def command(ctx: click.Context, /, **given: Any) -> None:
    """Keep assistants and machines level, by saved routes.

    Every route is run as one plan, which one `memport undo` takes back. With no routes, some are
    suggested.

    \b
    Examples:
      memport sync add claude-code --to codex --each-project --both-ways
      memport sync
      memport sync hooks install
    """
    if ctx.invoked_subcommand:
        if any(given.values()):
            raise click.UsageError(f"Give options after `{ctx.invoked_subcommand}`, not before.")
        return
    from memport.app.sync import record

    survey = record.survey(memport.Machine.current())
    if given["as_json"] or given["verbose"] or not survey.has_nothing_to_say:
        from memport.cli.sync_run import SyncFlags, run_routes

        run_routes(survey, SyncFlags(**given))
        return
    if not (given["dry_run"] or given["check"]):
        record.note_run(survey.machine)
    if not given["quiet"]:
        say("Nothing to do.")


@command.command("add")
@options.sources(required=False)
@click.option("--to", type=options.FormatName("written"), help="The format to keep level.")
@click.option(
    "-o",
    "--output",
    "dest",
    type=click.Path(),
    metavar="DEST",
    help="Write here. [default: the assistant's own place]",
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
    others = [value for name, value in given.items() if name != "include_personal"]
    if folder and any(others):
        raise click.UsageError("--folder goes only with --map and --include-personal.")
    if not (folder or (given["sources"] and given["to"])):
        raise click.UsageError("Give a SOURCE and --to, or give --folder.")
    with terminal.working():
        number, route = memport.add_route(
            memport.FolderRoute(folder, map, given["include_personal"])
            if folder
            else memport.ConvertRoute(**given, map=map)
        )
    say(f"Route {number}: {mask(str(route))}")
    if folder:
        say("The folder gets all your memory, with secrets masked. Keep it private.")
    say("`memport sync` runs it.")


@command.command("list")
@options.as_json
def list_routes(as_json: bool) -> None:
    """Show each route, when it last ran, and what is pending or in conflict.

    \b
    Example:
      memport sync list
    """
    from memport.cli.sync_run import show_routes

    with terminal.working():
        listed = memport.list_routes()
    if as_json:
        terminal.show_json(listed.as_json())
    else:
        show_routes(listed)


@command.command("remove")
@click.argument("number", type=int)
def remove(number: int) -> None:
    """Remove a route. What it has copied stays.

    \b
    Example:
      memport sync remove 2
    """
    say(f"Removed: {mask(str(memport.remove_route(number)))}")


@command.group("hooks")
def hooks() -> None:
    """Sync whenever Claude Code, Codex or Gemini CLI starts.

    \b
    Example:
      memport sync hooks install
    """


@hooks.command("install")
@options.dry_run
@options.yes
@options.as_json
def install_hooks(**given: bool) -> None:
    """Add a start hook to each assistant on this machine.

    \b
    Example:
      memport sync hooks install
    """
    _change_hooks(memport.install_hooks(), "The hooks are already installed.", **given)


@hooks.command("remove")
@options.dry_run
@options.yes
@options.as_json
def remove_hooks(**given: bool) -> None:
    """Take memport's start hooks out again.

    \b
    Example:
      memport sync hooks remove
    """
    _change_hooks(memport.remove_hooks(), "No hook is installed.", **given)


def _change_hooks(plan: "memport.Plan", if_nothing: str, **given: bool) -> None:
    from memport.cli.confirm import RunFlags, carry_out

    carry_out(plan, RunFlags(**given))
    if not plan.changes:
        say(if_nothing)


@hooks.command("run", hidden=True)
@click.argument("assistant")
@click.option("--wait", is_flag=True, help="Sync in this process, however long that takes.")
def run_hook(assistant: str, wait: bool) -> None:
    """This is what an installed hook runs."""
    if wait:
        from memport.app.sync.unattended import sync_unattended

        terminal.hand_over(sync_unattended(assistant))
    else:
        from memport.app.sync.at_start import at_start

        terminal.hand_over(at_start(assistant))
