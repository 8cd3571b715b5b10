"""Where Hermes Agent keeps its memory, and how much of it."""

import os
import sys
from pathlib import Path
from typing import Any, NamedTuple

from memport.errors import TargetError
from memport.machine import Machine
from memport.sources import Reader, open_folder

FOLDER, MEMORY, USER = "memories/", "MEMORY.md", "USER.md"
CONFIG, LOCK = "config.yaml", ".lock"
DEFAULT_PROFILE = "default"
_SIGNS_OF_A_HOME = (CONFIG, "state.db", "SOUL.md")


class FileSettings(NamedTuple):
    limit: int  # It counts characters, the separators too.
    limit_key: str
    switch: str
    is_on: bool = True


_DEFAULTS = {
    USER: FileSettings(1375, "user_char_limit", "user_profile_enabled"),
    MEMORY: FileSettings(2200, "memory_char_limit", "memory_enabled"),
}


def _named_home(machine: Machine) -> Path:
    if named := machine.environment.get("HERMES_HOME", "").strip():
        return machine.absolute(named)
    if sys.platform == "win32":
        local = machine.environment.get("LOCALAPPDATA") or machine.home / "AppData/Local"
        return Path(local, "hermes")
    return machine.home / ".hermes"


def _root(machine: Machine) -> Path:
    named = _named_home(machine)
    return named.parent.parent if named.parent.name == "profiles" else named


def homes(machine: Machine) -> dict[str, Path]:
    """Return the home of each profile, by its name."""
    root = _root(machine)
    folders = open_folder(root, is_live=True).children("profiles/")
    named = {name[:-1]: root / "profiles" / name for name in folders if name.endswith("/")}
    return named | {DEFAULT_PROFILE: root}


def active_profile(machine: Machine) -> tuple[str, Path]:
    """Return the name and the home of the profile that `hermes` starts with."""
    named, root = _named_home(machine), _root(machine)
    if named != root:
        return named.name, named
    name = open_folder(root, is_live=True).head("active_profile").strip().lower()
    every = homes(machine) if name else {}
    return (name, every[name]) if name in every else (DEFAULT_PROFILE, root)


def is_in_a_home(folder: Path) -> bool:
    return f"{folder.name}/" == FOLDER and any(
        os.path.exists(folder.parent / sign) for sign in _SIGNS_OF_A_HOME
    )


def settings(machine: Machine, folder: Path | None) -> dict[str, FileSettings]:
    """Return the settings of each file in a folder. One in no home gets the active profile's."""
    home = folder.parent if folder and is_in_a_home(folder) else active_profile(machine)[1]
    chosen = _memory_section(home)
    return {
        name: usual._replace(
            limit=limit if isinstance(limit := chosen.get(usual.limit_key), int) else usual.limit,
            is_on=chosen.get(usual.switch) is not False,
        )
        for name, usual in _DEFAULTS.items()
    }


def _memory_section(home: Path) -> dict[str, Any]:
    source = open_folder(home, is_live=True)
    if not source.has(CONFIG):
        return {}
    import yaml

    try:
        config = yaml.safe_load(Reader(source).text(CONFIG))
    except yaml.YAMLError as error:
        advice = "Mend it first: it says how much Hermes holds."
        raise TargetError(f"{source.where(CONFIG)}: not valid YAML. {advice}") from error
    section = config.get("memory") if isinstance(config, dict) else None
    return section if isinstance(section, dict) else {}
