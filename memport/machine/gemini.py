"""Where Gemini CLI keeps its settings and its memory."""

import sys
from pathlib import Path

from memport.errors import TargetError
from memport.machine import Machine
from memport.machine.memo import remembered
from memport.machine.settings import read_settings
from memport.sources import is_safe_name

_SYSTEM = {
    "darwin": "/Library/Application Support/GeminiCli",
    "win32": r"C:\ProgramData\gemini-cli",
}


def _home(machine: Machine) -> Path:
    return machine.absolute(machine.environment.get("GEMINI_CLI_HOME") or machine.home)


@remembered
def user_folder(machine: Machine) -> Path:
    return _home(machine) / ".gemini"


def _settings_files(machine: Machine, folder: Path | None) -> list[Path]:
    """Return the settings files of a session, the one that wins first."""
    environment = machine.environment
    usual = Path(_SYSTEM.get(sys.platform, "/etc/gemini-cli"), "settings.json")
    system = machine.absolute(environment.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or usual)
    defaults = environment.get("GEMINI_CLI_SYSTEM_DEFAULTS_PATH")
    return [
        system,
        *([folder / ".gemini/settings.json"] if folder else []),
        user_folder(machine) / "settings.json",
        machine.absolute(defaults or system.parent / "system-defaults.json"),
    ]


def context_names(machine: Machine, folder: Path | None) -> list[str]:
    """Return the files that `context.fileName` adds to GEMINI.md, in a folder or for the user."""
    for file in _settings_files(machine, folder):
        context = read_settings(file, has_comments=True).get("context")
        if isinstance(context, dict) and "fileName" in context:
            value = context["fileName"]
            given = value if isinstance(value, list) else [value]
            names = (name.strip().removeprefix("./") for name in given if isinstance(name, str))
            # A project's settings could come from anyone, so they cannot name a file elsewhere.
            return list(filter(is_safe_name, names))
    return []


@remembered
def memory_folders(machine: Machine) -> dict[Path, str]:
    """Return each private memory folder, with the folder in which its sessions start."""
    found = {}
    # In the macOS sandbox, the client keeps its state in the second place.
    for state in (user_folder(machine), _home(machine) / ".cache/.gemini"):
        try:
            listed = read_settings(state / "projects.json").get("projects")
        except TargetError:
            continue
        for start, slug in listed.items() if isinstance(listed, dict) else ():
            if isinstance(slug, str) and is_safe_name(slug):
                found[state / "tmp" / slug / "memory"] = _as_spelled(machine, start)
    return found


def _as_spelled(machine: Machine, start: str) -> str:
    """On Windows, the client lists each folder in lower case."""
    return str(machine.folder_of(start) or start) if sys.platform == "win32" else start


def is_memory_folder(folder: Path) -> bool:
    return folder.match(".gemini/tmp/*/memory")
