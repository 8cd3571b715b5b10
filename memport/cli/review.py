"""`--review`: a checklist of the entries that are about to be written."""

import shutil
import sys

import click

import memport
from memport.cli import terminal
from memport.cli.table import wrapped
from memport.errors import MemportError
from memport.model import Entry

_INDENT = " " * 5  # The checklist's pointer and box take this much.


def review(plan: memport.Plan, stdin_is_used: bool) -> list[Entry]:
    """Return the entries that are turned down."""
    from memport.app.review import to_review

    groups = to_review(plan)
    if not groups:
        return []
    if not terminal.can_ask(stdin_is_used=stdin_is_used):
        raise MemportError(
            "--review needs a terminal. Choose with --match, --exclude or --kind instead."
        )
    import questionary
    from prompt_toolkit.output import create_output

    entries: list[Entry] = []
    choices: list[questionary.Choice] = []
    width = max(shutil.get_terminal_size().columns - len(_INDENT) - 1, 20)
    for heading, items in groups.items():
        choices.append(questionary.Separator(terminal.harmless(heading)))
        for entry, label in items:
            paragraphs = terminal.harmless(label).expandtabs(4).split("\n")
            lines = (line for paragraph in paragraphs for line in wrapped(paragraph, width, None))
            choices.append(
                questionary.Choice(f"\n{_INDENT}".join(lines), len(entries), checked=True)
            )
            entries.append(entry)
    kept = questionary.checkbox(
        "Which entries should be written?",
        choices,
        instruction="\n  Arrows move, Space ticks, typing searches, Enter accepts."
        "\n  A [mark] says that an entry looks sensitive. That is a hint, and it can miss.",
        use_search_filter=True,
        use_jk_keys=False,
        erase_when_done=True,
        output=create_output(sys.stderr),
    ).ask(kbi_msg="")
    if kept is None:
        raise click.Abort
    ticked = set(kept)
    return [entry for number, entry in enumerate(entries) if number not in ticked]
