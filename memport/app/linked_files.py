"""Finding the files that entries link to, so that the links can be spelled for another place."""

import os
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path

from memport.app.memory import Memory, SourceMemory
from memport.app.route import Route
from memport.contract import Format, LinkRoot
from memport.layouts.folder import INDEX
from memport.machine import Machine
from memport.merge.candidate import Candidate, Result
from memport.model import Entry
from memport.notices import Code, Notice
from memport.text import relative_links


class LinkedFiles:
    """Where the links of one source lead."""

    def __init__(self, machine: Machine, memory: SourceMemory) -> None:
        self.machine, self.memory = machine, memory
        # In a backup, an entry's file is not where it stood when its links were written.
        root = None if memory.info.is_backup else memory.source.root
        self._folder = root and machine.real(root)

    @cached_property
    def project(self) -> LinkRoot | None:
        """The source's own project. People often spell a link from its root, wherever they are."""
        source, place = self.memory.source, Path(self.memory.info.place)
        if self._folder is None:
            return None
        checkout = source.project or self.machine.project_checkout(self._folder)
        return LinkRoot(checkout or (place if place.is_dir() else self._folder), self.machine)

    @cached_property
    def _notes(self) -> dict[str, str]:
        """Each note's own file name, by the name of the file that it was read from."""
        notes = {_file_of(one): one.file for one in self.memory.entries if one.file}
        return notes | ({INDEX: INDEX} if INDEX in self.memory.reading.files else {})

    def note(self, entry: Entry, link: str) -> str | None:
        """Return the file name of the note that a link leads to, if it is one of this source's."""
        folder = posixpath.dirname(_file_of(entry))
        return self._notes.get(posixpath.normpath(posixpath.join(folder, link)))

    def file(self, entry: Entry, link: str) -> Path | None:
        if not (self.project and self._folder):
            return None
        folder = self.machine.real(self._folder / _file_of(entry)).parent
        if link.startswith(relative_links.FROM_ROOT):  # A subfolder's own rules may start there.
            starts = [
                self.project.path,
                *(up for up in folder.parents if up.is_relative_to(self.project.path)),
            ]
            found = (
                self.project.find(link.removeprefix(relative_links.FROM_ROOT), up) for up in starts
            )
            return next(filter(None, found), None)
        return (
            self.project.find(link, folder)
            or self.project.find(link)
            or self.project.find(link.lstrip("/"))
        )

    def spell(self, root: LinkRoot, entry: Entry, link: str) -> str | None:
        """Return a link as a target in another place is given it, or None to leave it."""
        if note := self.note(entry, link):
            return note
        if link.startswith("/") and not os.path.exists(link):
            return None  # It starts at the root of a repository or a site, wherever it stands.
        found = self.file(entry, link)
        if found and self.project and found.is_relative_to(self.project.path):
            found = root.find(self.project.spell(found)) or found  # That may be another clone.
        if found is None:
            plain = link.removeprefix(relative_links.FROM_ROOT)
            folder = root.path / posixpath.dirname(entry.origin.file or "")
            found = root.find(plain, folder) if self._folder is None else None
            if found is None and entry.document and link.startswith("../"):
                found = Path(os.path.normpath(folder / link))  # It is missing, but this was meant.
                return root.spell(found) if found.is_relative_to(root.path) else None
            if found is None:
                return plain
        return root.spell(found) + "/" * link.endswith("/")


def _file_of(entry: Entry) -> str:
    in_source = entry.provenance.file_in_source if entry.provenance else ""
    return in_source or entry.file or entry.origin.file or ""


def root_for(machine: Machine, route: Route, folder: Path) -> LinkRoot:
    """Return the project that a route writes for. `folder` is the one that the run is in."""
    if route.project or route.path is None:
        return LinkRoot(machine.project_root(route.project or folder), machine)
    place = route.format.store_place(route.path, machine) if route.format.can_merge else route.path
    beside = machine.real(place if place.is_dir() else place.parent)
    # Outside a repository, a format's store is a project if it is a folder above the destination.
    is_project = place in machine.real(route.path).parents
    own = machine.project_checkout(beside) or (beside if is_project else None)
    return LinkRoot(own or machine.project_root(folder), machine)


def with_links_from(
    root: LinkRoot, candidates: Sequence[Candidate], format: Format, memory: Memory
) -> list[Candidate]:
    """Return the candidates with each link spelled from the root of the target's project."""
    files_of = cache(partial(LinkedFiles, root.machine))

    def respelled(one: Candidate) -> Candidate:
        entry = one.entry
        has_links = relative_links.has_any(entry.text) or relative_links.has_any(entry.hook or "")
        source = memory.source_of(one.original) if has_links else None
        if source is None or format.copies_files_of(source.format):
            return one
        spell = partial(files_of(source).spell, root, one.original)
        text = relative_links.retarget(entry.text, spell)
        hook = entry.hook and relative_links.retarget(entry.hook, spell)
        return replace(one, entry=entry.but(text=text, hook=hook))

    return [respelled(one) for one in candidates]


def links_to_held_notes(
    candidates: Sequence[Candidate], results: Mapping[int, Result]
) -> Iterator[Notice]:
    """Yield a notice for each link that is being written to a note that is not."""
    outcomes = [(one.entry, results[one.number].outcome) for one in candidates]
    held = {entry.file for entry, outcome in outcomes if outcome == "held" and entry.file}
    for entry, outcome in outcomes if held else ():
        if outcome in ("added", "updated") and not entry.document:
            for link in held.intersection(relative_links.paths(entry.text)):
                message = f"its link to {link} will lead to no file while that note is held"
                yield Notice(Code.DANGLING, message, entry.origin.file, entry.origin.line)


def dangling(machine: Machine, memory: SourceMemory) -> Iterator[Notice]:
    """Yield a finding for each link that leads to no file."""
    files = LinkedFiles(machine, memory)
    reported = {(one.file, one.line) for one in memory.reading.notices if one.code is Code.DANGLING}
    for entry, as_read in zip(memory.entries, memory.reading.entries, strict=True):
        file, line = as_read.origin.file, as_read.origin.line
        if not (files.project and memory.info.is_store) or (file, line) in reported:
            continue
        for link in dict.fromkeys(relative_links.paths(entry.text)):
            is_path = "." in link or "/" in link  # Anything else is likelier a placeholder.
            if is_path and not files.file(entry, link):
                fix = "correct the link, or bring its file back"
                yield Notice(Code.DANGLING, f"the link to {link} leads to no file", file, line, fix)
