"""A sync of 200 projects and 5,000 notes, against the start of Python with click."""

import sys
from pathlib import Path
from statistics import median

from benchmarks.inputs import Inputs
from benchmarks.timing import MEMPORT, header, row, scratch, timed
from memport.machine.projects import encode

PROJECTS, NOTES_EACH = 200, 25


def make_home(home: Path, seed: int) -> list[Path]:
    """Return the stores of a home in which a route is saved, but has not run."""
    stores = []
    for number in range(PROJECTS):
        (project := home / f"code/project-{number}/.git").mkdir(parents=True)
        name = f".claude/projects/{encode(str(project.parent))}/memory"
        stores.append(Inputs(home, seed + number).store(NOTES_EACH, name))
    route = ("claude-code", "--to", "codex", "--each-project", "--both-ways")
    timed(home, MEMPORT, "sync", "add", *route)
    return stores


def main(seed: int, runs: int) -> None:
    with scratch() as home:
        stores = make_home(home, seed)
        first = timed(home, MEMPORT, "sync", "--yes").seconds

        def edit_a_note(number: int) -> None:
            with (stores[number] / "project_note_2.md").open("a") as note:
                note.write(f"Correction {number}.\n")

        def add_in_codex(number: int) -> None:
            name = f".codex/memories_v2/extensions/ad_hoc/notes/{number}.md"
            (inputs := Inputs(home, number)).write(name, inputs.fact(number))

        header("`sync`", "Seconds", "Times `import click`", "Target")
        for name, change, said, target in (
            ("Nothing to do", lambda number: None, "Nothing to do", 4),
            ("One changed note", edit_a_note, "1 updated", 10),
            ("One new note in Codex", add_in_codex, "1 added", 10),
        ):
            pairs = []
            for number in range(runs):
                change(number)
                start = timed(home, sys.executable, "-c", "import click").seconds
                pairs.append((timed(home, MEMPORT, "sync", "--yes").seconds, start))
                if said not in (report := (home / "stderr").read_text("utf-8")):
                    sys.exit(f"{name}: {report}")
            ratio = median(took / start for took, start in pairs)
            row(name, f"{median(took for took, _ in pairs):.2f}", f"{ratio:.1f}", target)
        row("The first run", f"{first:.2f}", "", "")
