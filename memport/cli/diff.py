import sys
from typing import Any

import click

import memport
from memport.app.diff import Difference, word_changes, wording
from memport.cli import inputs, options, terminal
from memport.cli.report import show_notices
from memport.cli.terminal import styled
from memport.model import Entry
from memport.notices import Code
from memport.phrases import excerpt

_WIDTH = 300
_CONTEXT = 60


@click.command("diff")
@click.argument("old", shell_complete=options.complete_source)
@click.argument("new", shell_complete=options.complete_source)
@options.locating
@options.encoding
@options.as_json
def command(old: str, new: str, as_json: bool, **how: Any) -> None:
    """Show what was added, removed and changed between two sources.

    They may be of different formats. It exits with 1 if they differ.

    \b
    Example:
      memport diff claude-memory-2026-06-01.zip claude-memory-2026-07-01.zip
    """
    with terminal.working():
        sides = [
            memport.read(*inputs.sources_of([name]), **how, allow_empty=True) for name in (old, new)
        ]
        found = memport.diff(*sides)
    if as_json:
        terminal.show_json(found.as_json())
    elif found:
        click.echo("\n".join(lines_of(found)))
    terminal.say("{:,} added, {:,} removed, {:,} changed".format(*found.sizes), bold=True)
    gaps = (notice for side in sides for notice in side.notices)
    show_notices(
        [one for one in gaps if one.code in (Code.NO_MEMORY, Code.UNREADABLE)], verbose=False
    )
    sys.exit(1 if found else 0)


def lines_of(found: Difference, most: int | None = None) -> list[str]:
    return [
        *(styled(f"- {_line(entry)}", fg="red") for entry in found.removed[:most]),
        *(styled(f"+ {_line(entry)}", fg="green") for entry in found.added[:most]),
        *(_word_by_word(old, new) for old, new in found.changed[:most]),
    ]


def _title(entry: Entry) -> str:
    return f"{excerpt(entry.title)}: " if entry.title else ""


def _line(entry: Entry) -> str:
    return _title(entry) + excerpt(entry.text, _WIDTH)


def _word_by_word(old: Entry, new: Entry) -> str:
    line = styled(f"~ {_title(new)}")
    for sign, words in word_changes(wording(old, new), wording(new, old)):
        words = words.replace("\n", " ")
        if sign == "=":
            line += styled(
                f"{words[:_CONTEXT]} … {words[-_CONTEXT:]}" if len(words) > 3 * _CONTEXT else words
            )
        else:
            line += (
                styled(f"[-{words}-]", fg="red")
                if sign == "-"
                else styled(f"{{+{words}+}}", fg="green")
            )
    return line + styled(" (a secret differs)") if wording(old, new) == wording(new, old) else line
