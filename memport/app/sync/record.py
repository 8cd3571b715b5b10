"""The record of the last sync: how each route fared, and a stamp of all that it depends on.

It lets a sync with nothing to do end before anything heavy is imported. Losing it loses no memory.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson

import memport
from memport import watch
from memport.machine import Machine


def routes_file(machine: Machine) -> Path:
    return machine.config_home / "memport" / "routes.toml"


def record_file(machine: Machine) -> Path:
    return machine.state_folder / "sync" / "record.json"


def load(machine: Machine) -> dict[str, Any]:
    """Return the record, or an empty one if it is damaged or another release wrote it."""
    with suppress(OSError, ValueError):
        record = orjson.loads(record_file(machine).read_bytes())
        if isinstance(record, dict) and record.get("release") == memport.__version__:
            return record
    return {}


def is_level(machine: Machine) -> bool:
    """Whether the last sync left nothing to do or to say, and nothing has changed since."""
    record = load(machine)
    return bool(record.get("is_level")) and watch.is_unchanged(
        record["stamps"], machine.environment
    )
