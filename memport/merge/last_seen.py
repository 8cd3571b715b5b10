"""This module remembers the versions that each store held when a run last read it, as hashes.

A copy whose version is no longer among them has been corrected or forgotten where it was written.
That keeps it from spreading through a third store, and needs no record for each deletion.
"""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from memport.contract import Stage, Workspace
from memport.contract.changes import Changes
from memport.merge.identity import LEFT_BEHIND, Identities


class Seen(NamedTuple):
    """What one store held when it was last read."""

    format: str
    place: str
    versions: frozenset[str]


class LastSeen:
    """Keeps one private file for each store, named by its id. Losing one loses no memory."""

    def __init__(self, identities: Identities) -> None:
        self._identities, self.current_id = identities, identities.current_id
        self._folder = identities.machine.state_folder / "seen"
        self._known: dict[str, Seen | None] = {}
        self._changed: set[str] = set()

    def of(self, store_id: str) -> Seen | None:
        """Return what a store held, or what the one that continues it held."""
        if store_id.endswith(LEFT_BEHIND):  # No store continues what it has learned since.
            return self._of(store_id.removesuffix(LEFT_BEHIND))
        every_id = self._identities.with_continued(self.current_id(store_id))
        return next(filter(None, map(self._of, every_id)), None)

    def is_gone(self, store_id: str) -> bool:
        """Whether a store was on this machine, and is no longer where it was."""
        seen = self._of(store_id)
        return seen is not None and not os.path.lexists(seen.place)

    def _of(self, store_id: str) -> Seen | None:
        if store_id not in self._known:
            self._known[store_id] = None
            with suppress(OSError, ValueError):
                text = (self._folder / store_id).read_bytes().decode()
                format, versions, place = text.split("\n", 2)
                self._known[store_id] = Seen(format, place, frozenset(versions.split()))
        return self._known[store_id]

    def note(self, store_id: str, seen: Seen, *, is_all: bool) -> None:
        """Note what a store holds. If that is not all of it, what was known before stays."""
        before = self._of(store_id)
        if not is_all:
            if before is None:
                return
            seen = seen._replace(versions=seen.versions | before.versions)
        if seen != before:
            self._known[store_id] = seen
            self._changed.add(store_id)

    def recognise(
        self, format: str, place: str, versions: Iterable[str], copied_from: Collection[str] = ()
    ) -> None:
        """Notice that a store which was never seen before is an earlier one that has moved.

        That is so if exactly one store has vanished from its place, and the new one holds over half
        of its versions or has copies from it.
        """
        if self.of(self._identities.private_id(format, place)) or not self._vanished:
            return
        held = set(versions)
        earlier = [
            store_id
            for store_id, seen in self._vanished.items()
            if held and seen.format == format
            if 2 * len(seen.versions & held) > len(seen.versions) or store_id in copied_from
        ]
        if len(earlier) == 1:
            self._identities.continue_from(format, place, earlier)

    @cached_property
    def _vanished(self) -> dict[str, Seen]:
        names = sorted(os.listdir(self._folder)) if os.path.isdir(self._folder) else []
        names = [name for name in names if not name.startswith(".")]
        every = {name: self._of(name) for name in names if self.current_id(name) == name}
        return {
            name: seen for name, seen in every.items() if seen and not os.path.lexists(seen.place)
        }

    def save(self, changes: Changes, *, only_known: bool) -> None:
        """Plan the files. With `only_known`, a store that no run has copied from gets none."""
        workspace = Workspace(self._folder, changes) if self._changed else None
        for store_id in sorted(self._changed):
            seen = self._known[store_id]
            if workspace and seen and (workspace.has(store_id) or not only_known):
                text = f"{seen.format}\n{' '.join(sorted(seen.versions))}\n{seen.place}"
                workspace.write_bookkeeping(store_id, text.encode(), Stage.FILE)
