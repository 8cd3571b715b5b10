"""This is the registry of formats: memport's own, and those that other packages add."""

from collections.abc import Mapping
from functools import cache
from typing import Literal

from memport.contract import Format, Shape, Source
from memport.errors import UsageError
from memport.formats import (
    archive,
    chatgpt,
    chats,
    claude_ai,
    claude_code,
    claude_mem,
    codex,
    html,
    instructions,
    mcp_memory,
    memory_tool,
    pam,
)

ENTRY_POINT_GROUP = "memport.formats"
Use = Literal["read", "written", "prompted"]

# They are asked to detect a source in this order, so those with the most particular signs lead.
BUILT_IN = {
    format.name: format
    for format in (
        archive.FORMAT,
        pam.FORMAT,
        mcp_memory.FORMAT,
        claude_mem.FORMAT,
        codex.FORMAT,
        instructions.CLAUDE_MD,
        instructions.GEMINI_MD,
        instructions.CURSOR,
        instructions.COPILOT,
        instructions.AGENTS_MD,
        claude_ai.FORMAT,
        memory_tool.FORMAT,
        claude_code.FORMAT,
        chatgpt.FORMAT,
        chats.GEMINI,
        chats.GROK,
        chats.PERPLEXITY,
        chats.TEXT,
        html.FORMAT,
    )
}


@cache
def registry() -> Mapping[str, Format]:
    """Return every format by name. Added ones come first, or `text` would claim their files."""
    from importlib.metadata import entry_points

    added: dict[str, Format] = {}
    for point in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda point: point.name):
        try:
            format = point.load()
            if not isinstance(format, Format):
                raise TypeError(f"{point.value} is not an instance of Format")
            if format.name in BUILT_IN or format.name in added:
                raise ValueError(f"there is a format named {format.name} already")
        except Exception as error:
            package = point.dist.name if point.dist else point.module
            raise UsageError(
                f"The format {point.name} does not load: {error}. Upgrade or uninstall {package}."
            ) from error
        added[format.name] = format
    return added | BUILT_IN


def find(name: str) -> Format | None:
    return BUILT_IN.get(name) or registry().get(name)


def detect(source: Source) -> Format | None:
    shape = _shape_of(source)
    candidates = (format for format in registry().values() if shape in format.shapes)
    return next((format for format in candidates if format.detect(source)), None)


def _shape_of(source: Source) -> Shape:
    if source.named_file is None:
        children = source.children()
        is_repository = ".git" in children or ".git/" in children
        is_indexed = "MEMORY.md" in children and not is_repository
        return Shape.INDEXED_FOLDER if is_indexed else Shape.FOLDER
    name, head = source.named_file.lower(), source.head().lstrip()
    if head.startswith("SQLite format") or name.endswith(".db"):
        return Shape.DATABASE
    if source.json_head():
        return Shape.JSON
    is_markdown = name.endswith((".md", ".mdc", "rules")) or head.startswith(("#", "---"))
    return Shape.MARKDOWN if is_markdown else Shape.TEXT


def _can_be(format: Format, use: Use) -> bool:
    return {"read": format.can_read, "written": format.can_write, "prompted": format.has_prompt}[
        use
    ]


def choices(use: Use) -> list[str]:
    return sorted(name for name, format in registry().items() if _can_be(format, use))


def named(name: str, use: Use) -> Format:
    """Return the format that a person named, or raise `UsageError` with a suggestion."""
    format = find(name.lower())
    if format and _can_be(format, use):
        return format
    from difflib import get_close_matches

    known = choices(use)
    listed = f"Choose from: {', '.join(known)}."
    if format:
        raise UsageError(f"{name} cannot be {use}. {listed}")
    close = [choice for choice in known if choice.startswith(name.lower())]
    close = close or get_close_matches(name.lower(), known, 1)
    advice = f"Did you mean {' or '.join(close)}?" if close else listed
    raise UsageError(f"There is no format named {name}. {advice}")
