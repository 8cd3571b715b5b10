"""The `list` command shows the entries of a source."""

from collections.abc import Iterator
from typing import Any

import click

import memport
from memport.cli import options, terminal
from memport.cli.report import show_notices
from memport.cli.table import show_table
from memport.model import Entry
from memport.phrases import count
from memport.text import bullets

_LINES_AN_ENTRY = 3
_FILTERS = ("kinds", "since", "match", "exclude", "exclude_sensitive", "minus", "only_projects")


@click.command("list")
@options.sources()
@options.reading
@options.as_json
@options.verbose
def command(sources: tuple[str, ...], as_json: bool, verbose: bool, **given: Any) -> None:
    """Show the entries of a source, with secrets masked.

    \b
    Examples:
      memport list claude-code
      memport list reply.txt --kind instruction --json
    """
    with terminal.working():
        memory = options.read(sources, given)
        wanted = memport.Filter(**{name: given[name] for name in _FILTERS})
        listed = memport.list_entries(memory, wanted)
    entries = listed.entries
    if as_json:
        terminal.show_json(listed.as_json())
    elif verbose:
        terminal.show("\n".join(map(_in_full, entries)))
    elif entries:
        show_table(("Kind", "Saved", "Memory"), list(_rows(entries)), _LINES_AN_ENTRY)
    of_all = f" of {listed.total:,}" if len(entries) < listed.total else ""
    formats = ", ".join(listed.formats)
    terminal.say(f"{count(len(entries), 'entry')}{of_all}, read as {formats}", bold=True)
    show_notices(listed.notices, verbose=verbose)


def _where(entry: Entry) -> str:
    return bullets.TOPIC_SEPARATOR.join(
        filter(None, [entry.project and terminal.short(entry.project), *entry.topic])
    )


def _rows(entries: list[Entry]) -> Iterator[tuple[str, ...]]:
    heading = ""
    for entry in entries:
        if (where := _where(entry)) != heading:
            heading = where
            yield (heading or "No topic",)
        yield (
            entry.kind,
            entry.saved or "",
            ": ".join(filter(None, [entry.title, entry.text[:600]])),
        )


def _in_full(entry: Entry) -> str:
    facts = [entry.kind, entry.saved, _where(entry), bullets.paths_in_words(entry.paths)]
    facts += [
        "personal" if entry.personal else "",
        terminal.place(entry.origin.file, entry.origin.line),
    ]
    lines = [
        f"[{', '.join(filter(None, facts))}]",
        bullets.captions(entry, "", description=True),
        entry.text,
    ]
    return "\n".join(filter(None, lines)) + "\n"
