"""If only some projects' stores have changed since a sync left all level, only those are planned.

The other projects' stores are not read, and nor are their parts of a store that holds many.
"""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from memport import formats, watch
from memport.app import stores
from memport.app.read_source import read_store
from memport.app.sync.parts import Rest, parts_of, rest_of
from memport.app.sync.record import Record
from memport.app.sync.routes import ConvertRoute, FolderRoute, Route
from memport.contract import Format, Locator, Store
from memport.errors import MemportError
from memport.machine import Machine
from memport.sources.folder import leaving_out

# For each store that holds many projects, this has the paths of each project's part.
Parts = dict[str, dict[str, list[str]]]


@dataclass(frozen=True)
class Narrowing:
    """The projects that a run looks at, and what the last run knew of all the stores."""

    projects: frozenset[str]
    every_store: Sequence[Store]
    parts: Parts
    lost: Mapping[Store, frozenset[str]]  # The versions that have gone from outside the parts.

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


def travelling_format() -> tuple[Format, Locator]:
    """Return the format that a folder route carries: its files can be copied as they are."""
    every = formats.registry().values()
    return next((one, one.locator) for one in every if one.locator and one.copies_files_of(one))


def _formats(route: ConvertRoute) -> list[Format | None]:
    return [formats.find(name) for name in (*route.sources, route.to)]


def narrowing(machine: Machine, record: Record, changed: Collection[str]) -> Narrowing | None:
    """Return what to look at, or None if the changed subjects may matter to any project."""
    if not record.is_quiet:
        return None
    every = [
        Store(format, Path(path), project, is_users)
        for format, path, project, is_users in record.stores
    ]
    # A store that is the project's own folder has settings in it too, which may move a store.
    owners = {path: project for _, path, project, _ in record.stores if project and path != project}
    if not all(os.path.isdir(one[1:]) for one in changed if one[1:] in owners):
        return None
    for parts in record.parts.values():
        owners |= {path: project for project, paths in parts.items() for path in paths}
    owners |= record.carried
    owner_of = {one: _owner(one[1:], owners) for one in changed}
    projects = set(filter(None, owner_of.values()))
    others = {one for one, owner in owner_of.items() if not owner}
    lost = {}
    for store in (one for one in every if str(one.path) in record.rests):
        if inside := {one for one in others if _owner(one[1:], {str(store.path): store.format})}:
            old = record.rests[str(store.path)]
            new = _rest(machine, store, record.parts)
            if not new or (about := _projects_changed(old, new, inside)) is None:
                return None
            projects, others = projects | about, others - inside
            lost[store] = frozenset(old["versions"]) - frozenset(new["versions"])
    if others or not projects <= {store.project for store in every}:
        return None
    return Narrowing(frozenset(projects), every, record.parts, lost)


def _owner(path: str, owners: Mapping[str, str]) -> str | None:
    """Return the owner of a path, or of the nearest folder above it that has one."""
    while path not in owners and (above := os.path.dirname(path)) != path:
        path = above
    return owners.get(path)


def _rest(machine: Machine, store: Store, parts: Parts) -> Rest | None:
    every_part = frozenset(path for paths in parts[str(store.path)].values() for path in paths)
    with suppress(MemportError), leaving_out(every_part):
        return rest_of(read_store(machine, store))
    return None


def _projects_changed(old: Rest, new: Rest, subjects: Iterable[str]) -> set[str] | None:
    """Return None unless only the assistant's own entries have changed."""
    files = {one[1:] for one in subjects if one[0] == watch.FILE}
    if old["frame"] != new["frame"] or not files <= {*old["own_files"], *new["own_files"]}:
        return None
    return {project for project, _ in old["by_project"].items() ^ new["by_project"].items()} - {""}


def learn(
    machine: Machine, routes: Sequence[Route], last: Narrowing | None, record: Record
) -> Record:
    """Return a record with what the next run's narrowing needs, as the disk has it now."""
    narrowed = (one for one in routes if isinstance(one, ConvertRoute) and can_narrow(one))
    used = {format.name: format for one in narrowed for format in _formats(one) if format}
    if any(isinstance(one, FolderRoute) for one in routes):
        carried, _ = travelling_format()
        used[carried.name] = carried
    if last:
        every = last.every_store
    else:
        found = stores.find_all(machine, machine.home, used.values()).stores if used else []
        every = [store for store in found if not store.agent]
    parts: Parts = {}
    rests = {}
    for store in (one for one in every if used[one.format].projects != "one"):
        place = str(store.path)
        known = last.parts.get(place, {}) if last else {}
        parts[place] = {one: known[one] for one in known if last and one not in last.projects}
        with suppress(MemportError), leaving_out(last.left_out if last else frozenset()):
            parts[place] |= parts_of(read_store(machine, store))
        now: watch.Stamps = {}
        with watch.watching(now):
            rest = _rest(machine, store, parts)
        # An outline must not take in what was saved after the routes had read the store.
        if rest and all(record.stamps.get(one, stamp) == stamp for one, stamp in now.items()):
            rests[place] = rest
    listed = [(one.format, str(one.path), one.project, one.user_level) for one in every]
    return replace(record, stores=listed, parts=parts, rests=rests)
