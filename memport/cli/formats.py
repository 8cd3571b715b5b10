"""The `formats` command shows the registry."""

import click

import memport
from memport.cli import options, terminal
from memport.cli.table import show_table


@click.command("formats")
@options.as_json
def command(as_json: bool) -> None:
    """Show the formats, and what each cannot hold.

    \b
    Example:
      memport formats
    """
    every = memport.list_formats()
    if as_json:
        terminal.show_json({"formats": [format.as_json() for format in every]})
        return
    rows = []
    for format in every:
        limits = f" Cannot hold: {format.cannot_hold}." if format.cannot_hold else ""
        checked = f" Checked against: {format.checked}." if format.checked else ""
        rows.append((format.name, format.use, f"{format.summary}.{limits}{checked}"))
    show_table(("Format", "Use", "What it is"), rows)
