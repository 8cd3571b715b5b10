"""The snapshots in order, with what each source has learned and forgotten from one to the next."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from memport import progress
from memport.app.backup.run import fingerprint_of, identity_of
from memport.app.diff import forgotten
from memport.app.diff.difference import Difference, diff
from memport.app.diff.forgotten import Loss
from memport.app.memory import Memory, gather
from memport.app.read import read
from memport.app.read_snapshot import read_snapshot
from memport.disk import snapshot_signs, snapshots
from memport.disk.snapshots import Snapshot, SnapshotStore
from memport.errors import SourceError
from memport.machine import Machine
from memport.notices import Code, Notice


class Step(NamedTuple):
    """One source at one snapshot. Each side is a snapshot that is narrowed to that source."""

    before: Snapshot | None  # It is None the first time that the source is saved.
    after: Snapshot

    @property
    def saved(self) -> SnapshotStore:
        return self.after.stores[0]

    @property
    def entries(self) -> int:
        return sum(saved.entries for saved in self.after.stores)

    @property
    def is_change(self) -> bool:
        """Whether the source was saved before, and its files have changed since."""
        before = self.before
        return bool(before and fingerprint_of(before.stores) != fingerprint_of(self.after.stores))

    @property
    def content(self) -> tuple[object, ...]:
        """Two steps with the same content have the same comparison."""
        sides = (tuple(fingerprint_of(one.stores)) for one in (self.before, self.after) if one)
        return identity_of(self.saved), *sides


class Moment(NamedTuple):
    """One snapshot in the timeline."""

    snapshot: Snapshot
    steps: Sequence[Step]

    @property
    def name(self) -> str:
        return self.snapshot.source.folder_name

    @property
    def is_of_stores(self) -> bool:
        """Whether it has only files of this machine, and no export or reply."""
        return all(saved.path for saved in self.snapshot.stores)


class Timeline(NamedTuple):
    folder: Path
    moments: Sequence[Moment]  # The newest memory comes first.
    notices: Sequence[Notice]  # There is one for each snapshot that does not open.

    def place_before(self, step: Step) -> tuple[Moment, int] | None:
        """Return the moment and the number of the step that comes before one of this timeline's."""
        steps = ((one, n, other) for one in self.moments for n, other in enumerate(one.steps))
        return next(((one, n) for one, n, other in steps if other.after is step.before), None)


class Comparison(NamedTuple):
    """What happened in a step. All of it is masked."""

    difference: Difference
    # What each entry has lost, by its position in the earlier snapshot.
    forgotten: Mapping[int, Sequence[Loss]]


def timeline(machine: Machine) -> Timeline:
    """Line up the snapshots in the default folder. This is quick, since none is compared yet."""
    folder = snapshot_signs.default_folder(machine)
    history, faults = snapshots.history(folder)
    moments: list[Moment] = []
    last_whole: dict[object, Snapshot] = {}
    for snapshot in history:
        parts = _by_source(snapshot)
        moments.append(Moment(snapshot, [Step(last_whole.get(key), parts[key]) for key in parts]))
        for key, part in parts.items():
            if not any(saved.is_incomplete for saved in part.stores):
                last_whole[key] = part
    return Timeline(folder, moments[::-1], [Notice(Code.DAMAGED, fault) for fault in faults])


def _by_source(snapshot: Snapshot) -> dict[object, Snapshot]:
    stores = defaultdict(list)
    for saved in snapshot.stores:
        stores[identity_of(saved)].append(saved)
    return {key: snapshot._replace(stores=its_own) for key, its_own in stores.items()}


def vanished(machine: Machine, moments: Sequence[Moment]) -> Iterator[tuple[Moment, int]]:
    """Yield the last moment and step of each store of this machine that is gone now.

    No later snapshot can show that, since it has only the stores that there are.
    """
    seen = set()
    for moment in moments:
        for number, step in enumerate(moment.steps):
            identity = identity_of(step.saved)
            if step.saved.live and identity not in seen and is_gone(machine, step.saved):
                yield moment, number
            seen.add(identity)


def is_gone(machine: Machine, saved: SnapshotStore) -> bool:
    """Whether a saved store's place is missing or holds no memory. An unreadable one may."""
    path = Path(saved.path or "", saved.focus or "")
    if not os.path.lexists(path):
        return True
    if _is_untouched(saved):
        return False
    try:
        now = read(path, format=saved.format, allow_empty=True, machine=machine)
    except SourceError:
        return False
    return not (now.entries or now.gaps)


def _is_untouched(saved: SnapshotStore) -> bool:
    try:
        return all(
            Path(saved.path or "", name).stat().st_mtime_ns == file.mtime
            for name, file in saved.files.items()
        )
    except OSError:
        return False


def is_damaged(snapshot: Snapshot) -> bool:
    try:
        for saved in snapshot.stores:
            snapshot.open(saved)
    except SourceError:
        return True
    return False


def memory_in(machine: Machine, snapshot: Snapshot) -> Memory:
    """Read a snapshot, or raise `SourceError` if it is damaged."""
    return gather(read_snapshot(machine, snapshot))


def compare(machine: Machine, step: Step) -> Comparison:
    """Compare the two sides of a step, or raise `SourceError` if one is damaged."""
    if not (step.before and step.is_change):
        return Comparison(Difference([], [], []), {})
    progress.say(f"comparing the backup of {step.after.day} with the one before")
    old, new = memory_in(machine, step.before), memory_in(machine, step.after)
    difference = diff(old, new)
    is_any_lost = bool(difference.forgotten)
    lost = forgotten.lost(*forgotten.sides(old.entries, new.entries)) if is_any_lost else {}
    return Comparison(difference, lost)
