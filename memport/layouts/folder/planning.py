"""This module decides which topic file each new entry goes to, and what that file then holds."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from memport.contract import Edit
from memport.contract.target import OriginalFile
from memport.contract.workspace import Workspace
from memport.layouts.folder import captions, document, topic_files
from memport.layouts.folder.captions import Caption
from memport.layouts.folder.reader import TopicFolder
from memport.layouts.folder.style import FACTS_A_FILE
from memport.layouts.relink import Relinker
from memport.model import Entry
from memport.sources import Reader
from memport.text import names


class PlannedFile(NamedTuple):
    """The entries of one file: a note, facts, or the sections of a document."""

    entries: list[Entry]
    file: str
    is_listed: bool = False  # They join a group that already has its line.
    is_document: bool = False

    @property
    def is_note(self) -> bool:
        return self.entries[0].is_note and not self.is_document

    @property
    def caption(self) -> Caption:
        if self.is_note:
            return captions.of_note(self.entries[0])
        return captions.of_several(self.entries, self.file, is_document=self.is_document)


@dataclass
class _OpenGroup:
    planned: PlannedFile
    room: int


class Planner:
    """Shares new entries out over the files of one folder, and names the files that are new."""

    def __init__(
        self,
        topic_folder: TopicFolder,
        workspace: Workspace,
        edit: Edit,
        relinker: Relinker,
        loaded: Collection[str],
        taken: Collection[str],
        *,
        has_index: bool,
    ) -> None:
        """Only the `loaded` files may be added to, and no new file gets a `taken` name."""
        self.topic_folder, self.workspace = topic_folder, workspace
        self.edit, self.relinker, self._style = edit, relinker, topic_folder.style
        self._loaded, self._taken, self._has_index = loaded, taken, has_index
        self._reused: set[str] = set()
        self._documents: dict[tuple[Any, ...], PlannedFile] = {}  # The ones planned, by key.
        self._promised: dict[str | None, str] = {}  # The files of notes that others link to.
        for entry in filter(relinker.is_linked_to, edit.add):
            self.promise_a_file(entry)

    def promise_a_file(self, note: Entry) -> None:
        """Name a note's file now, because a link to it may be written before the note is."""
        if note.file and note.file not in self._promised:
            self._promised[note.file] = self._note_name(note)
            self.relinker.redirect(note.file, self._promised[note.file])

    @cached_property
    def _names(self) -> names.Names:
        on_disk = Reader(self.workspace.source).names(self.topic_folder.folder)
        return names.Names([*on_disk, *self._taken])

    def files_for(self, entries: Iterable[Entry]) -> list[PlannedFile]:
        """Share entries out over files, in the source's order."""
        found: list[PlannedFile] = []
        with_room: dict[tuple[Any, ...], list[_OpenGroup]] = defaultdict(list)
        for group in reversed(self.topic_folder.groups.values()):
            if group.file in self._loaded and not group.body:
                more = sum(self._style.room_for(one.entry) - 1 for one in group.entries)
                planned = PlannedFile([], group.file, is_listed=True)
                with_room[group.key].append(_OpenGroup(planned, FACTS_A_FILE - group.size - more))
        for entry in entries:
            if document.can_hold(entry):
                found += self._into_its_document(entry)
                continue
            if entry.is_note:
                name = self._promised.pop(entry.file, None) or self._note_name(entry)
                found.append(PlannedFile([entry], name))
                continue
            planned = self._group_for(entry, with_room[topic_files.group_key(entry)])
            if not planned.entries:
                found.append(planned)
            planned.entries.append(entry)
        return [self._reusing_a_leftover(planned) for planned in found]

    def _group_for(self, fact: Entry, groups: list[_OpenGroup]) -> PlannedFile:
        """Take room for a fact in one of the groups, or else in a new one, which joins them."""
        needed = self._style.room_for(fact)
        groups[:] = [group for group in groups if group.room >= needed]
        for group in groups:
            if not group.planned.is_listed or self._style.may_join(fact, group.planned.file):
                break
        else:
            stem = names.slug(captions.group_label(fact), "facts")
            group = _OpenGroup(PlannedFile([], self.take_name(stem)), FACTS_A_FILE)
            groups.append(group)
        group.room -= needed
        return group.planned

    def _into_its_document(self, entry: Entry) -> list[PlannedFile]:
        """Add an entry to the file for its document. Return that file if it is newly planned."""
        key = topic_files.document_key(entry)
        if key in self._documents:
            self._documents[key].entries.append(entry)
            return []
        groups = self.topic_folder.groups.values()
        old = next((one.file for one in groups if one.key == key and one.file in self._loaded), "")
        file = old or self.take_name(names.slug(captions.document_name(entry), "instructions"))
        self._documents[key] = PlannedFile([entry], file, is_listed=bool(old), is_document=True)
        return [self._documents[key]]

    def _reusing_a_leftover(self, planned: PlannedFile) -> PlannedFile:
        """Use a file that has lost its index line, if it has the very bytes that are needed."""
        earlier = planned._replace(file=re.sub(r"-\d+\.md$", ".md", planned.file))
        is_free = (
            not planned.is_listed
            and earlier.file != planned.file
            and earlier.file not in self._reused
            and self.edit.is_leftover(earlier.file)
            and self.workspace.has(earlier.file)
        )
        if is_free and self.workspace.source.data(earlier.file) == self.content_of(earlier):
            self._reused.add(earlier.file)
            return earlier
        return planned

    def original_of(self, entry: Entry) -> OriginalFile | None:
        return self.edit.original_files.get(entry.provenance) if entry.provenance else None

    def _note_name(self, entry: Entry) -> str:
        if original := self.original_of(entry):
            stem, suffix = posixpath.splitext(original.name)
            is_marked = original.mark and self.topic_folder.folder + original.name in self._names
            return self.take_name(f"{stem}-{original.mark}" if is_marked else stem, suffix)
        if entry.file and names.is_plain(entry.file) and entry.file.endswith(".md"):
            return self.take_name(entry.file.removesuffix(".md"))
        stem = topic_files.stem_of(entry.file) if entry.file else captions.title_of(entry)
        return self.take_name(names.slug(stem))

    def take_name(self, stem: str, suffix: str = ".md") -> str:
        return self._names.take(self.topic_folder.folder + self._style.stem(stem), suffix)

    def placed(self, entry: Entry, file: str) -> Entry:
        return entry if self.original_of(entry) else self.relinker.placed(entry, file)

    def content_of(self, planned: PlannedFile) -> bytes:
        entries = [self.placed(entry, planned.file) for entry in planned.entries]
        first, file = entries[0], planned.file
        if planned.is_note:
            options = {"is_private": self.workspace.private, "with_hook": not self._has_index}
            return self._style.note(first, file, **options).encode()
        if planned.is_document:
            sections = document.DocumentBody()
            sections.add(entries)
            metadata, body = topic_files.document_metadata(first), str(sections)
        else:
            metadata, body = topic_files.group_metadata(first), topic_files.list_of(entries)
        return self._style.several(file, planned.caption, metadata, body).encode()
