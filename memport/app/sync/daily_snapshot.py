"""A snapshot is taken before the first removal of each day."""

import os
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

import orjson

from memport.app.read import read
from memport.app.scan import read_every_store
from memport.app.sync import record
from memport.app.sync.guard import Removal
from memport.disk import snapshot_signs
from memport.errors import NoMemoryError
from memport.machine import Machine

_FILE = "snapshots.json"


def save_before_removing(machine: Machine, removals: Sequence[Removal]) -> None:
    """Save every live store, and any other place that loses entries, unless that was done today."""
    if not removals:
        return
    from memport.app.backup.run import save

    today, saved = date.today().isoformat(), list[str]()
    with suppress(OSError, ValueError, KeyError, TypeError):
        saved = orjson.loads(record.state_file(machine, _FILE).read_bytes())[today]
    places = {
        os.path.realpath(one.place or one.store): one.store
        for one in removals
        if os.path.exists(one.store)
    }
    if places.keys() <= set(saved):
        return
    found, notices = read_every_store(machine, None)
    live = {one.info.place for one in found}
    if others := [places[one] for one in sorted(places.keys() - live)]:
        memory = read(*others, allow_empty=True, machine=machine)
        found += [one for one in memory.sources if one.entries]
    with suppress(NoMemoryError):
        save(machine, snapshot_signs.default_folder(machine), found, notices, has_every_store=True)
    record.save_state(machine, _FILE, {today: sorted({*saved, *live, *places})})
