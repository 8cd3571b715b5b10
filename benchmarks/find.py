"""`find` over 200 projects and 5,000 notes, against starting Python with click."""

import sys
from pathlib import Path
from statistics import median

from benchmarks.inputs import Inputs
from benchmarks.timing import MEMPORT, header, row, timed
from memport.machine.projects import encode

PROJECTS, NOTES = 200, 25


def main(home: Path, runs: int) -> None:
    for number in range(PROJECTS):
        (project := home / f"code/project-{number}/.git").mkdir(parents=True)
        store = f".claude/projects/{encode(str(project.parent))}/memory"
        Inputs(home, number).store(NOTES, store)
    (home / store / "parcels.md").write_text("Parcels go to Zebra Lane.\n")
    header("`find`", "Seconds", "`import click`", "Ratio")
    for name, text, status in (("One hit", "zebra lane", 0), ("No hit", "quagga road", 1)):
        pairs = [
            (
                timed(home, MEMPORT, "find", text, statuses=(status,)).seconds,
                timed(home, sys.executable, "-c", "import click").seconds,
            )
            for _ in range(runs)
        ]
        found, start = map(median, zip(*pairs, strict=True))
        row(name, f"{found:.3f}", f"{start:.3f}", f"{found / start:.1f}")
