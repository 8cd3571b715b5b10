"""Reading one source of a known format, together with what its ledger knows."""

import os
from dataclasses import replace
from pathlib import Path

from memport import formats
from memport.app.memory import SourceMemory
from memport.contract import Format, Store
from memport.contract.target import LEDGER
from memport.disk.snapshots import Snapshot
from memport.machine import Machine
from memport.merge import identity, ledger
from memport.model import Provenance, SourceInfo
from memport.sources import Reading, Source, open_path


def read_source(
    machine: Machine, format: Format, source: Source, place: str, store: Store | None = None
) -> SourceMemory:
    try:
        reading = format.read(source, machine)
    except RecursionError as error:
        raise source.error(None, "its indexes are nested too deeply", "Flatten them.") from error
    records = _records(source, reading) if format.can_merge and not format.is_lossless() else []
    is_snapshot = store is not None and not source.is_live
    info = SourceInfo(
        identity.source_id(machine, format.name, place),
        store.format if store else format.name,
        is_snapshot,
    )
    entries = []
    for n, (as_read, link) in enumerate(
        zip(reading.entries, ledger.link(records, reading.entries), strict=True)
    ):
        entry = ledger.restored(as_read, link)
        provenance = Provenance(info, n, as_read.origin.file, link.record.place if link else "")
        if store and store.user_level:
            entries.append(entry.but(scope="user", project=None, provenance=provenance))
        elif store and store.project and entry.scope == "project":
            entries.append(entry.but(project=store.project, provenance=provenance))
        else:
            entries.append(entry.but(provenance=provenance))
    return SourceMemory(format, source, info, reading, entries, store)


def _records(source: Source, reading: Reading) -> list[ledger.Record]:
    ledgers = (ledger.load(source, folder + LEDGER) for folder in reading.ledger_folders)
    return [record for found in ledgers for records in found.values() for record in records]


def read_store(
    machine: Machine, store: Store, *, encoding: str | None = None, keep_skipped: bool = False
) -> SourceMemory:
    """Read a live store."""
    is_here = store.project and os.path.isabs(store.project) and os.path.isdir(store.project)
    source = open_path(store.path, is_live=True).but(
        encoding=encoding,
        keep_skipped=keep_skipped,
        user_level=store.user_level,
        project=machine.git.project_root(Path(store.project or "")) if is_here else None,
    )
    format = formats.named(store.format, "read")
    return read_source(machine, format, source, os.path.realpath(store.path), store)


def read_snapshot(machine: Machine, snapshot: Snapshot) -> list[SourceMemory]:
    """Read each store that a snapshot holds."""
    found = []
    for saved in snapshot.stores:
        format, saved_as = formats.find(saved.format), formats.find(saved.read_as)
        if not (format and saved_as and saved_as.can_read):
            cause = f"it holds a {saved.format} store"
            raise snapshot.source.error(None, cause, "Upgrade memport to read it.")
        store = Store(
            saved.format, Path(saved.path or ""), saved.project, saved.user_level, saved.agent
        )
        place = f"{snapshot.source.root} {saved.folder}"
        memory = read_source(machine, saved_as, snapshot.open(saved), place, store)
        found.append(replace(memory, format=format))
    return found
