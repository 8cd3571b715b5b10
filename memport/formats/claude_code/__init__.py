"""Claude Code's auto memory: `MEMORY.md` and the topic files beside it."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from memport.contract import (
    Destination,
    Format,
    LedgerPlace,
    Machine,
    Notice,
    Reading,
    Source,
    Stage,
    Workspace,
)
from memport.formats.claude_code import findings, reader
from memport.formats.claude_code.index import load_of
from memport.formats.claude_code.locator import AutoMemoryLocator
from memport.layouts.folder import INDEX
from memport.sources import open_folder

if TYPE_CHECKING:
    from memport.formats.claude_code.writer import AutoMemory


class ClaudeCode(Format):
    name = reader.NAME
    summary = "Claude Code auto memory and subagent memory"
    cannot_hold = "more than one project a store"
    checked_against = "Claude Code 2.1.358"
    projects = "one"
    locator = AutoMemoryLocator()

    def detect(self, source: Source) -> bool:
        return reader.detect(source)

    def read(self, source: Source, machine: Machine) -> Reading:
        return reader.read(source)

    def open_target(self, destination: Destination) -> "AutoMemory":
        from memport.formats.claude_code.writer import AutoMemory

        return AutoMemory(destination)

    def copies_files_of(self, other: Format) -> bool:
        return other is self

    def store_place(self, path: Path, machine: Machine) -> Path:
        path = machine.real(path)
        if path.is_file():
            return next((up for up in path.parents[:3] if (up / INDEX).is_file()), path)
        return path / reader.folder_in(open_folder(path))

    def may_be_empty_folder(self) -> bool:
        return True

    def fullness(self, source: Source, machine: Machine) -> float:
        return load_of(reader.store_in(source)).fullness

    def inspect(self, source: Source, reading: Reading, machine: Machine) -> Iterator[Notice]:
        yield from findings.about_live_store(source, machine)
        yield from findings.about_store(source, reading)

    def mend(self, source: Source, reading: Reading, destination: Destination) -> None:
        if reading.is_whole and not source.named_file:
            self._open_store(destination).list_unlisted()

    def files_to_back_up(self, source: Source, reading: Reading, machine: Machine) -> list[str]:
        return list(reading.files) if source.named_file else reader.files(source)

    def files_to_search(self, source: Source, machine: Machine) -> list[str]:
        if source.named_file:
            return super().files_to_search(source, machine)
        return reader.files(source) + LedgerPlace(reader.folder_in(source)).files(source)

    def may_restore(self, name: str, *, is_own_place: bool) -> bool:
        return is_own_place or super().may_restore(name, is_own_place=False)

    def is_index(self, name: str) -> bool:
        return name == INDEX

    def restored_name(self, store: Source, name: str) -> str | None:
        return None if name == INDEX else name

    def after_restore(
        self, destination: Destination, saved: Source, restored: Mapping[str, str]
    ) -> None:
        store = Workspace(destination.path, destination.changes)
        has_nothing_else = all(map(saved.has, reader.files(store.source)))
        if has_nothing_else and saved.has(INDEX) and not store.has(INDEX):
            store.copy(saved, INDEX, INDEX, Stage.INDEX)  # No note need be read for that.
        else:
            self._open_store(destination).list_restored(saved, restored)

    def _open_store(self, destination: Destination) -> "AutoMemory":
        """Open a store, or the one inside a folder under `projects/`."""
        folder = reader.folder_in(open_folder(destination.path))
        return self.open_target(destination._replace(path=destination.path / folder))


FORMAT = ClaudeCode()
