"""This module finds a snapshot and tells it from other sources, which every run has to do."""

import os
from pathlib import Path

from memport.machine import Machine, PathLike
from memport.sources import Source

MANIFEST = "snapshot.json"
VERSION_KEY = "memport_snapshot"


def default_folder(machine: Machine) -> Path:
    return machine.data_home / "memport/snapshots"


def find(machine: Machine, name: PathLike) -> Path:
    """Return the path that a user means, which may be only the name of a snapshot."""
    path, in_default = machine.working_folder / name, default_folder(machine) / name
    is_name = not os.path.lexists(path) and os.path.exists(in_default / MANIFEST)
    return in_default if is_name else path


def is_snapshot(source: Source) -> bool:
    if source.named_file not in (None, MANIFEST):
        return False
    return VERSION_KEY in source.head(MANIFEST)[:100] or (
        source.has(MANIFEST) and "stores/" in source.children()
    )
