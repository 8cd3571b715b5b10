"""Writing to a folder of notes that its client lists or searches by itself."""

import os
import posixpath
from typing import TYPE_CHECKING

from memport.contract import Destination, Edit, LedgerPlace, Reader, Stage, Target, Workspace
from memport.contract.target import entries_of
from memport.layouts.folder import captions
from memport.layouts.folder.planning import PlannedFile, Planner
from memport.layouts.folder.reader import Group, TopicFolder
from memport.layouts.folder.topic_files import stem_of
from memport.layouts.folder.writer import IndexFile, TopicFolderWriter
from memport.model import Entry
from memport.text import names

if TYPE_CHECKING:
    from memport.layouts.folder.store import NotesFormat


class NotesTarget(Target):
    keeps_order = True

    def __init__(self, format: "NotesFormat", destination: Destination) -> None:
        self.format, self.destination, self.machine = format, destination, destination.machine
        self.workspace = Workspace(destination.path, destination.changes)
        self.topic_folder = format.read_folder(Reader(self.workspace.source))
        self.located, self.folder = self.topic_folder.located, self.topic_folder.folder
        self.ledger = LedgerPlace(self.folder, format.name)

    def is_public(self) -> bool:
        return self.machine.git.would_commit(self.destination.path / self.folder / "any.md")

    def needs_mending(self) -> bool:
        return bool(self.topic_folder.with_stale_captions())

    def render(self, edit: Edit) -> None:
        host = IndexFile.unlimited(self.workspace, "", self.folder)
        writer = TopicFolderWriter(
            self.topic_folder, self.workspace, edit, host, self.topic_folder.groups
        )
        for planned in self.files_for(writer.planner, [*writer.update(), *edit.add]):
            writer.put(planned)
        writer.finish()
        self.workspace.save_drafts()

    def files_for(self, planner: Planner, entries: list[Entry]) -> list[PlannedFile]:
        return planner.files_for(entries)

    def as_planned(self) -> TopicFolder:
        return self.format.read_folder(Reader(self.workspace.source))

    def rename_misnamed(self) -> None:
        """Rename each file of facts or sections that is named after a subject that has gone."""
        changed = {
            name: one for name, one in self.topic_folder.groups.items() if self.is_changed(name)
        }
        if not changed:
            return
        now = self.as_planned()
        taken = names.Names(Reader(self.workspace.source).names(self.folder))
        for name in sorted(changed.keys() & now.groups.keys()):
            old, new = changed[name], now.groups[name]
            if new.entries and captions.is_misnamed(stem_of(name), _said(old), _said(new)):
                planned = PlannedFile(entries_of(new.entries), name, is_document=bool(new.body))
                stem = now.style.stem(captions.as_stem(planned.caption))
                self._rename(name, taken.take(posixpath.join(posixpath.dirname(name), stem)))

    def _rename(self, name: str, to: str) -> None:
        workspace = self.workspace
        mode = workspace.mode(name) if os.path.exists(workspace.path(name)) else None
        workspace.put_back(to, workspace.source.data(name), Stage.FILE, None, mode)
        workspace.remove(name)

    def is_changed(self, name: str) -> bool:
        """Whether the plan writes or removes a file."""
        return self.workspace.real(name) in self.workspace.changes


def _said(group: Group) -> str:
    wording = (words for one in group.entries for words in one.entry.wording)
    return " ".join([str(group.description), *wording])
