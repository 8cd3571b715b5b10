"""Making a snapshot, unless nothing has changed since the last one."""

import os
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from memport import limits
from memport.app import diff as comparing
from memport.app import read as reading
from memport.app import scan as scanning
from memport.app import stores as machine
from memport.app.diff import Difference
from memport.app.memory import Part, gather
from memport.app.parts import snapshot_parts
from memport.app.stores import PathLike
from memport.contract.target import LEDGER
from memport.disk import files, journal, snapshots
from memport.disk.snapshots import File, Snapshot, SnapshotStore
from memport.errors import NoMemoryError, SourceError
from memport.formats import archive
from memport.machine import claude
from memport.model import Notice
from memport.secrets import mask

_ARCHIVE = "memory.json"


class BackupSummary(NamedTuple):
    """One source of a backup."""

    format: str
    label: str
    entries: int
    difference: Difference | None  # From its last snapshot; None if this is its first.


class Backup(NamedTuple):
    snapshot: Path
    is_new: bool  # If not, `snapshot` is the latest one, which holds the same.
    sources: list[BackupSummary]
    notices: list[Notice]

    def as_json(self) -> dict[str, Any]:
        return {
            "snapshot": mask(str(self.snapshot)),
            "created": self.is_new,
            "sources": [
                source._asdict()
                | {"difference": None if source.difference is None else source.difference.as_json()}
                for source in self.sources
            ],
            "notices": [notice._asdict() for notice in self.notices],
        }


class _Copy(NamedTuple):
    part: Part
    saved: SnapshotStore
    content: dict[str, bytes]


def backup(
    *sources: PathLike,
    folder: PathLike | None = None,
    format: str | None = None,
    project: PathLike | None = None,
    user_level: bool = False,
    encoding: str | None = None,
) -> Backup:
    """Save the sources, or with none every store on this machine, in a dated folder in `folder`."""
    if sources:
        memory = reading.read(
            *sources, format=format, project=project, user_level=user_level, encoding=encoding
        )
        parts, notices = [part for part in memory.parts if part.entries], list[Notice]()
    else:
        parts, notices = scanning.live_parts(project)
    parts = [part for part in parts if part.source.root != claude.managed_folder()]
    if not parts:
        raise NoMemoryError("No memory found on this machine. Name a file, a folder or a zip.")
    groups: dict[object, list[_Copy]] = defaultdict(list)
    for part in parts:
        copy = _copy(part, notices)
        groups[_identity(copy.saved)].append(copy)
    home = Path(os.path.abspath(folder)) if folder else snapshots.default_folder()
    with journal.locked():
        history, faults = snapshots.history(home)
        notices += [Notice("damaged", fault) for fault in faults]
        compared = [_compare(copies, history, notices) for copies in groups.values()]
        backed = [one for one, _ in compared]
        notices += [] if sources else _vanished(history, groups)
        latest = compared[0][1]
        if latest and all(same is latest for _, same in compared):
            return Backup(latest.source.root or home, False, backed, notices)
        stores = [(copy.saved, copy.content) for copies in groups.values() for copy in copies]
        return Backup(snapshots.write(home, stores), True, backed, notices)


def _vanished(history: list[Snapshot], identities: Collection[object]) -> list[Notice]:
    """The live stores that the last snapshot of any had, and that are now empty or gone."""
    last = next((one for one in reversed(history) if any(saved.live for saved in one.stores)), None)
    if last is None:
        return []
    kept_in = last.source.folder_name
    return [
        Notice("forgotten", f"all {one.entries:,} entries are gone; {kept_in} has them", one.label)
        for one in last.stores
        if one.live and _identity(one) not in identities
    ]


def _copy(part: Part, notices: list[Notice]) -> _Copy:
    source, format = part.source, part.format
    found = None if part.store else machine.store_at(format, source)
    store = part.store or found
    saved = SnapshotStore(
        format.name, mask(source.label), read_as=format.name, entries=len(part.entries)
    )
    if store:
        saved = saved._replace(
            project=store.project, agent=store.agent, live=source.live or bool(found)
        )
    if source.holds_chats or source.options.encoding:
        content = {_ARCHIVE: archive.dump(part.entries)}
        file = File(files.checksum(content[_ARCHIVE]) or "", None)
        return _Copy(
            part,
            saved._replace(read_as=archive.FORMAT.name, focus=_ARCHIVE, files={_ARCHIVE: file}),
            content,
        )
    content, described = {}, {}
    for name in format.files(source) if format.files else list(source.used):
        try:
            if name != LEDGER or not source.named_file:  # Beside one file, it serves others too.
                content[name] = source.data(name, limits.JSON_BYTES)
                described[name] = File(files.checksum(content[name]) or "", source.mtime(name))
        except SourceError as error:
            notices.append(Notice("unreadable", str(error)))
    saved = saved._replace(
        path=str(source.root) if source.root and format.target else None,
        user_level=source.user_level and format.projects == "one",
        focus=source.named_file,
        folder_name=source.folder_name,
        files=described,
    )
    return _Copy(part, saved, content)


def _identity(saved: SnapshotStore) -> object:
    """A chat product's export has another name each month, but is the same source."""
    return saved.format, saved.path, saved.focus if saved.path else None


def _fingerprint(stores: Sequence[SnapshotStore]) -> list[tuple[str, str]]:
    return sorted(
        ("" if name == saved.focus else name, file.sha256)
        for saved in stores
        for name, file in saved.files.items()
    )


def _compare(
    copies: list[_Copy], history: list[Snapshot], notices: list[Notice]
) -> tuple[BackupSummary, Snapshot | None]:
    """Compare a source with its last snapshot, and give that too if it holds the same."""
    first = copies[0].saved
    now = gather([copy.part for copy in copies])
    backed = BackupSummary(first.format, first.label, len(now.entries), None)
    for snapshot in reversed(history):
        stores = [saved for saved in snapshot.stores if _identity(saved) == _identity(first)]
        if not stores:
            continue
        try:
            if _fingerprint(stores) == _fingerprint([copy.saved for copy in copies]):
                for saved in stores:
                    snapshot.open(saved)
                return backed._replace(difference=Difference([], [], [])), snapshot
            before = gather(snapshot_parts(snapshot._replace(stores=stores)))
            return backed._replace(difference=comparing.diff(before, now)), None
        except SourceError as error:
            notices.append(Notice("damaged", str(error)))
            break
    return backed, None
