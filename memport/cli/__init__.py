"""The command line is a thin layer over the library, with one file a command."""

import gc
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

import memport
from memport.cli import process, terminal
from memport.errors import MemportError, UsageError, os_error_in_words
from memport.secrets import mask

COMMANDS = (
    "ui",
    "convert",
    "sync",
    "list",
    "prompt",
    "scan",
    "check",
    "diff",
    "find",
    "forget",
    "backup",
    "restore",
    "undo",
    "formats",
)
_START = """\
memport moves what an AI assistant remembers. To start:

  memport ui                                   do it all on a page in your browser
  memport scan                                 see what is on this machine
  memport prompt chatgpt                       get memory out of a chat product
  memport convert reply.txt --to claude-code   add it to another assistant
  memport convert claude-code --to agents-md   share auto memory with a team
  memport sync                                 keep assistants and machines level
  memport backup                               save a snapshot of it all

`memport --help` lists every command."""


class _Commands(click.Group):
    """Loads only the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*COMMANDS]

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return import_module(f"{__name__}.{name}").command if name in COMMANDS else None

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] == "help":  # People type it as they do for git.
            if args[1:] in ([], ["help"]):
                click.echo(ctx.get_help())
                ctx.exit()
            args = [*args[1:], "--help"]
        if args[0] not in COMMANDS and not (ctx.resilient_parsing or args[0].startswith("-")):
            raise click.NoSuchCommand(args[0], possibilities=COMMANDS, ctx=ctx)
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except MemportError as error:
            message, status = str(error), 2 if isinstance(error, UsageError) else 1
        except BrokenPipeError:
            raise  # click ends quietly.
        except OSError as error:
            message, status = os_error_in_words(error), 1
        except MemoryError:
            message, status = "Out of memory. Convert a part of the source at a time.", 1
        terminal.say(mask(message), fg="red")
        raise click.exceptions.Exit(status)


@click.group(
    "memport",
    cls=_Commands,
    invoke_without_command=True,
    subcommand_metavar="COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(memport.__version__, message="memport %(version)s")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Move what an AI assistant remembers to another assistant, another machine or a backup.

    \b
    Example:
      memport convert reply.txt --to claude-code
    """
    if ctx.invoked_subcommand is None:
        click.echo(_START)


def run() -> None:
    process.prepare()
    gc.disable()  # A run is short, and makes many objects but hardly any cycles.
    try:
        main(prog_name="memport")
    except SystemExit as end:
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(int(end.code or 0))  # Freeing each object first would add a tenth to the run.
