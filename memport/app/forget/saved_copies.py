"""The copies of a text that memport itself has saved. `forget` names them, or purges them."""

from collections.abc import Iterator

from memport import limits
from memport.app.forget.clear_snapshot import Cleared, clear_snapshot
from memport.app.forget.find import is_in_file
from memport.app.read_snapshot import read_stores
from memport.causes import Cause
from memport.contract import Stage, Workspace
from memport.contract.changes import Changes
from memport.disk import snapshot_signs, snapshots
from memport.disk.snapshots import Snapshot
from memport.errors import SourceError
from memport.machine import Machine
from memport.notices import Code, Notice
from memport.phrases import count
from memport.text.wanted import Wanted


def plan(machine: Machine, wanted: Wanted, changes: Changes, *, purge: bool) -> Iterator[Notice]:
    """Look through the snapshots in the default folder, and with `purge` plan to clear them."""
    every, faults = snapshots.history(snapshot_signs.default_folder(machine))
    holding = 0
    for snapshot in every:
        try:
            if purge:
                cleared = clear_snapshot(machine, snapshot, read_stores(machine, snapshot), wanted)
                _rewrite(snapshot, cleared, changes)
            else:
                holding += _has(snapshot, wanted)
        except SourceError as error:
            faults.append(str(error))
    for fault in faults:
        yield Notice(Code.OUT_OF_REACH, f"{fault} It may hold the text, so delete it.")
    if purge:
        message = "Snapshots outside the default folder keep the text. Delete them."
    else:
        kept = "old files that are kept for undo"
        keepers = f"{count(holding, 'snapshot')} and the {kept}" if holding else f"The {kept}"
        message = Cause.PLAIN.worded(
            f"{keepers} may still have the text. --purge clears it there too.",
            f"{keepers} may still have the text",
        )
    yield Notice(Code.OUT_OF_REACH, message)


def purge_state(machine: Machine, wanted: Wanted) -> Changes:
    """Plan to delete each of sync's notes that names the text. That costs one slow sync."""
    changes = Changes()
    state = Workspace(machine.state_folder, changes)
    for file in machine.state_folder.glob("sync/*.json"):
        name = f"sync/{file.name}"
        if wanted.is_in_name(state.source.data(name, limits.JSON_BYTES).decode(errors="replace")):
            state.write_bookkeeping(name, None, Stage.REMOVAL)
    return changes


def purge_unfinished(machine: Machine) -> None:
    """A backup that was killed is no snapshot, but it may have the text."""
    snapshots.remove_unfinished(snapshot_signs.default_folder(machine))


def is_in_journal(wanted: Wanted, path: str, data: bytes) -> bool:
    """A run's record has each file's whole path, as well as its old bytes."""
    return wanted.is_in_name(path) or is_in_file(wanted, path, data)


def _has(snapshot: Snapshot, wanted: Wanted) -> bool:
    return any(
        is_in_file(
            wanted, name, snapshot.source.data(f"{saved.folder}/{stored}", limits.JSON_BYTES)
        )
        for saved in snapshot.stores
        for name, stored in snapshot.stored_names(saved).items()
    )


def _rewrite(snapshot: Snapshot, cleared: Cleared, changes: Changes) -> None:
    stores = [saved for saved, _ in cleared.stores]
    if stores == snapshot.stores:
        return
    assert snapshot.source.root
    workspace = Workspace(snapshot.source.root, changes)
    for old, (saved, memory) in zip(snapshot.stores, cleared.stores, strict=True):
        stored = snapshots.names_to_store(saved.files)
        for name in set(snapshot.stored_names(old).values()) - set(stored.values()):
            workspace.write_bookkeeping(f"{old.folder}/{name}", None, Stage.REMOVAL)
        for name in saved.files:
            data = memory.source.data(name, limits.JSON_BYTES)
            workspace.write_bookkeeping(f"{saved.folder}/{stored[name]}", data, Stage.FILE)
    manifest = snapshots.manifest_of(snapshot.created, snapshot.home, stores)
    workspace.write(snapshot_signs.MANIFEST, manifest, Stage.INDEX)
