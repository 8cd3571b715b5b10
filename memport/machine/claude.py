"""Where Claude Code keeps its auto memory, and whether it loads that."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from memport import watch
from memport.errors import TargetError
from memport.machine import Machine, projects
from memport.machine.claude_settings import (
    Value,
    config_folder,
    setting,
    state,
    user_setting,
    variable,
)
from memport.machine.memo import remembered

_CWD = rb'"cwd": ?("(?:[^"\\]|\\.)*")'
# A rules folder, ignored by git, that points to memory for which the index has no room.
OVERFLOW_RULES = ".claude/rules/memport-local/"
OVERFLOW_RULE = OVERFLOW_RULES + "memory.md"
_MEMORY_ROOT = "CLAUDE_CODE_REMOTE_MEMORY_DIR"
_MEMORY_FOLDER = "CLAUDE_COWORK_MEMORY_PATH_OVERRIDE"
_DISABLE = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"
_DISABLE_ALL_FILES = "CLAUDE_CODE_DISABLE_CLAUDE_MDS"
_REMOTE = "CLAUDE_CODE_REMOTE"
_CLOUD_BACKUPS = ".cloud-memory-backups"
_YES, _NO = ("1", "true", "yes", "on"), ("0", "false", "no", "off")


def memory_root(machine: Machine, folder: Path | None = None) -> Path:
    """Return the folder that holds `projects/` and `agent-memory/`."""
    with suppress(TargetError):
        if moved := variable(machine, _MEMORY_ROOT).value:
            return machine.absolute(Path(folder or "", moved))
    return config_folder(machine)


def memory_roots(machine: Machine) -> list[Path]:
    """Return that folder, and the usual one too if it has been moved away from there."""
    return list(dict.fromkeys([memory_root(machine), config_folder(machine)]))


def chosen_folder(machine: Machine, folder: Path | None) -> tuple[str, Path] | None:
    """Return the variable or setting that names the memory folder itself, and that folder.

    With no folder for the session, a project's own settings are left out.
    """
    forced = Path(variable(machine, _MEMORY_FOLDER).value)
    if forced.is_absolute():
        return _MEMORY_FOLDER, machine.absolute(forced)
    chosen = setting(machine, "autoMemoryDirectory", folder).value
    if isinstance(chosen, str) and chosen.rstrip("/") not in ("", "~") and "\0" not in chosen:
        path = machine.home / chosen[2:] if chosen.startswith("~/") else Path(chosen)
        if path.is_absolute():
            return "autoMemoryDirectory", machine.absolute(path)
    return None


def memory_folder(machine: Machine, folder: Path) -> Path:
    """Return the auto memory folder of a session that is started in a folder."""
    if chosen := chosen_folder(machine, folder):
        return chosen[1]
    return default_memory_folder(machine, machine.git.main_checkout(folder), folder)


def default_memory_folder(machine: Machine, root: Path, folder: Path | None = None) -> Path:
    """Return the auto memory folder that a project has unless a setting names another."""
    base, environment = memory_root(machine, folder), machine.environment
    name = environment.get("CLAUDE_CODE_PROJECT_DIR_NAME", "")
    has_own_config = environment.get("CLAUDE_CONFIG_DIR") and base == config_folder(machine)
    if not (has_own_config and re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name)):
        name = projects.encode(str(root))
    return base / "projects" / name / "memory"


def off_switch(machine: Machine, folder: Path) -> Value | None:
    """Return the name and the file of what switches auto memory off, if anything does."""
    disable = variable(machine, _DISABLE, folder)
    switches = {
        _DISABLE: disable,
        _DISABLE_ALL_FILES: variable(machine, _DISABLE_ALL_FILES, folder),
        "CLAUDE_CODE_SIMPLE": variable(machine, "CLAUDE_CODE_SIMPLE"),
        "CLAUDE_CODE_SAFE_MODE": variable(machine, "CLAUDE_CODE_SAFE_MODE"),
    }
    for name, switch in switches.items():
        if _word(switch.value) in _YES:
            return Value(name, switch.file)
    if _word(disable.value) in _NO:
        return None
    has_a_place = variable(machine, _MEMORY_ROOT).value or variable(machine, _MEMORY_FOLDER).value
    if _word(machine.environment.get(_REMOTE, "")) in _YES and not has_a_place:
        return Value(_REMOTE)
    enabled = setting(machine, "autoMemoryEnabled", folder)
    return Value("autoMemoryEnabled", enabled.file) if enabled.value is False else None


def _word(value: str) -> str:
    return value.strip().lower()


def cloud_backups(machine: Machine, folder: Path) -> Path | None:
    """Return the folder in which cloud memory has set local files aside, if it ever has.

    Only that folder's name is known, so it is looked for on the whole way down to the store.
    """
    if chosen_folder(machine, folder):
        return None  # Such a store always stays local.
    places = (up / _CLOUD_BACKUPS for up in memory_folder(machine, folder).parents[:3])
    return next((place for place in places if any(place.glob("*"))), None)


def loads_both_files(machine: Machine) -> bool:
    """Whether the user has told the client to load AGENTS.md beside CLAUDE.md."""
    with suppress(TargetError):
        return "'claude-md-and-agents-md'" in str(user_setting(machine, "pluginConfigs"))
    return False


def listed_projects(machine: Machine) -> list[str]:
    """Return the folders that the client has been started in."""
    listed = state(machine).get("projects")
    return list(listed) if isinstance(listed, dict) else []


@remembered
def project_folders(machine: Machine) -> dict[Path, str | None]:
    """Return each folder under `projects/`, with the path that encodes to its name, if known."""
    listed = {projects.encode(path): path for path in listed_projects(machine)}
    below = (projects_below(root / "projects", listed) for root in memory_roots(machine))
    return {folder: project for found in below for folder, project in found.items()}


def projects_below(parent: Path, listed: Mapping[str, str] = {}) -> dict[Path, str | None]:
    """Return the same for any folder of such names. `listed` has the paths that are known."""
    found, subfolders = {}, cache(_subfolders)  # Most projects lie in the same few folders.
    watch.folder(parent)
    for folder in sorted(parent.glob("*/")):
        found[folder] = listed.get(folder.name) or next(_confirmed(folder, subfolders), None)
        if found[folder] is None:
            _watch_for(folder, subfolders)
    return found


def _watch_for(folder: Path, subfolders: Callable[[str], list[tuple[str, str]]]) -> None:
    """Watch each place at which the unknown project of a folder could turn up."""

    def watched(parent: str) -> list[tuple[str, str]]:
        watch.names_like(parent, folder.name[len(projects.encode(parent)) : projects.LONGEST_NAME])
        return subfolders(parent)

    list(_on_disk(folder.anchor, folder.name, watched))


def _confirmed(folder: Path, subfolders: Callable[[str], list[tuple[str, str]]]) -> Iterator[str]:
    for path in _working_folders(folder):
        if os.path.normcase(projects.encode(path)) == os.path.normcase(folder.name):
            yield path
    on_disk = list(_on_disk(folder.anchor, folder.name, subfolders))
    if len(on_disk) == 1:  # Two folders with one encoded name cannot be told apart.
        yield from on_disk


def folders_named(project_folder: Path) -> list[str]:
    """Return the folders on this machine whose paths encode to a name under `projects/`."""
    return list(_on_disk(project_folder.anchor, project_folder.name))


def is_users_memory_folder(machine: Machine, folder: Path) -> bool:
    """Whether the user's own settings make a folder the auto memory of every project."""
    with suppress(TargetError):
        chosen = chosen_folder(machine, None)
        return chosen is not None and machine.real(chosen[1]) == folder
    return False


def with_same_name(root: Path) -> list[str]:
    """The folders on this machine that get the same store as a project, itself included."""
    return list(_on_disk(root.anchor, projects.encode(str(root))))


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


def _subfolders(parent: str) -> list[tuple[str, str]]:
    """Return the encoded name and the path of each folder in one."""
    try:
        children = [item.path for item in os.scandir(parent) if item.is_dir(follow_symlinks=False)]
    except OSError:
        return []
    return [(os.path.normcase(projects.encode(child)), child) for child in children]


def _on_disk(
    parent: str, name: str, subfolders: Callable[[str], list[tuple[str, str]]] = _subfolders
) -> Iterator[str]:
    """Walk down only into folders whose encoded path starts the name."""
    name = os.path.normcase(name)  # On Windows, a client may write it in lower case.
    for encoded, child in subfolders(parent):
        if encoded == name:
            yield child
        elif name.startswith(f"{encoded}-"[: projects.LONGEST_NAME]):
            yield from _on_disk(child, name, subfolders)
