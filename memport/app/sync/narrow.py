"""If only some projects' stores have changed since a sync left all level, only those are planned.

The other projects' stores are not read, and nor are their parts of a store that holds many.
"""

import os
import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from memport import formats
from memport.app import stores
from memport.app.memory import SourceMemory
from memport.app.read_source import read_store
from memport.app.sync.record import Record
from memport.app.sync.routes import ConvertRoute, Route
from memport.contract import Format, Store
from memport.errors import MemportError
from memport.machine import Machine
from memport.sources.folder import leaving_out

Parts = dict[str, dict[str, list[str]]]  # For each store of many projects, each one's own paths.


@dataclass(frozen=True)
class Narrowing:
    """The projects that a run looks at, and what the last run knew of all the stores."""

    projects: frozenset[str]
    every_store: Sequence[Store]
    parts: Parts

    def _is_wanted(self, store: Store) -> bool:
        return store.project is None or store.project in self.projects

    @property
    def stores(self) -> list[Store]:
        return list(filter(self._is_wanted, self.every_store))

    @cached_property
    def left_out(self) -> frozenset[str]:
        """The files and folders of the other projects, in the stores that hold many."""
        others = (
            paths
            for parts in self.parts.values()
            for project, paths in parts.items()
            if project not in self.projects
        )
        return frozenset(path for paths in others for path in paths)

    def is_exceeded_by(self, paths: Iterable[str], *, is_narrowed: bool) -> bool:
        """Whether a route has planned a file that matters to a project which is left out."""
        places = [str(store.path) for store in self.every_store if not self._is_wanted(store)]
        places += [] if is_narrowed else self.parts
        inside = tuple(os.path.join(place, "") for place in places)
        return any(path.startswith(inside) for path in paths)


def can_narrow(route: Route) -> bool:
    """Whether a route takes each project's entries to that same project, between live stores."""
    if not isinstance(route, ConvertRoute) or route.dest or route.map or route.minus:
        return False
    return route.each_project and all(one and one.locator for one in _formats(route))


def _formats(route: ConvertRoute) -> list[Format | None]:
    return [formats.find(name) for name in (*route.sources, route.to)]


def narrowing(record: Record, changed: Collection[str]) -> Narrowing | None:
    """Return what to look at, or None if the changed subjects may matter to any project."""
    if not record.is_quiet:
        return None
    every = [
        Store(format, Path(path), project, is_users)
        for format, path, project, is_users in record.stores
    ]
    # A store that is the project's own folder has settings in it too, which may move a store.
    owners = {
        os.path.join(path, ""): project
        for _, path, project, _ in record.stores
        if project and path != project
    }
    projects = set()
    for subject in changed:
        folder = next((one for one in owners if (subject + os.sep).startswith(one, 1)), None)
        if folder is None or not os.path.isdir(folder):
            return None
        projects.add(owners[folder])
    return Narrowing(frozenset(projects), every, record.parts)


def learn(
    machine: Machine, routes: Iterable[Route], last: Narrowing | None
) -> tuple[Sequence[Store], Parts]:
    """Return the stores and the parts for the next run's narrowing, as the disk has them now."""
    narrowed = (one for one in routes if isinstance(one, ConvertRoute) and can_narrow(one))
    used = {format.name: format for one in narrowed for format in _formats(one) if format}
    if last:
        every = last.every_store
    else:
        found = stores.find_all(machine, machine.home, used.values()).stores if used else []
        every = [store for store in found if not store.agent]
    parts: Parts = {}
    with leaving_out(last.left_out if last else frozenset()):
        for store in (one for one in every if used[one.format].projects != "one"):
            known = last.parts.get(str(store.path), {}) if last else {}
            kept = {one: known[one] for one in known if last and one not in last.projects}
            with suppress(MemportError):
                kept |= _parts_of(read_store(machine, store))
            parts[str(store.path)] = kept
    return every, parts


def _parts_of(memory: SourceMemory) -> dict[str, list[str]]:
    """Return the folder and the ledger files of each project that shares none with another."""
    root = memory.source.root
    names: dict[str | None, set[str]] = defaultdict(set)
    users: dict[str, set[str | None]] = defaultdict(set)
    ledgers = [
        (name.removeprefix(place.prefix).partition(".")[0], name)
        for place in memory.reading.ledger_places(memory.source)
        for name in place.files(memory.source)
    ]
    for position, entry in enumerate(memory.reading.entries):
        givers = memory.copied_from.get(position, ())
        folder = posixpath.dirname(entry.origin.file or "")
        for name in (folder, *givers):
            users[name].add(entry.project)
        if givers:
            names[entry.project].update([folder, *givers])
    parts = {}
    for project, own in names.items():
        if root and project and "" not in own and all(users[name] == {project} for name in own):
            files = [name for giver, name in ledgers if giver in own]
            folders = own - {giver for giver, _ in ledgers}
            parts[project] = sorted(str(root / name) for name in (*folders, *files))
    return parts
