"""This module works out what a snapshot would be without some text, for `restore` and `--purge`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from memport import limits
from memport.app.forget.erase import StoreErasure, erase
from memport.app.forget.find import is_in_file
from memport.app.memory import SourceMemory
from memport.app.read_snapshot import read_saved
from memport.contract import Destination, Reader, Source, Workspace
from memport.contract.changes import Changes
from memport.disk.files import checksum
from memport.disk.snapshots import Snapshot, SnapshotFile, SnapshotStore
from memport.formats import archive
from memport.machine import Machine
from memport.merge.identity import Identities
from memport.model import Entry
from memport.sources.bytes import BytesTree
from memport.text.wanted import Among, Wanted

_ARCHIVE = "archive.json"


class Cleared(NamedTuple):
    stores: list[tuple[SnapshotStore, SourceMemory]]  # Those that lack the text are as they were.
    gone: list[Entry]
    shortened: list[Entry]


def clear_snapshot(
    machine: Machine,
    snapshot: Snapshot,
    sources: Sequence[SourceMemory],
    wanted: Wanted,
    *,
    only_stores: bool = False,
) -> Cleared:
    """Return the stores without the text, in memory. `only_stores` leaves exports and pastes be."""
    stores = list(zip(snapshot.stores, sources, strict=True))
    wanted = Among(wanted, [entry for memory in sources for entry in memory.entries])
    erasures: dict[int, StoreErasure] = {}
    for number, (saved, memory) in enumerate(stores):
        if (only_stores and saved.path is None) or not _has(saved, memory, wanted):
            continue
        if saved.path is None or saved.read_as != saved.format:
            stores[number] = _as_archive(machine, snapshot, saved, memory, wanted)
            continue
        # The files are only planned, in a folder that does not exist.
        folder, changes = machine.state_folder / "nowhere" / str(number), Changes()
        workspace = Workspace(folder, changes)
        for name in saved.files:
            workspace.write(name, memory.source.data(name, limits.JSON_BYTES))
        read_again = partial(_read_files, machine, snapshot, saved)
        destination = Destination(folder, changes, machine)
        erasures[number] = StoreErasure(memory, list(saved.files), destination, read_again)
    erase(list(erasures.values()), wanted, Identities(machine).signer)
    for number, done in erasures.items():
        saved, source = stores[number][0], done.workspace.source
        files = {
            to: replace(file, sha256=checksum(source.data(to, limits.JSON_BYTES)) or "")
            for name, file in saved.files.items()
            if source.has(to := done.renamed.get(name, name))
        }
        saved = replace(saved, files=files, entries=len(done.after.entries))
        fresh = Workspace(done.workspace.root, done.workspace.changes)
        source = done.before.source.but(tree=fresh, prefix="")
        stores[number] = saved, _read_files(machine, snapshot, saved, source)
    gone = [entry for done in erasures.values() for entry in done.gone]
    return Cleared(stores, gone, [entry for done in erasures.values() for entry in done.shortened])


def _has(saved: SnapshotStore, memory: SourceMemory, wanted: Wanted) -> bool:
    return any(wanted.entry_without(entry) is not entry for entry in memory.entries) or any(
        is_in_file(wanted, name, memory.source.data(name, limits.JSON_BYTES))
        for name in saved.files
    )


def _read_files(
    machine: Machine, snapshot: Snapshot, saved: SnapshotStore, source: Source
) -> SourceMemory:
    """Read planned files as a store of the snapshot, which has no place on the disk."""
    names = Reader(source).names()
    tree = BytesTree({name: source.data(name, limits.JSON_BYTES) for name in names})
    return read_saved(machine, snapshot, saved, source.but(tree=tree))


def _as_archive(
    machine: Machine, snapshot: Snapshot, saved: SnapshotStore, memory: SourceMemory, wanted: Wanted
) -> tuple[SnapshotStore, SourceMemory]:
    """An export or a reply cannot be written again, so an archive takes what is left of it."""
    entries = list(filter(None, map(wanted.entry_without, memory.entries)))
    data = archive.dump(entries)
    files = {_ARCHIVE: SnapshotFile(checksum(data) or "", None)}
    saved = replace(
        saved, read_as=archive.FORMAT.name, focus=_ARCHIVE, files=files, entries=len(entries)
    )
    source = memory.source.but(tree=BytesTree({_ARCHIVE: data}), prefix="", named_file=_ARCHIVE)
    return saved, read_saved(machine, snapshot, saved, source)
