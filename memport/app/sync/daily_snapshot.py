"""A snapshot is taken before the first removal of each day."""

import os
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

import orjson

from memport.app import stores
from memport.app.sync import record
from memport.app.sync.guard import Removal
from memport.errors import NoMemoryError
from memport.formats import registry
from memport.machine import Machine

_FILE = "snapshots.json"


def save_before_removing(machine: Machine, removals: Sequence[Removal]) -> None:
    """Save every live store, and any other place that loses entries, unless that was done today."""
    if not removals:
        return
    from memport.app.backup import backup

    today, saved = date.today().isoformat(), list[str]()
    with suppress(OSError, ValueError, KeyError, TypeError):
        saved = orjson.loads(record.state_file(machine, _FILE).read_bytes())[today]
    places = {os.path.realpath(one.store) for one in removals if os.path.exists(one.store)}
    if places <= set(saved):
        return
    found = stores.find_all(machine, machine.working_folder, registry().values()).stores
    live = {os.path.realpath(store.path) for store in found}
    with suppress(NoMemoryError):
        if (places & live) - set(saved):
            backup(machine=machine)
            saved += live
    with suppress(NoMemoryError):
        if others := sorted(places - set(saved)):
            backup(*others, machine=machine)
            saved += others
    record.save_state(machine, _FILE, {today: saved})
