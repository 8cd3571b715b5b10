"""Claude.ai's account export, single or split. Chats and account details are never opened."""

import re
from collections.abc import Iterator
from typing import Any

from memport.errors import NoMemoryError
from memport.formats.claude_ai import files
from memport.formats.claude_ai.files import NAME
from memport.model import Entry, Origin, count
from memport.sources import Source
from memport.text import chat
from memport.text.checked import checked

_MEMORY_KEYS = ('"conversations_memory"', '"project_memories"', '"memory_files"')
_PROJECT_KEYS = ('"prompt_template"', '"is_starter_project"')
_OTHER_KEYS = ('"chat_messages"', '"verified_phone_number"', '"export_url"', '"account_uuid"')
_FETCH = (
    "Use Export memory under Settings > Your Claude > Memory, "
    "or name memories-000.zip from an account export."
)


def _candidates(source: Source) -> list[str]:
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


def _holding(source: Source, keys: tuple[str, ...]) -> list[str]:
    return [
        name for name in _candidates(source) if any(key in source.json_head(name) for key in keys)
    ]


def detect(source: Source) -> bool:
    if source.named_file:
        head = source.json_head()
        return any(
            re.search(rf"(?<!\\){key}\s*:", head)
            for key in _MEMORY_KEYS + _PROJECT_KEYS + _OTHER_KEYS
        )
    return bool(_holding(source, _MEMORY_KEYS + _PROJECT_KEYS)) or source.has("users.json") or (
        '"chat_messages"' in source.json_head("conversations.json")
    )  # fmt: skip


def read(source: Source) -> list[Entry]:
    source.holds_chats = True
    if '"export_url"' in source.json_head():
        raise NoMemoryError(
            f"{source.label}: this is the list of a Claude.ai export, and holds no memory. While "
            "signed in, open its links to memories-000.zip and projects-000.zip, and name both."
        )
    entries = [
        entry for name in _holding(source, _PROJECT_KEYS) for entry in _projects(source, name)
    ]
    memories = [
        entry for name in _holding(source, _MEMORY_KEYS) for entry in _memories(source, name)
    ]
    if not memories and not entries and not source.project_names:
        raise NoMemoryError(
            f"{source.label}: this part of a Claude.ai export holds no memory. {_FETCH}"
        )
    return memories + entries


def _listed(source: Source, name: str) -> list[Any]:
    data = source.json(name)
    return data if isinstance(data, list) else [data]


def _projects(source: Source, name: str) -> Iterator[Entry]:
    from memport.formats.claude_ai.shapes import Project

    documents = 0
    for project in checked(list[Project], _listed(source, name), source, name):
        if project.get("is_starter_project"):
            continue
        title = project.get("name") or project.get("uuid") or None
        if title and "uuid" in project:
            source.project_names[project["uuid"]] = title
        documents += len(project.get("docs") or ())
        shared = Entry("", project=title, origin=Origin(NAME, name))
        if text := (project.get("description") or "").strip():
            yield shared.but(text=text, topic=("Project description",))
        if text := (project.get("prompt_template") or "").strip():
            yield shared.but(text=text, kind="instruction", title="Project instructions")
    if documents:
        message = f"{count(documents, 'project knowledge document')} left out: they are not memory"
        source.note("not-memory", message, name)


def _memories(source: Source, name: str) -> Iterator[Entry]:
    from memport.formats.claude_ai.shapes import Memories

    for account in checked(list[Memories], _listed(source, name), source, name):
        found = [
            files.File(file["path"].lstrip("/"), file["content"].replace("\r\n", "\n"), name, None)
            for file in account.get("memory_files") or ()
        ]
        source.project_names.update(files.project_names(found) | source.project_names)
        yield from files.read(source, found, source.project_names)
        summary = account.get("conversations_memory")
        yield from chat.scan(source, name, NAME, summary or "")
        for project, text in (account.get("project_memories") or {}).items():
            for entry in chat.scan(source, name, NAME, text or ""):
                yield entry.but(scope="project", project=project, personal=False)
        if summary and found:
            message = "holds both the old summary and the files made from it, so facts may repeat"
            source.note("repeats", message, name)
