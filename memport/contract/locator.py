"""A locator finds the live stores that one assistant keeps on a machine."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from memport.machine import Machine


class Store(NamedTuple):
    """The place of one live store. It may not exist yet."""

    format: str
    path: Path
    project: str | None = None
    user_level: bool = False
    agent: str | None = None  # The subagent whose memory it is.
    has_files: bool = False  # The locator has seen files there, which `detect` may not know.
    label: str | None = None  # What a user calls `agent` if that is no subagent: "profile work".


class Locator:
    """Knows where one assistant keeps memory. Override what applies to it."""

    def find(self, machine: Machine, folder: Path, user_level: bool) -> list[Store]:
        """Return the stores of the project in a folder, or with `user_level` the user's own."""
        return []

    def destination(self, machine: Machine, folder: Path, user_level: bool) -> Path | None:
        """Return the live store to write to, or None if memport writes to none."""
        return None

    def other_stores(self, machine: Machine, projects: Sequence[Path]) -> Iterable[Store]:
        """Return the stores that `find` never gives, such as those of projects that are gone."""
        return ()

    def known_projects(self, machine: Machine) -> Iterable[str]:
        """Return the projects that the assistant has been used in."""
        return ()

    def projects_using(self, machine: Machine, store: Path) -> list[str]:
        """Return the projects whose memory a store holds, if it is meant to hold only one's."""
        return []

    def user_level_format(self) -> str | None:
        """Return the name of the format that `--global` means, if that is another one."""
        return None

    def store_of(self, machine: Machine, project: str) -> Path | None:
        """Return a project's store, if its place follows from the project's path alone.

        The project's folder need not be on this machine yet.
        """
        return None
