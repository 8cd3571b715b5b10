"""Where claude-mem keeps its database on this machine, and where its worker listens."""

import os
from pathlib import Path
from typing import Any

from memport.machine import Machine
from memport.machine.settings import read_settings

DATABASE = "claude-mem.db"


def _setting(machine: Machine, folder: Path, name: str) -> Any:
    settings = read_settings(folder / "settings.json")
    nested = settings.get("env")
    places = (machine.environment, settings, nested if isinstance(nested, dict) else {})
    return next(filter(None, (place.get(name) for place in places)), None)


def data_folder(machine: Machine) -> Path:
    default = machine.home / ".claude-mem"
    chosen = _setting(machine, default, "CLAUDE_MEM_DATA_DIR") or default
    return machine.absolute(machine.expand_home(str(chosen)))


def import_address(machine: Machine) -> str:
    port = str(_setting(machine, data_folder(machine), "CLAUDE_MEM_WORKER_PORT"))
    if not port.isdecimal():  # By default each account has its own, and Windows counts as 77.
        port = str(37700 + getattr(os, "getuid", lambda: 77)() % 100)
    return f"http://127.0.0.1:{port}/api/import"
