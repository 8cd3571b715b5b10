"""This module tells Claude.ai's exports, memory files and summaries from other sources."""

import re

from memport.layouts.folder import INDEX
from memport.patterns import pattern
from memport.sources import Source
from memport.text import frontmatter

NAME = "claude-ai"
_PATH = r"/?(?:profile|preferences|(?:topics|areas|people|projects)/[^\n`*]+?)\.md"
PATH_HEADING = pattern(
    rf"(?m)^(?:#+ |=== |\*\*)?(?:\d+\. |File: )?[`*]*({_PATH})[`*]*(?: ===|:| \(.*\))?[ \t]*$"
)
MEMORY_KEYS = ('"conversations_memory"', '"project_memories"', '"memory_files"')
PROJECT_KEYS = ('"prompt_template"', '"is_starter_project"')
_OTHER_KEYS = ('"chat_messages"', '"verified_phone_number"', '"export_url"', '"account_uuid"')
_FILES = {"profile.md", "preferences.md"}
FOLDERS = {"topics/", "areas/", "people/", "projects/"}
_LEGACY = pattern(
    r"(?im)^\W{0,4}(?:work context|personal context|top of mind|purpose & context"
    r"|viewed memory edits|usermemories)\W{0,4}$"
)


def _is_memory_folder(source: Source) -> bool:
    """Whether a folder is laid out as the Export memory zip is."""
    children = (
        set() if source.named_file else {name for name in source.children() if name[0] != "."}
    )
    if not children & (_FILES | FOLDERS):
        return False
    if source.folder_name.startswith("claude-memory") or children >= _FILES:
        return True
    if not children <= _FILES | FOLDERS:
        return False
    inner = (folder + name for folder in children & FOLDERS for name in source.children(folder)[:3])
    return any(is_memory_file(source.head(name)) for name in [*children & _FILES, *inner])


def is_memory_file(text: str) -> bool:
    fields, body, _ = frontmatter.split(text)
    if "type" in fields or "metadata" in fields:
        return False  # These keys mark a note of Claude Code.
    return {"name", "description"} <= fields.keys() or (bool(fields) and "[stated]" in body)


def detect(source: Source) -> bool:
    if is_account_export(source) or _is_memory_folder(source):
        return True
    head = "" if source.json_head() or source.named_file == INDEX else source.head()
    if frontmatter.split(head).fields:
        return is_memory_file(head) or len(_LEGACY.findall(head)) > 1
    is_dump = ".md" in head and PATH_HEADING.search(head)
    return bool(is_dump or holds_memories(head) or _LEGACY.search(head[:4000]))


def _candidates(source: Source) -> list[str]:
    """Return the JSON files that may hold memory or projects, going by their names."""
    if source.named_file:
        return [source.named_file]
    inner = [
        folder + name for folder in ("memories/", "projects/") for name in source.children(folder)
    ]
    is_inner = source.folder_name in ("memories", "projects")
    named = [
        name for name in source.children() if is_inner or name.startswith(("memories", "projects"))
    ]
    return [name for name in named + inner if name.endswith(".json")]


def files_with(source: Source, keys: tuple[str, ...]) -> list[str]:
    return [
        name for name in _candidates(source) if any(key in source.json_head(name) for key in keys)
    ]


def is_account_export(source: Source) -> bool:
    if source.named_file:
        head = source.json_head()
        return any(
            key in head and re.search(rf"(?<!\\){key}\s*:", head)
            for key in MEMORY_KEYS + PROJECT_KEYS + _OTHER_KEYS
        )
    if files_with(source, MEMORY_KEYS + PROJECT_KEYS) or source.has("users.json"):
        return True
    return '"chat_messages"' in source.json_head("conversations.json")


def holds_memories(json: str) -> bool:
    """Whether some JSON is the part of an account export that holds memory."""
    return any(key in json for key in MEMORY_KEYS)
