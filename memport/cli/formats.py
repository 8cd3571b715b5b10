import click

from memport.cli import options, terminal
from memport.cli.table import show_table
from memport.contract.format import Format
from memport.formats import FORMATS


@click.command("formats")
@options.as_json
def command(as_json: bool) -> None:
    """Show the formats, and what each cannot hold.

    \b
    Example:
      memport formats
    """
    every = [format for _, format in sorted(FORMATS.items())]
    if as_json:
        terminal.show_json({"formats": [_described(format) for format in every]})
    else:
        rows = [(one.name, use_of(one), _about(one)) for one in every]
        show_table(("Format", "Use", "What it is"), rows)


def use_of(format: Format) -> str:
    uses = (("read", format.read), ("write", format.target or format.export))
    return ", ".join(use for use, how in uses if how)


def _about(format: Format) -> str:
    limits = f" Cannot hold: {format.cannot_hold}." if format.cannot_hold else ""
    return f"{format.summary}.{limits} Checked against: {format.checked}."


def _described(format: Format) -> dict[str, object]:
    return {
        "name": format.name,
        "summary": format.summary,
        "read": format.read is not None,
        "write": bool(format.target or format.export),
        "cannot_hold": format.cannot_hold or None,
        "checked": format.checked,
    }
