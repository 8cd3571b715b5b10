import click

import memport
from memport.cli import options, terminal
from memport.cli.report import show_files, show_notices


@click.command("undo")
@click.option(
    "--keep-changed",
    is_flag=True,
    help="Leave files that have changed since, and take back the rest.",
)
@options.as_json
@options.verbose
def command(keep_changed: bool, as_json: bool, verbose: bool) -> None:
    """Take back the last run that wrote.

    Run it again for the one before. It refuses if a file has changed since.

    \b
    Example:
      memport undo
    """
    with terminal.working():
        undone = memport.undo(keep_changed=keep_changed)
    if as_json:
        terminal.show_json(undone.as_json())
    terminal.say(f"Took back: {undone.title}", bold=True)
    show_files(undone, is_done=True, verbose=verbose)
    show_notices(undone.notices, verbose=verbose)
