"""Putting back what a snapshot has and this machine lacks."""

import posixpath
import shlex
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from memport import limits
from memport.app import convert
from memport.app.memory import SourceMemory, gather
from memport.app.plan import Plan, in_order
from memport.app.read_source import read_snapshot
from memport.app.route import real_mapping
from memport.contract import Destination, Format, Output, Stage, Workspace
from memport.contract.target import is_ledger
from memport.contract.workspace import Changes
from memport.disk import snapshots
from memport.disk.journal import Journal
from memport.disk.snapshots import Snapshot, SnapshotStore
from memport.errors import SourceError, TargetError
from memport.machine import Machine, PathLike, projects
from memport.merge.candidate import Result
from memport.model import Outcome
from memport.notices import Code, Notice
from memport.sources import open_path


def restore(
    snapshot: PathLike, *, map: Mapping[str, str] | None = None, machine: Machine | None = None
) -> Plan:
    """Plan to put a snapshot's missing files back, byte for byte. `apply` carries it out.

    Raises `SourceError` if the snapshot is damaged.
    """
    machine = machine or Machine.current()
    source = open_path(snapshots.find(machine, snapshot))
    source = source if snapshots.is_snapshot(source) else source.only_folder() or source
    if not snapshots.is_snapshot(source):
        raise source.error(
            None, "this is no snapshot", "`memport backup --list` shows those that there are."
        )
    loaded = snapshots.load(source)
    mapping = {loaded.home: str(machine.home)} | real_mapping(machine, map)
    return _plan(machine, loaded, read_snapshot(machine, loaded), mapping)


def _plan(
    machine: Machine, snapshot: Snapshot, sources: list[SourceMemory], mapping: Mapping[str, str]
) -> Plan:
    generation = Journal(machine.state_folder).generation()
    changes: Changes = {}
    results, notices, outputs = list[Result](), list[Notice](), list[Output]()
    for saved, memory in zip(snapshot.stores, sources, strict=True):
        if saved.path is None:
            handed = _hand_over(machine, snapshot, memory)
            results += handed.results
            notices += handed.notices
            outputs += handed.outputs
            continue
        destination = _destination(machine, memory.format, saved, mapping, changes)
        if destination is None:
            old = shlex.quote(f"{saved.project or saved.path}=FOLDER")
            reason = f"its folder is not on this machine; --map {old} says where it is"
            results += [Result(entry, "held", reason) for entry in memory.entries]
            continue
        try:
            outcomes = _put_back(saved, memory, destination, notices)
        except SourceError as error:
            raise TargetError(str(error)) from error
        results += [
            Result(entry, outcomes.get(saved.focus or as_read.origin.file or "", "present"))
            for entry, as_read in zip(memory.entries, memory.reading.entries, strict=True)
        ]
    return Plan(
        "restore",
        machine,
        results,
        in_order(changes),
        [notice.masked() for notice in notices],
        outputs,
        is_live=True,
        generation=generation,
        plan_again=partial(_plan, machine, snapshot, sources, mapping),
    )


def _hand_over(machine: Machine, snapshot: Snapshot, memory: SourceMemory) -> Plan:
    """A chat product has no files to put back, only a paste to import."""
    if memory.format.can_export:
        return convert.plan(gather([memory]), memory.format.name, machine=machine)
    command = f"memport convert {shlex.quote(snapshot.source.label)} --to FORMAT"
    reason = f"it has no place of its own; `{command}` takes it"
    return Plan("", machine, [Result(entry, "held", reason) for entry in memory.entries])


def _destination(
    machine: Machine,
    format: Format,
    saved: SnapshotStore,
    mapping: Mapping[str, str],
    changes: Changes,
) -> Destination | None:
    """Where a store belongs on this machine. A live one is looked up anew, as its client would."""
    assert saved.path
    path = Path(projects.remap(saved.path, mapping))
    project = saved.project and projects.remap(saved.project, mapping)
    folder = machine.folder_of(project) if project else None
    if saved.live and format.locator and not saved.agent:
        if project and (store := format.locator.store_of(machine, project)):
            path = store
        elif project and folder is None:
            return None
        elif project is None and not saved.focus and not _is_mapped(machine, saved.path, mapping):
            found = format.locator.find(machine, machine.home, True)
            path = found[0].path if found else path
    return Destination(path, changes, machine, folder) if path.is_absolute() else None


def _is_mapped(machine: Machine, path: str, mapping: Mapping[str, str]) -> bool:
    """Whether --map, and not just the new home, says where a path goes."""
    asked = {old: new for old, new in mapping.items() if new != str(machine.home)}
    return projects.remap(path, asked) != path


def _put_back(
    saved: SnapshotStore, memory: SourceMemory, destination: Destination, notices: list[Notice]
) -> dict[str, Outcome]:
    format, source = memory.format, memory.source
    is_project_file = saved.path == saved.project or (saved.focus or "").endswith((".md", ".mdc"))
    workspace = Workspace(destination.path, destination.changes, private=not is_project_file)
    outcomes: dict[str, Outcome] = {}
    placed: dict[str, str] = {}
    for name, file in saved.files.items():
        to = name if saved.focus else format.restored_name(workspace.source, name)
        if to is None:
            continue
        data = source.data(name, limits.JSON_BYTES)
        free = _free_name(workspace, format, to, data)
        if free != to and is_ledger(to):
            continue  # The newer ledger knows more.
        if not workspace.has(free):
            stage = Stage.INDEX if format.is_index(free) else Stage.FILE
            workspace.write(free, data, stage, file.mtime)
            outcomes[name] = "added" if free == to else "conflict"
            if free != to:
                message = f"differs from the snapshot, whose copy is now {posixpath.basename(free)}"
                notices.append(Notice(Code.CONFLICT, message, workspace.source.where(to)))
        placed[name] = free
    if not saved.focus:
        before = len(destination.changes)
        format.after_restore(destination, source, placed)
        unplaced = set(saved.files) - placed.keys()
        outcomes |= dict.fromkeys(unplaced if len(destination.changes) > before else (), "added")
    return outcomes


def _free_name(workspace: Workspace, format: Format, name: str, data: bytes) -> str:
    """Return a name that is free, or whose file already holds these bytes."""
    free, number = name, 0
    while workspace.has(free) and workspace.source.data(free, limits.JSON_BYTES) != data:
        number += 1
        free = format.name_beside(name, "restored" if number == 1 else f"restored-{number}")
    return free
