"""The guard on removals: a run may not empty most of a store unless a person says so."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

_FEW = 5


class Removal(NamedTuple):
    """The entries that one route would take from one store."""

    store: Path
    removed: int
    held: int  # How many entries the store has without this removal.
    project: str | None = None  # It is set where only that project's part of a store is counted.


class Guard:
    """Counts a run's removals over all its routes."""

    def __init__(self, *, force: bool) -> None:
        self.force = force
        self.allowed: list[Removal] = []
        self.refused: list[Removal] = []

    def allows(self, *removals: Removal) -> bool:
        """Return whether all of these may be planned. If not, none of them may."""
        earlier = Counter[tuple[Path, str | None]]()
        for one in self.allowed:
            earlier[one.store, one.project] += one.removed
        for one in removals:
            before = earlier[one.store, one.project]
            removed, held = one.removed + before, one.held + before
            if one.removed and removed > _FEW and 2 * removed > held and not self.force:
                self.refused.append(one._replace(removed=removed, held=held))
                return False
        self.allowed += [one for one in removals if one.removed]
        return True
