"""What a snapshot keeps of one source: its files' bytes, and what the manifest says of them."""

import os
import posixpath
import stat
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from memport import limits
from memport.app import stores
from memport.app.backup.export_date import exported_on
from memport.app.memory import SourceMemory
from memport.disk import files
from memport.disk.snapshots import SnapshotFile, SnapshotStore
from memport.errors import SourceError
from memport.formats import archive
from memport.machine import Machine
from memport.notices import Code, Notice
from memport.secrets import mask
from memport.sources import Reading, Source, open_file
from memport.sources.ledgers import LEDGER_FOLDER
from memport.sources.tree import is_outside

_ARCHIVE = "memory.json"


class SourceCopy(NamedTuple):
    """One source, ready to be written to a snapshot."""

    memory: SourceMemory
    saved: SnapshotStore
    content: dict[str, bytes]
    notices: Sequence[Notice] = ()


def copies_of(machine: Machine, memory: SourceMemory) -> Iterator[SourceCopy]:
    """Yield a source's copy, and one for each file that it imports from somewhere else."""
    source, detached = memory.source, memory.reading.detached_files
    # The entries of a file above the source know only its name.
    names = {posixpath.basename(name) if is_outside(name) else name: name for name in detached}
    by_file = defaultdict(list)
    for entry in memory.entries:
        name = names.get(entry.provenance.file_in_source) if entry.provenance else None
        by_file[name].append(entry)
    own = copy_of(machine, replace(memory, entries=by_file[None]) if detached else memory)
    apart = tuple(sorted(map(posixpath.basename, detached)))
    yield own._replace(saved=replace(own.saved, files_saved_apart=apart))
    if not (own.content and source.root):
        return
    for name in sorted(memory.reading.files.keys() & detached):
        path = machine.absolute(source.root / name)
        alone = replace(
            memory,
            source=open_file(path).but(user_level=source.user_level),
            info=replace(memory.info, is_store=False),
            reading=Reading(by_file[name], files={path.name: 0}, ledgers=()),
            entries=by_file[name],
        )
        yield copy_of(machine, alone)


def copy_of(machine: Machine, memory: SourceMemory) -> SourceCopy:
    source, format = memory.source, memory.format
    live_store = None if memory.store else stores.store_at(machine, format, source)
    saved = SnapshotStore(
        format.name,
        mask(source.label),
        read_as=format.name,
        entries=len(memory.entries),
        exported=exported_on(memory),
        is_incomplete=any(notice.code is Code.INCOMPLETE for notice in memory.reading.notices),
    )
    if store := memory.store or live_store:
        is_live = source.is_live or bool(live_store)
        saved = replace(saved, project=store.project, agent=store.agent, live=is_live)
    if memory.reading.holds_chats or source.encoding:
        data = archive.dump(memory.entries)
        described = {_ARCHIVE: SnapshotFile(files.checksum(data) or "", None)}
        saved = replace(saved, read_as=archive.FORMAT.name, focus=_ARCHIVE, files=described)
        return SourceCopy(memory, saved, {_ARCHIVE: data})
    content, described, notices = {}, {}, []
    personal, describer = _personal_files(memory), _FileDescriber(source)
    for name in _files_of(machine, memory):
        try:
            content[name] = memory.as_read.data(name, limits.JSON_BYTES)
            checksum = files.checksum(content[name]) or ""
            described[name] = describer.describe(name, checksum, is_personal=name in personal)
        except SourceError as error:
            notices.append(Notice(Code.UNREADABLE, str(error)))
    saved = replace(
        saved,
        path=str(source.root) if source.root and format.can_merge else None,
        user_level=(source.user_level or memory.reading.user_level) and format.projects == "one",
        focus=source.named_file,
        folder_name=source.folder_name,
        files=described,
    )
    return SourceCopy(memory, saved, content, notices)


class _FileDescriber:
    """Tells the time and the mode of a store's files, and which are links to others."""

    def __init__(self, source: Source) -> None:
        self._source, self._root = source, source.root
        self._first_names = cache(_first_names)

    def describe(self, name: str, checksum: str, *, is_personal: bool) -> SnapshotFile:
        """Return what the manifest says about a file. One look at the disk tells all of it."""
        if self._root is None:
            return SnapshotFile(checksum, self._source.mtime(name), None, is_personal)
        path = f"{self._root}{os.sep}{name}"
        try:
            own = os.lstat(path)
            is_symbolic = stat.S_ISLNK(own.st_mode)
            status = os.stat(path) if is_symbolic else own
        except FileNotFoundError:  # It has been deleted since it was read.
            return SnapshotFile(checksum, None, None, is_personal)
        other = self._linked_file(self._root, name, own)
        mode = status.st_mode & 0o777
        return SnapshotFile(checksum, status.st_mtime_ns, mode, is_personal, other, is_symbolic)

    def _linked_file(self, root: Path, name: str, status: os.stat_result) -> str | None:
        if stat.S_ISLNK(status.st_mode):
            real, top = (root / name).resolve(), root.resolve()
            return real.relative_to(top).as_posix() if real.is_relative_to(top) else None
        if status.st_nlink > 1:
            path = root / name
            first = self._first_names(path.parent).get((status.st_dev, status.st_ino), path)
            return None if first == path else first.relative_to(root).as_posix()
        return None


def _first_names(folder: Path) -> dict[tuple[int, int], Path]:
    """Return the first name that each file has in a folder, by its device and its inode."""
    statuses = ((path, path.lstat()) for path in sorted(folder.iterdir(), reverse=True))
    return {(status.st_dev, status.st_ino): path for path, status in statuses}


def _personal_files(memory: SourceMemory) -> set[str]:
    """Return the files in which every entry is personal."""
    files = {
        flag: {
            one.provenance.file_in_source
            for one in memory.entries
            if one.provenance and one.personal is flag
        }
        for flag in (True, False)
    }
    return files[True] - files[False]


def _files_of(machine: Machine, memory: SourceMemory) -> list[str]:
    """Return a store's files, with its ledger."""
    source, reading = memory.source, memory.reading
    names = memory.format.files_to_back_up(source, reading, machine)
    for place in reading.ledger_places(source) if names and memory.format.can_merge else ():
        if own := place.files(source):
            beside = (
                place.folder + LEDGER_FOLDER + name for name in (".gitignore", ".gitattributes")
            )
            names += [*own, *filter(source.has, beside)]
        if (place.folder or not source.named_file) and source.has(place.old_file):
            names.append(place.old_file)
    return list(dict.fromkeys(names))
