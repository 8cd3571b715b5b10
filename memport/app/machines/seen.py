"""What earlier runs have seen, so that a run opens only the files of projects with news.

Losing it costs one slow run, and no memory.
"""

import os
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from copy import copy
from pathlib import Path

import orjson

from memport import watch
from memport.app.machines.carried import CarriedFolder
from memport.app.machines.pairing import Known, Paired, known_as
from memport.contract import Stage, Workspace
from memport.contract.changes import Changes
from memport.disk.files import checksum
from memport.errors import FileError
from memport.machine import Machine
from memport.model import digest
from memport.text.checked import checked

_FILE = "seen.json"


class Seen:
    def __init__(self, folder: Path, changes: Changes, state_changes: Changes) -> None:
        from memport.app.machines import shapes

        self._changes = changes
        self._on_disk: dict[str, tuple[object, ...] | None] = {}
        self._workspace = Workspace(folder, state_changes)
        self._old: shapes.Seen = {"files": {}, "projects": {}, "paired": {}, "level": {}}
        self._new: shapes.Seen = {"files": {}, "projects": {}, "paired": {}, "level": {}}
        source = self._workspace.source
        with suppress(FileError, ValueError), watch.watching({}):
            self._old = checked(shapes.Seen, orjson.loads(source.data(_FILE)), source, _FILE)

    def project_of(self, folder: CarriedFolder, name: str) -> Known:
        """Return the project that a carried file is about. Raises `FileError` if it is damaged."""
        stamp = self.stamp([folder.workspace.path(name)])
        old_stamp, known = self._old["files"].get(name, ("", None))
        if known is None or stamp != old_stamp:
            known = folder.read(name).project
        self.note_file(folder, name, known)
        return known

    def note_file(self, folder: CarriedFolder, name: str, known: Known) -> None:
        self._new["files"][name] = self.stamp([folder.workspace.path(name)]), known

    def known_as(self, machine: Machine, project: Path) -> Known:
        """Return what a project is known by, and ask git only if that may have changed."""
        old_stamp, known = self._old["projects"].get(str(project), ("", None))

        def stamp() -> str:
            names = ("config",) if known and known.first_commit else ("config", "refs/heads")
            return self.stamp(os.path.join(project, ".git", name) for name in names)

        if known is None or stamp() != old_stamp:
            known = known_as(machine, project)
        self._new["projects"][str(project)] = stamp(), known
        return known

    def resume(self, projects: Collection[str], folder: CarriedFolder) -> dict[str, Paired] | None:
        """Keep all that was seen, and return how some projects were paired, if that still holds."""
        paired = self._old["paired"]
        if not all(project in paired for project in projects):
            return None
        for name in (name for project in projects for name in paired[project].files):
            try:
                if self.project_of(folder, name) != self._old["files"].get(name, ("", None))[1]:
                    return None
            except FileError:
                return None
        self._new = {
            "files": self._old["files"] | self._new["files"],
            "projects": self._old["projects"],
            "paired": copy(paired),
            "level": {one: at for one, at in self._old["level"].items() if one not in projects},
        }
        return {project: paired[project] for project in sorted(projects)}

    def note_paired(self, project: str, paired: Paired) -> None:
        self._new["paired"][project] = paired

    def paired_files(self) -> Iterator[tuple[str, str]]:
        """Yield each carried file that is about a project here, with that project."""
        for project, paired in self._new["paired"].items():
            yield from ((name, project) for name in paired.files)

    def was_level(self, project: Path, stamp: str) -> bool:
        return self._old["level"].get(str(project)) == stamp

    def note_level(self, project: Path, stamp: str) -> None:
        self._new["level"][str(project)] = stamp

    def stamp(self, paths: Iterable[str]) -> str:
        """Return a value that changes with any of some files, as they will be after the run."""
        return digest(repr(sorted(filter(None, map(self._status, paths)))))

    def _status(self, path: str) -> tuple[object, ...] | None:
        watch.file(path)
        if change := self._changes.get(path):
            time_or_content = change.mtime or checksum(change.after)
            return None if change.after is None else (path, len(change.after), time_or_content)
        # Each file is looked at once, before it is read, so an edit in between counts as news.
        if path not in self._on_disk:
            self._on_disk[path] = None
            with suppress(OSError):
                status = os.stat(path)
                self._on_disk[path] = path, status.st_size, status.st_mtime_ns
        return self._on_disk[path]

    def date_changes(self, earlier: Changes) -> None:
        """Give the files planned since `earlier` their time now, so that their stamp is known."""
        now = time.time_ns() // 1000 * 1000
        for path, change in self._changes.items():
            if earlier.get(path) is not change:
                self._changes[path] = change._replace(mtime=now)

    def save(self) -> None:
        if self._new != self._old:
            with watch.watching({}):
                data = orjson.dumps(self._new, default=tuple)
                self._workspace.write_bookkeeping(_FILE, data, Stage.LEDGER)
