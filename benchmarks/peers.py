"""memport against the fastest peer for each job, in turn, as whole processes."""

import subprocess
import sys
from pathlib import Path
from statistics import median

from benchmarks.inputs import Inputs
from benchmarks.timing import MEMPORT, Timing, header, row, scratch, timed

PEERS = {"mem": "portable-memory==0.3.0", "passport": "memory-passport==0.2.1"}


def installed(command: str) -> Path:
    folder = Path(__file__).parent.parent / ".peers" / command
    if not (folder / "bin" / command).exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "-q", PEERS[command]], check=True)
    return folder / "bin" / command


def compare(name: str, source: Path, memories: int, theirs: list[object], runs: int) -> None:
    pairs: list[tuple[Timing, Timing]] = []
    for _ in range(runs + 1):
        with scratch() as home:
            ours = timed(home, MEMPORT, "convert", source, "--to", "memport", "-o", "out.json")
            with (home / "project/out.json").open() as archive:
                lines = [line for line in archive if line.lstrip().startswith('"text"')]
            if len(lines) != memories or not all("Ref m" in line for line in lines):
                sys.exit(f"{name}: the archive has {len(lines)} of {memories} memories")
        with scratch() as home:
            pairs.append((ours, timed(home, *theirs)))
    del pairs[0]  # It warms the caches.
    sides = [
        f"{median(one.seconds for one in side):.3f} s, {max(one.mebibytes for one in side):.0f} MiB"
        for side in zip(*pairs, strict=True)
    ]
    peer = f"`{Path(str(theirs[0])).name} {theirs[1]}`"
    row(name, peer, *sides, f"{median(ours.seconds / its.seconds for ours, its in pairs):.2f}")


def start_up(inputs: Inputs, runs: int) -> None:
    paste = inputs.paste(50)
    commands = {
        '`python -c "import click"`': [sys.executable, "-c", "import click"],
        "`memport --help`": [MEMPORT, "--help"],
        "50 entries to `claude-code`": [MEMPORT, "convert", paste, "--to", "claude-code", "--yes"],
    }
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(runs):
        for name, command in commands.items():
            with scratch() as home:
                seconds[name].append(timed(home, *command).seconds)
    floor = median(next(iter(seconds.values())))
    header("Start-up", "Time", "Ratio")
    for name, times in seconds.items():
        row(name, f"{median(times) * 1000:.0f} ms", f"{median(times) / floor:.2f}")


def main(inputs: Inputs, runs: int) -> None:
    mem, passport = installed("mem"), installed("passport")
    header("Job", "Peer", "memport", "The peer", "Ratio")
    for entries in (50, 10_000):
        paste = inputs.paste(entries)
        compare(
            f"Paste of {entries:,} entries",
            paste,
            entries,
            [mem, "paste", paste, "--out", "x.mem"],
            runs,
        )
    store = inputs.store(5_000)
    theirs: list[object] = [mem, "ingest", "--from", "claude", store, "--out", "x.mem"]
    compare("Claude Code folder of 5,000 files", store, 5_000, theirs, runs)
    history, memories = inputs.history(200)
    theirs = [passport, "import", history, "--from", "chatgpt", "--out", "vault", "--force"]
    compare("ChatGPT history of 200 MB", history, memories, theirs, max(runs // 2, 1))
    start_up(inputs, runs * 2)
