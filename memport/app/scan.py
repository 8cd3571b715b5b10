"""`scan` lists every store on this machine: how much it holds, and whether its project is there."""

import datetime
from dataclasses import replace
from typing import Any, NamedTuple

from memport import formats, progress
from memport.app import shared_stores, stores
from memport.app.memory import SourceMemory
from memport.app.read_source import read_store
from memport.errors import MemportError
from memport.machine import Machine, PathLike, projects
from memport.notices import Code, Notice
from memport.phrases import quoted
from memport.secrets import mask


class StoreSummary(NamedTuple):
    format: str
    path: str
    project: str | None  # "unknown" if no path here encodes to the store's name.
    user_level: bool
    agent: str | None
    entries: int
    bytes: int
    changed: str | None
    fullness: float | None
    orphaned: bool
    advice: str | None
    shared_by: list[str]  # The projects that it serves, if there are several.
    label: str | None  # What tells it from the usual store, such as "profile work".


class Scan(NamedTuple):
    stores: list[StoreSummary]
    notices: list[Notice]

    def as_json(self) -> dict[str, Any]:
        return {
            "stores": [store._asdict() for store in self.stores],
            "notices": [notice.as_json() for notice in self.notices],
        }


def scan(project: PathLike | None = None, *, machine: Machine | None = None) -> Scan:
    """List the stores that hold memory. One that cannot be read is a notice."""
    machine = machine or Machine.current()
    found, notices = read_every_store(machine, project, with_ledgers=False)
    return Scan([_summary(machine, memory) for memory in found], notices)


def read_every_store(
    machine: Machine, project: PathLike | None, *, with_ledgers: bool = True
) -> tuple[list[SourceMemory], list[Notice]]:
    """Return the memory of each live store that has any, and what could not be read."""
    folder = stores.project_folder(machine, project)
    every, faults = stores.find_all(machine, folder, formats.registry().values())
    found = []
    for store in every:
        progress.say(f"reading {store.path}")
        try:
            found.append(read_store(machine, store, with_ledger=with_ledgers))
        except MemportError as error:
            faults.append(error)
    notices = [Notice(Code.UNREADABLE, str(fault)) for fault in faults]
    notices += [notice for memory in found for notice in gaps_in(memory)]
    kept = [one for one in found if one.entries or (one.reading.files and not one.reading.is_whole)]
    return kept, list(dict.fromkeys(notices))


def gaps_in(memory: SourceMemory) -> list[Notice]:
    """Return what could not be read or searched in a source, each with its full place."""
    return [
        replace(notice, file=memory.source.where(notice.file)).masked()
        for notice in memory.reading.notices
        if notice.code in (Code.UNREADABLE, Code.SEARCH_CUT, Code.INCOMPLETE)
    ]


def _summary(machine: Machine, memory: SourceMemory) -> StoreSummary:
    store, source = memory.store, memory.source
    assert store
    sizes = memory.reading.files
    if not sizes and source.named_file:  # A database is not read as a file.
        sizes = {source.named_file: store.path.stat().st_size}
    newest = max(filter(None, map(source.mtime, sizes)), default=None)
    changed = datetime.datetime.fromtimestamp(newest / 1e9) if newest else None
    is_orphan = store.project is not None and machine.folder_of(store.project) is None
    move = f"memport convert {quoted(mask(str(store.path)))} --to {store.format} -C NEW_FOLDER"
    try:
        fullness = memory.format.fullness(source, machine)
    except MemportError:
        fullness = None
    return StoreSummary(
        store.format,
        mask(str(store.path)),
        store.project and (mask(store.project) if projects.is_path(store.project) else "unknown"),
        store.user_level,
        store.agent,
        len(memory.entries),
        sum(sizes.values()),
        changed.isoformat(timespec="seconds") if changed else None,
        None if fullness is None else round(fullness, 3),
        is_orphan,
        move if is_orphan else None,
        list(map(mask, shared_stores.sharers(machine, memory.info))),
        store.label or (store.agent and f"agent {store.agent}"),
    )
