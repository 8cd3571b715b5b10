"""This locator is for a client that has one store for each profile, and none for a project."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from memport.contract import Locator, Machine, Store


class Profile(Protocol):
    @property
    def name(self) -> str | None:
        """It is None for the default profile."""

    @property
    def label(self) -> str | None:
        """Its name with what that is the name of, such as "profile work"."""

    @property
    def folder(self) -> Path:
        """Its store, which may not exist yet."""


@dataclass(frozen=True)
class ProfileLocator(Locator):
    format: str
    in_use: Callable[[Machine], Profile]
    every: Callable[[Machine], Iterable[Profile]]

    def find(self, machine: Machine, folder: Path, user_level: bool) -> list[Store]:
        return [self._store(self.in_use(machine))]

    def destination(self, machine: Machine, folder: Path, user_level: bool) -> Path:
        return self.in_use(machine).folder

    def other_stores(self, machine: Machine, projects: Sequence[Path]) -> Iterable[Store]:
        return map(self._store, self.every(machine))

    def _store(self, profile: Profile) -> Store:
        return Store(
            self.format, profile.folder, user_level=True, agent=profile.name, label=profile.label
        )
