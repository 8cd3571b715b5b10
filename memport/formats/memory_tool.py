"""A folder of the Claude API's memory tool: any text files, and no index."""

import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path

from memport.contract.format import Format, Locator, Store
from memport.contract.target import LEDGER, Destination, Edit, Target, entries_of
from memport.contract.workspace import Workspace
from memport.layouts.folder.reader import TopicFolder
from memport.layouts.folder.writer import IndexFile, TopicFolderWriter
from memport.machine import git
from memport.model import Entry, Notice
from memport.sources import Source

NAME = "memory-tool"
_FOLDER = "memories"


def _folder_in(source: Source) -> str:
    """The tool keeps its files in `memories/`, under the base path that it is given."""
    has_inner = source.folder_name != _FOLDER and f"{_FOLDER}/" in source.children()
    return f"{_FOLDER}/" if has_inner else ""


def detect(source: Source) -> bool:
    if source.named_file:
        return False
    visible = [child for child in source.children() if child[0] != "."]
    is_named = source.folder_name == _FOLDER or visible == [f"{_FOLDER}/"]
    return is_named or f'"{NAME}":[' in source.head(LEDGER)[:100]


def _files(source: Source) -> list[str]:
    return [source.named_file] if source.named_file else source.names(_folder_in(source))


def _read_folder(source: Source) -> TopicFolder:
    topic_folder = TopicFolder(source, "" if source.named_file else _folder_in(source), NAME)
    for name in _files(source):
        if "/." in f"/{name}":
            continue  # The tool hides these.
        if source.is_binary(name):
            source.note("not-memory", "not a text file, so it was not read", name)
        else:
            topic_folder.read_file(name)
    return topic_folder


class MemoryFolder(Target):
    ledger_key = NAME

    def __init__(self, destination: Destination) -> None:
        self.path = destination.path
        self.work = Workspace(self.path, destination.changes)
        self.topic_folder = _read_folder(self.work)
        self.stored, self.ledger_folder = self.topic_folder.stored, self.topic_folder.folder

    def is_public(self) -> bool:
        return git.would_commit(self.path / self.ledger_folder / LEDGER)

    def advice(self) -> list[Notice]:
        message = (
            f"the tool reads a folder named {_FOLDER} under its base_path. Rename this one so."
        )
        is_named = self.ledger_folder or self.path.name == _FOLDER
        return [] if is_named else [Notice("not-loaded", message, self.work.label)]

    def render(self, edit: Edit) -> None:
        host = IndexFile.unlimited(self.work, "", self.topic_folder.folder)
        writer = TopicFolderWriter(
            self.topic_folder, self.work, edit, host, self.topic_folder.groups
        )
        entries = [*writer.update(), *edit.add]
        for planned in writer.planned_files(map(_within_two_levels, entries)):
            writer.put(planned)
        self.work.save_drafts()


def _within_two_levels(entry: Entry) -> Entry:
    """The tool lists no deeper."""
    if entry.file is None or entry.file.count("/") < 2:
        return entry
    return entry.but(extra={**entry.extra, "file": posixpath.basename(entry.file)})


def _copilots(known: Sequence[Path]) -> Iterator[Store]:
    """Copilot in VS Code keeps its user memory in this layout."""
    import platformdirs

    code = platformdirs.user_config_path("Code", appauthor=False, roaming=True)
    folder = code / "User/globalStorage/github.copilot-chat/memory-tool/memories"
    yield Store(NAME, folder, user_level=True)


FORMAT = Format(
    NAME,
    "A Claude API memory tool folder",
    cannot_hold="more than one project; folders below the second level",
    checked="the anthropic SDK 2.25.0",
    detect=detect,
    read=lambda source: entries_of(_read_folder(source).stored),
    target=MemoryFolder,
    live=Locator(lambda *_: [], others=_copilots),
    projects="one",
    files=_files,
)
