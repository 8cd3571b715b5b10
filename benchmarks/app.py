"""The app with 10,000 entries: its main requests, and each keystroke of a search in Chromium."""

import os
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.inputs import Inputs
from benchmarks.timing import MEMPORT, header, row
from memport.machine.projects import encode

PROJECTS, NOTES = 80, 125
TYPED = "tide gauge m12"
# This is the time from a keystroke until the browser has laid out the results.
_KEYSTROKES = """(typed) => [...typed].map((_, at) => {
    const field = document.querySelector("[type=search]"), start = performance.now();
    field.value = typed.slice(0, at + 1);
    field.dispatchEvent(new Event("input", {bubbles: true}));
    document.body.offsetHeight;
    return performance.now() - start;
})"""


def main(home: Path, runs: int) -> None:
    for number in range(PROJECTS):
        (project := home / f"code/project-{number}/.git").mkdir(parents=True)
        Inputs(home, number).store(NOTES, f".claude/projects/{encode(str(project.parent))}/memory")
    environment = {
        "HOME": str(home),
        "PATH": os.environ["PATH"],
        "MEMPORT_MANAGED_DIR": str(home / "none"),
    }
    command = [str(MEMPORT), "ui", "--no-browser"]
    with (
        subprocess.Popen(command, cwd=home, env=environment, stdout=subprocess.PIPE) as server,
        sync_playwright() as playwright,
    ):
        try:
            assert server.stdout
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.set_default_timeout(300_000)
            _measure(page, server.stdout.readline().decode().strip(), runs)
        finally:
            server.terminate()


def _measure(page: Page, address: str, runs: int) -> None:
    def timed(name: str, step: Callable[[], object], ends_with: str) -> None:
        start = time.perf_counter()
        step()
        page.locator(ends_with).first.wait_for()
        row(name, f"{(time.perf_counter() - start) * 1000:,.0f}")

    def press(name: str) -> Callable[[], object]:
        return page.locator(f"main :is(a, button):has-text('{name}')").first.click

    def typed(name: str) -> None:
        keystrokes = [page.evaluate(_KEYSTROKES, TYPED) for _ in range(runs)]
        each = [median(times) for times in zip(*keystrokes, strict=True)]
        row(name, f"{median(each):.0f}, {max(each):.0f}")

    header(f"The app, with {PROJECTS * NOTES:,} entries", "Milliseconds")
    timed("Memory, the first time", lambda: page.goto(address), "#projects")
    root = page.url.removesuffix("/memory/")
    timed("Memory, again", page.reload, "#projects")
    timed("The first search", lambda: page.goto(f"{root}/memory/?q=tide"), "#results li")
    typed("A keystroke in the search: median, slowest")
    timed("An entry with its copies", page.locator("#results a").first.click, "article")
    timed("Its form", press("Edit"), "textarea")
    page.fill("textarea", "The tide gauge has moved.")
    timed("What an edit changes", press("See what changes"), ".diff")
    timed("Saving it", press("Save"), "article")
    timed("What forgetting it changes", press("Forget"), ".fold")
    timed("Check-up", lambda: page.goto(f"{root}/checkup/"), ".tabs")
    page.goto(f"{root}/move/")
    press("On this computer")()
    press("Tick all")()
    timed("Move: all of it, ready to review", press("Add and review"), ".item")
    typed("A keystroke in the review: median, slowest")
