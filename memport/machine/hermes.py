"""Where Hermes Agent keeps its memory, and how much of it."""

import os
import sys
from pathlib import Path
from typing import Any, NamedTuple

from memport.errors import TargetError
from memport.machine import Machine
from memport.sources import Reader, Source, open_folder

FOLDER, MEMORY, USER = "memories/", "MEMORY.md", "USER.md"
CONFIG, LOCK = "config.yaml", ".lock"
FILES = (USER, MEMORY)
_SIGNS_OF_A_HOME = (CONFIG, "state.db", "SOUL.md")


class Profile(NamedTuple):
    name: str | None  # It is None for the default profile.
    folder: Path  # It is `memories/` in the profile's home.

    @property
    def label(self) -> str | None:
        return self.name and f"profile {self.name}"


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


def profiles(machine: Machine) -> list[Profile]:
    root = _root(machine)
    homes = (one for one in open_folder(root, is_live=True).children("profiles/") if one[-1] == "/")
    named = [Profile(home[:-1], root / "profiles" / home / FOLDER) for home in homes]
    return [*named, Profile(None, root / FOLDER)]


def active_profile(machine: Machine) -> Profile:
    """Return the profile that `hermes` starts with."""
    named, root = _named_home(machine), _root(machine)
    if named != root:
        return Profile(named.name, named / FOLDER)
    name = open_folder(root, is_live=True).head("active_profile").strip().lower()
    every = profiles(machine) if name else ()
    return next((one for one in every if one.name == name), Profile(None, root / FOLDER))


def folder_at(machine: Machine, path: Path) -> Path:
    """Return the store that a path means: that folder, its home or one of its files."""
    if path.name in FILES:
        return path.parent
    if f"{path.name}/" == FOLDER:
        return path
    is_home = (path / FOLDER).is_dir() or (path / CONFIG).is_file()
    is_home = is_home or any(one.folder == path / FOLDER for one in profiles(machine))
    return path / FOLDER if is_home else path


def folder_in(source: Source) -> str:
    """Return `memories/` if the source is a home, and "" if it is that folder."""
    is_home = not source.named_file and f"{source.folder_name}/" != FOLDER
    return FOLDER if is_home and {FOLDER, CONFIG} & set(source.children()) else ""


def files_in(source: Source) -> list[str]:
    every = [source.named_file] if source.named_file else [folder_in(source) + n for n in FILES]
    return list(filter(source.has, every))


def is_in_a_home(folder: Path) -> bool:
    return f"{folder.name}/" == FOLDER and any(
        os.path.exists(folder.parent / sign) for sign in _SIGNS_OF_A_HOME
    )


def settings(machine: Machine, folder: Path | None) -> dict[str, FileSettings]:
    """Return the settings of each file in a folder. One in no home gets the active profile's."""
    if not (folder and is_in_a_home(folder)):
        folder = active_profile(machine).folder
    chosen = _memory_section(folder.parent)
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
