"""Every writer, reader and command at three sizes, and some shapes that are out of the ordinary."""

import sys
from pathlib import Path

from benchmarks.inputs import Inputs
from benchmarks.timing import MEMPORT, header, row, scratch, timed
from memport.formats import choices, registry
from memport.machine.projects import encode

LIBRARY = """
import sys, time, memport
start = time.perf_counter()
memport.apply(memport.plan(memport.read(sys.argv[1]), sys.argv[2], sys.argv[3], include_personal=True))
print(time.perf_counter() - start)
"""
NAMES = {
    "agents-md": "AGENTS.md",
    "claude-md": "CLAUDE.md",
    "gemini-md": "GEMINI.md",
    "copilot": "copilot-instructions.md",
}


def seconds(home: Path, *arguments: object) -> str:
    return f"{timed(home, MEMPORT, *arguments, statuses=(0, 1)).seconds:.2f}"


def formats(inputs: Inputs, sizes: list[int]) -> None:
    print("\nSeconds: into an empty target / again / read back / through the library, less imports")
    header("Format", *(f"{size:,} entries" for size in sizes))
    pastes = [inputs.paste(size) for size in sizes]
    for name in choices("written"):
        row(f"`{name}`", *(_round_trip(paste, name) for paste in pastes))


def _round_trip(paste: Path, name: str) -> str:
    dest = NAMES.get(name, "out")
    convert = (MEMPORT, "convert", paste, "--to", name, "-o", dest, "--include-personal")
    with scratch() as home:
        times = [f"{timed(home, *convert).seconds:.2f}" for _ in range(2)]
        times.append(seconds(home, "list", dest, "--json") if registry()[name].can_merge else "-")
    with scratch() as home:
        timed(home, sys.executable, "-c", LIBRARY, paste, name, dest)
        times.append(f"{float((home / 'stdout').read_text()):.2f}")
    return " / ".join(times)


def commands(inputs: Inputs, sizes: list[int]) -> None:
    columns = [_commands(inputs, size) for size in sizes]
    header("Command", *(f"{size:,} entries" for size in sizes))
    for name in columns[0]:
        row(name, *(column[name] for column in columns))


def _commands(inputs: Inputs, size: int) -> dict[str, str]:
    paste, export, notes = inputs.paste(size), inputs.claude_export(size), inputs.store(size)
    lines = paste.read_text("utf-8").split("\n")
    edited = inputs.write(
        "edited.txt", "\n".join(line.replace(" Ref", " now. Ref") for line in lines)
    )
    with scratch() as home:
        times = {
            "`list`, a paste": seconds(home, "list", paste),
            "`list --json`, a Claude.ai zip": seconds(home, "list", export, "--json"),
            "`diff`, all entries edited": seconds(home, "diff", paste, edited),
            "`convert --dry-run`": seconds(home, "convert", paste, "--to", "claude-code", "-n"),
            "`convert`, topic files to `agents-md`": seconds(
                home, "convert", notes, "--to", "agents-md", "-y"
            ),
            "`undo` of that": seconds(home, "undo"),
            "`convert`, topic files moved": seconds(
                home, "convert", notes, "--to", "claude-code", "-y"
            ),
            "`check`": seconds(home, "check"),
            "`scan`": seconds(home, "scan"),
            "`backup`": seconds(home, "backup", "-o", home / "backups"),
            "`backup`, unchanged": seconds(home, "backup", "-o", home / "backups"),
        }
        (home / ".claude").rename(home / "lost")
        times["`restore`"] = seconds(home, "restore", *(home / "backups").iterdir(), "-y")
    with scratch() as home:
        timed(home, "git", "init")
        return times | {
            "`convert`, to `agents-md` in a repository": seconds(
                home, "convert", notes, "--to", "agents-md", "-y"
            ),
            "`check` of that": seconds(home, "check"),
        }


def shapes(inputs: Inputs, *, with_largest: bool) -> None:
    header("Shape", "Seconds", "MiB")
    paragraphs = "\n\n".join(inputs.sentence(160) for _ in range(10_000))
    entry = inputs.write("big/big.md", f"---\nname: big\ntype: project\n---\n{paragraphs}\n")
    line = inputs.write("line.txt", paragraphs.replace("\n\n", " "))
    jobs = {
        "One entry of 10 MB, to `agents-md`": (entry, "agents-md"),
        "One entry of 10 MB, to `claude-ai`": (entry, "claude-ai"),
        "One line of 10 MB, to `claude-code`": (line, "claude-code"),
        "10,000 entries in CJK, to `claude-code`": (inputs.paste(10_000, cjk=True), "claude-code"),
    }
    if with_largest:
        jobs["A zipped history of 2 GB, to `memport`"] = (
            inputs.history(2_000, zipped=True)[0],
            "memport",
        )
    for name, (source, to) in jobs.items():
        with scratch() as home:
            took = timed(home, MEMPORT, "convert", source, "--to", to, "-o", "out.md")
            row(name, f"{took.seconds:.2f}", f"{took.mebibytes:.0f}")
    with scratch() as home:
        for number in range(200):
            (project := home / f"code/project-{number}/.git").mkdir(parents=True)
            Inputs(home, number).store(10, f".claude/projects/{encode(str(project.parent))}/memory")
        took = timed(home, MEMPORT, "scan")
        row("`scan` of 200 projects", f"{took.seconds:.2f}", f"{took.mebibytes:.0f}")


def main(inputs: Inputs, sizes: list[int]) -> None:
    formats(inputs, sizes)
    commands(inputs, sizes)
    shapes(inputs, with_largest=max(sizes) >= 100_000)
