"""This module keeps track of stores between runs: what each holds, and whether it has moved.

A store that has moved "continues" the earlier one, so its copies are updated and not doubled.
"""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from memport import formats
from memport.app import stores
from memport.app.memory import Memory, SourceMemory
from memport.app.read_source import read_source
from memport.contract import Destination, Stage, Store, Workspace
from memport.contract.changes import Change, Changes
from memport.errors import MemportError
from memport.machine import Machine
from memport.merge.identity import Identities
from memport.merge.last_seen import LastSeen, Seen
from memport.merge.offer import version_of
from memport.model import Entry, SourceInfo
from memport.sources import open_path
from memport.sources.folder import is_any_left_out


class Continuity:
    """The ids of the user's stores and what they last held, as one run knows and updates them."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.identities = Identities(machine)
        self.last_seen = LastSeen(self.identities)

    def note_sources(self, memory: Memory) -> None:
        """Note what each store holds, and whether it is a vanished one under a new name."""
        copied_from: dict[SourceInfo, set[str]] = {source.info: set() for source in memory.sources}
        leftovers: dict[SourceInfo, list[Entry]] = defaultdict(list)
        for entry in memory.entries:
            if provenance := entry.provenance:
                stores_before = copied_from.setdefault(provenance.source, set())
                if provenance.lineage:
                    stores_before.add(provenance.lineage.hops[-1][0])
                if entry.is_leftover:
                    leftovers[provenance.source].append(entry)
        for info, stores_before in copied_from.items():
            if info.is_store and not info.is_backup:
                store_id = self.identities.private_id(info.format, info.place)
                whole = info if info.files_read is None else self._whole_store(info)
                versions = frozenset([*info.versions, *(whole or info).versions])
                self.last_seen.recognise(info.format, info.place, versions, stores_before)
                # The line of a deleted note is never noted, so every later run knows it as such.
                deleted = filter(self.is_left_by_deletion, leftovers[info])
                versions -= {version_of(entry, self.identities.signer) for entry in deleted}
                seen = Seen(info.format, info.place, versions)
                is_part = info.has_many_projects and is_any_left_out()
                is_all = bool(whole and whole.is_whole) and not is_part
                self.last_seen.note(store_id, seen, is_all=is_all)

    def is_left_by_deletion(self, entry: Entry) -> bool:
        """Whether an entry is only the index line of a note that memport knew, and that is gone.

        A line that had no note when its store was first read is all that there is of a memory.
        """
        if entry.is_leftover_of_copy:
            return True
        if not (entry.is_leftover and entry.provenance):
            return False
        info = entry.provenance.source
        seen = self.last_seen.of(self.identities.private_id(info.format, info.place))
        return seen is not None and version_of(entry, self.identities.signer) not in seen.versions

    def note_lost(self, store: Store, versions: frozenset[str]) -> None:
        """Note what a store has lost, since reading only a part of it cannot show that."""
        store_id = self.identities.private_id(store.format, str(self.machine.real(store.path)))
        if seen := self.last_seen.of(store_id):
            left = seen._replace(versions=seen.versions - versions)
            self.last_seen.note(store_id, left, is_all=True)

    def _whole_store(self, part: SourceInfo) -> SourceInfo | None:
        """Read all of a store of which only a part was named, to see what it no longer has."""
        with suppress(MemportError):
            source = open_path(Path(part.place), is_live=True)
            return read_source(
                self.machine, formats.named(part.format, "read"), source, part.place
            ).info
        return None

    def left_behind(self, memory: Memory) -> set[SourceInfo]:
        """Return the old stores of moved projects, if their new stores are among the sources."""
        stores = [one for one in memory.sources if one.info.is_store]
        ids = [self.identities.every_private_id(one.info.format, one.info.place) for one in stores]
        continued = {earlier for every in ids for earlier in every[1:]}
        return {
            one.info
            for one, every in zip(stores, ids, strict=True)
            if every[0] in continued and one.store and one.store.project
            if not self.machine.folder_of(one.store.project)
        }

    def note_whole_copy(self, memory: SourceMemory, destination: Destination) -> None:
        """Treat the copy of a whole store as its move, if the store's project is gone."""
        format, machine = memory.format, self.machine
        store = memory.store or stores.store_at(machine, format, memory.source)
        is_project_gone = store and store.project and not machine.folder_of(store.project)
        if not (is_project_gone and memory.info.is_store):
            return
        place = format.store_place(destination.path, machine)
        earlier = self.identities.every_private_id(format.name, memory.info.place)
        self.identities.continue_from(format.name, str(place), earlier)
        # What others have given the old store, and what was declined there, holds for the new one.
        workspace = Workspace(destination.path, destination.changes)
        for ledger in memory.reading.ledger_places(memory.source):
            for name in ledger.files(memory.source):
                if not workspace.has(to := name.removeprefix(ledger.folder)):
                    workspace.write_bookkeeping(to, memory.source.data(name), Stage.LEDGER)

    def state_changes(self, *, has_changes: bool) -> list[Change]:
        """Return what is written outside the journal, because it stays true after an `undo`."""
        changes = Changes()
        if has_changes:
            self.identities.save_owner(changes)
        self.last_seen.save(changes, only_known=not has_changes)
        return list(changes.values())
