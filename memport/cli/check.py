"""The `check` command shows each finding with its fix, and exits with 1 if there is any."""

import sys
from typing import Any

import click

import memport
from memport.cli import inputs, options, terminal
from memport.cli.report import show_files
from memport.notices import Notice
from memport.phrases import count


@click.command("check")
@options.sources(required=False)
@options.locating
@click.option(
    "--fix", is_flag=True, help="Add unlisted notes to their index, and settle git conflicts."
)
@options.as_json
def command(sources: tuple[str, ...], fix: bool, as_json: bool, **how: Any) -> None:
    """Find broken links, repeats, secrets and what does not load.

    With no SOURCE, it checks this project's stores. It exits with 1 if it finds anything.

    \b
    Examples:
      memport check
      memport check claude-code --fix
    """
    with terminal.working():
        named = inputs.sources_of(sources)
        found = memport.check(*named, **how)
        fixed = memport.apply(found.fix()) if fix else None
        if fixed and fixed.changes:
            found = memport.check(*named, **how)
    if as_json:
        terminal.show_json(found.as_json() | {"files": fixed.as_json()["files"] if fixed else []})
    elif found.findings:
        click.echo("\n".join(map(_with_its_fix, found.findings)))
    stores = count(len(found.sources), "store")
    terminal.say(f"{count(len(found.findings), 'finding')} in {stores}", bold=True)
    if not (sources or how["user_level"]):
        terminal.say("`memport check --global` checks the stores that serve all projects.")
    if fixed and fixed.changes:
        show_files(fixed, is_done=True, verbose=False)
        terminal.say("`memport undo` takes this back.")
    sys.exit(1 if found.findings else 0)


def _with_its_fix(finding: Notice) -> str:
    said = terminal.styled(f"{terminal.place(finding.file, finding.line)}: {finding.message}")
    return said + "\n" + terminal.styled(f"  Fix: {finding.fix}", dim=True)
