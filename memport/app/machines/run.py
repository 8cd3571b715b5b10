"""This module plans a folder route: it pairs the projects, and exchanges those that have news."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from memport.app.erased import Erased
from memport.app.machines import carried, carrier, conflicts, pairing
from memport.app.machines.base import BaseFile, machine_name, state_folder
from memport.app.machines.exchange import Exchange
from memport.app.machines.pairing import Known, Paired, Pairing
from memport.app.machines.seen import Seen
from memport.app.sync.narrow import Narrowing, travelling_format
from memport.app.sync.routes import FolderRoute
from memport.app.sync.shared import Contribution, Shared
from memport.causes import Cause, advising
from memport.contract import Reader, Store, Workspace
from memport.contract.changes import will_exist
from memport.errors import FileError, MemportError
from memport.machine import Machine
from memport.merge.candidate import Result
from memport.model import digest
from memport.notices import Code, Notice
from memport.phrases import name_some
from memport.sources.tree import is_hidden

_FORGOTTEN = Cause.FORGOTTEN_ELSEWHERE.worded(
    "another machine has forgotten a text, so it is taken out of all that is synced. "
    "To reach files that you wrote yourself, run `memport forget` here too."
)


def plan_folder(route: FolderRoute, shared: Shared, *, afresh: bool = False) -> Contribution:
    """Plan every project, and once more if one has told of a text to forget in all of them."""
    run = _FolderRun(route, shared)
    erased_before = shared.changes.get(run.erased.file)
    first = run.plan(None if afresh else shared.narrowing)
    if shared.changes.get(run.erased.file) == erased_before:
        return first
    second = plan_folder(route, shared, afresh=True)
    results = [one for one in first.results if one.outcome != "conflict"]
    cut = (one for one in first.notices if one.code is Code.ERASED)
    notices = dict.fromkeys([Notice(Code.ERASED, _FORGOTTEN), *cut, *second.notices])
    return Contribution([*results, *second.results], list(notices))


class _FolderRun:
    """One pass over the projects of one folder route."""

    def __init__(self, route: FolderRoute, shared: Shared) -> None:
        self.route, self.shared, self.machine = route, shared, shared.machine
        self.root = self.machine.real(self.machine.expand_home(route.folder))
        self.folder = carried.CarriedFolder(self.root, shared.changes)
        self.state = state_folder(self.machine, route.folder)
        self.seen = Seen(self.state, shared.changes, shared.state_changes)
        self.erased = Erased(shared.continuity.identities, shared.changes)
        self.writer = machine_name(shared.continuity.identities)
        self.results: list[Result] = []
        self.notices: list[Notice] = []
        self.format, self.locator = travelling_format()

    def plan(self, narrowing: Narrowing | None) -> Contribution:
        if not self.route.include_personal:
            carrier.refuse_unasked_git(self.machine, self.root)
        # If only some projects' memory has changed, the projects are paired as they were.
        paired = self.seen.resume(narrowing.projects, self.folder) if narrowing else None
        if paired is None:
            paired = dict(self._paired())
        for project, (known, store, files) in paired.items():
            names = list(files)
            self._try_project(
                Path(project), known, Store(self.format.name, Path(store), project), names
            )
            self.seen.note_paired(project, Paired(known, store, tuple(names)))
        self.seen.save()
        path = self.folder.workspace.path
        self.shared.carried |= {path(name): project for name, project in self.seen.paired_files()}
        if any(notice.code is Code.CONFLICT for notice in self.notices):
            self.notices.append(conflicts.how_to_settle(has_preferred=bool(self.shared.prefer)))
        return Contribution(self.results, self.notices)

    def _paired(self) -> Iterator[tuple[str, Paired]]:
        """Yield each project that has memory, here or in the folder."""
        told = self._told_projects()
        mapped = dict(self._mapped(told))
        stores = self._stores(told, mapped)
        here = {project: self.seen.known_as(self.machine, project) for project in stores}
        paired = pairing.pair(told, here, dict(self._own(told, here)), mapped)
        self.notices += _unpaired(self.machine, paired)
        for project, store in self._unshared(stores).items():
            names = paired.files[project]
            if names or will_exist(store.path, self.shared.changes):
                known = here[project]._replace(mapped=tuple(paired.mapped[project]))
                yield str(project), Paired(known, str(store.path), tuple(names))

    def _own(
        self, told: Mapping[str, Known], here: Mapping[Path, Known]
    ) -> Iterator[tuple[str, Path]]:
        """Yield each of this machine's files whose project is still at its path."""
        at_path = {known.path: project for project, known in here.items()}
        for name, old in told.items():
            project = at_path.get(old.path) if carried.writer_of(name) == self.writer else None
            if project and not pairing.is_other_repository(old, here[project]):
                yield name, project

    def _told_projects(self) -> dict[str, Known]:
        names, problems = self.folder.names()
        self.notices += (replace(one, file=self.folder.source.where(one.file)) for one in problems)
        told = {}
        for name in names:
            try:
                told[name] = self.seen.project_of(self.folder, name)
            except FileError as error:
                self.notices.append(Notice(Code.DAMAGED, error.explanation, error.place))
        return told

    def _mapped(self, told: Mapping[str, Known]) -> Iterator[tuple[str, Path | None]]:
        for name, theirs in told.items() if self.route.map else ():
            if path := pairing.mapped_folder(self.machine, theirs, self.route.map):
                folder = self.machine.folder_of(path)
                yield name, folder and self.machine.git.main_checkout(folder)

    def _stores(
        self, told: Mapping[str, Known], mapped: Mapping[str, Path | None]
    ) -> dict[Path, Store]:
        """Return each project here that might take part, with its store."""
        machine = self.machine
        used = filter(None, map(machine.folder_of, set(self.locator.known_projects(machine))))
        projects = set(map(machine.git.main_checkout, {*used, *self.shared.projects}))
        places = {one.from_home: one for name, one in told.items() if name not in mapped}
        for project in projects:
            places.pop(machine.with_tilde(project), None)
        projects.update(filter(None, (pairing.same_place(machine, one) for one in places.values())))
        projects.update(filter(None, mapped.values()))
        return {
            project: store._replace(path=machine.real(store.path))
            for project in sorted(projects)
            for store in self.locator.find(machine, project, False)
        }

    def _unshared(self, stores: dict[Path, Store]) -> dict[Path, Store]:
        """Leave out a store that several projects use, since nothing tells whose a note is."""
        users = defaultdict(list)
        for project, store in stores.items():
            users[store.path].append(project)
        for path, projects in users.items():
            if len(projects) > 1 and will_exist(path, self.shared.changes):
                message = f"held, since it is the store of {name_some(list(map(str, projects)))}"
                self.notices.append(Notice(Code.SHARED, message, str(path)))
        return {project: one for project, one in stores.items() if len(users[one.path]) == 1}

    def _try_project(self, project: Path, known: Known, store: Store, names: list[str]) -> None:
        """Plan one project. If it fails, nothing of it is planned, and the others go on."""
        changes, earlier = self.shared.changes, self.shared.changes.copy()
        try:
            if self._project(project, known, store, names):
                return
        except MemportError as error:
            message = f"{error} Until then, {self.machine.with_tilde(project)} is left as it is."
            self.notices.append(Notice(Code.UNREADABLE, message))
        changes.reset(to=earlier)
        self.folder.written.clear()
        self.erased = Erased(self.shared.continuity.identities, changes)

    def _project(self, project: Path, known: Known, store: Store, names: list[str]) -> bool:
        workspace = Workspace(store.path, self.shared.changes)
        base_file = BaseFile(
            Workspace(self.state, self.shared.changes), workspace, self.shared.state_changes
        )

        def stamp() -> str:
            return digest(f"{known} {self.seen.stamp(self._paths(workspace, base_file, names))}")

        if self.seen.was_level(project, before := stamp()):
            self.seen.note_level(project, before)
            return True
        earlier = self.shared.changes.copy()
        done = Exchange(
            self.shared,
            self.folder,
            self.writer,
            project,
            known,
            store,
            workspace,
            base_file,
            self.erased,
            self.route,
        ).plan(names)
        if done is None:
            return False
        self.results += done.results
        self.notices += done.notices
        self.seen.date_changes(earlier)
        names += (name for name in self.folder.written if name not in names)
        for name, written in self.folder.written.items():
            self.seen.note_file(self.folder, name, written)
        self.folder.written.clear()
        # A conflict is reported at every run, and so are words that must stay here.
        if not any(notice.code in (Code.CONFLICT, Code.ERASED) for notice in done.notices):
            self.seen.note_level(project, stamp())
        return True

    def _paths(self, store: Workspace, base_file: BaseFile, names: Sequence[str]) -> list[str]:
        """Return every file that a project's exchange depends on."""
        files = (name for name in Reader(store.source).names() if not is_hidden(name))
        carried_files = map(self.folder.workspace.real, names)
        return [*map(store.real, files), *base_file.paths, *carried_files, self.erased.file]


def _unpaired(machine: Machine, paired: Pairing) -> Iterator[Notice]:
    advice = "Name it with `memport sync add --folder DIR --map OLD=NEW`."
    for path, options in sorted(paired.doubtful.items()):
        here = " or ".join(map(machine.with_tilde, options))
        message = advising(f"held: another machine's {path} may or may not be {here}", advice)
        yield Notice(Code.AMBIGUOUS, message)
    if paired.waiting:
        message = f"memory waits for {name_some(sorted(paired.waiting))}, not found on this machine"
        yield Notice(Code.WAITING, message)
