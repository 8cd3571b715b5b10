"""This module sends each entry to a destination. One project's never reach another unasked."""

import os
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from memport import formats
from memport.app import stores
from memport.app.memory import SourceMemory
from memport.app.options import Options
from memport.causes import Cause, advising
from memport.contract import Format
from memport.errors import UsageError
from memport.machine import Machine, PathLike, projects
from memport.merge.candidate import Candidate
from memport.merge.last_seen import LastSeen
from memport.model import Entry
from memport.phrases import quoted
from memport.sources import refuse_undecodable


class Route(NamedTuple):
    """One destination of a run."""

    format: Format
    path: Path | None  # It is None for standard output.
    project: Path | None = None  # It is set for a live store.
    is_user_level: bool = False


class Routing(NamedTuple):
    """The candidates of each destination, and those that have none."""

    routes: Mapping[Route, Sequence[Candidate]]
    held: Mapping[int, str]  # Why an entry goes nowhere, by its candidate's number.


def route(
    candidates: Sequence[Candidate],
    sources: Sequence[SourceMemory],
    format: Format,
    dest: PathLike | None,
    options: Options,
    last_seen: LastSeen,
) -> Routing:
    """Share candidates out over the destinations that `--to`, `-o` and the projects imply."""
    if options.user_level and options.each_project:
        raise UsageError("--global and --each-project exclude each other. Give one.")
    candidates = _mapped(candidates, real_mapping(options.machine, options.map))
    if format.projects != "one":
        only = _route_to(format, dest, options.folder, options.user_level, options.machine)
        return Routing({only: _with_project_names(candidates, format, options)}, {})
    if not options.each_project:
        only = _route_to(format, dest, options.folder, options.user_level, options.machine)
        return _to_one_project(candidates, only, options)
    machine, locator = options.machine, format.locator
    live = locator.find(machine, options.folder, False) if locator and dest is None else []
    if {store.user_level for store in live} == {True}:
        raise UsageError(
            f"{format.name} has one store for all projects, so --each-project would mix them. "
            "Choose with --only-project."
        )
    if dest is not None or not (locator and locator.destination(machine, options.folder, False)):
        raise UsageError(
            f"One {format.name} file or folder holds one project, "
            "so --each-project needs live stores. Leave out -o."
        )
    return _each_to_its_own(candidates, sources, format, options, last_seen)


def _route_to(
    format: Format, dest: PathLike | None, folder: Path, user_level: bool, machine: Machine
) -> Route:
    if dest is not None and dest != "-":
        refuse_undecodable(machine.absolute(dest))
        return Route(format, machine.absolute(dest))
    format = stores.at_level(format, user_level)
    if dest is None and (locator := format.locator):
        if path := locator.destination(machine, folder, user_level):
            return Route(format, path, folder, user_level)
        if own := locator.destination(machine, folder, True):
            advice = f"Name a place with -o. Your own is {machine.with_tilde(own)}."
            raise UsageError(advising(f"{format.name} has no store for this project", advice))
    if not format.can_export:
        raise UsageError(f"{format.name} cannot go to standard output. Name a place with -o.")
    return Route(format, None)


def _project_of(machine: Machine, folder: Path) -> Path:
    """Return the project that a folder is in. A repository's worktrees are all one project."""
    root = machine.project_root(folder)
    return machine.git.main_checkout(root) if root == machine.git.checkout_of(root) else root


def real_mapping(machine: Machine, mapping: Mapping[str, str] | None) -> dict[str, str]:
    """Return `--map` with each new folder as a real path."""
    pairs = (mapping or {}).items()
    return {old: str(machine.real(machine.expand_home(new))) for old, new in pairs}


def _mapped(candidates: Sequence[Candidate], mapping: Mapping[str, str]) -> Sequence[Candidate]:
    if not mapping:
        return candidates
    remap = cache(lambda project: projects.remap(project, mapping))
    return [
        one.with_entry(one.entry.but(project=remap(one.entry.project)))
        if one.entry.project
        else one
        for one in candidates
    ]


def _with_project_names(
    candidates: Sequence[Candidate], format: Format, options: Options
) -> Sequence[Candidate]:
    """Name the project of entries that have none, for a format that keeps projects apart."""
    scopes = format.scopes_that_need_a_project() or (
        ("project",) if options.is_project_named else ()
    )
    if not (scopes or (options.user_level and not format.can_merge)):
        return candidates
    here = str(_project_of(options.machine, options.folder))

    def named(one: Candidate) -> Candidate:
        if one.entry.project is None and options.user_level and "user" not in scopes:
            return one.with_entry(one.entry.but(scope="user"))
        if one.entry.project is None and one.entry.scope in scopes:
            return one.with_entry(one.entry.but(project=here))
        return one

    return [named(one) for one in candidates]


def _to_one_project(candidates: Sequence[Candidate], only: Route, options: Options) -> Routing:
    """Send to one project's store what is user-wide, is that project's, or was sent on purpose."""
    machine = options.machine
    root = _project_of(machine, options.folder)
    is_sent_on_purpose = _sent_on_purpose([one.entry for one in candidates], options)

    @cache
    def is_this_project(project: str) -> bool:
        if there := machine.folder_of(project):
            return _project_of(machine, there) == root
        is_name = not projects.is_path(project) and project.casefold() == root.name.casefold()
        return is_name or project == projects.encode(str(root))

    taken, held = [], {}
    for one in candidates:
        entry, project = one.entry, one.entry.project_key
        if project is None:
            taken.append(one)
        elif options.user_level and is_sent_on_purpose(entry):
            taken.append(one.with_entry(entry.but(project=None, scope="user")))
        elif not options.user_level and (
            not project or is_sent_on_purpose(entry) or is_this_project(project)
        ):
            taken.append(one.with_entry(entry.but(project=None)) if project else one)
        elif project:
            option = f"--only-project {quoted(one.original.project or project)}"
            held[one.number] = Cause.OTHER_PROJECT.worded(
                f"of another project; {option} or --each-project takes it"
            )
        else:
            held[one.number] = Cause.OTHER_PROJECT.worded(
                "of one project; leave out --global to take it"
            )
    return Routing({only: taken}, held)


def _sent_on_purpose(entries: Sequence[Entry], options: Options) -> Callable[[Entry], bool]:
    """Return a test for the entries that go where they are sent, whatever their project.

    The user has chosen a project by naming its store, by `--only-project`, or by naming sources
    that hold no other. A snapshot of many stores is no such choice, and nor is a machine's store.
    """
    if options.filter.only_projects:
        return lambda entry: True

    @cache
    def projects_of(format: str) -> str:
        return formats.named(format, "read").projects

    def is_from_one_store(entry: Entry) -> bool:
        source = entry.provenance and entry.provenance.source
        return bool(source and not source.is_snapshot and projects_of(source.format) == "one")

    owners = set()
    for entry in (entry for entry in entries if not is_from_one_store(entry)):
        source = entry.provenance.source if entry.provenance else None
        held_by = projects_of(source.format) if source else "many"
        if held_by == "machine":
            return is_from_one_store
        owners.add(source if held_by == "one" else entry.project_key)
    return is_from_one_store if len(owners) > 1 else lambda entry: True


class _LiveStores:
    """Finds the route to each project's live store of one format, once."""

    def __init__(self, format: Format, options: Options, last_seen: LastSeen) -> None:
        self._format, self._last_seen = format, last_seen
        self._machine, self._folder = options.machine, options.folder
        self._given_roots = options.known_projects
        self.route_of = cache(self._route_of)

    @cached_property
    def roots(self) -> Sequence[Path]:
        """The folders of the projects that are known on this machine."""
        if self._given_roots is None:
            return stores.known_projects(self._machine, self._folder)
        return self._given_roots

    def _route_of(self, project: str | None) -> Route | None:
        """None stands for the user, and an empty name for the current project."""
        format, machine, folder = self._format, self._machine, self._folder
        if project is None:
            return _route_to(format, None, folder, True, machine)
        there = (machine.folder_of(project) or _known(project, self.roots)) if project else folder
        if there is None:
            return None
        return _route_to(format, None, machine.project_root(there), False, machine)

    def way_back(self, entry: Entry) -> Route | None:
        """A user-wide entry that was kept in one project's store returns there, and not to all."""
        lineage = entry.provenance and entry.provenance.lineage
        for store, _ in reversed(lineage.hops if lineage else ()):
            seen = self._last_seen.of(store)
            if seen and seen.format == self._format.name and seen.place in self._by_place:
                return self._by_place[seen.place]
        return None

    @cached_property
    def _by_place(self) -> dict[str, Route]:
        roots = stores.known_projects(self._machine, self._folder)
        return {
            str(self._format.store_place(found.path, self._machine)): found
            for root in roots
            if (found := self.route_of(str(root))) and found.path
        }


def _each_to_its_own(
    candidates: Sequence[Candidate],
    sources: Sequence[SourceMemory],
    format: Format,
    options: Options,
    last_seen: LastSeen,
) -> Routing:
    """Send each entry to the live store of its own project, for `--each-project`."""
    live = _LiveStores(format, options, last_seen)
    by_path: dict[Path | None, Route] = {}  # Several projects may share one store.
    routes: dict[Route, list[Candidate]] = defaultdict(list)
    held = {}
    for one in candidates:
        try:
            project = one.entry.project_key
            found = (project is None and live.way_back(one.original)) or live.route_of(project)
        except UsageError:
            held[one.number] = Cause.NO_STORE_FOR_ALL.worded(
                f"user-wide, and {format.name} has no user-level file"
            )
            continue
        if found is None:
            old = quoted(f"{one.original.project}=FOLDER")
            held[one.number] = Cause.PROJECT_ELSEWHERE.worded(
                f"its project is not on this machine; --map {old} says where it is"
            )
        else:
            routes[by_path.setdefault(found.path, found)].append(
                one.with_entry(one.entry.but(project=None))
            )
    # A project whose last entry has gone has no candidate, but its copies are still there.
    emptied: list[str | None] = [
        one.store.project for one in sources if one.store and not one.entries
    ]
    if options.policy.prune and any(one.info.has_many_projects for one in sources):
        emptied += [None, *map(str, live.roots)]
    for project in emptied:
        with suppress(UsageError):
            found = live.route_of(project)
            if found and found.path and found.path not in by_path and os.path.exists(found.path):
                routes[by_path.setdefault(found.path, found)] = []
    return Routing(routes, held)


def _known(project: str, roots: Sequence[Path]) -> Path | None:
    """Return the one project here that a bare or an encoded name means."""
    meant = [root for root in roots if project in (root.name, projects.encode(str(root)))]
    return meant[0] if len(meant) == 1 else None
