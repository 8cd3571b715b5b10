"""Detecting, reading and locating instruction files, in any dialect."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from memport.causes import Cause
from memport.contract import (
    Code,
    Destination,
    LedgerPlace,
    Locator,
    Machine,
    Notice,
    Reader,
    Reading,
    Source,
    Store,
    Target,
    Workspace,
)
from memport.contract.target import entries_of, positions_outside
from memport.errors import UsageError
from memport.formats.instructions.dialect import Dialect, Files, is_personal
from memport.formats.instructions.writer import RULE_STEM, InstructionFile
from memport.layouts.block.reader import PRIVATE_FOLDER, FileContext, InstructionReader
from memport.machine.memo import remembered
from memport.sources import open_folder
from memport.sources.reader import is_searched
from memport.sources.tree import is_outside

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

    def _documents(self, source: Source, machine: Machine) -> InstructionReader:
        source = self.at_its_level(source, machine)
        documents = InstructionReader(Reader(source), self.syntax(source.user_level), machine)
        if name := source.named_file:
            is_rule = self.rules and name != self.project_files.host
            key = self.rules.paths_key if self.rules and is_rule else None
            side = self.files_of(source).side
            context = FileContext(side, paths_key=key, personal=is_personal(name))
            if self.rules and self._has_own_suffix(name):
                context = context._replace(has_imports=self.rules.has_imports)
            documents.read(name, context)
        else:
            self.read_folder(documents)
        return documents

    def read(self, source: Source, machine: Machine) -> Reading:
        documents = self._documents(source, machine)
        return documents.reader.finish(
            entries_of(documents.located),
            user_level=documents.source.user_level,
            ledgers=self._ledgers(documents),
            block_files=documents.block_files,
            detached_files=documents.detached,
            outside=positions_outside(documents.located),
            parsed=documents,
        )

    def documents_in(self, source: Source, reading: Reading, machine: Machine) -> InstructionReader:
        """Return what `read` has parsed. A snapshot may have been read as another format."""
        parsed = reading.parsed
        return parsed if isinstance(parsed, InstructionReader) else self._documents(source, machine)

    def _ledgers(self, documents: InstructionReader) -> list[LedgerPlace]:
        """A ledger has its host's name, and also serves the rules that memport put beside that."""
        source, files = documents.source, self.files_of(documents.source)
        hosts = documents.block_files
        is_served = any(os.path.basename(name).startswith(RULE_STEM) for name in hosts)
        if is_served or documents.own_rules:
            hosts += [files.host, f"{RULE_STEM}.md"]
        keys = {
            os.path.basename(os.path.realpath(source.root / name) if source.root else name)
            for name in hosts
        }
        return [
            LedgerPlace(folder, key)
            for folder in sorted(
                documents.side_folders | ({files.side} if files.is_nested else set())
            )
            for key in sorted(keys)
        ]

    def block_ledgers(
        self, file: Path, folder: Path, machine: Machine
    ) -> Iterator[tuple[Path, LedgerPlace]]:
        for root, files in self._places_of(file, folder, machine):
            for side in (files.side, files.side + PRIVATE_FOLDER):
                yield root, LedgerPlace(side, file.name)

    def _places_of(
        self, file: Path, folder: Path, machine: Machine
    ) -> Iterator[tuple[Path, Files]]:
        """Yield each folder from which this format may have written to a file, with its names."""
        project = machine.project_root(folder) / self.folder_in_project
        usual = [(self.user_folder(machine), self.user_files), (project, self.project_files)]
        for root, files in usual:
            names = (files.host, *files.others) if files else ()
            if root and files and any(machine.real(root / name) == file for name in names):
                yield root, files
        # With `-o`, any file may be the host. Formats with the same side folder share that ledger.
        if self.folder_in_project or _FORMAT_OF_HOST.get(file.name, self.name) == self.name:
            yield file.parent, self.project_files

    def store_place(self, path: Path, machine: Machine) -> Path:
        """Return the project's or the user's folder, for any file that is read along with that."""
        # A file that is a link still goes by its own name, as it does for the client. What is only
        # planned so far is known by its name alone.
        is_folder = path.is_dir() or not (
            path.exists() or path.suffix or path.name in self.legacy_files
        )
        folder = machine.real(path if is_folder else path.parent)
        path = folder if is_folder else folder / path.name
        user_folder = self.user_folder(machine)
        if (
            user_folder
            and self.user_files
            and folder.is_relative_to(root := machine.real(user_folder))
        ):
            files, inner = self.user_files, ""
        else:
            files, inner = self.project_files, self.folder_in_project
            root = machine.project_checkout(folder) or _above(
                folder, [inner + (files.rules or ""), inner, ".claude/"]
            )
        name = path.relative_to(root).as_posix()
        above, found, below = name.partition(f"/{self.own_folder}")
        if self.own_folder and found and is_searched(f"{above}/"):
            name = self.own_folder + below  # A subfolder's own rules are read with the project.
        rules = inner + (files.rules or "")
        if path == root or f"{name}/" in (inner, rules):
            return root
        if not inner:
            source = self.at_its_level(open_folder(root), machine)
            files = self.configured_files(Reader(source), machine)
        named = (*(inner + one for one in (files.host, *files.others)), *self.legacy_files)
        is_rule = files.rules is not None and name.startswith(rules) and self.is_rule(name)
        is_nested = files.is_nested and is_searched(name) and (path.is_dir() or path.name in named)
        return root if name in named or is_rule or is_nested else machine.real(path)

    def read_folder(self, documents: InstructionReader) -> None:
        """Read every file that the client loads from a project's or the user's folder."""
        reader, source = documents.reader, documents.source
        for name, context in self.loaded_files(reader, documents.machine):
            documents.read(name, context)
        if source.is_live:
            return
        for name, other in _FORMAT_OF_HOST.items():
            if other != self.name and source.has(name) and not reader.has_read(name):
                reader.note(
                    Code.NOT_READ,
                    Cause.PLAIN.worded(
                        f"not read as {self.name}; --from {other} reads it",
                        "not read, since it is for another assistant",
                    ),
                    name,
                )

    def open_target(self, destination: Destination) -> Target:
        return InstructionFile(self, destination)

    def inspect(self, source: Source, reading: Reading, machine: Machine) -> Iterator[Notice]:
        for name, document in self.documents_in(source, reading, machine).read_so_far.items():
            for start in document.block.risky_lines():
                message = "some clients take an `@` here for an import, and send that file along"
                yield Notice(Code.IMPORT, message, name, start + 1, "convert to this file again")

    def mend(self, source: Source, reading: Reading, destination: Destination) -> None:
        if not any(notice.code is Code.GIT_CONFLICT for notice in reading.notices):
            return
        from memport.layouts.block.mend import GitConflicts

        files, inner = self.files_of(source), self.folder_in_project
        side = (inner if inner and source.children(inner) else "") + files.side
        sides = {side, *(place.folder for place in reading.ledger_places(source))}
        inside = (name for name in reading.files if not is_outside(name))
        hosts = [name for name in inside if not name.startswith(tuple(sides))]
        workspace = Workspace(destination.path, destination.changes, private=False)
        style = self.syntax(reading.user_level).style
        GitConflicts(workspace, style, destination.machine).settle(hosts, sorted(sides))

    def may_restore(self, name: str, *, is_own_place: bool) -> bool:
        return name in self.legacy_files or super().may_restore(name, is_own_place=False)

    def files_to_back_up(self, source: Source, reading: Reading, machine: Machine) -> list[str]:
        """Return what was read, less imports from elsewhere, and the side files' ignore file."""
        ignoring = (place.folder + ".gitignore" for place in reading.ledger_places(source))
        inside = (name for name in reading.files if name not in reading.detached_files)
        return sorted({*inside, *filter(source.has, ignoring)})


def _above(folder: Path, inner_folders: Sequence[str]) -> Path:
    """Return the project of a folder that is in no repository, by the client's own folder names."""
    for inner in filter(None, inner_folders):
        before, found, _ = f"{folder.as_posix()}/".rpartition(f"/{inner}")
        if found:
            return Path(before or "/")
    return folder


@remembered
def _open_project(machine: Machine, root: Path) -> Source:
    """Every dialect walks the same folders, so one search shares their listings."""
    return open_folder(root, is_live=True).but(project=root)


class _Locator(Locator):
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect

    def find(self, machine: Machine, folder: Path, user_level: bool) -> list[Store]:
        dialect = self.dialect
        if user_level:
            folders = [dialect.user_folder(machine), *dialect.further_user_folders(machine)]
            return [Store(dialect.name, path, user_level=True) for path in folders if path]
        root = machine.project_root(folder)
        private = (
            path
            for path, start in dialect.folders_by_start(machine).items()
            if Path(start).is_relative_to(root) and machine.project_root(Path(start)) == root
        )
        return [
            Store(dialect.name, root, str(root), has_files=self._has_files(machine, root)),
            *(Store(dialect.name, path, str(root)) for path in private),
        ]

    def _has_files(self, machine: Machine, root: Path) -> bool:
        """Outside a repository, the subfolders may be other projects, and so do not count."""
        dialect, reader = self.dialect, Reader(_open_project(machine, root))
        if machine.project_checkout(root):
            return any(dialect.loaded_files(reader, machine))
        return any(dialect.files_at(reader, dialect.configured_files(reader, machine), ""))

    def known_projects(self, machine: Machine) -> Iterable[str]:
        return self.dialect.folders_by_start(machine).values()

    def other_stores(self, machine: Machine, projects: Sequence[Path]) -> Iterator[Store]:
        """Yield those of sessions that started in the home, or in a folder that is gone."""
        for path, start in self.dialect.folders_by_start(machine).items():
            if machine.project_root(Path(start)) not in projects:
                yield Store(self.dialect.name, path, start)

    def destination(self, machine: Machine, folder: Path, user_level: bool) -> Path:
        dialect = self.dialect
        if not user_level:
            root = machine.project_root(folder)
            return root / dialect.folder_in_project / dialect.project_files.host
        if host := dialect.user_host(machine):
            return host
        raise UsageError(f"{dialect.name} has no user-level file. Leave out --global.")
