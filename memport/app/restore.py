"""Putting back what a snapshot has and this machine lacks."""

import posixpath
import shlex
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from memport import limits
from memport.app import convert as planning
from memport.app import route as routing
from memport.app.memory import Part, gather
from memport.app.options import Options
from memport.app.parts import snapshot_parts
from memport.app.plan import Plan, Result
from memport.app.stores import PathLike
from memport.contract.format import Output
from memport.contract.target import LEDGER, Destination
from memport.contract.workspace import Changes, Stage, Workspace
from memport.disk import journal, snapshots
from memport.disk.snapshots import Snapshot, SnapshotStore
from memport.errors import SourceError, TargetError
from memport.formats import FORMATS
from memport.machine import projects
from memport.model import Notice, Outcome
from memport.sources import open_path


def restore(snapshot: PathLike, *, map: Mapping[str, str] | None = None) -> Plan:
    """Plan to put a snapshot's missing files back, byte for byte. `apply` carries it out.

    Raises `SourceError` if the snapshot is damaged.
    """
    source = open_path(snapshots.find(snapshot))
    source = source if snapshots.is_snapshot(source) else source.only_folder() or source
    if not snapshots.is_snapshot(source):
        raise source.error(
            None, "this is no snapshot. `memport backup --list` shows those that there are."
        )
    loaded = snapshots.load(source)
    mapping = {loaded.home: str(Path.home())} | routing.mapping_of(Options(map=map or {}))
    return _plan(loaded, snapshot_parts(loaded), mapping)


def _plan(snapshot: Snapshot, parts: list[Part], mapping: Mapping[str, str]) -> Plan:
    generation = journal.generation()
    changes: Changes = {}
    results, notices, outputs = list[Result](), list[Notice](), list[Output]()
    for saved, part in zip(snapshot.stores, parts, strict=True):
        if saved.path is None:
            handed = _hand_over(snapshot, part)
            results += handed.results
            notices += handed.notices
            outputs += handed.outputs
            continue
        destination = _destination(saved, mapping, changes)
        if destination is None:
            old = shlex.quote(f"{saved.project or saved.path}=FOLDER")
            reason = f"its folder is not on this machine; --map {old} says where it is"
            results += [Result(entry, "held", reason) for entry in part.entries]
            continue
        try:
            outcomes = _put_back(saved, part, destination, notices)
        except SourceError as error:
            raise TargetError(str(error)) from error
        results += [
            Result(entry, outcomes.get(saved.focus or as_read.origin.file or "", "present"))
            for entry, as_read in zip(part.entries, part.as_read, strict=True)
        ]
    return Plan(
        "restore",
        results,
        planning.in_order(changes),
        [notice.masked() for notice in notices],
        outputs,
        is_live=True,
        generation=generation,
        again=partial(_plan, snapshot, parts, mapping),
    )


def _hand_over(snapshot: Snapshot, part: Part) -> Plan:
    """A chat product has no files to put back, only a paste to import."""
    if part.format.export:
        return planning.plan(gather([part]), part.format.name)
    command = f"memport convert {shlex.quote(snapshot.source.label)} --to FORMAT"
    reason = f"it has no place of its own; `{command}` takes it"
    return Plan("", [Result(entry, "held", reason) for entry in part.entries])


def _destination(
    saved: SnapshotStore, mapping: Mapping[str, str], changes: Changes
) -> Destination | None:
    """Where a store belongs on this machine. A live one is looked up anew, as its client would."""
    assert saved.path
    format, path = FORMATS[saved.format], Path(projects.remap(saved.path, mapping))
    project = saved.project and projects.remap(saved.project, mapping)
    folder = projects.folder_of(project) if project else None
    if saved.live and format.live and not saved.agent:
        if project and format.live.store_of:
            path = format.live.store_of(project) or Path()
        elif project and folder is None:
            return None
        elif project is None and not saved.focus:
            found = format.live.find(Path.home(), True)
            path = found[0].path if found and not _is_mapped(saved.path, mapping) else path
    return Destination(path, changes, folder) if path.is_absolute() else None


def _is_mapped(path: str, mapping: Mapping[str, str]) -> bool:
    """Whether --map, and not just the new home, says where a path goes."""
    asked = {old: new for old, new in mapping.items() if new != str(Path.home())}
    return projects.remap(path, asked) != path


def _put_back(
    saved: SnapshotStore, part: Part, destination: Destination, notices: list[Notice]
) -> dict[str, Outcome]:
    format, source = part.format, part.source
    is_project_file = saved.path == saved.project or (saved.focus or "").endswith((".md", ".mdc"))
    work = Workspace(destination.path, destination.changes, private=not is_project_file)
    outcomes: dict[str, Outcome] = {}
    placed: dict[str, str] = {}
    for name, file in saved.files.items():
        to = format.restored_name(work, name) if format.restored_name and not saved.focus else name
        if to is None:
            continue
        data = source.data(name, limits.JSON_BYTES)
        free = _free_name(work, to, data, is_listed=format.relist is not None)
        if free != to and posixpath.basename(to) == LEDGER:
            continue  # The newer ledger knows more.
        if not work.has(free):
            stage = Stage.FILE if "/" in free or format.relist else Stage.INDEX
            work.write(free, data, stage, file.mtime)
            outcomes[name] = "added" if free == to else "conflict"
            if free != to:
                message = f"differs from the snapshot, whose copy is now {posixpath.basename(free)}"
                notices.append(Notice("conflict", message, work.where(to)))
        placed[name] = free
    if format.relist and not saved.focus:
        before = len(destination.changes)
        format.relist(destination, source, placed)
        unplaced = set(saved.files) - placed.keys()
        outcomes |= dict.fromkeys(unplaced if len(destination.changes) > before else (), "added")
    return outcomes


def _free_name(work: Workspace, name: str, data: bytes, *, is_listed: bool) -> str:
    """A name that is free or holds these bytes. Unless an index lists it, a copy must not load."""
    stem, extension = posixpath.splitext(name)
    free, number = name, 0
    while work.has(free) and work.data(free, limits.JSON_BYTES) != data:
        number += 1
        mark = "restored" if number == 1 else f"restored-{number}"
        free = f"{stem}-{mark}{extension}" if is_listed else f"{name}.{mark}"
    return free
