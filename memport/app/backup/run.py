"""`backup` makes a snapshot, unless nothing has changed since the last one."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from memport.app.backup.copies import SourceCopy, copies_of, copy_of
from memport.app.diff.difference import Difference, diff
from memport.app.diff.forgotten import Loss
from memport.app.memory import Memory, SourceMemory, gather
from memport.app.missing import is_blank, nothing_found
from memport.app.read import SourceLike, read
from memport.app.read_snapshot import read_snapshot
from memport.app.scan import gaps_in, read_every_store
from memport.causes import Cause
from memport.contract.changes import Changes
from memport.disk import snapshot_signs, snapshots
from memport.disk.journal import Journal
from memport.disk.snapshots import Snapshot, SnapshotStore
from memport.errors import NoMemoryError, SourceError
from memport.machine import Machine, PathLike
from memport.merge.identity import Identities
from memport.notices import Code, Notice
from memport.phrases import count
from memport.secrets import mask
from memport.sources import Source


class BackupSummary(NamedTuple):
    """One source of a backup."""

    format: str
    label: str
    entries: int
    difference: Difference | None  # From its last snapshot; None if that is unknown.
    forgotten_later: Sequence[Loss] = ()  # What a later export, which was saved first, has lost.

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {
            "difference": None if self.difference is None else self.difference.as_json(),
            "forgotten_later": [loss.as_json() for loss in self.forgotten_later],
        }


class Backup(NamedTuple):
    """The report of a backup: where it is, and what each source has learned and forgotten."""

    snapshot: Path
    is_new: bool  # If not, `snapshot` is the latest one, which holds the same.
    sources: list[BackupSummary]
    notices: list[Notice]

    @property
    def is_complete(self) -> bool:
        """Whether everything could be read. If not, the notices say what is missing."""
        return not any(notice.code in (Code.UNREADABLE, Code.SEARCH_CUT) for notice in self.notices)

    def as_json(self) -> dict[str, Any]:
        return {
            "snapshot": mask(str(self.snapshot)),
            "created": self.is_new,
            "sources": [source.as_json() for source in self.sources],
            "notices": [notice.as_json() for notice in self.notices],
        }


def backup(
    *sources: SourceLike,
    folder: PathLike | None = None,
    format: str | None = None,
    project: PathLike | None = None,
    user_level: bool = False,
    encoding: str | None = None,
    allow_git: bool = False,
    machine: Machine | None = None,
) -> Backup:
    """Save the sources, or with none every store on this machine, in a dated folder in `folder`."""
    machine = machine or Machine.current()
    place = machine.absolute(folder or snapshot_signs.default_folder(machine))
    if sources:
        memory = read(
            *sources,
            format=format,
            project=project,
            user_level=user_level,
            encoding=encoding,
            allow_empty=True,
            machine=machine,
        )
        found = [one for one in memory.sources if one.entries]
        emptied = list(_emptied(machine, memory, place))
        notices = [notice for one in memory.sources for notice in gaps_in(one)] + emptied
        if emptied and not found:
            raise NoMemoryError(f"{emptied[0].file}: {emptied[0].message}")
        if not found:
            raise nothing_found(memory)
    else:
        found, notices = read_every_store(machine, project)
    return save(machine, place, found, notices, has_every_store=not sources, allow_git=allow_git)


def save(
    machine: Machine,
    place: Path,
    found: Sequence[SourceMemory],
    notices: list[Notice],
    *,
    has_every_store: bool,
    allow_git: bool = False,
    dry_run: bool = False,
) -> Backup:
    """Make one snapshot of sources that have been read. `notices` are those of reading them.

    A dry run only reports, and gives `place` for a snapshot that would be new.
    """
    groups: dict[object, list[SourceCopy]] = defaultdict(list)
    for copy in (copy for one in found for copy in copies_of(machine, one)):
        notices += copy.notices
        if copy.content:
            groups[identity_of(copy.saved)].append(copy)
    if not groups and notices:
        raise SourceError(": ".join(filter(None, [notices[0].file, notices[0].message])))
    if not groups:
        raise NoMemoryError("No memory found on this machine. Name a file, a folder or a zip.")
    journal = Journal(machine.state_folder)
    with journal.locked():
        history, faults = snapshots.history(place)
        notices += [Notice(Code.DAMAGED, fault) for fault in faults]
        compared = [_compare(machine, copies, history) for copies in groups.values()]
        summaries = [one.summary for one in compared]
        notices += [one.fault for one in compared if one.fault]
        is_all_read = not any(notice.code is Code.UNREADABLE for notice in notices)
        notices += _vanished(history, groups) if is_all_read and has_every_store else []
        latest = compared[0].same_in
        if latest and all(one.same_in is latest for one in compared):
            return Backup(latest.root or place, False, summaries, notices)
        if dry_run:
            return Backup(place, True, summaries, notices)
        identities, owner = Identities(machine), Changes()
        identities.save_owner(owner)
        journal.write_untracked(list(owner.values()))
        saved = [
            (_with_ids(copy, identities), copy.content)
            for copies in groups.values()
            for copy in copies
        ]
        manifest = place / "any" / snapshot_signs.MANIFEST
        is_hidden = not allow_git and machine.git.would_commit(manifest)
        written = snapshots.write(machine, place, saved, hide_from_git=is_hidden)
        if is_hidden:
            message = Cause.PLAIN.worded(
                "is in a repository, so git is told to ignore it; --allow-git lets git have it",
                "is in a repository, so git is told to ignore it",
            )
            notices.append(Notice(Code.IN_GIT, message, mask(str(written))))
        return Backup(written, True, summaries, notices)


def _with_ids(copy: SourceCopy, identities: Identities) -> SnapshotStore:
    """Add the store's ids, so that a store restored from the snapshot takes over its copies."""
    info = copy.memory.info
    ids = identities.every_private_id(info.format, info.place) if info.is_store else []
    return replace(copy.saved, source_ids=tuple(ids))


def _vanished(history: list[Snapshot], identities: Collection[object]) -> list[Notice]:
    """Return a notice for each live store that was last saved, and is now empty or gone."""
    last = next((one for one in reversed(history) if any(saved.live for saved in one.stores)), None)
    if last is None:
        return []
    kept_in = last.source.folder_name
    return [
        Notice(
            Code.FORGOTTEN, f"all {one.entries:,} entries are gone; {kept_in} has them", one.label
        )
        for one in last.stores
        if one.live and identity_of(one) not in identities
    ]


def _emptied(machine: Machine, memory: Memory, place: Path) -> Iterator[Notice]:
    """Yield a notice for each named source that is in good order, but has lost all its memory."""
    in_use = {one.format for one in memory.sources if one.entries and not one.format.can_merge}
    for one in memory.sources:
        is_clean = one.reading.is_whole and not (one.reading.notices or is_blank(one.source))
        if one.entries or one.format in in_use or not is_clean:
            continue
        copy = copy_of(machine, one)
        for last in _snapshots_around([copy], snapshots.history(place)[0])[0][:1]:
            entries = count(sum(saved.entries for saved in last.stores), "entry")
            message = Cause.PLAIN.worded(
                f"holds no memory, so all is forgotten. The last backup has {entries}, and "
                f"`memport restore {last.source.root}` gives that back.",
                f"holds no memory any more. The last backup has {entries}",
            )
            yield Notice(Code.FORGOTTEN, mask(message), copy.saved.label)


def identity_of(saved: SnapshotStore) -> object:
    """Return what tells a source from others across snapshots.

    A chat product's export has another name each month, so only its format counts.
    """
    return saved.format, saved.path, saved.focus if saved.path else None


def fingerprint_of(stores: Sequence[SnapshotStore]) -> list[tuple[str, str]]:
    return sorted(
        ("" if name == saved.focus else name, file.sha256)
        for saved in stores
        for name, file in saved.files.items()
    )


class _Comparison(NamedTuple):
    summary: BackupSummary
    same_in: Source | None = None  # The last snapshot of the source, if that holds the same.
    fault: Notice | None = None


def _snapshots_around(
    copies: list[SourceCopy], history: list[Snapshot]
) -> tuple[list[Snapshot], list[Snapshot]]:
    """Return a source's part of the earlier snapshots and of the later ones, nearest first."""
    identity = identity_of(copies[0].saved)
    day = max(copy.saved.exported or "" for copy in copies)
    parts = (
        one._replace(stores=[saved for saved in one.stores if identity_of(saved) == identity])
        for one in history
    )
    earlier: list[Snapshot] = []
    later: list[Snapshot] = []
    for one in sorted((one for one in parts if one.stores), key=lambda one: (one.day, one.created)):
        (later if day and one.day > day else earlier).append(one)
    return earlier[::-1], later


def _compare(machine: Machine, copies: list[SourceCopy], history: list[Snapshot]) -> _Comparison:
    """Compare a source with the snapshots on both sides of it. A late backup has one after it."""
    earlier, later = _snapshots_around(copies, history)
    compared = _compare_with_last(machine, copies, earlier)
    whole = next((one for one in later if not any(s.is_incomplete for s in one.stores)), None)
    if whole is None or compared.same_in:
        return compared
    try:
        after = gather(read_snapshot(machine, whole))
    except SourceError as error:
        return compared._replace(fault=Notice(Code.DAMAGED, str(error)))
    lost = diff(gather([copy.memory for copy in copies]), after).forgotten
    return compared._replace(summary=compared.summary._replace(forgotten_later=lost))


def _compare_with_last(
    machine: Machine, copies: list[SourceCopy], latest_first: list[Snapshot]
) -> _Comparison:
    """Compare a source with the snapshot that comes before it."""
    first = copies[0].saved
    now = gather([copy.memory for copy in copies])
    summary = BackupSummary(first.format, first.label, len(now.entries), None)
    for snapshot in latest_first:
        earlier = snapshot.stores
        try:
            if fingerprint_of(earlier) == fingerprint_of([copy.saved for copy in copies]):
                for saved in earlier:
                    snapshot.open(saved)  # This finds damage.
                same = summary._replace(difference=Difference([], [], []))
                return _Comparison(same, snapshot.source)
            if not all(copy.memory.reading.is_whole for copy in copies):
                break  # What could not be read would seem to have been forgotten.
            if any(saved.is_incomplete for saved in earlier):
                continue  # What it lacks may have been forgotten since the one before it.
            before = gather(read_snapshot(machine, snapshot))
            return _Comparison(summary._replace(difference=diff(before, now)))
        except SourceError as error:
            return _Comparison(summary, fault=Notice(Code.DAMAGED, str(error)))
    return _Comparison(summary)
