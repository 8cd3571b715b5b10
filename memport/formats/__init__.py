"""The registry. To add a format, write its module and add its line here."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Literal

from memport.errors import UsageError

if TYPE_CHECKING:
    from memport.contract.format import Format
    from memport.sources import Source

Use = Literal["read", "written", "prompted"]

# Each format's place, and the shapes of source that it may have: a run loads only those that it
# needs. They stand in the order of detection, the most particular signs first.
_LINES = {
    "memport": ("archive.FORMAT", "json"),
    "pam": ("pam.FORMAT", "json"),
    "mcp-memory": ("mcp_memory.FORMAT", "json"),
    "claude-mem": ("claude_mem.FORMAT", "folder json database"),
    "codex": ("codex.FORMAT", "folder indexed markdown"),
    "claude-md": ("instructions.CLAUDE_MD", "folder markdown"),
    "gemini-md": ("instructions.GEMINI_MD", "folder markdown"),
    "cursor": ("instructions.CURSOR", "folder markdown"),
    "copilot": ("instructions.COPILOT", "folder markdown"),
    "agents-md": ("instructions.AGENTS_MD", "folder markdown"),
    "claude-ai": ("claude_ai.FORMAT", "folder json markdown text"),
    "memory-tool": ("memory_tool.FORMAT", "folder"),
    "claude-code": ("claude_code.FORMAT", "folder indexed markdown"),
    "chatgpt": ("chatgpt.FORMAT", "folder json markdown text"),
    "gemini": ("chats.GEMINI", "markdown text"),
    "grok": ("chats.GROK", "markdown text"),
    "perplexity": ("chats.PERPLEXITY", "markdown text"),
    "text": ("chats.TEXT", "json markdown text"),
    "html": ("html.FORMAT", ""),
}


class _Registry(Mapping[str, "Format"]):
    def __getitem__(self, name: str) -> "Format":
        module, _, attribute = _LINES[name][0].partition(".")
        format: Format = getattr(import_module(f"{__name__}.{module}"), attribute)
        return format

    def __iter__(self) -> Iterator[str]:
        return iter(_LINES)

    def __len__(self) -> int:
        return len(_LINES)


FORMATS = _Registry()


def detect(source: "Source") -> "Format | None":
    shape = _shape_of(source)
    candidates = (FORMATS[name] for name, (_, shapes) in _LINES.items() if shape in shapes.split())
    return next((one for one in candidates if one.detect and one.detect(source)), None)


def _shape_of(source: "Source") -> str:
    if source.named_file is None:
        children = source.children()  # A repository may have a MEMORY.md without being a store.
        is_indexed = "MEMORY.md" in children and ".git" not in children and ".git/" not in children
        return "indexed" if is_indexed else "folder"
    name, head = source.named_file.lower(), source.head().lstrip()
    if head.startswith("SQLite format") or name.endswith(".db"):
        return "database"
    if source.json_head():
        return "json"
    is_markdown = name.endswith((".md", ".mdc", "rules")) or head.startswith(("#", "---"))
    return "markdown" if is_markdown else "text"


def can_be(format: "Format", use: Use) -> bool:
    ways = {
        "read": format.read,
        "written": format.target or format.export,
        "prompted": format.prompt,
    }
    return ways[use] is not None


def choices(use: Use) -> list[str]:
    return sorted(name for name, format in FORMATS.items() if can_be(format, use))


def named(name: str, use: Use) -> "Format":
    format = FORMATS.get(name.lower())
    if format and can_be(format, use):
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
