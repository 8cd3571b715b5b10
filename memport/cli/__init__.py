"""The command line: a thin layer over the library, one file a command."""

import gc
import io
import os
import sys
from typing import Any

import click

import memport
from memport.cli import backup, check, convert, diff, formats, prompt, restore, scan, terminal, undo
from memport.cli import list as listing
from memport.errors import MemportError, UsageError
from memport.secrets import mask

_START = """\
memport moves what an AI assistant remembers. To start:

  memport scan                                 see what is on this machine
  memport prompt chatgpt                       get memory out of a chat product
  memport convert reply.txt --to claude-code   add it to another assistant
  memport convert claude-code --to agents-md   share auto memory with a team
  memport backup                               save a snapshot of it all

`memport --help` lists every command."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> Any:
        return [*self.commands]

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except MemportError as error:
            message, status = str(error), 2 if isinstance(error, UsageError) else 1
        except BrokenPipeError:
            raise  # click ends quietly.
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            message, status = f"{place}{error.strerror or error}. Put that right and try again.", 1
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
    commands=[
        convert.convert,
        listing.list_entries,
        prompt.prompt,
        scan.scan,
        check.check,
        diff.diff,
        backup.backup,
        restore.restore,
        undo.undo,
        formats.formats,
    ],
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
    if sys.getfilesystemencoding() != "utf-8":
        # Assistants name their files in UTF-8, whatever the locale says.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    gc.disable()  # A run is short, and makes many objects but hardly any cycles.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    main(prog_name="memport")
