"""Where Claude Code's auto memory and its subagents' memory are."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from memport.contract import Locator, Machine, Store
from memport.formats.claude_code.reader import NAME
from memport.machine import claude, projects
from memport.sources import is_safe_name


class AutoMemoryLocator(Locator):
    def find(self, machine: Machine, folder: Path, user_level: bool) -> list[Store]:
        project = str(machine.git.main_checkout(folder))
        return [] if user_level else [Store(NAME, claude.memory_folder(machine, folder), project)]

    def destination(self, machine: Machine, folder: Path, user_level: bool) -> Path:
        return claude.memory_folder(machine, folder)

    def user_level_format(self) -> str:
        return "claude-md"  # Auto memory is always a project's.

    def known_projects(self, machine: Machine) -> list[str]:
        found = filter(None, claude.project_folders(machine).values())
        return [*found, *claude.listed_projects(machine)]

    def projects_using(self, machine: Machine, store: Path) -> list[str]:
        """Two paths may encode to one name, and a setting may give all projects one folder."""
        usual_places = (machine.real(root / "projects") for root in claude.memory_roots(machine))
        if store.parent.parent in usual_places:
            possible = claude.folders_named(store.parent)
        elif claude.is_users_memory_folder(machine, store):
            possible = [str(machine.working_folder), *self.known_projects(machine)]
        else:
            return []
        folders = filter(None, map(machine.folder_of, possible))
        using = (
            one for one in folders if machine.real(claude.memory_folder(machine, one)) == store
        )
        return sorted(
            {str(machine.git.main_checkout(one)) for one in using}
            - {str(machine.real(machine.home))}
        )

    def other_stores(self, machine: Machine, projects: Sequence[Path]) -> Iterator[Store]:
        roots = claude.memory_roots(machine)
        for every in (root / "projects" for root in roots):
            if every.is_dir() and not os.access(every, os.R_OK | os.X_OK):
                yield Store(NAME, every)  # Reading it will say that it cannot be read.
        for folder, project in claude.project_folders(machine).items():
            yield Store(NAME, folder / "memory", project or folder.name)
        for folder in sorted(one for root in roots for one in root.glob("agent-memory/*/")):
            if folder.name != "memport":  # That one holds the side files of the user's CLAUDE.md.
                yield Store(NAME, folder, user_level=True, agent=folder.name)
        for root in projects:
            for folder in sorted(root.glob(".claude/agent-memory*/*/")):
                yield Store(NAME, folder, str(root), agent=folder.name)

    def store_of(self, machine: Machine, project: str) -> Path | None:
        if folder := machine.folder_of(project):
            return claude.memory_folder(machine, folder)
        if projects.is_path(project):
            root = Path(project)
            return claude.default_memory_folder(machine, root) if root.is_absolute() else None
        start = project[: projects.LONGEST_NAME]
        is_encoded = projects.encode(start) == start and is_safe_name(project)
        return claude.memory_root(machine) / f"projects/{project}/memory" if is_encoded else None
