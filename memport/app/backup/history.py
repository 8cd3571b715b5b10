"""`history` lists the snapshots in a folder, for `backup --list`."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from memport.disk import snapshot_signs, snapshots
from memport.machine import Machine, PathLike
from memport.notices import Code, Notice
from memport.secrets import mask


@dataclass(frozen=True)
class SnapshotSummary:
    path: str
    created: str
    entries: int
    formats: list[str]
    as_of: str  # The day whose memory it shows. For an export, that is the export's own date.


@dataclass(frozen=True)
class History:
    folder: Path
    snapshots: list[SnapshotSummary]  # The oldest memory comes first.
    notices: list[Notice]  # There is one for each snapshot that does not open.

    def as_json(self) -> dict[str, Any]:
        return {"snapshots": [asdict(snapshot) for snapshot in self.snapshots]}


def history(folder: PathLike | None = None, *, machine: Machine | None = None) -> History:
    """List the snapshots in a folder, by default the one that `backup` uses."""
    machine = machine or Machine.current()
    place = machine.absolute(folder or snapshot_signs.default_folder(machine))
    found, faults = snapshots.history(place)
    summaries = [
        SnapshotSummary(
            mask(str(snapshot.source.root)),
            snapshot.created,
            sum(store.entries for store in snapshot.stores),
            sorted({store.format for store in snapshot.stores}),
            snapshot.day,
        )
        for snapshot in found
    ]
    return History(place, summaries, [Notice(Code.DAMAGED, fault) for fault in faults])
