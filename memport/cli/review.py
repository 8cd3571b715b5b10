"""`--review`: a checklist of the entries that are about to be written."""

import shutil
import sys
from collections import defaultdict

import click

import memport
from memport.cli import terminal
from memport.errors import MemportError
from memport.machine import projects
from memport.model import Entry
from memport.phrases import excerpt
from memport.secrets import mask


def review(plan: memport.Plan, stdin_is_used: bool) -> list[Entry]:
    """Return the entries that are turned down."""
    groups: dict[str, list[Entry]] = defaultdict(list)
    for entry, outcome, _ in plan.results:
        if outcome in ("added", "updated", "conflict"):
            project = f"{projects.short_name(entry.project)}: " if entry.project else ""
            groups[project + (entry.topic[0] if entry.topic else entry.kind.capitalize())].append(
                entry
            )
    if not groups:
        return []
    if not terminal.can_ask(stdin_is_used=stdin_is_used):
        raise MemportError(
            "--review needs a terminal. Choose with --match, --exclude or --kind instead."
        )
    import questionary
    from prompt_toolkit.output import create_output

    from memport.app.privacy import sensitive

    entries: list[Entry] = []
    choices: list[questionary.Choice] = []
    width = shutil.get_terminal_size().columns - 8
    for name, group in groups.items():
        choices.append(questionary.Separator(terminal.harmless(mask(name))))
        for entry in group:
            mark = f"[{found}] " if (found := sensitive(entry)) else ""
            line = mark + excerpt(
                ": ".join(filter(None, [entry.title, entry.text])), width - len(mark)
            )
            choices.append(questionary.Choice(terminal.harmless(line), len(entries), checked=True))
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
