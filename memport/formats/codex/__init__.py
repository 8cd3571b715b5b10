"""Codex's memory folders, v1 and v2."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from memport.contract import (
    Code,
    Destination,
    Format,
    LedgerPlace,
    Locator,
    Machine,
    Notice,
    Reading,
    Source,
    Store,
    Target,
)
from memport.formats.codex import layout
from memport.machine import codex
from memport.model import Scope

_SUMMARY_BYTES = 10_000


class _Locator(Locator):
    def find(self, machine: Machine, folder: Path, user_level: bool) -> list[Store]:
        return [Store(layout.NAME, codex.home(machine))]

    def destination(self, machine: Machine, folder: Path, user_level: bool) -> Path:
        return codex.home(machine)

    def known_projects(self, machine: Machine) -> Iterable[str]:
        return codex.listed_projects(machine)


class Codex(Format):
    name = layout.NAME
    summary = "Codex memories, v1 and v2"
    cannot_hold = "anything in Codex's own summary, which it writes itself"
    checked_against = "Codex 0.177.4"
    projects = "machine"
    locator = _Locator()

    def scopes_that_need_a_project(self) -> tuple[Scope, ...]:
        return ("project",)

    def detect(self, source: Source) -> bool:
        return layout.detect(source)

    def read(self, source: Source, machine: Machine) -> Reading:
        from memport.formats.codex import reader

        return reader.read(source, machine)

    def open_target(self, destination: Destination) -> Target:
        from memport.formats.codex.writer import CodexHome

        return CodexHome(destination)

    def store_place(self, path: Path, machine: Machine) -> Path:
        path = machine.real(path)
        roots = (up for up in (path, path.parent) if f"{up.name}/" in codex.ROOTS.values())
        return next((root.parent for root in roots), path)

    def block_ledgers(
        self, file: Path, folder: Path, machine: Machine
    ) -> Iterator[tuple[Path, LedgerPlace]]:
        for home in (codex.home(machine), folder, file.parent):
            if any(machine.real(home / name) == file for name in layout.GLOBAL_FILES):
                for root in codex.ROOTS.values():
                    yield home, LedgerPlace(root + layout.OWN_EXTENSION)

    def relocated(self, name: str, data: bytes, moved: Mapping[str, str]) -> bytes:
        from memport.formats.codex import pointers

        return pointers.relocated(name, data, moved)

    def fullness(self, source: Source, machine: Machine) -> float:
        return _summary(source)[1] / _SUMMARY_BYTES

    def inspect(self, source: Source, reading: Reading, machine: Machine) -> Iterator[Notice]:
        name, size = _summary(source)
        if size > _SUMMARY_BYTES:
            message = f"Codex cuts {size - _SUMMARY_BYTES:,} bytes from the middle of the summary"
            fix = f"shorten it to {_SUMMARY_BYTES:,} bytes"
            first, last = _lines_cut_from(source.data(name))
            yield Notice(Code.PAST_THE_CUT, message, name, first, fix, last_line=last)

    def files_to_back_up(self, source: Source, reading: Reading, machine: Machine) -> list[str]:
        return layout.files(source, reading)

    def files_to_search(self, source: Source, machine: Machine) -> list[str]:
        instructions = [name for name in source.children() if layout.is_global_file(name)]
        return layout.files(source, Reading((), files=dict.fromkeys(instructions, 0)))

    def never_writes(self, source: Source, name: str) -> str | None:
        is_generated = not layout.is_home(source) or name.startswith(tuple(codex.ROOTS.values()))
        if is_generated and layout.OWN_EXTENSION not in name:
            return "Codex writes this file itself. Ask Codex to forget the text."
        return None

    def may_restore(self, name: str, *, is_own_place: bool) -> bool:
        is_memory = is_own_place and name.startswith(tuple(codex.ROOTS.values()))
        return (
            is_memory
            or name.endswith("/scope.json")
            or super().may_restore(name, is_own_place=False)
        )

    def restored_name(self, store: Source, name: str) -> str:
        """A second memory folder would hide the first, or be hidden by it."""
        root = next((root for root in codex.ROOTS.values() if name.startswith(root)), None)
        present = set(store.children()) & set(codex.ROOTS.values())
        if root is None or root in present or not present:
            return name
        return codex.active_root(store) + name.removeprefix(root)


def _summary(source: Source) -> tuple[str, int]:
    """Return the name and the size of the summary that Codex sends with every prompt."""
    name = (codex.active_root(source) if layout.is_home(source) else "") + layout.SUMMARY
    return name, len(source.data(name).strip()) if source.has(name) else 0


def _lines_cut_from(summary: bytes) -> tuple[int, int]:
    """Codex keeps as many bytes of the start as of the end."""
    start = len(summary) - len(summary.lstrip()) + _SUMMARY_BYTES // 2
    end = len(summary.rstrip()) - _SUMMARY_BYTES // 2
    return summary.count(b"\n", 0, start + 1) + 1, summary.count(b"\n", 0, end - 1) + 1


FORMAT = Codex()
