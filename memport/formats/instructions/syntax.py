"""What tools write into instruction files, beside what people do."""

from memport.contract import Reader, SkipReason
from memport.layouts.block.reader import Syntax
from memport.patterns import pattern
from memport.text import kinds
from memport.text.markdown import Block

IMPORT_LABEL = "Loaded at the start: "  # It leads the line of a block that imports its side files.
_BOILERPLATE = pattern(
    r"This file provides guidance to .{1,60} when working with code in this re\w+\."
)
_FILE_TITLE = pattern(r"(?i)(?:claude|agents|gemini)(?:\.local|\.override)?\.md")
_CODEX_POINTER = pattern(r"\[[^\n]*?\]\([^\n]*?(?:extensions/memport/resources|codex/memport)/")
_ACTIVITY_TAG = "claude-mem-context>"
_ACTIVITY = SkipReason("claude-mem's generated block")


class InstructionSyntax(Syntax):
    def without_generated(self, reader: Reader, name: str, found: list[Block]) -> list[Block]:
        return [one for one in _without_activity(reader, name, found) if not _is_boilerplate(one)]

    def lists_facts(self, heading: str) -> bool:
        return kinds.label_of(heading) == "gemini added memories"

    def is_foreign_pointer(self, line: str) -> bool:
        """The `codex` format writes to the user's AGENTS.md too, and reads its own pointers."""
        return line.startswith(f"{IMPORT_LABEL}@") or bool(_CODEX_POINTER.match(line))


def _without_activity(reader: Reader, name: str, found: list[Block]) -> list[Block]:
    """Leave out the block of recent activity that claude-mem rewrites all the time."""
    numbered = list(enumerate(found))
    start = next((n for n, one in numbered if one.text.startswith(f"<{_ACTIVITY_TAG}")), None)
    end = next((n for n, one in numbered if one.text.endswith(f"</{_ACTIVITY_TAG}")), None)
    if start is None or end is None or end < start:
        return found
    is_skipped = reader.skip(_ACTIVITY, "", name, found[start].start + 1)
    return found[:start] + found[end + 1 :] if is_skipped else found


def _is_boilerplate(block: Block) -> bool:
    rule = _FILE_TITLE if block.kind == "heading" else _BOILERPLATE
    return bool(rule.fullmatch(block.text))
