"""These are the arguments and options that several commands share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.shell_completion import CompletionItem

import memport
from memport.cli import inputs
from memport.errors import UsageError
from memport.model import KINDS

if TYPE_CHECKING:
    from memport.formats import Use

Command = TypeVar("Command", bound=Callable[..., Any])
_READING = ("format", "project", "user_level", "each_project", "encoding", "keep_skipped")


class FormatName(click.ParamType[str]):
    """A format's name as an option's value. It is checked and completed from the registry."""

    name = "format"

    def __init__(self, use: "Use") -> None:
        self.use = use

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        from memport.app import catalogue

        try:
            return catalogue.format_name(value, self.use)
        except UsageError as error:
            self.fail(str(error), param, ctx)

    def get_missing_message(self, param: click.Parameter, ctx: click.Context | None) -> str:
        from memport.app import catalogue

        return f"Choose from: {', '.join(catalogue.format_names(self.use))}."

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        from memport.app import catalogue

        return [
            CompletionItem(name)
            for name in catalogue.format_names(self.use)
            if name.startswith(incomplete)
        ]


def complete_source(
    ctx: click.Context, param: click.Parameter, incomplete: str
) -> list[CompletionItem]:
    from memport.app import catalogue

    stores = [*catalogue.live_format_names(), inputs.CLIPBOARD]
    named = [
        CompletionItem(name)
        for name in sorted(stores)
        if incomplete and name.startswith(incomplete)
    ]
    return named or [CompletionItem(incomplete, type="file")]


def _pairs(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    pairs = [value.rpartition("=") for value in values]
    if not all(old and new for old, _, new in pairs):
        raise click.BadParameter("write it as OLD=NEW, for example Tides=~/code/tides.")
    return {old: new for old, _, new in pairs}


def _together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def sources(*, required: bool = True) -> Callable[[Command], Command]:
    metavar = "SOURCE..." if required else "[SOURCE...]"
    return click.argument(
        "sources", nargs=-1, required=required, metavar=metavar, shell_complete=complete_source
    )


as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON on standard output.")
verbose = click.option("-v", "--verbose", is_flag=True, help="Show every entry and notice.")
project = click.option(
    "-C",
    "--project",
    type=click.Path(file_okay=False),
    metavar="DIR",
    help="The project's folder. [default: the one you are in]",
)
encoding = click.option("--encoding", metavar="NAME", help="The source's encoding, if not UTF-8.")
mapping = click.option(
    "--map",
    multiple=True,
    callback=_pairs,
    metavar="OLD=NEW",
    help="A project name or path in the source, and its folder here.",
)
prefer = click.option(
    "--prefer", type=click.Choice(["source", "target"]), help="Settle each conflict for this side."
)
locating = _together(
    click.option(
        "--from",
        "format",
        type=FormatName("read"),
        help="The source's format. [default: detected]",
    ),
    project,
    click.option(
        "--global", "user_level", is_flag=True, help="Use the memory that applies to all projects."
    ),
)
reading = _together(
    locating,
    click.option(
        "--each-project",
        is_flag=True,
        help="Take every project on this machine, each by itself.",
    ),
    click.option(
        "--only-project",
        "only_projects",
        multiple=True,
        metavar="NAME",
        help="Take only this project of the source.",
    ),
    click.option(
        "--kind",
        "kinds",
        multiple=True,
        type=click.Choice(KINDS),
        metavar="KIND",
        help=f"Take only this kind: {', '.join(KINDS)}.",
    ),
    click.option("--since", metavar="DATE", help="Take only what was saved on or after a date."),
    click.option("--match", multiple=True, metavar="REGEX", help="Take only entries that match."),
    click.option("--exclude", multiple=True, metavar="REGEX", help="Leave out entries that match."),
    click.option(
        "--exclude-sensitive",
        is_flag=True,
        help="Leave out what looks sensitive, such as health or pay.",
    ),
    click.option(
        "--minus",
        multiple=True,
        metavar="SOURCE",
        shell_complete=complete_source,
        help="Take only what another source no longer says.",
    ),
    encoding,
    click.option("--keep-skipped", is_flag=True, help="Keep lines that look like chatter."),
)
dry_run = click.option(
    "-n", "--dry-run", is_flag=True, help="Show the report and the diff; write nothing."
)
yes = click.option("-y", "--yes", is_flag=True, help="Write without asking.")
privacy = _together(
    click.option(
        "--include-personal",
        is_flag=True,
        help="Allow personal entries in files that git could share.",
    ),
    click.option("--keep-secrets", is_flag=True, help="Do not mask secrets."),
)
writing = _together(
    dry_run,
    yes,
    click.option("--copy", is_flag=True, help="Put each paste on the clipboard in turn."),
    as_json,
    verbose,
)


def read(
    names: tuple[str, ...], options: dict[str, Any], *, empty_stores: bool = False
) -> "memport.Memory":
    """Read the sources, and leave in `options` only what choosing and planning take."""
    how = {name: options[name] for name in _READING}
    for name in ("format", "encoding", "keep_skipped"):
        del options[name]
    memory = memport.read(
        *inputs.sources_of(names), **how, allow_empty="stores" if empty_stores else False
    )
    others, how["format"] = inputs.sources_of(options["minus"]), None
    options["minus"] = memport.read(*others, **how, allow_empty=True) if others else None
    return memory
