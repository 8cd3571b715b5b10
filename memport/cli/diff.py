"""The `diff` command shows what was forgotten, learned and changed between two sources."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import click

import memport
from memport.cli import inputs, options, terminal
from memport.cli.report import show_notices
from memport.cli.terminal import styled
from memport.model import Entry
from memport.phrases import excerpt

if TYPE_CHECKING:
    from memport.app.diff.difference import Difference
    from memport.app.diff.forgotten import Loss

_WIDTH = 300
_CONTEXT = 60


@click.command("diff")
@click.argument("old", shell_complete=options.complete_source)
@click.argument("new", shell_complete=options.complete_source)
@options.locating
@options.encoding
@options.as_json
def command(old: str, new: str, as_json: bool, **how: Any) -> None:
    """Show what was forgotten, learned and changed between two sources.

    They may be of different formats. It exits with 1 if they differ. A line starts with - if it
    is forgotten, + if it is learned, and ~ if it is edited. Other entries that only the old or
    the new source has in these words start with < or >.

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
    terminal.say(tally(found), bold=True)
    show_notices(found.notices, verbose=False)
    sys.exit(1 if found else 0)


def tally(found: Difference) -> str:
    """Return how many lines of each sort `lines_of` has."""
    said = f"{len(found.learned):,} learned, {len(found.forgotten):,} forgotten"
    said += f", {len(found.changed):,} changed"
    reworded = max(map(len, found.reworded))
    return f"{said}, {reworded:,} reworded or corrected" if reworded else said


def lines_of(found: Difference, most: int | None = None) -> list[str]:
    """Return what is gone, then what is new, then what is reworded: at most `most` of each."""
    before, after = found.reworded
    return [
        *(_statement("-", one, "red") for one in found.forgotten[:most]),
        *(_statement("+", one, "green") for one in found.learned[:most]),
        *(_word_by_word(old, new) + _place(new) for old, new in found.changed[:most]),
        *(styled(f"< {_line(entry)}", dim=True) + _place(entry) for entry in before[:most]),
        *(styled(f"> {_line(entry)}", dim=True) + _place(entry) for entry in after[:most]),
    ]


def _statement(sign: str, loss: Loss, colour: str) -> str:
    """Show a sentence whole, and mark the part of it that only one side has."""
    if loss.is_all:
        return styled(f"{sign} {_line(loss.entry)}", fg=colour) + _place(loss.entry)
    text, shown = loss.entry.text.replace("\n", " "), 0
    line = styled(f"{sign} {_title(loss.entry)}", fg=colour)
    for start, end in loss.parts:
        line += _context(text[shown:start]) + _marked(sign, text[start:end])
        shown = end
    return line + _context(text[shown:]) + _place(loss.entry)


def _place(entry: Entry) -> str:
    from memport.app.diff.difference import place_of

    return styled(f"  ({excerpt(place)})", dim=True) if (place := place_of(entry)) else ""


def _context(words: str) -> str:
    is_long = len(words) > 3 * _CONTEXT
    return styled(f"{words[:_CONTEXT]} … {words[-_CONTEXT:]}" if is_long else words)


def _marked(sign: str, words: str) -> str:
    return styled(f"[-{words}-]", fg="red") if sign == "-" else styled(f"{{+{words}+}}", fg="green")


def _title(entry: Entry) -> str:
    return f"{excerpt(entry.title)}: " if entry.title else ""


def _line(entry: Entry) -> str:
    return _title(entry) + excerpt(entry.text, _WIDTH)


def _word_by_word(old: Entry, new: Entry) -> str:
    from memport.app.diff.difference import word_changes, wording

    line, before, after = styled(f"~ {_title(new)}"), wording(old, new), wording(new, old)
    for sign, words in word_changes(before, after):
        words = words.replace("\n", " ")
        line += _context(words) if sign == "=" else _marked(sign, words)
    return line + styled(" (a secret differs)") if before == after else line
