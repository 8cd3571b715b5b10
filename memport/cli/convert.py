"""The `convert` command reads its sources, plans, asks where that is needed, and reports."""

from typing import Any

import click

import memport
from memport.cli import inputs, options, terminal
from memport.cli.confirm import RunFlags, carry_out
from memport.notices import Code


@click.command("convert")
@options.sources()
@click.option(
    "--to",
    required=True,
    type=options.FormatName("written"),
    help="The format to write; see `memport formats`.",
)
@click.option(
    "-o",
    "--output",
    "dest",
    type=click.Path(),
    metavar="DEST",
    help="Write here. [default: the assistant's own place, or standard output]",
)
@options.reading
@options.mapping
@click.option("--review", "with_review", is_flag=True, help="Choose the entries from a checklist.")
@click.option("--prune", is_flag=True, help="Remove unedited copies of what the source has lost.")
@click.option("--readd", is_flag=True, help="Bring back what was deleted, erased or turned down.")
@options.prefer
@options.privacy
@options.writing
def command(sources: tuple[str, ...], with_review: bool, **given: Any) -> None:
    """Read memory and add it to another format.

    A SOURCE is a file, a folder, a zip, a snapshot, - for standard input, or clipboard. The name
    of a format, such as claude-code, means that assistant's memory on this machine.

    \b
    Examples:
      memport convert reply.txt --to claude-code
      memport convert claude-code --to agents-md
      memport convert claude-memory.zip --to memport -o backup.json
    """
    from memport.app import catalogue
    from memport.app.missing import no_memory_error

    flags = RunFlags(
        **{name: given.pop(name) for name in ("dry_run", "yes", "copy", "as_json", "verbose")},
        stdin_is_used=inputs.STANDARD_INPUT in sources,
    )
    if flags.copy and (given["dest"] or not catalogue.can_hand_over(given["to"])):
        raise click.UsageError(
            "--copy is for text to paste. It does not go with -o, or with a store as the target."
        )
    with terminal.working():
        memory = options.read(sources, given, empty_stores=True)
        plan = memport.plan(memory, **given)
    has_stale_copies = any(one.code is Code.STALE for one in plan.notices)
    if not (memory.entries or given["prune"] or has_stale_copies):
        raise no_memory_error(memory.sources[0], memory.notices)
    declined: list[memport.Entry] = []

    def choose(plan: memport.Plan) -> memport.Plan:
        from memport.cli.review import review

        turned_down = review(plan, flags.stdin_is_used)
        declined.extend(turned_down)
        return memport.plan(memory, **given, declined=declined) if turned_down else plan

    carry_out(choose(plan) if with_review else plan, flags, choose)
