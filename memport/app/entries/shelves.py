"""This module sorts the entries of an overview by project, and within each by store."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from memport.app.entries.overview import OpenStore, Overview, StoredEntry
from memport.machine import projects
from memport.model import digest
from memport.secrets import mask


class Project(NamedTuple):
    """A project as it is shown, masked."""

    name: str
    path: str | None  # It is None if only the name is known.
    is_here: bool


class Shelf(NamedTuple):
    """What one store holds for one project, or with no project for all of them."""

    key: str
    project: Project | None
    store: OpenStore
    entries: Sequence[StoredEntry]


def shelves_of(overview: Overview) -> list[Shelf]:
    """Return what applies everywhere, then the projects by name, and last those that are gone."""

    @cache
    def project_named(name: str | None) -> Project | None:
        if not name:
            return None
        folder = overview.machine.folder_of(name)
        path = str(folder) if folder else name
        shown = mask(path) if projects.is_path(path) else None
        return Project(mask(projects.short_name(path)), shown, folder is not None)

    found: dict[tuple[Project | None, OpenStore], list[StoredEntry]] = {}
    for store in overview.stores:
        # A note about the user is still loaded only in the project whose store it is in.
        own = None if store.store.user_level else store.store.project
        for stored in store.entries:
            project = project_named(own or stored.entry.project_key)
            found.setdefault((project, store), []).append(stored)
    shelves = [
        Shelf(digest(f"{store.key} {project}"), project, store, entries)
        for (project, store), entries in found.items()
    ]
    return sorted(shelves, key=lambda shelf: (_order(shelf.project), -len(shelf.entries)))


def _order(project: Project | None) -> tuple[int, str, str]:
    if project is None:
        return 0, "", ""
    return 1 if project.is_here else 2, project.name.casefold(), project.path or ""
