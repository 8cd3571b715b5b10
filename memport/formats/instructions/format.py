"""Detecting, reading and locating instruction files, in any dialect."""

from pathlib import Path

from memport.contract import (
    Code,
    Destination,
    Locator,
    Machine,
    Reader,
    Reading,
    Source,
    Store,
    Target,
)
from memport.contract.target import LEDGER, entries_of
from memport.errors import UsageError
from memport.formats.instructions.dialect import Dialect, is_personal
from memport.formats.instructions.writer import InstructionFile
from memport.layouts.block.reader import FileContext, InstructionReader

_FORMAT_OF_HOST = {"AGENTS.md": "agents-md", "CLAUDE.md": "claude-md", "GEMINI.md": "gemini-md"}


class InstructionFormat(Dialect):
    def __init__(self) -> None:
        self.locator = _Locator(self)

    def detect(self, source: Source) -> bool:
        files, folder = self.project_files, self.folder_in_project
        names = (files.host, *files.others, *self.legacy_files)
        if name := source.named_file:
            return name.lower() in map(str.lower, names) or self._has_own_suffix(name)
        rules = folder + (files.rules or "")
        return (
            any(source.has(name) or source.has(folder + name) for name in names)
            or bool(rules and source.children(rules))
            or any(map(self._has_own_suffix, source.children()))
        )

    def _has_own_suffix(self, name: str) -> bool:
        return bool(self.rules and self.rules.suffix != ".md" and name.endswith(self.rules.suffix))

    def read(self, source: Source, machine: Machine) -> Reading:
        source = self.at_its_level(source, machine)
        documents = InstructionReader(Reader(source), self.syntax(source.user_level), machine)
        if name := source.named_file:
            is_rule = self.rules and name != self.project_files.host
            key = self.rules.paths_key if self.rules and is_rule else None
            side = self.files_of(source).side
            documents.read(name, FileContext(side, paths_key=key, personal=is_personal(name)))
        else:
            self.read_folder(documents)
        return documents.reader.finish(
            entries_of(documents.located),
            user_level=source.user_level,
            ledger_folders=sorted(documents.ledger_folders),
        )

    def read_folder(self, documents: InstructionReader) -> None:
        """Read every file that the client loads from a project's or the user's folder."""
        reader, source = documents.reader, documents.source
        for name, context in self.loaded_files(reader):
            documents.read(name, context)
        if source.is_live:
            return
        for name, other in _FORMAT_OF_HOST.items():
            if other != self.name and source.has(name) and not reader.has_read(name):
                reader.note(
                    Code.NOT_READ, f"not read as {self.name}; --from {other} reads it", name
                )

    def open_target(self, destination: Destination) -> Target:
        return InstructionFile(self, destination)

    def files_to_back_up(self, source: Source, reading: Reading, machine: Machine) -> list[str]:
        """Return what was read, less imports from elsewhere, with memport's files beside it."""
        folders = filter(None, reading.ledger_folders)
        beside = (folder + name for folder in folders for name in (LEDGER, ".gitignore"))
        inside = (name for name in reading.files if not name.startswith("../"))
        return sorted({*inside, *filter(source.has, beside)})


class _Locator(Locator):
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect

    def find(self, machine: Machine, folder: Path, user_level: bool) -> list[Store]:
        dialect = self.dialect
        if user_level:
            folders = [dialect.user_folder(machine), *dialect.further_folders(machine, None)]
            return [Store(dialect.name, path, user_level=True) for path in folders if path]
        root = machine.git.project_root(folder)
        paths = [root, *dialect.further_folders(machine, root)]
        return [Store(dialect.name, path, str(root)) for path in paths]

    def destination(self, machine: Machine, folder: Path, user_level: bool) -> Path:
        dialect = self.dialect
        if not user_level:
            root = machine.git.project_root(folder)
            return root / dialect.folder_in_project / dialect.project_files.host
        if host := dialect.user_host(machine):
            return host
        raise UsageError(f"{dialect.name} has no user-level file. Leave out --global.")
