"""Chosen entries of a snapshot go back: to their store, or into a paste for their chat product."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from memport.app import convert, keep_out, stores
from memport.app.arriving_names import safe_snapshot
from memport.app.backup.timeline import Step, is_gone, memory_in
from memport.app.continuity import Continuity
from memport.app.diff import forgotten
from memport.app.erased import Erased
from memport.app.memory import Memory, SourceMemory
from memport.app.options import Options
from memport.app.plan import Plan
from memport.app.read_snapshot import read_stores
from memport.app.restore.run import destination_of, plan_restore
from memport.app.select import Filter
from memport.app.send import Sender
from memport.contract import Destination, Format
from memport.contract.changes import Changes
from memport.disk.snapshots import Snapshot, SnapshotStore
from memport.errors import TargetError, UsageError
from memport.formats.chats import ANY_CHAT
from memport.machine import Machine
from memport.merge.candidate import Policy, Result, Side
from memport.merge.identity import Identities
from memport.model import Entry
from memport.notices import Code


class Chosen(NamedTuple):
    """Entries of one source in a snapshot."""

    snapshot: Snapshot  # It is narrowed to that source.
    memory: Memory  # All that the source had.
    entries: Sequence[Entry]

    @property
    def has_store(self) -> bool:
        return self.snapshot.stores[0].path is not None


def choose_saved(machine: Machine, step: Step, positions: Collection[int]) -> Chosen:
    """Choose among all the entries that a step has saved."""
    memory = memory_in(machine, step.after)
    return _chosen(step.after, memory, dict(enumerate(memory.entries)), positions)


def choose_forgotten(machine: Machine, step: Step, positions: Collection[int]) -> Chosen:
    """Choose among what was forgotten in a step. Of a paragraph, only what it lost goes back."""
    before = step.before or step.after
    old, new = memory_in(machine, before), memory_in(machine, step.after)
    return _chosen(before, old, forgotten.remainder(old.entries, new.entries), positions)


def _chosen(
    snapshot: Snapshot, memory: Memory, offered: dict[int, Entry], positions: Collection[int]
) -> Chosen:
    entries = [offered[position] for position in sorted(offered.keys() & set(positions))]
    if not entries:
        raise UsageError("Tick at least one entry to give back.")
    return Chosen(snapshot, memory, entries)


def as_pastes(machine: Machine, chosen: Chosen) -> Plan:
    """Plan the pastes for a source that has no store here. They are the plan's `outputs`."""
    format = chosen.memory.sources[0].format
    is_chat_product = format.can_export and not format.can_merge
    memory = Memory(chosen.entries, sources=chosen.memory.sources)
    return convert.plan_whole(machine, memory, format if is_chat_product else ANY_CHAT)


def to_store(
    machine: Machine, chosen: Chosen, *, prefer: Side | None = None, with_erased: bool = False
) -> Plan:
    """Plan to put entries back in their store. Text that `forget` has erased stays out unasked."""
    snapshot, memory, entries = chosen
    saved, format = snapshot.stores[0], memory.sources[0].format
    mapping = {snapshot.home: str(machine.home)}
    if list(entries) == list(memory.entries) and is_gone(machine, saved):
        policy = Policy(readd=True, prefer=prefer)  # Its files then come back byte for byte.
        safe = safe_snapshot(snapshot)
        sources = read_stores(machine, safe)
        return plan_restore(machine, safe, sources, mapping, policy, with_erased)
    destination = destination_of(machine, format, saved, mapping, Changes())
    if destination is None:
        raise TargetError(f"{saved.project}: this project's folder is not on this computer.")
    erased = Erased(Identities(machine))
    screened = keep_out.screen(erased, entries, (), Policy(readd=with_erased))
    usual_place = _usual_place(format, destination, saved)
    by_place: dict[Path, list[Entry]] = defaultdict(list)
    for n, entry in enumerate(entries):
        if n not in screened.holds:
            file = saved.focus or _own_file(memory.sources[0], entry)
            by_place[destination.path / file if file else usual_place].append(
                screened.parts.get(n, entry)
            )
    options = Options(
        machine,
        stores.project_folder(machine, destination.project),
        Filter(),
        Policy(readd=True, prefer=prefer),
        is_project_named=bool(destination.project),
        user_level=saved.user_level,
    )
    changes, continuity = Changes(), Continuity(machine)
    plans = [
        convert.plan_with(
            Sender(Memory(its_own, sources=memory.sources), options, changes, continuity),
            format,
            place,
        )
        for place, its_own in by_place.items()
    ]
    held = [Result(entries[n], "held", hold.reason) for n, hold in screened.holds.items()]
    return replace(
        plans[-1] if plans else Plan("", machine),  # The last has the changes of them all.
        title="restore",
        results=[*(result for plan in plans for result in plan.results), *held],
        notices=[*(notice for plan in plans for notice in plan.notices), *screened.notices],
        plan_again=partial(to_store, machine, chosen, prefer=prefer, with_erased=with_erased),
    )


def _usual_place(format: Format, store: Destination, saved: SnapshotStore) -> Path:
    """Return where new entries go. A store may be a whole project, with its rules further in."""
    locator, inner = format.locator, None
    with suppress(UsageError):
        inner = locator and locator.destination(store.machine, store.path, saved.user_level)
    if not (inner and store.path in inner.parents):
        return store.path
    top = inner.relative_to(store.path).parts[0]
    return inner if any(name.split("/")[0] == top for name in saved.files) else store.path


def _own_file(memory: SourceMemory, entry: Entry) -> str:
    """Return the instruction file that an entry stood in, such as a private one, or else ""."""
    if not (entry.provenance and entry.document) or entry.paths:
        return ""
    file = entry.provenance.file_in_source
    alone = memory.source.but(named_file=posixpath.basename(file))
    return file if memory.format.detect(alone) and not file.startswith("../") else ""


def leaves_erased_out(plan: Plan) -> bool:
    """Whether `with_erased` would bring more back."""
    return any(notice.code is Code.ERASED for notice in plan.notices) or any(
        result.reason == keep_out.ERASED.reason for result in plan.results
    )
