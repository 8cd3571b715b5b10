"""Write the files that follow from the code: the schemas, two pages, and every transcript."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click
import msgspec

from memport import list_formats
from memport.cli import main
from memport.schemas import Archive, Report
from scripts import scene

ROOT = Path(__file__).parent.parent
MARK = "<!-- Below this line, `make generated` writes the text. -->\n"


def schema(shape: type) -> str:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | msgspec.json.schema(shape), indent=2) + "\n"


def with_subcommands(context: click.Context) -> Iterator[click.Context]:
    yield context
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            if not (command := group.get_command(context, name)).hidden:
                yield from with_subcommands(click.Context(command, context, name))


def commands() -> str:
    top = main.make_context("memport", [], terminal_width=88, resilient_parsing=True)
    return "".join(
        f"\n## {one.command_path}\n\n```text\n{one.get_help()}\n```\n"
        for one in with_subcommands(top)
    )


def formats() -> str:
    rows = (
        f"| `{one.name}` | {one.use} | {one.summary} | {one.cannot_hold or ''} | {one.checked} |\n"
        for one in list_formats()
    )
    header = (
        "| Format | Use | What it is | Cannot hold | Checked against |\n|---|---|---|---|---|\n"
    )
    return f"\n{header}{''.join(rows)}"


def below_the_mark(name: str, text: str) -> str:
    return (ROOT / name).read_text("utf-8").partition(MARK)[0] + MARK + text


def transcripts(name: str) -> str:
    """A page with each `$` line of its console blocks run, in order, and the output put below."""
    with scene.staged() as home:

        def replay(block: re.Match[str]) -> str:
            lines = re.findall(r"(?m)^\$ (.*)", block[0])
            played = "".join(f"$ {line}\n{scene.play(home, line)}" for line in lines)
            return f"```console\n{played}```"

        return re.sub(r"(?ms)^```console\n.*?^```$", replay, (ROOT / name).read_text("utf-8"))


def generators() -> dict[str, Callable[[], str]]:
    pages = [
        path.relative_to(ROOT).as_posix()
        for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    ]
    played = [name for name in pages if "```console" in (ROOT / name).read_text("utf-8")]
    return {
        "schemas/archive.schema.json": lambda: schema(Archive),
        "schemas/report.schema.json": lambda: schema(Report),
        "docs/commands.md": lambda: below_the_mark("docs/commands.md", commands()),
        "docs/formats.md": lambda: below_the_mark("docs/formats.md", formats()),
        **{name: partial(transcripts, name) for name in played},
    }


if __name__ == "__main__":
    for name, generate in generators().items():
        (ROOT / name).write_text(generate(), "utf-8", newline="\n")
