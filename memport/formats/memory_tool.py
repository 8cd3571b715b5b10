"""This format is a folder of the Claude API's memory tool: any text files, and no index."""

import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path

from memport.contract import (
    Destination,
    Edit,
    Format,
    LedgerPlace,
    Locator,
    Machine,
    Reader,
    Reading,
    Source,
    Store,
    Target,
)
from memport.contract.target import entries_of
from memport.contract.workspace import Workspace
from memport.layouts.folder.reader import TopicFolder
from memport.layouts.folder.writer import IndexFile, TopicFolderWriter
from memport.model import Entry
from memport.notices import Code, Notice

NAME = "memory-tool"
_FOLDER = "memories"


def _folder_in(source: Source) -> str:
    """Return `memories/` if the source is the tool's base path, and "" if it is that folder."""
    has_inner = source.folder_name != _FOLDER and f"{_FOLDER}/" in source.children()
    return f"{_FOLDER}/" if has_inner else ""


def _files(reader: Reader) -> list[str]:
    source = reader.source
    return [source.named_file] if source.named_file else reader.names(_folder_in(source))


def _read_folder(reader: Reader) -> TopicFolder:
    source = reader.source
    topic_folder = TopicFolder(reader, "" if source.named_file else _folder_in(source), NAME)
    for name in _files(reader):
        if "/." in f"/{name}":
            continue  # The tool hides these.
        if source.is_binary(name):
            reader.note(Code.NOT_MEMORY, "not a text file, so it was not read", name)
        else:
            topic_folder.read_file(name)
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
        is_named = self.ledger.folder or self.path.name == _FOLDER
        return [] if is_named else [Notice(Code.NOT_LOADED, message, str(self.path))]

    def needs_mending(self) -> bool:
        return bool(self.topic_folder.with_stale_captions())

    def render(self, edit: Edit) -> None:
        host = IndexFile.unlimited(self.workspace, "", self.topic_folder.folder)
        writer = TopicFolderWriter(
            self.topic_folder, self.workspace, edit, host, self.topic_folder.groups
        )
        entries = [*writer.update(), *edit.add]
        for planned in writer.planner.files_for(map(_within_two_levels, entries)):
            writer.put(planned)
        writer.finish()
        self.workspace.save_drafts()


def _within_two_levels(entry: Entry) -> Entry:
    """Move a deeply nested note to the top, since the tool lists only two levels."""
    if entry.file is None or entry.file.count("/") < 2:
        return entry
    return entry.but(extra={**entry.extra, "file": posixpath.basename(entry.file)})


class _Locator(Locator):
    def other_stores(self, machine: Machine, projects: Sequence[Path]) -> Iterator[Store]:
        """Yield the user memory of Copilot in VS Code, which has this layout."""
        storage = machine.config_home / "Code/User/globalStorage"
        yield Store(NAME, storage / "github.copilot-chat/memory-tool/memories", user_level=True)


class MemoryTool(Format):
    name = NAME
    summary = "A Claude API memory tool folder"
    cannot_hold = "more than one project; folders below the second level"
    checked_against = "the anthropic SDK 2.25.0"
    projects = "one"
    locator = _Locator()

    def detect(self, source: Source) -> bool:
        if source.named_file:
            return False
        visible = [child for child in source.children() if child[0] != "."]
        is_named = source.folder_name == _FOLDER or visible == [f"{_FOLDER}/"]
        ledger = LedgerPlace(key=NAME)
        return (
            is_named
            or bool(ledger.files(source))
            or f'"{NAME}":[' in source.head(ledger.old_file)[:100]
        )

    def read(self, source: Source, machine: Machine) -> Reading:
        reader = Reader(source)
        found = _read_folder(reader)
        return reader.finish(entries_of(found.located), ledgers=[LedgerPlace(found.folder, NAME)])

    def open_target(self, destination: Destination) -> Target:
        return MemoryFolder(destination)

    def store_place(self, path: Path, machine: Machine) -> Path:
        path = machine.real(path)
        if path.is_file():
            return next((up for up in path.parents[:2] if up.name == _FOLDER), path)
        return path / _FOLDER if path.name != _FOLDER and (path / _FOLDER).is_dir() else path

    def may_be_empty_folder(self) -> bool:
        return True

    def may_restore(self, name: str, *, is_own_place: bool) -> bool:
        return super().may_restore(name, is_own_place=False) or (
            name.endswith(".xml") and "/." not in f"/{name}"
        )

    def files_to_back_up(self, source: Source, reading: Reading, machine: Machine) -> list[str]:
        return _files(Reader(source))


FORMAT = MemoryTool()
