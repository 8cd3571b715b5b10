"""A sync of 200 projects and 5,000 notes, against the start of Python with click."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.inputs import Inputs
from benchmarks.timing import MEMPORT, header, row, scratch, timed
from memport.machine.projects import encode

PROJECTS, NOTES_EACH = 200, 25


def make_projects(home: Path) -> list[str]:
    """Return the place of each project's store in the home."""
    projects = [home / f"code/project-{number}" for number in range(PROJECTS)]
    for project in projects:
        (project / ".git").mkdir(parents=True)
    return [f".claude/projects/{encode(str(project))}/memory" for project in projects]


def make_stores(home: Path, seed: int) -> list[Path]:
    names = enumerate(make_projects(home))
    return [Inputs(home, seed + number).store(NOTES_EACH, name) for number, name in names]


def sync(home: Path) -> float:
    return timed(home, MEMPORT, "sync", "--yes").seconds


def edit_a_note(stores: list[Path], number: int) -> None:
    with (stores[number] / "project_note_2.md").open("a") as note:
        note.write(f"Correction {number}.\n")


def measure(
    home: Path, runs: int, name: str, change: Callable[[int], None], said: str, target: int
) -> None:
    pairs = []
    for number in range(runs):
        change(number)
        start = timed(home, sys.executable, "-c", "import click").seconds
        pairs.append((sync(home), start))
        if said not in (report := (home / "stderr").read_text("utf-8")):
            sys.exit(f"{name}: {report}")
    ratio = median(took / start for took, start in pairs)
    row(name, f"{median(took for took, _ in pairs):.2f}", f"{ratio:.1f}", target)


def between_assistants(home: Path, seed: int, runs: int) -> None:
    stores = make_stores(home, seed)
    route = ("claude-code", "--to", "codex", "--each-project", "--both-ways")
    timed(home, MEMPORT, "sync", "add", *route)
    first = sync(home)

    def add_in_codex(number: int) -> None:
        name = f".codex/memories_v2/extensions/ad_hoc/notes/{number}.md"
        (inputs := Inputs(home, number)).write(name, inputs.fact(number))

    header("`sync`", "Seconds", "Times `import click`", "Target")
    measure(home, runs, "Nothing to do", lambda number: None, "Nothing to do", 4)
    measure(home, runs, "One changed note", partial(edit_a_note, stores), "1 updated", 10)
    measure(home, runs, "One new note in Codex", add_in_codex, "1 added", 10)
    row("The first run", f"{first:.2f}", "", "")


def between_machines(home: Path, other: Path, folder: Path, seed: int, runs: int) -> None:
    stores, other_stores = make_stores(home, seed), [other / name for name in make_projects(other)]
    for one in (home, other):
        timed(one, MEMPORT, "sync", "add", "--folder", folder)
    first, first_received = sync(home), sync(other)
    sync(home)

    def edit_elsewhere(number: int) -> None:
        edit_a_note(other_stores, number)
        sync(other)

    header("`sync` with a folder", "Seconds", "Times `import click`", "Target")
    measure(home, runs, "Nothing to do", lambda number: None, "Nothing to do", 4)
    measure(home, runs, "One note sent", partial(edit_a_note, stores), "1 updated", 10)
    # The other machine rewrites its files for what it has just received.
    sync(other), sync(home)
    measure(home, runs, "One note received", edit_elsewhere, "1 updated", 10)
    row("The first run, sending all", f"{first:.2f}", "", "")
    row("The first run, receiving all", f"{first_received:.2f}", "", "")


def main(seed: int, runs: int) -> None:
    with scratch() as home:
        between_assistants(home, seed, runs)
    with scratch() as home, scratch() as other, scratch() as folder:
        between_machines(home, other, folder, seed, runs)
