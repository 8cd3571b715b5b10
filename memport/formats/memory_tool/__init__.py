"""This format is a folder of the Claude API's memory tool: any text files, and no index.

Copilot in VS Code keeps its memory in the same way.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

from memport.contract import (
    Destination,
    Edit,
    Format,
    LedgerPlace,
    Machine,
    Reader,
    Reading,
    Source,
    Target,
)
from memport.contract.target import entries_of
from memport.contract.workspace import Workspace
from memport.formats.memory_tool import user_memory
from memport.formats.memory_tool.locator import NAME, CopilotLocator
from memport.layouts.folder import topic_files
from memport.layouts.folder.planning import PlannedFile
from memport.layouts.folder.reader import TopicFolder
from memport.layouts.folder.writer import IndexFile, TopicFolderWriter
from memport.machine import vscode
from memport.model import Entry
from memport.notices import Code, Notice
from memport.sources import open_folder
from memport.sources.tree import is_hidden

_FOLDER = "memories"


def _folder_in(source: Source) -> str:
    """Return the subfolder of a source that holds the memory, or "" if the source itself does."""
    if vscode.is_workspace_memory(source.root) and not LedgerPlace(key=NAME).files(source):
        return f"{vscode.REPOSITORY}/"  # The folders beside it hold the notes of single sessions.
    has_inner = source.folder_name != _FOLDER and f"{_FOLDER}/" in source.children()
    return f"{_FOLDER}/" if has_inner else ""


def _files(reader: Reader) -> list[str]:
    source = reader.source
    return [source.named_file] if source.named_file else reader.names(_folder_in(source))


def _read_folder(reader: Reader) -> TopicFolder:
    source = reader.source
    topic_folder = TopicFolder(reader, "" if source.named_file else _folder_in(source), NAME)
    for name in _files(reader):
        if is_hidden(name):
            continue  # The tool hides these.
        if user_memory.is_pointer(source, name):
            reader.text(name)  # It is no memory, but it is a file of the store.
        elif source.is_binary(name):
            reader.note(Code.NOT_MEMORY, "not a text file, so it was not read", name)
        else:
            topic_folder.read_each([name])
    return topic_folder


class MemoryFolder(Target):
    """Gets topic files and no index, since the tool lists the folder itself."""

    keeps_order = True

    def __init__(self, destination: Destination) -> None:
        self.path, self.git = destination.path, destination.machine.git
        self.workspace = Workspace(self.path, destination.changes)
        self.topic_folder = _read_folder(Reader(self.workspace.source))
        self.located = self.topic_folder.located
        self.ledger = LedgerPlace(self.topic_folder.folder, NAME)

    def is_public(self) -> bool:
        return self.git.would_commit(self.path / self.ledger.folder / "any.md")

    def advice(self) -> list[Notice]:
        message = (
            f"the tool reads a folder named {_FOLDER} under its base_path. Rename this one so."
        )
        is_named = self.ledger.folder or _is_named(self.path)
        return [] if is_named else [Notice(Code.NOT_LOADED, message, str(self.path))]

    def needs_mending(self) -> bool:
        return bool(self.topic_folder.with_stale_captions())

    def _writer(self, edit: Edit) -> TopicFolderWriter:
        host = IndexFile.unlimited(self.workspace, "", self.topic_folder.folder)
        groups, reserved = self.topic_folder.groups, [user_memory.POINTER]
        return TopicFolderWriter(self.topic_folder, self.workspace, edit, host, groups, reserved)

    def render(self, edit: Edit) -> None:
        writer = self._writer(edit)
        entries = [*writer.update(), *edit.add]
        # Of a repository's memory, VS Code shows only the names at the top level.
        is_flat = vscode.is_repository_memory(self.path / self.ledger.folder)
        self._put(writer, _files_for(writer, entries, levels=1 if is_flat else 2))

    def _put(self, writer: TopicFolderWriter, files: Sequence[PlannedFile]) -> None:
        for planned in files:
            if planned.is_note and (name := planned.entries[0].file):
                writer.relinker.move(name, planned.file)
        for planned in files:
            writer.put(planned)
        writer.finish()
        self.workspace.save_drafts()


class UserMemory(MemoryFolder):
    """VS Code's user memory, which gets no more at its top level than loads."""

    no_room = f"VS Code loads {user_memory.LINES} lines of user memory, and those are full"

    def render(self, edit: Edit) -> None:
        room = user_memory.Room(self.workspace)
        edit = room.moving_what_outgrows_it(edit, self._writer(edit).planner)
        writer = self._writer(edit)
        entries = [*writer.update(), *edit.add]
        files = _files_for(writer, entries, levels=1)
        files = room.share_out(files, writer.planner, user_memory.lines_of(self.workspace))
        self._put(writer, files)
        room.point_to_the_rest(files)


def _is_named(folder: Path | None) -> bool:
    return folder is not None and (folder.name == _FOLDER or vscode.is_repository_memory(folder))


def _files_for(
    writer: TopicFolderWriter, entries: Sequence[Entry], levels: int
) -> list[PlannedFile]:
    """Plan the files. A note that is nested deeper than is listed moves to the top."""
    files = writer.planner.files_for(entries)
    for n, planned in enumerate(files):
        name = planned.file.removeprefix(writer.topic_folder.folder)
        if planned.is_note and name.count("/") >= levels:
            files[n] = planned._replace(file=writer.planner.take_name(topic_files.stem_of(name)))
    return files


class MemoryTool(Format):
    name = NAME
    summary = "A Claude API memory tool folder, and Copilot's memory in VS Code"
    cannot_hold = "more than one project; folders below the second level"
    checked_against = "the anthropic SDK 2.25.0; for VS Code, its source only"
    projects = "one"
    locator = CopilotLocator()

    def detect(self, source: Source) -> bool:
        if source.named_file:
            return False
        visible = [child for child in source.children() if child[0] != "."]
        is_named = source.folder_name == _FOLDER or visible == [f"{_FOLDER}/"]
        ledger = LedgerPlace(key=NAME)
        return (
            is_named
            or _is_named(source.root)
            or bool(ledger.files(source))
            or f'"{NAME}":[' in source.head(ledger.old_file)[:100]
        )

    def read(self, source: Source, machine: Machine) -> Reading:
        reader = Reader(source)
        found = _read_folder(reader)
        return reader.finish(entries_of(found.located), ledgers=[LedgerPlace(found.folder, NAME)])

    def open_target(self, destination: Destination) -> Target:
        is_loaded = vscode.is_user_memory(destination.path)
        return UserMemory(destination) if is_loaded else MemoryFolder(destination)

    def fullness(self, source: Source, machine: Machine) -> float | None:
        if source.named_file or not vscode.is_user_memory(source.root):
            return None
        return sum(user_memory.lines_by_file(source).values()) / user_memory.LINES

    def inspect(self, source: Source, reading: Reading, machine: Machine) -> Iterable[Notice]:
        return user_memory.findings(source) if self.fullness(source, machine) else ()

    def store_place(self, path: Path, machine: Machine) -> Path:
        path = machine.real(path)
        if path.is_file():
            return next((up for up in path.parents[:2] if _is_named(up)), path)
        if vscode.is_workspace_memory(path):
            return path / _folder_in(open_folder(path))
        return path / _FOLDER if path.name != _FOLDER and (path / _FOLDER).is_dir() else path

    def may_be_empty_folder(self) -> bool:
        return True

    def may_restore(self, name: str, *, is_own_place: bool) -> bool:
        return super().may_restore(name, is_own_place=False) or (
            name.endswith(".xml") and not is_hidden(name)
        )

    def files_to_back_up(self, source: Source, reading: Reading, machine: Machine) -> list[str]:
        return _files(Reader(source))


FORMAT = MemoryTool()
