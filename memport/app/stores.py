"""This module finds the live stores on a machine, by asking each format's locator."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from memport import formats, watch
from memport.causes import advising
from memport.contract import Format, Store
from memport.contract.changes import Changes, is_planned
from memport.contract.workspace import open_planned
from memport.errors import MemportError, UsageError
from memport.machine import Machine, PathLike, projects
from memport.sources import Source, refuse_undecodable


class FoundStores(NamedTuple):
    stores: list[Store]
    faults: list[MemportError]  # Each is a setting that could not be read, and may hide a store.

    def raise_faults(self) -> list[Store]:
        """Return the stores if they are surely all, and raise the first fault if not."""
        if self.faults:
            raise self.faults[0]
        return self.stores


def project_folder(machine: Machine, project: PathLike | None) -> Path:
    """Return the folder that `-C` names, or else the working folder."""
    folder = machine.real(project or os.curdir)
    if not os.path.isdir(folder):
        raise UsageError(advising(f"{project}: no such folder", "-C takes a project's folder."))
    refuse_undecodable(folder)
    return folder


def at_level(format: Format, user_level: bool) -> Format:
    """Return the format that `--global` means, which for some assistants is another one."""
    instead = user_level and format.locator and format.locator.user_level_format()
    return formats.named(instead, "read") if instead else format


def known_projects(machine: Machine, folder: Path) -> list[Path]:
    """Return the project in a folder, and all those here that an assistant has been used in."""
    locators = (format.locator for format in formats.registry().values() if format.locator)
    named = (name for locator in locators for name in locator.known_projects(machine))
    found = [folder, *filter(None, map(machine.folder_of, named))]
    roots = dict.fromkeys(map(machine.project_root, found))
    return [root for root in roots if root != machine.real(machine.home)]


def find_all(
    machine: Machine,
    folder: Path,
    wanted: Iterable[Format],
    planned: Changes | None = None,
    more_projects: Collection[Path] = (),
) -> FoundStores:
    """Find each store of some formats once, for the user and for every known project.

    A store counts as there if the `planned` changes make it.
    """
    known = list(dict.fromkeys([*known_projects(machine, folder), *sorted(more_projects)]))
    candidates: list[Store] = []
    faults: list[MemportError] = []
    for locator in (format.locator for format in wanted if format.locator):
        for root, user_level in [(machine.home, True), *((root, False) for root in known)]:
            try:
                candidates += locator.find(machine, root, user_level)
            except MemportError as error:
                faults.append(error)
        candidates += locator.other_stores(machine, known)
    found: dict[tuple[str, Path], Store] = {}
    for store in candidates:
        place = (store.format, machine.real(store.path))
        if place not in found:
            if exists(store, planned):
                found[place] = store
        elif _is_another_projects(found[place], store):
            found[place] = store._replace(project=None)
    return FoundStores(list(found.values()), faults)


def _is_another_projects(first: Store, again: Store) -> bool:
    """Whether a store that has turned up twice is shared by two projects."""
    if again.user_level or not (first.project and again.project):
        return False
    return first.project != again.project and projects.is_path(again.project)


def open_store(machine: Machine, store: Store, planned: Changes | None = None) -> Source:
    is_here = store.project and os.path.isabs(store.project) and os.path.isdir(store.project)
    return open_planned(store.path, planned or Changes(), is_live=True).but(
        user_level=store.user_level,
        project=machine.project_root(Path(store.project or "")) if is_here else None,
    )


def store_at(machine: Machine, format: Format, source: Source) -> Store | None:
    """Return the live store that a folder is, if that store's place follows from its project."""
    if not (format.locator and source.root) or source.named_file:
        return None
    for store in find_all(machine, machine.working_folder, [format]).stores:
        if store.path.resolve() == source.root.resolve():
            return store if format.locator.store_of(machine, store.project or "-") else None
    return None


def exists(store: Store, planned: Changes | None = None) -> bool:
    """Whether a store is there. A project's own folder counts only if it has the format's files."""
    planned = planned or Changes()
    watch.presence(store.path)
    try:
        os.stat(store.path)
    except PermissionError:
        return True  # Reading it will say that it cannot be read.
    except (OSError, ValueError):
        # A link's disk may not be there, which reading will say.
        return os.path.islink(store.path) or is_planned(store.path, planned)
    is_project = store.project is not None and store.path == Path(store.project)
    if store.has_files or not (is_project and os.access(store.path, os.R_OK)):
        return True
    return formats.named(store.format, "read").detect(open_planned(store.path, planned))
