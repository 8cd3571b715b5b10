"""Where Claude Code keeps its settings and its auto memory."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from memport.errors import TargetError
from memport.machine import Machine, projects
from memport.machine.settings import read_settings

_MANAGED = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": r"C:\Program Files\ClaudeCode",
}
_CWD = rb'"cwd": ?("(?:[^"\\]|\\.)*")'
# A rules folder, ignored by git, that points to memory for which the index has no room.
OVERFLOW_RULES = ".claude/rules/memport-local/"
OVERFLOW_RULE = OVERFLOW_RULES + "memory.md"


def config_folder(machine: Machine) -> Path:
    return machine.absolute(
        machine.environment.get("CLAUDE_CONFIG_DIR") or machine.home / ".claude"
    )


def managed_folder(machine: Machine) -> Path:
    """Return the folder in which an organisation keeps its settings for all users."""
    default = _MANAGED.get(sys.platform, "/etc/claude-code")
    return Path(machine.environment.get("MEMPORT_MANAGED_DIR") or default)


def setting(machine: Machine, name: str, folder: Path) -> Any:
    """Return the value of a setting, as a session that is started in a folder sees it."""
    files = (
        managed_folder(machine) / "managed-settings.json",
        machine.git.main_checkout(folder) / ".claude/settings.local.json",
        machine.git.project_root(folder) / ".claude/settings.local.json",
        folder / ".claude/settings.local.json",
        folder / ".claude/settings.json",
        config_folder(machine) / "settings.json",
    )
    every = (read_settings(file) for file in dict.fromkeys(files))
    return next((settings[name] for settings in every if name in settings), None)


def user_setting(machine: Machine, name: str) -> Any:
    return read_settings(config_folder(machine) / "settings.json").get(name)


def memory_folder(machine: Machine, folder: Path) -> Path:
    """Return the auto memory folder of a session that is started in a folder."""
    chosen = setting(machine, "autoMemoryDirectory", folder)
    if isinstance(chosen, str) and chosen.rstrip("/") not in ("", "~") and "\0" not in chosen:
        path = machine.home / chosen[2:] if chosen.startswith("~/") else Path(chosen)
        if path.is_absolute():
            return Path(os.path.normpath(path))
    return default_memory_folder(machine, machine.git.main_checkout(folder))


def default_memory_folder(machine: Machine, root: Path) -> Path:
    """Return the auto memory folder that a project has unless a setting moves it."""
    name = machine.environment.get("CLAUDE_CODE_PROJECT_DIR_NAME", "")
    has_own_config = machine.environment.get("CLAUDE_CONFIG_DIR")
    if not (has_own_config and re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name)):
        name = projects.encode(str(root))
    return config_folder(machine) / "projects" / name / "memory"


def is_memory_off(machine: Machine, folder: Path) -> bool:
    switch = machine.environment.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY")
    if switch:
        return switch.lower() not in ("0", "false")
    return setting(machine, "autoMemoryEnabled", folder) is False


def loads_both_files(machine: Machine) -> bool:
    """Whether the user has told the client to load AGENTS.md beside CLAUDE.md."""
    with suppress(TargetError):
        return "'claude-md-and-agents-md'" in str(user_setting(machine, "pluginConfigs"))
    return False


def state_file(machine: Machine) -> Path:
    has_own_config = machine.environment.get("CLAUDE_CONFIG_DIR")
    return (config_folder(machine) if has_own_config else machine.home) / ".claude.json"


def listed_projects(machine: Machine) -> list[str]:
    """Return the folders that the client has been started in."""
    try:
        listed = read_settings(state_file(machine)).get("projects")
    except TargetError:
        return []
    return list(listed) if isinstance(listed, dict) else []


def project_folders(machine: Machine) -> dict[Path, str | None]:
    """Return each folder under `projects/`, with the path that encodes to its name, if known."""
    listed = {projects.encode(path): path for path in listed_projects(machine)}
    found = {}
    for folder in sorted((config_folder(machine) / "projects").glob("*/")):
        found[folder] = listed.get(folder.name) or next(_confirmed(folder), None)
    return found


def _confirmed(folder: Path) -> Iterator[str]:
    for path in _working_folders(folder):
        if projects.encode(path) == folder.name:
            yield path
    on_disk = list(_on_disk(Path(folder.anchor), folder.name))
    if len(on_disk) == 1:  # Two folders with one encoded name cannot be told apart.
        yield from on_disk


def folders_named(project_folder: Path) -> list[str]:
    """Return the folders on this machine whose paths encode to a name under `projects/`."""
    return list(_on_disk(Path(project_folder.anchor), project_folder.name))


def is_users_memory_folder(machine: Machine, folder: Path) -> bool:
    """Whether the user's own settings make a folder the auto memory of every project."""
    with suppress(TargetError):
        chosen = user_setting(machine, "autoMemoryDirectory")
        return (
            isinstance(chosen, str)
            and "\0" not in chosen
            and machine.real(machine.expand_home(chosen)) == folder
        )
    return False


def with_same_name(root: Path) -> list[str]:
    """The folders on this machine that get the same store as a project, itself included."""
    return list(_on_disk(Path(root.anchor), projects.encode(str(root))))


def _working_folders(folder: Path) -> Iterator[str]:
    import json

    for transcript in folder.glob("*.jsonl"):
        try:
            with transcript.open("rb") as file:
                found = re.search(_CWD, file.read(2**18))
            if found:
                yield json.loads(found[1])
        except (OSError, ValueError):
            continue


def _on_disk(parent: Path, name: str) -> Iterator[str]:
    """Walk down only into folders whose encoded path starts the name."""
    try:
        children = [item.path for item in os.scandir(parent) if item.is_dir(follow_symlinks=False)]
    except OSError:
        return
    for child in children:
        if len(name) < 200 and len(child) > len(name):
            continue
        encoded = projects.encode(child)
        if encoded == name:
            yield child
        elif name.startswith(encoded + "-") or encoded[:200] == name[:200]:
            yield from _on_disk(Path(child), name)
