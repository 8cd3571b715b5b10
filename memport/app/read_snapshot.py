"""This module reads the stores that a snapshot has saved."""

from dataclasses import replace
from pathlib import Path

from memport import formats
from memport.app.memory import SourceMemory
from memport.app.read_source import read_source
from memport.contract import Store
from memport.disk.snapshots import Snapshot, SnapshotStore
from memport.machine import Machine
from memport.merge.offer import version_of
from memport.merge.signature import Signer
from memport.model import Lineage, digest
from memport.notices import Code, Notice
from memport.sources import Source


def read_snapshot(machine: Machine, snapshot: Snapshot) -> list[SourceMemory]:
    """Read each store that a snapshot holds, with its entries as copies of the store's own."""
    stores = zip(snapshot.stores, read_stores(machine, snapshot), strict=True)
    return [as_copies(saved, memory) for saved, memory in stores]


def read_stores(machine: Machine, snapshot: Snapshot) -> list[SourceMemory]:
    """Read each store as its files stand. Before a merge, its entries need `as_copies`."""
    return [read_saved(machine, snapshot, one, snapshot.open(one)) for one in snapshot.stores]


def read_saved(
    machine: Machine, snapshot: Snapshot, saved: SnapshotStore, source: Source
) -> SourceMemory:
    """Read one store of a snapshot, whose files `source` has."""
    format, saved_as = formats.find(saved.format), formats.find(saved.read_as)
    if not (format and saved_as and saved_as.can_read):
        cause = f"it holds a {saved.format} store"
        raise snapshot.source.error(None, cause, "Upgrade memport to read it.")
    store = Store(
        saved.format, Path(saved.path or ""), saved.project, saved.user_level, saved.agent
    )
    ignored = {name for name, file in saved.files.items() if file.personal}
    name = f"{snapshot.source.root} {saved.folder}"
    memory = replace(read_source(machine, saved_as, source, name, store, ignored), format=format)
    return _marked_incomplete(memory) if saved.is_incomplete else memory


def _marked_incomplete(memory: SourceMemory) -> SourceMemory:
    """A reply that was saved as its entries alone no longer shows that it was cut off."""
    if not memory.reading.is_whole:
        return memory
    notice = Notice(Code.INCOMPLETE, "this snapshot is of a reply that was not whole")
    reading = replace(memory.reading, notices=[*memory.reading.notices, notice])
    return replace(memory, reading=reading)


def as_copies(saved: SnapshotStore, memory: SourceMemory, store_id: str = "") -> SourceMemory:
    """Return a saved store's entries as copies of those that the store itself had.

    `store_id` stands in where the snapshot does not know the store's id.
    """
    store_id = saved.source_ids[0] if saved.source_ids else store_id
    if not store_id:
        return memory
    signer = Signer("")
    entries = []
    for entry in memory.entries:
        assert entry.provenance
        version = version_of(entry, signer)
        before = entry.provenance.lineage or Lineage(
            digest(f"{store_id} {entry.provenance.position} {version}")[:12], store_id, ()
        )
        lineage = before._replace(hops=(*before.hops, (store_id, version)))
        entries.append(entry.but(provenance=entry.provenance._replace(lineage=lineage)))
    return replace(memory, entries=entries)
