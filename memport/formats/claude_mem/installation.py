"""What claude-mem holds on this machine, where it keeps that, and where its worker listens."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from memport.contract import SourceError, TargetError
from memport.formats.claude_mem.rows import Row
from memport.machine import Machine
from memport.machine.settings import read_settings
from memport.sources import open_file

DATABASE = "claude-mem.db"


class Live(NamedTuple):
    """claude-mem's rows, and how many of each kind a session starts with.

    By default nothing is known, so no place counts as free.
    """

    observations: Sequence[Row] = ()
    summaries: Sequence[Row] = ()
    places: int = 0
    summary_places: int = 0


def _setting(machine: Machine, folder: Path, name: str) -> Any:
    settings = read_settings(folder / "settings.json")
    nested = settings.get("env")
    places = (machine.environment, settings, nested if isinstance(nested, dict) else {})
    return next(filter(None, (place.get(name) for place in places)), None)


def data_folder(machine: Machine) -> Path:
    default = machine.home / ".claude-mem"
    chosen = _setting(machine, default, "CLAUDE_MEM_DATA_DIR") or default
    return machine.absolute(machine.expand_home(str(chosen)))


def _number(machine: Machine, name: str, default: int) -> int:
    value = str(_setting(machine, data_folder(machine), name))
    return int(value) if value.isdecimal() else default


def address(machine: Machine) -> str:
    # By default each account has its own port, and Windows counts as 77.
    default = 37700 + getattr(os, "getuid", lambda: 77)() % 100
    return f"http://127.0.0.1:{_number(machine, 'CLAUDE_MEM_WORKER_PORT', default)}/api"


def live(machine: Machine) -> Live:
    from memport.formats.claude_mem import database

    try:
        path = data_folder(machine) / DATABASE
        tables = database.tables(open_file(path), path.name) if path.is_file() else [[], []]
        places = _number(machine, "CLAUDE_MEM_CONTEXT_OBSERVATIONS", 50)
        return Live(
            tables[0], tables[1], places, _number(machine, "CLAUDE_MEM_CONTEXT_SESSION_COUNT", 10)
        )
    except (SourceError, TargetError):
        return Live()
