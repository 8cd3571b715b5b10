"""Where Basic Memory keeps the notes of each of its projects."""

from pathlib import Path

from memport.machine import Machine
from memport.machine.settings import read_settings


def _settings_folder(machine: Machine) -> Path:
    if chosen := machine.environment.get("BASIC_MEMORY_CONFIG_DIR"):
        return machine.absolute(machine.expand_home(chosen))
    if chosen := machine.environment.get("XDG_CONFIG_HOME"):
        return machine.absolute(chosen) / "basic-memory"
    return machine.home / ".basic-memory"


def folders(machine: Machine) -> dict[str, Path]:
    """Return the folder of each project by its name, the default project first."""
    settings = read_settings(_settings_folder(machine) / "config.json")
    listed = settings.get("projects")
    if not (listed and isinstance(listed, dict)):
        listed = {"main": machine.environment.get("BASIC_MEMORY_HOME") or "~/basic-memory"}
    found = {}
    for name in sorted(listed, key=lambda name: name != settings.get("default_project")):
        # Earlier versions have the path alone. A project in the cloud has no absolute one.
        path = listed[name].get("path") if isinstance(listed[name], dict) else listed[name]
        if isinstance(path, str) and (folder := Path(machine.expand_home(path))).is_absolute():
            found[name] = folder
    return found
