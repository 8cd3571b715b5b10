"""Where Qwen Code keeps its settings and its memory."""

import sys
from pathlib import Path
from typing import Any

from memport.machine import Machine, projects
from memport.machine.settings import read_settings

TEAM_MEMORY = ".qwen/team-memory"


def _home(machine: Machine) -> Path:
    return machine.absolute(machine.expand_home(machine.environment.get("QWEN_HOME") or "~/.qwen"))


def _setting(file: Path, section: str, key: str) -> Any:
    found = read_settings(file, has_comments=True).get(section)
    return found.get(key) if isinstance(found, dict) else None


def base_folder(machine: Machine, folder: Path | None = None) -> Path:
    """Return the folder that holds all the memory of a session that starts in a folder."""
    environment = machine.environment
    chosen = environment.get("QWEN_CODE_MEMORY_BASE_DIR") or environment.get("QWEN_RUNTIME_DIR")
    if chosen:
        return machine.absolute(machine.expand_home(chosen))
    start = folder or machine.working_folder
    for settings in filter(None, [folder and folder / ".qwen", _home(machine)]):
        chosen = _setting(settings / "settings.json", "advanced", "runtimeOutputDir")
        if chosen and isinstance(chosen, str):
            base = machine.absolute(start / machine.expand_home(chosen))
            # A project's settings could come from anyone, so they cannot name a folder elsewhere.
            if settings == _home(machine) or machine.real(base).is_relative_to(start):
                return base
    return _home(machine)


def user_memory(machine: Machine) -> Path:
    return base_folder(machine) / "memories"


def project_of(machine: Machine, folder: Path) -> Path:
    """Return the folder whose memory a session gets. Each worktree has its own."""
    scope = machine.environment.get("QWEN_CODE_MEMORY_PROJECT_SCOPE", "").strip().lower()
    is_by_folder = _is_local(machine) or scope == "workspace"
    return folder if is_by_folder else machine.git.project_root(folder)


def _is_local(machine: Machine) -> bool:
    return machine.environment.get("QWEN_CODE_MEMORY_LOCAL") == "1"


def project_memory(machine: Machine, folder: Path) -> Path:
    if _is_local(machine):
        return folder / ".qwen/memory"
    project = str(project_of(machine, folder))
    name = projects.dashed(project.lower() if sys.platform == "win32" else project)
    return base_folder(machine, folder) / "projects" / name / "memory"


def is_memory_folder(folder: Path) -> bool:
    usual = (".qwen/memories", ".qwen/memory", TEAM_MEMORY, ".qwen/projects/*/memory")
    return any(map(folder.match, usual))


def off_switch(machine: Machine, folder: Path) -> Path | None:
    """Return the settings file that switches memory off for a session in a folder."""
    for file in (folder / ".qwen/settings.json", _home(machine) / "settings.json"):
        if (is_on := _setting(file, "memory", "enableManagedAutoMemory")) is not None:
            return None if is_on else file
    return None
