"""This is the registry of formats: memport's own, and those that other packages add."""

import os
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Literal, NamedTuple, cast

from memport.contract import Format, Shape, Source
from memport.errors import UsageError
from memport.layouts.folder import INDEX
from memport.phrases import did_you_mean

ENTRY_POINT_GROUP = "memport.formats"
Use = Literal["read", "written", "prompted"]


class _BuiltIn(NamedTuple):
    """One of memport's own formats. Its module is imported only by a run that may need it."""

    instance: str  # Where it is in this package, as "module:NAME".
    shapes: Collection[Shape]  # This stands for `Format.shapes`, which would take the import.

    def load(self) -> Format:
        module, name = self.instance.split(":")
        return cast("Format", getattr(import_module(f"{__name__}.{module}"), name))


_ANY_FOLDER = (Shape.FOLDER, Shape.INDEXED_FOLDER)
_PROJECT = (Shape.FOLDER, Shape.MARKDOWN)
_REPLY = (Shape.MARKDOWN, Shape.TEXT)

# They are asked to detect a source in this order, so those with the most particular signs lead.
BUILT_IN = {
    "memport": _BuiltIn("archive:FORMAT", [Shape.JSON]),
    "pam": _BuiltIn("pam:FORMAT", [Shape.JSON]),
    "mcp-memory": _BuiltIn("mcp_memory:FORMAT", [Shape.JSON]),
    "claude-mem": _BuiltIn("claude_mem:FORMAT", [Shape.FOLDER, Shape.JSON, Shape.DATABASE]),
    "mem0": _BuiltIn("mem0:FORMAT", [Shape.FOLDER, Shape.JSON]),
    "codex": _BuiltIn("codex:FORMAT", [*_ANY_FOLDER, Shape.MARKDOWN]),
    "hermes": _BuiltIn("hermes:FORMAT", [*_ANY_FOLDER, Shape.MARKDOWN]),
    "openclaw": _BuiltIn("openclaw:FORMAT", [*_ANY_FOLDER, Shape.MARKDOWN]),
    "claude-md": _BuiltIn("instructions:CLAUDE_MD", _PROJECT),
    "gemini-md": _BuiltIn("instructions:GEMINI_MD", [*_PROJECT, Shape.INDEXED_FOLDER]),
    "cursor": _BuiltIn("instructions:CURSOR", _PROJECT),
    "copilot": _BuiltIn("instructions:COPILOT", _PROJECT),
    "agents-md": _BuiltIn("instructions:AGENTS_MD", _PROJECT),
    "claude-ai": _BuiltIn("claude_ai:FORMAT", [Shape.FOLDER, Shape.JSON, *_REPLY]),
    "qwen-code": _BuiltIn("qwen_code:FORMAT", _ANY_FOLDER),
    "serena": _BuiltIn("serena:FORMAT", _ANY_FOLDER),
    "markdown": _BuiltIn("markdown:FORMAT", [*_ANY_FOLDER, Shape.MARKDOWN]),
    "memory-tool": _BuiltIn("memory_tool:FORMAT", [Shape.FOLDER]),
    "claude-code": _BuiltIn("claude_code:FORMAT", [*_ANY_FOLDER, Shape.MARKDOWN]),
    "chatgpt": _BuiltIn("chatgpt:FORMAT", [Shape.FOLDER, Shape.JSON, *_REPLY]),
    "gemini": _BuiltIn("chats:GEMINI", _REPLY),
    "grok": _BuiltIn("chats:GROK", _REPLY),
    "perplexity": _BuiltIn("chats:PERPLEXITY", _REPLY),
    "text": _BuiltIn("chats:TEXT", [Shape.JSON, *_REPLY]),
    "html": _BuiltIn("html:FORMAT", []),
}
_INSTRUCTIONS = [name for name, one in BUILT_IN.items() if one.instance.startswith("instructions:")]
WITH_A_BLOCK = ("codex", "openclaw", *reversed(_INSTRUCTIONS))  # AGENTS.md is the likeliest.


@cache
def registry() -> Mapping[str, Format]:
    """Return every format by name. This imports them all, which `find` and `detect` do not."""
    return {**_added(), **{name: built_in.load() for name, built_in in BUILT_IN.items()}}


@cache
def _added() -> Mapping[str, Format]:
    if not any(map(_may_add_formats, sys.path)):
        return {}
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
    return added


def _may_add_formats(place: str) -> bool:
    """Whether a package in a folder names the group. `importlib.metadata` is slow to import."""
    try:
        packages = [name for name in os.listdir(place or ".") if name.lower().endswith("-info")]
    except OSError:
        return os.path.exists(place)  # It may be a zip.
    for package in packages:
        with (
            suppress(OSError),
            open(os.path.join(place, package, "entry_points.txt"), "rb") as file,
        ):
            if ENTRY_POINT_GROUP.encode() in file.read():
                return True
    return False


def find(name: str) -> Format | None:
    return BUILT_IN[name].load() if name in BUILT_IN else _added().get(name)


def detect(source: Source) -> Format | None:
    possible = _with_shape(_shape_of(source))
    format = next((format for format in possible if format.detect(source)), None)
    if format and format.name in _INSTRUCTIONS and not source.named_file:
        # People keep instruction files in their vaults, where those are a few notes among many.
        notes = BUILT_IN["markdown"].load()
        return notes if notes.detect(source) else format
    return format


def all_in(source: Source) -> list[Format]:
    """Return each format that a source has. A folder may have instruction files and notes."""
    main = detect(source) or guess(source)
    if not main or source.named_file or main.name not in (*_INSTRUCTIONS, "markdown"):
        return [main] if main else []
    found = [one for name in _INSTRUCTIONS if (one := BUILT_IN[name].load()).detect(source)]
    notes = BUILT_IN["markdown"].load()
    return [*found, notes] if main is notes or notes.may_be(source) else found


def guess(source: Source) -> Format | None:
    """Return the format that a folder may be in, though none has detected it."""
    possible = () if source.named_file else _with_shape(_shape_of(source))
    return next((format for format in possible if format.may_be(source)), None)


def _with_shape(shape: Shape) -> Iterator[Format]:
    """Added formats come first, or `text` would claim their files."""
    yield from (format for format in _added().values() if shape in format.shapes)
    yield from (built_in.load() for built_in in BUILT_IN.values() if shape in built_in.shapes)


def _shape_of(source: Source) -> Shape:
    if source.named_file is None:
        children = source.children()
        is_repository = ".git" in children or ".git/" in children
        is_indexed = INDEX in children and not is_repository
        return Shape.INDEXED_FOLDER if is_indexed else Shape.FOLDER
    name, head = source.named_file.lower(), source.head().lstrip()
    if head.startswith("SQLite format") or name.endswith(".db"):
        return Shape.DATABASE
    if source.json_head() or name.endswith(".jsonl"):
        return Shape.JSON
    is_markdown = name.endswith((".md", ".mdc", "rules")) or head.startswith(("#", "---"))
    return Shape.MARKDOWN if is_markdown else Shape.TEXT


def _can_be(format: Format, use: Use) -> bool:
    can_be = {"read": format.can_read, "written": format.can_write, "prompted": format.has_prompt}
    return can_be[use]


def choices(use: Use) -> list[str]:
    return sorted(name for name, format in registry().items() if _can_be(format, use))


def named(name: str, use: Use) -> Format:
    """Return the format that a person named, or raise `UsageError` with a suggestion."""
    format = find(name.lower())
    if format and _can_be(format, use):
        return format
    known = choices(use)
    listed = f"Choose from: {', '.join(known)}."
    if format:
        fault = "is not a chat product" if use == "prompted" else f"cannot be {use}"
        raise UsageError(f"{name} {fault}. {listed}")
    advice = did_you_mean(name, known) or listed
    raise UsageError(f"There is no format named {name}. {advice}")
