"""The guard on removals: a run may not empty most of a store unless a person says so."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

_FEW = 5


class Removal(NamedTuple):
    """The entries that one route would take from one store."""

    store: Path
    removed: int
    held: int  # How many entries the store has without this removal.
    project: str | None = None  # It is set where only that project's part of a store is counted.
    place: Path | None = None  # The whole store, where `store` may be only its main file.

    @property
    def key(self) -> str:
        return f"{self.store}\n{self.project}"


class Guard:
    """Counts a run's removals over all its routes."""

    def __init__(self, *, force: bool, sizes: Mapping[str, int]) -> None:
        """`sizes` has what each store held when a removal from it was first refused.

        Entries that have been added since must not make that removal look small.
        """
        self.force, self._sizes = force, dict(sizes)
        self.allowed: list[Removal] = []
        self.refused: list[Removal] = []

    def allows(self, *removals: Removal) -> bool:
        """Return whether all of these may be planned. If not, none of them may."""
        earlier = Counter[str]()
        for one in self.allowed:
            earlier[one.key] += one.removed
        refused = []
        for one in removals:
            removed, held = one.removed + earlier[one.key], one.held + earlier[one.key]
            held = max(min(held, self._sizes.get(one.key, held)), removed)
            if one.removed and removed > _FEW and 2 * removed > held and not self.force:
                self._sizes[one.key] = held
                refused.append(one._replace(removed=removed, held=held))
        self.refused += refused
        if not refused:
            self.allowed += [one for one in removals if one.removed]
        return not refused
