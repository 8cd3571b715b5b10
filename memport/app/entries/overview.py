"""An `Overview` is every store on this machine, with a key for each store and each entry.

A front end names things by these keys, and so never has to be trusted with a path.
"""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from memport import watch
from memport.app.entries.captions import captions_of
from memport.app.memory import SourceMemory
from memport.app.scan import read_every_store
from memport.contract import Store
from memport.errors import MemportError
from memport.machine import Machine
from memport.model import Entry, digest
from memport.notices import Notice
from memport.secrets import mask


class GoneError(MemportError):
    """What a key named has changed or gone since it was shown."""

    def __init__(self) -> None:
        super().__init__("This has changed or gone since it was shown, so nothing was written.")


@dataclass(frozen=True, eq=False)
class OpenStore:
    """One live store, as it has been read."""

    memory: SourceMemory

    @property
    def store(self) -> Store:
        assert self.memory.store
        return self.memory.store

    @cached_property
    def key(self) -> str:
        return digest(f"{self.store.format}\n{self.store.path}")

    @cached_property
    def entries(self) -> list["StoredEntry"]:
        """An entry's key holds while its text, kind and captions do, whatever else changes."""
        seen, found = Counter[str](), []
        for position, entry in enumerate(self.memory.entries):
            as_read = self.memory.reading.entries[position]
            captions = mask("\n".join(captions_of(as_read).values()))
            name = f"{self.key}\n{as_read.origin.file}\n{entry.id}\n{entry.kind}\n{captions}"
            seen[name] += 1
            found.append(StoredEntry(digest(f"{name}\n{seen[name]}"), self, position))
        return found

    def at(self, file: str | None, line: int | None) -> "StoredEntry | None":
        """Return the entry that a line of a file belongs to, if it is one's."""
        in_file = reversed(self._by_file.get(file, ()))
        return next((one for one in in_file if one.line <= (line or 0) or one.as_read.file), None)

    @cached_property
    def _by_file(self) -> dict[str | None, list["StoredEntry"]]:
        found: dict[str | None, list[StoredEntry]] = {}
        for one in sorted(self.entries, key=lambda one: one.line):
            found.setdefault(one.file, []).append(one)
        return found


@dataclass(frozen=True, eq=False)
class StoredEntry:
    """One entry, where it stands."""

    key: str
    store: OpenStore
    position: int

    @property
    def entry(self) -> Entry:
        """The entry with all its fields, and with its secrets."""
        return self.store.memory.entries[self.position]

    @property
    def as_read(self) -> Entry:
        """The entry as its files show it, without what only the ledger knows."""
        return self.store.memory.reading.entries[self.position]

    @cached_property
    def masked(self) -> Entry:
        return self.entry.masked()

    @property
    def file(self) -> str:
        return self.as_read.origin.file or self.store.memory.source.named_file or ""

    @property
    def line(self) -> int:
        return self.as_read.origin.line or 1

    @property
    def path(self) -> str:
        return os.path.normpath(os.path.join(self.store.memory.source.root or "", self.file))


@dataclass(frozen=True, eq=False)
class Overview:
    machine: Machine
    stores: Sequence[OpenStore]
    notices: Sequence[Notice]  # What could not be read.
    stamps: watch.Stamps

    @cached_property
    def entries(self) -> dict[str, StoredEntry]:
        return {one.key: one for store in self.stores for one in store.entries}

    def entry(self, key: str) -> StoredEntry:
        if key not in self.entries:
            raise GoneError
        return self.entries[key]

    def store(self, key: str) -> OpenStore:
        for store in self.stores:
            if store.key == key:
                return store
        raise GoneError

    def refreshed(self) -> "Overview":
        """Return the overview itself, unless a file that it rests on has changed."""
        if any(watch.changed(self.stamps, self.machine.environment)):
            return overview(self.machine)
        return self


def overview(machine: Machine | None = None) -> Overview:
    machine = machine or Machine.current()
    stamps: watch.Stamps = {}
    with watch.watching(stamps):
        found, notices = read_every_store(replace(machine, memo={}), None)
    return Overview(machine, [OpenStore(memory) for memory in found], notices, stamps)
