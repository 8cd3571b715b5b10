"""The live stores of this format are those of Copilot in VS Code."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from memport.contract import Locator, Machine, Store
from memport.machine import vscode

NAME = "memory-tool"


def _of_project(machine: Machine, folder: Path, *, existing: bool) -> Iterator[Store]:
    """Yield the stores of the workspaces opened at a folder, then those at its project's root."""
    root = machine.project_root(folder)
    every = list(vscode.repository_memories(machine, existing=existing))
    for opened_at in dict.fromkeys([machine.real(folder), root]):
        for path, project in every:
            if machine.folder_of(project) == opened_at:
                yield Store(NAME, path, str(root))


class CopilotLocator(Locator):
    def find(self, machine: Machine, folder: Path, user_level: bool) -> list[Store]:
        if user_level:
            return [Store(NAME, path, user_level=True) for path in vscode.user_memories(machine)]
        return list(_of_project(machine, folder, existing=True))

    def destination(self, machine: Machine, folder: Path, user_level: bool) -> Path | None:
        """A project has a place for its memory only once VS Code has opened it."""
        if user_level:
            return next(iter(vscode.user_memories(machine)), None)
        return next((store.path for store in _of_project(machine, folder, existing=False)), None)

    def other_stores(self, machine: Machine, projects: Sequence[Path]) -> Iterator[Store]:
        for path, project in vscode.repository_memories(machine, existing=True):
            yield Store(NAME, path, str(machine.folder_of(project) or project))

    def store_of(self, machine: Machine, project: str) -> Path | None:
        folder = machine.folder_of(project)
        return folder and self.destination(machine, folder, user_level=False)
