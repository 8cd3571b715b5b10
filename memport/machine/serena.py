"""Where Serena keeps its settings and its memories."""

import re
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from string import Template
from typing import Any

from memport import watch
from memport.machine import Machine
from memport.machine.settings import read_yaml_settings

FOLDER = ".serena"


def _home(machine: Machine) -> Path:
    chosen = machine.environment.get("SERENA_HOME", "").strip()
    return machine.absolute(chosen or machine.home / FOLDER)


def _settings(machine: Machine) -> dict[str, Any]:
    return read_yaml_settings(_home(machine) / "serena_config.yml")


def _strings(value: Any) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def user_memories(machine: Machine) -> Path:
    return _home(machine) / "memories/global"


def listed_projects(machine: Machine) -> list[str]:
    return _strings(_settings(machine).get("projects"))


def project_of(machine: Machine, folder: Path) -> Path:
    """Return the nearest folder that Serena has as a project, or else the repository."""
    root = machine.project_root(folder)
    within = takewhile(lambda up: up != root and up.is_relative_to(root), (folder, *folder.parents))
    return next((up for up in within if watch.exists(up / FOLDER / "project.yml")), root)


def project_memories(machine: Machine, project: Path) -> Path:
    """A project's own folder stays in use until the one that the settings name exists."""
    usual, chosen = project / FOLDER, _settings(machine).get("project_serena_folder_location")
    if not (chosen and isinstance(chosen, str)):
        return usual / "memories"
    spelled = Template(chosen).safe_substitute(projectDir=project, projectFolderName=project.name)
    folder = machine.absolute(spelled)
    return (folder if watch.exists(folder) or not watch.exists(usual) else usual) / "memories"


def hidden_names(machine: Machine, memories: Path) -> list[re.Pattern[str]]:
    """Return the patterns of the names that Serena neither lists nor reads from a folder."""
    own = (
        read_yaml_settings(memories.parent / one) for one in ("project.yml", "project.local.yml")
    )
    found = []
    for settings in (_settings(machine), *own):
        for spelled in _strings(settings.get("ignored_memory_patterns")):
            with suppress(re.error):
                found.append(re.compile(spelled))
    return found
