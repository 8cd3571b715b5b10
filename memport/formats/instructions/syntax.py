"""What tools write into instruction files, beside what people do."""

from collections.abc import Mapping
from typing import Any

from memport.contract import Reader, SkipReason
from memport.layouts.block.generated import without_spans
from memport.layouts.block.syntax import Syntax
from memport.machine import codex
from memport.patterns import pattern
from memport.text import kinds
from memport.text.markdown import Block

IMPORT_LABEL = "Loaded at the start: "  # It leads the line of a block that imports its side files.
_BOILERPLATE = pattern(
    r"This file provides guidance to .{1,60} when working (?:with|on|in) [^\n.]{1,80}\."
)
_FILE_TITLE = pattern(r"(?i)(?:claude|agents|gemini)(?:\.local|\.override)?\.md")
_ACTIVITY_TAG = "claude-mem-context>"
_ACTIVITY = SkipReason("claude-mem's generated block")


class InstructionSyntax(Syntax):
    def without_generated(self, reader: Reader, name: str, found: list[Block]) -> list[Block]:
        kept = without_spans(reader, name, found, _ACTIVITY, _activity_edges)
        return [one for one in kept if not _is_boilerplate(one)]

    def occasion(self, fields: Mapping[str, Any]) -> str | None:
        """Copilot has two agents, so a rule that is kept from the one that codes is for reviews."""
        return "reviewing code" if "coding-agent" in str(fields.get("excludeAgent")) else None

    def lists_facts(self, heading: str) -> bool:
        return kinds.label_of(heading) == "gemini added memories"

    def is_foreign_pointer(self, line: str) -> bool:
        """The `codex` format writes to the user's AGENTS.md too, and reads its own pointers."""
        return line.startswith(f"{IMPORT_LABEL}@") or bool(codex.POINTER.match(line))


def _activity_edges(block: Block) -> tuple[bool, bool]:
    """These tags enclose the recent activity that claude-mem rewrites all the time."""
    return block.text.startswith(f"<{_ACTIVITY_TAG}"), block.text.endswith(f"</{_ACTIVITY_TAG}")


def _is_boilerplate(block: Block) -> bool:
    rule = _FILE_TITLE if block.kind == "heading" else _BOILERPLATE
    return bool(rule.fullmatch(block.text))
