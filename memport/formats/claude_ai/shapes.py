"""These types serve to check the parts of Claude.ai's account export that hold memory."""

from typing import Any, TypedDict


class MemoryFile(TypedDict):
    path: str
    content: str


class Memories(TypedDict, total=False):
    conversations_memory: str | None
    project_memories: dict[str, str | None] | None
    memory_files: list[MemoryFile] | None


class Project(TypedDict, total=False):
    uuid: str
    name: str | None
    description: str | None
    is_starter_project: bool | None
    prompt_template: str | None
    docs: list[Any] | None
