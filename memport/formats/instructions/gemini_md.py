"""Gemini CLI's GEMINI.md files, and the memory that it keeps for each start folder."""

import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path

from memport.contract import (
    Code,
    Destination,
    Machine,
    Notice,
    Reader,
    Reading,
    Source,
    Target,
    TargetError,
    Workspace,
)
from memport.formats.instructions import imports, side_imports
from memport.formats.instructions.dialect import Files
from memport.formats.instructions.format import InstructionFormat
from memport.layouts.block.reader import InstructionReader
from memport.layouts.folder import INDEX
from memport.layouts.folder.reader import TopicFolder
from memport.machine import gemini

_TEXT_FILES = (".md", ".mdc", ".txt")
_DRAFTS = ("skills/", ".inbox/")


class GeminiMd(InstructionFormat):
    name = "gemini-md"
    summary = "GEMINI.md and Gemini CLI's project memory"
    cannot_hold = "more than one project; `paths` except in words"
    checked_against = "Gemini CLI 0.72.0"
    project_files = Files("GEMINI.md", is_nested=True)
    user_files = Files("GEMINI.md", side="memport/")
    import_depth = 5
    had_backslashes = True

    def user_folder(self, machine: Machine) -> Path:
        return gemini.user_folder(machine)

    def folders_by_start(self, machine: Machine) -> dict[Path, str]:
        return gemini.memory_folders(machine)

    def imports(self, text: str) -> list[str]:
        return imports.gemini_imports(text)

    def configured_files(self, reader: Reader, machine: Machine) -> Files:
        source, files = reader.source, self.files_of(reader.source)
        if source.is_snapshot:
            names = _names_in_snapshot(reader, files.side)
        else:
            try:
                names = gemini.context_names(machine, None if source.user_level else source.root)
            except TargetError as error:
                reader.note(Code.UNREADABLE, str(error))
                names = []
        others = (name for name in names if name.endswith(_TEXT_FILES) and name != files.host)
        return files._replace(others=tuple(dict.fromkeys(others)))

    def detect(self, source: Source) -> bool:
        if _is_private_memory(source):
            return True
        # Any other folder with an index is some other assistant's store, unless it is a project.
        is_store = source.has(INDEX) and not {".git", ".git/"} & set(source.children())
        return (bool(source.named_file) or not is_store) and super().detect(source)

    def read(self, source: Source, machine: Machine) -> Reading:
        is_private = _is_private_memory(source)
        is_only_an_index = not (source.project or source.has(self.project_files.host))
        if source.named_file or not (is_private or (is_only_an_index and source.has(INDEX))):
            return super().read(source, machine)
        reader = _WithoutDrafts(source)
        if source.has(INDEX):
            found = TopicFolder(reader, "", self.name).read_all()
        else:  # With no index, the client loads a GEMINI.md from here.
            documents = InstructionReader(reader, self.syntax(user_level=False), machine)
            self.read_folder(documents)
            found = documents.located
        return reader.finish(located.entry.but(personal=True) for located in found)

    def open_target(self, destination: Destination) -> Target:
        return side_imports.ImportingFile(self, destination)

    def inspect(self, source: Source, reading: Reading, machine: Machine) -> Iterator[Notice]:
        if not _is_private_memory(source):
            yield from super().inspect(source, reading, machine)
            yield from side_imports.findings(self.documents_in(source, reading, machine))

    def mend(self, source: Source, reading: Reading, destination: Destination) -> None:
        super().mend(source, reading, destination)
        if not _is_private_memory(source):
            workspace = Workspace(destination.path, destination.changes, private=reading.user_level)
            mended = workspace.source.but(named_file=source.named_file)
            side_imports.update(self._documents(mended, destination.machine), workspace)

    def files_to_back_up(self, source: Source, reading: Reading, machine: Machine) -> list[str]:
        names = super().files_to_back_up(source, reading, machine)
        sides = {place.folder for place in reading.ledger_places(source)}
        return [*names, *side_imports.lists_in(source, sorted(sides))]


def _names_in_snapshot(reader: Reader, side: str) -> list[str]:
    """The settings are not saved, but they named each file that nothing else leads to."""
    source = reader.source
    every = reader.names() if source.user_level else reader.search(bool)
    saved = [name for name in every if f"/{side}" not in f"/{name}"]
    imported = {
        posixpath.normpath(posixpath.join(posixpath.dirname(name), path))
        for name in saved
        for path in imports.gemini_imports(source.text(name))
    }
    named = [name for name in saved if name not in imported]
    return named if source.user_level else list(map(posixpath.basename, named))


def _is_private_memory(source: Source) -> bool:
    return bool(source.root and not source.named_file and gemini.is_memory_folder(source.root))


class _WithoutDrafts(Reader):
    """Passes over what the client has only proposed, and does not load until the user approves."""

    def children(self, folder: str = "") -> Sequence[str]:
        return [name for name in super().children(folder) if folder + name not in _DRAFTS]
