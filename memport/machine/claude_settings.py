"""Which settings and environment variables a session of Claude Code has."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from memport.errors import TargetError
from memport.machine import Machine
from memport.machine.memo import remembered
from memport.machine.settings import read_settings

_MANAGED = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": r"C:\Program Files\ClaudeCode",
}
_CONFIG_DIR = "CLAUDE_CONFIG_DIR"


class Value(NamedTuple):
    """A setting or a variable, with the file that sets it. That is None for the environment."""

    value: Any = None
    file: Path | None = None


@remembered
def config_folder(machine: Machine) -> Path:
    """Return the user's folder. The settings in the first one may move the client to another."""
    named = machine.environment.get(_CONFIG_DIR)
    first = machine.absolute(named or machine.home / ".claude")
    with suppress(TargetError):
        files = [*managed_files(machine), first / "settings.json"]
        if moved := _variable_in(machine, _CONFIG_DIR, files).value:
            return machine.absolute(moved)
    return first


def managed_folder(machine: Machine) -> Path:
    """Return the folder in which an organisation keeps its settings for all users."""
    default = _MANAGED.get(sys.platform, "/etc/claude-code")
    return Path(machine.environment.get("MEMPORT_MANAGED_DIR") or default)


@remembered
def managed_files(machine: Machine) -> list[Path]:
    """Return an organisation's settings files, the one that wins first."""
    folder = managed_folder(machine)
    drop_ins = sorted(folder.glob("managed-settings.d/[!.]*.json"), reverse=True)
    return [*drop_ins, folder / "managed-settings.json"]


def _files(machine: Machine, folder: Path | None) -> Iterator[Path]:
    """Yield the settings files of a session, the one that wins first."""
    yield from managed_files(machine)
    if folder:
        roots = (machine.git.main_checkout(folder), machine.git.project_root(folder), folder)
        yield from (root / ".claude/settings.local.json" for root in dict.fromkeys(roots))
        yield folder / ".claude/settings.json"
    yield config_folder(machine) / "settings.json"


def setting(machine: Machine, name: str, folder: Path | None = None) -> Value:
    """Return a setting as a session in a folder sees it, or with none as every project has it."""
    for file in _files(machine, folder):
        if name in (settings := read_settings(file)):
            return Value(settings[name], file)
    return Value()


def user_setting(machine: Machine, name: str) -> Any:
    return read_settings(config_folder(machine) / "settings.json").get(name)


@remembered
def variable(machine: Machine, name: str, folder: Path | None = None) -> Value:
    """Return a variable as text. An `env` block in the settings wins over the environment.

    Give a folder only for a variable that the client lets a project's settings set.
    """
    return _variable_in(machine, name, list(_files(machine, folder)))


def _variable_in(machine: Machine, name: str, files: list[Path]) -> Value:
    blocks = [(file, read_settings(file).get("env")) for file in files]
    for file, block in [*blocks, (state_file(machine), state(machine).get("env"))]:
        if isinstance(block, dict) and name in block and "\0" not in str(block[name]):
            return Value(str(block[name]), file)
    return Value(machine.environment.get(name, ""))


def state_file(machine: Machine) -> Path:
    return machine.absolute(machine.environment.get(_CONFIG_DIR) or machine.home) / ".claude.json"


@remembered
def state(machine: Machine) -> dict[str, Any]:
    """Return what the client has noted for itself, or nothing if that cannot be read."""
    file = state_file(machine)
    try:
        status = os.stat(file)
    except OSError:
        return {}
    return _read_state(file, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=1)
def _read_state(file: Path, mtime: int, size: int) -> dict[str, Any]:
    """The file can have megabytes and is needed for every project, so each version is read once."""
    with suppress(TargetError):
        return read_settings(file)
    return {}
