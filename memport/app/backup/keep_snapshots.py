"""Backing up this machine or files in a temporary folder, and deleting a snapshot."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from memport import limits
from memport.app.backup.export_date import exported_on
from memport.app.backup.run import Backup, save
from memport.app.memory import SourceMemory
from memport.app.plan import Plan, in_order
from memport.app.read import read
from memport.app.scan import gaps_in, read_every_store
from memport.contract import Stage, Workspace
from memport.contract.changes import Changes
from memport.disk import files, snapshot_signs, snapshots
from memport.disk.journal import Journal
from memport.disk.snapshots import Snapshot
from memport.errors import SourceError
from memport.machine import Machine
from memport.sources import NamedBytes


def read_files(
    machine: Machine, paths: Sequence[Path]
) -> tuple[list[SourceMemory], list[SourceError]]:
    """Return the memory in some files, and what is wrong with any. One's fault stops no other."""
    found, faults = list[SourceMemory](), list[SourceError]()
    for path in paths:
        try:
            found += [one for one in read(path, machine=machine).sources if one.entries]
        except SourceError as error:
            faults.append(error)
    return found, faults


def back_up_files(
    machine: Machine, found: Sequence[SourceMemory], *, dry_run: bool
) -> list[Backup]:
    """Make a snapshot for each day that the files are from. Those of one day are one export."""
    by_day: dict[str, list[SourceMemory]] = defaultdict(list)
    for one in found:
        by_day[exported_on(one) or ""].append(_without_its_place(machine, one))
    folder = snapshot_signs.default_folder(machine)
    gaps = [notice for one in found for notice in gaps_in(one)]
    return [
        save(machine, folder, by_day[day], list(gaps), has_every_store=False, dry_run=dry_run)
        for day in sorted(by_day)
    ]


def back_up_machine(machine: Machine, *, dry_run: bool) -> list[Backup]:
    found, notices = read_every_store(machine, None)
    if not (found or notices):
        return []
    folder = snapshot_signs.default_folder(machine)
    return [save(machine, folder, found, notices, has_every_store=True, dry_run=dry_run)]


def take_back(machine: Machine, backups: Sequence[Backup]) -> None:
    """Delete the snapshots that some backups made. This is no run, so `undo` still has the last."""
    with Journal(machine.state_folder).locked():
        for one in backups:
            if one.is_new:
                snapshots.remove(one.snapshot)


def _without_its_place(machine: Machine, memory: SourceMemory) -> SourceMemory:
    """A snapshot must not take the temporary folder for a store, and restore files to it."""
    source = memory.source
    if memory.info.is_store and source.named_file:
        content = source.data(source.named_file, limits.JSON_BYTES)
        return read(NamedBytes(content, source.named_file), machine=machine).sources[0]
    return replace(memory, source=source.but(label=os.path.basename(source.label)))


def plan_deletion(machine: Machine, snapshot: Snapshot) -> Plan:
    """Plan to delete a snapshot. Its manifest goes first, so that no half of one is ever listed."""
    assert snapshot.source.root
    generation, changes = Journal(machine.state_folder).generation(), Changes()
    workspace = Workspace(snapshot.source.root, changes)
    workspace.write_bookkeeping(snapshot_signs.MANIFEST, None, Stage.FILE)
    for saved in snapshot.stores:
        for name in saved.files:
            workspace.write(f"{saved.folder}/{name}", None, Stage.REMOVAL)
    folders = [Path(folder) for folder, _, _ in os.walk(snapshot.source.root, topdown=False)]
    return Plan(
        "delete a snapshot",
        machine,
        changes=in_order(changes),
        generation=generation,
        plan_again=partial(plan_deletion, machine, snapshot),
        after_writing=partial(files.remove_if_empty, folders),
    )
