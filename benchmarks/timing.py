"""Timing a whole process in a scratch home."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

MEMPORT = Path(sys.executable).with_name("memport")
# A child's peak memory starts at its parent's size, so its parent must stay small.
_LAUNCHER = ProcessPoolExecutor(1, get_context("spawn"))


class Timing(NamedTuple):
    seconds: float
    mebibytes: float


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="memport-bench-") as folder:
        yield Path(folder)


def timed(home: Path, *command: object, statuses: tuple[int, ...] = (0,)) -> Timing:
    """Standard output goes to `stdout` in the home, and the working folder is its `project`."""
    return _LAUNCHER.submit(_timed, home, command, statuses).result()


def _timed(home: Path, command: tuple[object, ...], statuses: tuple[int, ...]) -> Timing:
    (home / "project").mkdir(exist_ok=True)
    environment = {
        "HOME": str(home),
        "PATH": os.environ["PATH"],
        "MEMPORT_MANAGED_DIR": str(home / "none"),
    }
    with (home / "stdout").open("wb") as out, (home / "stderr").open("wb") as err:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            cwd=home / "project",
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in statuses:
        sys.exit(f"{command} failed:\n{(home / 'stderr').read_text('utf-8')[-2000:]}")
    return Timing(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")
