"""This module reads Claude.ai's account export. Chats and account details are never opened."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from memport.errors import NoMemoryError
from memport.formats.claude_ai import files
from memport.formats.claude_ai.signs import MEMORY_KEYS, NAME, PROJECT_KEYS, files_with
from memport.model import Entry, Origin
from memport.notices import Code
from memport.phrases import count
from memport.sources import Reader, Reading, Source
from memport.text import chat
from memport.text.checked import checked

if TYPE_CHECKING:
    from memport.formats.claude_ai.shapes import Memories, Project

_FETCH = (
    "Use Export memory under Settings > Your Claude > Memory, "
    "or name memories-000.zip from an account export."
)


def read(source: Source) -> Reading:
    if '"export_url"' in source.json_head():
        raise NoMemoryError(
            f"{source.label}: this is the list of a Claude.ai export, and holds no memory. While "
            "signed in, open its links to memories-000.zip and projects-000.zip, and name both."
        )
    reader = Reader(source)
    entries: list[Entry] = []
    titles: dict[str, str] = {}
    for name in files_with(source, PROJECT_KEYS):
        projects = _projects(reader, name)
        titles |= {
            one["uuid"]: one.get("name") or one["uuid"] for one in projects if one.get("uuid")
        }
        entries += _project_entries(reader, name, projects)
    memories: list[Entry] = []
    for name in files_with(source, MEMORY_KEYS):
        found, titles = read_memories(reader, name, reader.json(name), titles)
        memories += found
    if not (entries or titles or files_with(source, MEMORY_KEYS)):
        raise NoMemoryError(
            f"{source.label}: this part of a Claude.ai export holds no memory. {_FETCH}"
        )
    return reader.finish(memories + entries, holds_chats=True, project_names=titles)


def read_memories(
    reader: Reader, name: str, data: Any, titles: dict[str, str]
) -> tuple[list[Entry], dict[str, str]]:
    """Read parsed `memories.json`. Return its entries, and `titles` with the projects it names."""
    from memport.formats.claude_ai.shapes import Memories

    entries: list[Entry] = []
    for account in checked(list[Memories], _listed(data), reader.source, name):
        found = _memory_files(name, account)
        titles = files.project_names(found) | titles
        entries += files.read(reader, found, titles)
        entries += _summaries(reader, name, account)
    return entries, titles


def _listed(data: Any) -> list[Any]:
    return data if isinstance(data, list) else [data]


def _projects(reader: Reader, name: str) -> list["Project"]:
    from memport.formats.claude_ai.shapes import Project

    every = checked(list[Project], _listed(reader.json(name)), reader.source, name)
    return [project for project in every if not project.get("is_starter_project")]


def _project_entries(reader: Reader, name: str, projects: list["Project"]) -> Iterator[Entry]:
    for project in projects:
        title = project.get("name") or project.get("uuid") or None
        shared = Entry("", project=title, origin=Origin(NAME, name))
        if text := (project.get("description") or "").strip():
            yield shared.but(text=text, topic=("Project description",))
        if text := (project.get("prompt_template") or "").strip():
            yield shared.but(text=text, kind="instruction", title="Project instructions")
    if documents := sum(len(project.get("docs") or ()) for project in projects):
        message = f"{count(documents, 'project knowledge document')} left out: they are not memory"
        reader.note(Code.NOT_MEMORY, message, name)


def _memory_files(name: str, account: "Memories") -> list[files.File]:
    return [
        files.File(file["path"].lstrip("/"), file["content"].replace("\r\n", "\n"), name, None)
        for file in account.get("memory_files") or ()
    ]


def _summaries(reader: Reader, name: str, account: "Memories") -> Iterator[Entry]:
    """Yield the entries of the older memory: one summary for the user, and one a project."""
    summary = account.get("conversations_memory")
    yield from chat.read_stored(reader, Origin(NAME, name), summary or "")
    for project, text in (account.get("project_memories") or {}).items():
        for entry in chat.read_stored(reader, Origin(NAME, name), text or ""):
            yield entry.but(scope="project", project=project, personal=False)
    if summary and account.get("memory_files"):
        message = "holds both the old summary and the files made from it, so facts may repeat"
        reader.note(Code.REPEATS, message, name)
