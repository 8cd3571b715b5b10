"""Write the files that follow from the code: the schemas and two pages of the docs."""

import json
from pathlib import Path

import click
from pydantic import TypeAdapter

from memport.cli import COMMANDS, main
from memport.cli.formats import use_of
from memport.formats import FORMATS
from memport.stores.schema import Archive, Report

ROOT = Path(__file__).parent.parent
MARK = "<!-- Below this line, `make generated` writes the text. -->\n"


def schema(shape: type) -> str:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | TypeAdapter(shape).json_schema(), indent=2) + "\n"


def commands() -> str:
    top = main.make_context("memport", [], terminal_width=88, resilient_parsing=True)
    contexts = [top, *(click.Context(main.get_command(top, name), top, name) for name in COMMANDS)]
    return "".join(
        f"\n## {one.command_path}\n\n```text\n{one.get_help()}\n```\n" for one in contexts
    )


def formats() -> str:
    rows = (
        f"| `{name}` | {use_of(one)} | {one.summary} | {one.cannot_hold} | {one.checked} |\n"
        for name, one in sorted(FORMATS.items())
    )
    header = (
        "| Format | Use | What it is | Cannot hold | Checked against |\n|---|---|---|---|---|\n"
    )
    return f"\n{header}{''.join(rows)}"


def below_the_mark(name: str, text: str) -> str:
    return (ROOT / name).read_text("utf-8").partition(MARK)[0] + MARK + text


def generated() -> dict[str, str]:
    return {
        "schemas/archive.schema.json": schema(Archive),
        "schemas/report.schema.json": schema(Report),
        "docs/commands.md": below_the_mark("docs/commands.md", commands()),
        "docs/formats.md": below_the_mark("docs/formats.md", formats()),
    }


if __name__ == "__main__":
    for name, text in generated().items():
        (ROOT / name).write_text(text, "utf-8", newline="\n")
