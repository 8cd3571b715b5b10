"""Qwen Code's memory: topic files with a flat header, and an index that it writes from those."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import cast

from memport.contract import (
    Code,
    Destination,
    Locator,
    Machine,
    Notice,
    Reader,
    Reading,
    Source,
    Store,
    TargetError,
)
from memport.formats.qwen_code.style import TYPES, QwenStyle, index_line
from memport.layouts.folder.generated_index import IndexedFolder, IndexedTarget, Limits
from memport.layouts.folder.reader import INDEX, SUB_INDEX
from memport.layouts.folder.store import NotesFormat
from memport.machine import claude, qwen

NAME = "qwen-code"
_LINES_TRIED = 20


class _Folder(IndexedFolder):
    limits = Limits(200, 25_000, "> WARNING: MEMORY.md is too large")

    def line_for(self, name: str, text: str) -> str | None:
        return index_line(name, text)


class _Target(IndexedTarget):
    def advice(self) -> list[Notice]:
        folder = self.destination.project
        found = _switched_off(self.machine, folder) if folder else ()
        return [Notice(one.code, f"{one.message}. To fix it, {one.fix}.") for one in found]


def _switched_off(machine: Machine, folder: Path) -> Iterator[Notice]:
    if file := qwen.off_switch(machine, folder):
        fix = f"remove memory.enableManagedAutoMemory from {machine.with_tilde(file)}"
        yield Notice(Code.NOT_LOADED, "memory is switched off in Qwen Code", fix=fix)


class _Locator(Locator):
    def find(self, machine: Machine, folder: Path, user_level: bool) -> list[Store]:
        project = None if user_level else str(qwen.project_of(machine, folder))
        return [Store(NAME, self.destination(machine, folder, user_level), project, user_level)]

    def destination(self, machine: Machine, folder: Path, user_level: bool) -> Path:
        return qwen.user_memory(machine) if user_level else qwen.project_memory(machine, folder)

    def _projects(self, machine: Machine) -> dict[Path, str | None]:
        with suppress(TargetError):  # `find` reports the settings that cannot be read.
            return claude.projects_below(qwen.base_folder(machine) / "projects")
        return {}

    def known_projects(self, machine: Machine) -> list[str]:
        return list(filter(None, self._projects(machine).values()))

    def other_stores(self, machine: Machine, projects: Sequence[Path]) -> Iterator[Store]:
        for folder, project in self._projects(machine).items():
            yield Store(NAME, folder / "memory", project or folder.name)
        for root in projects:
            yield Store(NAME, root / qwen.TEAM_MEMORY, str(root), agent="team")

    def projects_using(self, machine: Machine, store: Path) -> list[str]:
        """Two paths may be spelled as one name."""
        is_live = store.match("projects/*/memory")
        folders = map(Path, claude.folders_named(store.parent) if is_live else ())
        using = (one for one in folders if machine.real(qwen.project_memory(machine, one)) == store)
        return sorted(map(str, using))

    def store_of(self, machine: Machine, project: str) -> Path | None:
        return qwen.project_memory(machine, Path(project)) if Path(project).is_absolute() else None


class QwenCode(NotesFormat):
    name = NAME
    summary = "Qwen Code's project, user and team memory"
    cannot_hold = "more than one project a store"
    checked_against = "Qwen Code 0.24.4"
    locator = _Locator()
    style = QwenStyle
    topic_folder = _Folder

    def folder_in(self, source: Source) -> str:
        """A folder under `projects/` holds chats, and the store in `memory/`."""
        children = source.children()
        return "memory/" if "memory/" in children and INDEX not in children else ""

    def has_signs(self, source: Source) -> bool:
        folder = self.folder_in(source)
        if source.root and qwen.is_memory_folder(source.root / folder):
            return True
        # Claude Code's files may have the same header, but it keeps them in no such folders.
        lines = source.head(folder + INDEX).split("\n")[:_LINES_TRIED]
        found = (re.search(rf"\]\(((?:{'|'.join(TYPES)})/[\w.-]+)\)", line) for line in lines)
        return any(
            link.string == index_line(link[1], source.head(folder + link[1]))
            for link in filter(None, found)
        )

    def open_target(self, destination: Destination) -> _Target:
        return _Target(self, destination)

    def _folder(self, source: Source) -> _Folder:
        return cast("_Folder", self.read_folder(Reader(source)))

    def fullness(self, source: Source, machine: Machine) -> float:
        return self._folder(source).fullness

    def inspect(self, source: Source, machine: Machine) -> Iterator[Notice]:
        folder = self._folder(source)
        if folder.located and source.project:
            yield from _switched_off(machine, source.project)
        yield from folder.findings()
        for name in dict.fromkeys(one.file for one in folder.located):
            if name not in folder.lines and name != folder.index:
                fix = "start it with frontmatter that has a line such as `type: project`"
                yield Notice(Code.NOT_LOADED, "Qwen Code finds no type in it", name, fix=fix)

    def mend(self, source: Source, reading: Reading, destination: Destination) -> None:
        if reading.is_whole and not source.named_file:
            self.open_target(destination).list_files()

    def is_index(self, name: str) -> bool:
        return name.rpartition("/")[2] in (INDEX, f"{SUB_INDEX}.md")

    def restored_name(self, store: Source, name: str) -> str | None:
        return None if self.is_index(name) and store.has(name) else name

    def after_restore(
        self, destination: Destination, saved: Source, restored: Mapping[str, str]
    ) -> None:
        self.open_target(destination).list_restored(saved)


FORMAT = QwenCode()
