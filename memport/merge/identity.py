"""This module gives each store an id, so that a later run knows which copies came from it.

When in doubt, two stores get different ids. If they were taken for one, each would prune the
other's copies.

A store is known by its owner, its format and its place. The owner is a random id in the user's
config folder. Within its own repository, a store is known by its path there instead, and a file
that git tracks has no owner, so that any teammate can bring its copies up to date.

A store that was moved or restored "continues" the earlier one, and takes over its copies.
"""

import os
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from memport import watch
from memport.contract import Stage, Workspace
from memport.contract.changes import Changes
from memport.in_use import patiently
from memport.machine import Machine
from memport.merge.signature import Signer
from memport.model import Lineage, digest

_OWNER, _CONTINUED = "owner", "continued.txt"
LEFT_BEHIND = "-old"  # It is added to the id of a store whose copies a later one has taken over.
_IN_REPOSITORY = "git-"  # An id that starts so means something only within one repository.


class StoreIds(NamedTuple):
    """The ids by which one target knows a store."""

    private: str  # Its id for targets outside its repository, if it is in one.
    own: str  # Its entries are recorded under this id.
    tracked: str  # Those from files that git tracks are recorded under this one.
    every: frozenset[str]  # These are all the ids above, and all in `continued`.
    continued: frozenset[str] = frozenset()  # These are the ids of the stores that it continues.


class Identities:
    """The ids of one user's stores, and which earlier stores they continue."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._folder = machine.config_home / "memport"
        saved = self._read(_OWNER).strip()
        self.is_owner_saved = bool(saved)
        self.owner = saved or sha256(machine.seed + os.fsencode(self._folder)).hexdigest()[:32]
        self.signer = Signer(self.owner)
        lines = (line.split() for line in self._read(_CONTINUED).splitlines())
        self._continued = {ids[0]: ids[1:] for ids in lines if ids}
        self._has_new_continuation = False

    def _read(self, name: str) -> str:
        file = self._folder / name
        watch.file(file)
        return patiently(file.read_text, "utf-8-sig", "replace") if os.path.isfile(file) else ""

    def private_id(self, format: str, place: str) -> str:
        """Return the id that a store has for this user alone. It does not give the path away."""
        return self.signer.keyed(f"{format}\n{place}")

    def every_private_id(self, format: str, place: str) -> list[str]:
        """Return a store's own id, and then those of the stores that it continues."""
        return self.with_continued(self.private_id(format, place))

    def with_continued(self, store_id: str) -> list[str]:
        """Return an id, and then those that it continues, the latest first."""
        return [store_id, *self._continued.get(store_id, ())]

    def ids_of(self, format: str, place: str, seen_from: Path | None) -> StoreIds:
        """Return a store's ids for a target in the checkout `seen_from`, or in none."""
        private, *continued = self.every_private_id(format, place)
        every = {private, private + LEFT_BEHIND, *continued}
        checkout = self.checkout_of(place)
        if checkout is None:
            return StoreIds(private, private, private, frozenset(every), frozenset(continued))
        tracked = _IN_REPOSITORY + digest(
            f"{format}\n{Path(place).relative_to(checkout).as_posix()}"
        )
        every.add(self._outside(tracked, checkout))
        if checkout != seen_from:
            return StoreIds(private, private, private, frozenset(every), frozenset(continued))
        untracked = f"{tracked}-{self.signer.key_id}"
        return StoreIds(
            private,
            untracked,
            tracked,
            frozenset({*every, tracked, untracked}),
            frozenset(continued),
        )

    def checkout_of(self, place: str) -> Path | None:
        return self.machine.git.checkout_of(Path(place)) if os.path.isabs(place) else None

    def carried_out_of(self, checkout: Path | None, lineage: Lineage) -> Lineage:
        """Return a lineage for a target outside its repository.

        An id within a repository is only a relative path, which another repository may have too. So
        it is replaced by one that also depends on the checkout.
        """

        def carried(store: str) -> str:
            is_local = store.startswith(_IN_REPOSITORY)
            return self._outside("-".join(store.split("-")[:2]), checkout) if is_local else store

        hops = tuple((carried(store), version) for store, version in lineage.hops)
        return lineage._replace(home=carried(lineage.home), hops=hops)

    def _outside(self, tracked: str, checkout: Path | None) -> str:
        return self.signer.keyed(f"{tracked}\n{checkout}")

    def continue_from(self, format: str, place: str, earlier: Iterable[str]) -> None:
        """Note that a store continues others. `save_continued` plans to write that down."""
        own, *known = self.every_private_id(format, place)
        if new := [one for one in earlier if one not in (own, *known)]:
            every = [*(older for one in new for older in self.with_continued(one)), *known]
            # A store that moves back to an old place must not seem to be continued by the other.
            others = {one: ids for one, ids in self._continued.items() if one not in (own, *every)}
            self._continued = others | {own: [one for one in dict.fromkeys(every) if one != own]}
            self._has_new_continuation = True

    def current_id(self, store_id: str) -> str:
        """Return the id of the store that last continued another, or else that one's own."""
        return next(
            (own for own, earlier in reversed(self._continued.items()) if store_id in earlier),
            store_id,
        )

    def save_continued(self, changes: Changes) -> None:
        if self._has_new_continuation:
            lines = (" ".join([own, *earlier]) + "\n" for own, earlier in self._continued.items())
            data = "".join(lines).encode()
            Workspace(self._folder, changes).write_bookkeeping(_CONTINUED, data, Stage.LEDGER)

    def save_owner(self, changes: Changes) -> None:
        if not self.is_owner_saved:
            Workspace(self._folder, changes).write_bookkeeping(
                _OWNER, f"{self.owner}\n".encode(), Stage.FILE
            )
