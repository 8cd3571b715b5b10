"""Where Copilot's memory tool in VS Code keeps the user's memory, and each repository's."""

import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from memport import watch
from memport.errors import TargetError
from memport.machine import Machine
from memport.machine.settings import read_settings
from memport.patterns import pattern

REPOSITORY = "repo"
_EDITIONS = ("Code", "Code - Insiders", "Code - OSS")
_SERVERS = (".vscode-server", ".vscode-server-insiders")
_MEMORIES = "memory-tool/memories"
_SPELLINGS = ("GitHub.copilot-chat", "github.copilot-chat")
_BEFORE_A_DRIVE = pattern(r"^/(?=[A-Za-z]:)")


def _user_folders(machine: Machine) -> list[Path]:
    """Return the folder of each edition that has been used here."""
    folders = [machine.config_home / edition / "User" for edition in _EDITIONS]
    folders += [machine.home / server / "data/User" for server in _SERVERS]
    return list(filter(watch.exists, folders))


def user_memories(machine: Machine) -> list[Path]:
    """Return each edition's folder for user memory. Those that exist come first."""
    inner = f"globalStorage/github.copilot-chat/{_MEMORIES}"
    folders = (user / inner for user in _user_folders(machine))
    return sorted(folders, key=lambda folder: not watch.exists(folder))


def repository_memories(machine: Machine, *, existing: bool) -> Iterator[tuple[Path, str]]:
    """Yield each workspace's folder for repository memory with its project, the newest first."""
    for storage in (user / "workspaceStorage" for user in _user_folders(machine)):
        watch.folder(storage)
        # A project that was deleted and made again has several, and only the newest is in use.
        for workspace in sorted(storage.glob("*/"), key=os.path.getmtime, reverse=True):
            folders = [workspace / name / _MEMORIES / REPOSITORY for name in _SPELLINGS]
            found = next(filter(watch.exists, folders), None)
            if found or not existing:
                yield found or folders[0], _project_of(workspace)


def _project_of(workspace: Path) -> str:
    """Return the path that a workspace was opened at, or else its address or its hash."""
    try:
        settings = read_settings(workspace / "workspace.json")
    except TargetError:
        return workspace.name
    address = str(settings.get("folder") or settings.get("workspace") or workspace.name)
    if not address.startswith("file:///"):
        return address
    return str(Path(_BEFORE_A_DRIVE.sub("", unquote(urlsplit(address).path))))


def _is_in(folder: Path | None, storage: str) -> bool:
    ending = f"{storage}/github.copilot-chat/{_MEMORIES}".lower()
    return folder is not None and Path(str(folder).lower()).match(ending)


def is_user_memory(folder: Path | None) -> bool:
    return _is_in(folder, "globalStorage")


def is_workspace_memory(folder: Path | None) -> bool:
    """Whether a folder holds the repository's memory beside the notes of single sessions."""
    return _is_in(folder, "workspaceStorage/*")


def is_repository_memory(folder: Path | None) -> bool:
    return folder is not None and folder.name == REPOSITORY and is_workspace_memory(folder.parent)
