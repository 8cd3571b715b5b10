"""The routes that a person can choose on this machine, each part of them named by a key.

A front end offers these, and so never takes a path from a request.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from memport import formats
from memport.app import stores
from memport.app.sync.routes import ConvertRoute, FolderRoute, Route, as_table
from memport.app.sync.status import suggest_routes
from memport.contract import Format
from memport.errors import MemportError, UsageError
from memport.machine import Machine, assistants
from memport.model import digest

# These are the folders that the usual services keep the same on every machine.
_SHARED_FOLDERS = (
    "Dropbox*",
    "OneDrive*",
    "Google Drive",
    "My Drive",
    "iCloudDrive",
    "Nextcloud",
    "ownCloud",
    "Sync",
    "Syncthing",
    "Library/Mobile Documents/com~apple~CloudDocs",
    "Library/CloudStorage/Dropbox*",
    "Library/CloudStorage/OneDrive*",
    "Library/CloudStorage/GoogleDrive-*/My Drive",
)
_OWN_FOLDER = "memport"
_NO_FOLDER = "Choose one of the folders that are shown."
EVERY_PROJECT, USER_LEVEL = "every", "user"


class Folder(NamedTuple):
    """A folder in the home. Its key is that of the folder above it, and a hash of its name."""

    key: str
    path: Path

    def inner(self) -> list["Folder"]:
        """Return the folders in it that are not hidden. One that cannot be listed has none."""
        try:
            names = sorted(os.listdir(self.path), key=str.casefold)
        except OSError:
            return []
        shown = (self.path / name for name in names if not name.startswith("."))
        return [Folder(self.key + digest(one.name), one) for one in shown if os.path.isdir(one)]


class Choices(NamedTuple):
    assistants: Sequence[Format]  # Each has live stores that memport writes. Those in use lead.
    projects: dict[str, Path]
    folders: dict[str, Path]  # Other machines may share these.
    machine: Machine

    def between_assistants(self, source: str, to: str, scope: str, *, both_ways: bool) -> Route:
        """`scope` is a project's key, `EVERY_PROJECT` or `USER_LEVEL`."""
        names = {format.name for format in self.assistants}
        if not ({source, to} <= names and scope in (EVERY_PROJECT, USER_LEVEL, *self.projects)):
            raise UsageError("Choose two assistants, and what they should share.")
        if source == to:
            raise UsageError("Choose two different assistants.")
        for format in self.assistants:
            if format.name in (source, to):
                _check_scope(self.machine, format, scope)
        return ConvertRoute(
            (source,),
            to,
            both_ways=both_ways,
            project=str(self.projects[scope]) if scope in self.projects else None,
            user_level=scope == USER_LEVEL,
            each_project=scope == EVERY_PROJECT,
        )

    def through_folder(self, key: str) -> Route:
        """`key` is that of a usual shared folder, or of one that `walk` leads to."""
        folder = self.folders.get(key) or self.walk(key)[-1].path
        if folder == self.machine.home:
            raise UsageError(_NO_FOLDER)
        return FolderRoute(str(folder if folder.name == _OWN_FOLDER else folder / _OWN_FOLDER))

    def walk(self, key: str) -> list[Folder]:
        """Return each folder from the home, whose key is empty, down to the one with this key."""
        trail = [Folder("", self.machine.home)]
        while trail[-1].key != key:
            inner = next((one for one in trail[-1].inner() if key.startswith(one.key)), None)
            if inner is None:
                raise UsageError(_NO_FOLDER)
            trail.append(inner)
        return trail

    def suggestions(self, saved: Sequence[Route]) -> list[tuple[Route, dict[str, str]]]:
        """Return the routes that would suit this machine and are new, each with its choices."""
        joined = [{*one.sources, one.to} for one in saved if isinstance(one, ConvertRoute)]
        found: list[tuple[Route, dict[str, str]]] = [
            (one, {"source": one.sources[0], "to": one.to, "scope": EVERY_PROJECT, "both_ways": ""})
            for one in suggest_routes(machine=self.machine)
            if isinstance(one, ConvertRoute) and {*one.sources, one.to} not in joined
        ]
        if not any(isinstance(one, FolderRoute) for one in saved):
            found += ((self.through_folder(key), {"folder": key}) for key in self.folders)
        return found


def _check_scope(machine: Machine, format: Format, scope: str) -> None:
    assert format.locator
    folder = machine.working_folder
    if scope == USER_LEVEL and not _is_written(machine, format, folder, user_level=True):
        raise UsageError("One of the two keeps memory only by project. Choose one project, or all.")
    levels = {store.user_level for store in format.locator.find(machine, folder, False)}
    if scope == EVERY_PROJECT and levels == {True}:
        raise UsageError(
            "One of the two has a single memory, in which your projects would be mixed. "
            "Choose one project, or only what applies everywhere."
        )


def has_more_options(route: ConvertRoute) -> bool:
    """Whether a route has filters or other options than those that can be chosen here."""
    chosen = {"source", "to", "output", "from", "both-ways", "project", "global", "each-project"}
    return not chosen.issuperset(as_table(route))


def choices(machine: Machine) -> Choices:
    folder = stores.project_folder(machine, None)
    shared = (path for name in _SHARED_FOLDERS for path in sorted(machine.home.glob(name)))
    # A service may leave a link to its folder where that used to be.
    folders = {machine.real(path): path for path in reversed(list(shared)) if path.is_dir()}
    written = [one for one in formats.registry().values() if _is_written(machine, one, folder)]
    in_use = {one.memory: n for n, one in enumerate(assistants.present(machine))}
    return Choices(
        sorted(written, key=lambda format: (in_use.get(format.name, len(in_use)), format.name)),
        _by_key(stores.known_projects(machine, folder)),
        _by_key(list(folders.values())),
        machine,
    )


def _is_written(
    machine: Machine, format: Format, folder: Path, *, user_level: bool = False
) -> bool:
    try:
        locator = format.can_merge and format.locator
        return bool(locator and locator.destination(machine, folder, user_level))
    except MemportError:
        return False


def _by_key(paths: Sequence[Path]) -> dict[str, Path]:
    return {digest(str(path)): path for path in sorted(paths)}
