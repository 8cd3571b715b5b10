"""`restore` puts back what a snapshot has and this machine lacks."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from memport.app import convert, keep_out
from memport.app.arriving_names import safe_snapshot
from memport.app.continuity import Continuity
from memport.app.erased import Erased
from memport.app.foreign_links import refuse_foreign_links
from memport.app.forget.clear_snapshot import clear_snapshot
from memport.app.memory import SourceMemory, gather
from memport.app.missing import refuse_missing
from memport.app.plan import Plan, in_order
from memport.app.read_snapshot import as_copies, read_stores
from memport.app.restore.put_back import StoreRestore
from memport.app.route import real_mapping
from memport.causes import Cause
from memport.contract import Destination, Format, Output
from memport.contract.changes import Changes
from memport.disk import snapshot_signs, snapshots
from memport.disk.journal import Journal
from memport.disk.snapshots import Snapshot, SnapshotStore
from memport.errors import SourceError, TargetError
from memport.formats.chats import ANY_CHAT
from memport.machine import Machine, PathLike, projects
from memport.merge.candidate import Policy, Result, Side
from memport.notices import Notice
from memport.phrases import quoted
from memport.sources import open_path


def restore(
    snapshot: PathLike,
    *,
    map: Mapping[str, str] | None = None,
    prefer: Side | None = None,
    readd: bool = False,
    machine: Machine | None = None,
) -> Plan:
    """Plan to put a snapshot's missing files back, byte for byte. `apply` carries it out.

    Text that `forget` has erased is left out, unless `readd` is set.
    Raises `SourceError` if the snapshot is damaged.
    """
    machine = machine or Machine.current()
    advice = "`memport backup --list` shows the snapshots that there are."
    refuse_missing(machine, snapshot, advice)
    source = open_path(snapshot_signs.find(machine, snapshot))
    source = source if snapshot_signs.is_snapshot(source) else source.only_folder() or source
    if not snapshot_signs.is_snapshot(source):
        raise source.error(None, "this is no snapshot", advice)
    loaded = safe_snapshot(snapshots.load(source))
    mapping = {loaded.home: str(machine.home)} | real_mapping(machine, map)
    policy = convert.policy_of(readd=True, prefer=prefer)
    return plan_restore(machine, loaded, read_stores(machine, loaded), mapping, policy, readd)


def plan_restore(
    machine: Machine,
    snapshot: Snapshot,
    sources: Sequence[SourceMemory],
    mapping: Mapping[str, str],
    policy: Policy,
    readd: bool,
) -> Plan:
    """Plan to put back a snapshot's stores. `sources` is what `read_stores` gives for it."""
    generation = Journal(machine.state_folder).generation()
    changes = Changes()
    continuity = Continuity(machine)
    results, notices, outputs = list[Result](), list[Notice](), list[Output]()
    restored = []
    erased = Erased(continuity.identities, changes)
    stores = list(zip(snapshot.stores, sources, strict=True))
    if erased and not readd:
        cleared = clear_snapshot(machine, snapshot, sources, erased, only_stores=True)
        stores = cleared.stores
        results += [Result(entry, "held", keep_out.ERASED.reason) for entry in cleared.gone]
        notices += keep_out.notices_about(cleared.shortened)
    for saved, memory in stores:
        if saved.path is None:
            handed = _hand_over(machine, snapshot, as_copies(saved, memory), readd)
            results += handed.results
            notices += handed.notices
            outputs += handed.outputs
        elif destination := destination_of(machine, memory.format, saved, mapping, changes):
            try:
                store = StoreRestore(saved, memory, destination, continuity, mapping, policy)
                results += store.plan()
            except SourceError as error:
                raise TargetError(str(error)) from error
            notices += store.notices
            restored.append(store)
        else:
            old = quoted(f"{saved.project or saved.path}=FOLDER")
            reason = Cause.PROJECT_ELSEWHERE.worded(
                f"its folder is not on this machine; --map {old} says where it is"
            )
            results += [Result(entry, "held", reason) for entry in memory.entries]
    for store in restored:  # The other end of a link may belong to a later store.
        store.link_again()
    if readd:
        keep_out.lift(erased, results)
    refuse_foreign_links(machine, changes.values())
    continuity.identities.save_continued(changes)
    return Plan(
        "restore",
        machine,
        results,
        in_order(changes),
        [notice.masked() for notice in notices],
        outputs,
        is_live=True,
        generation=generation,
        plan_again=partial(plan_restore, machine, snapshot, sources, mapping, policy, readd),
        state_changes=continuity.state_changes(has_changes=bool(changes)),
    )


def _hand_over(machine: Machine, snapshot: Snapshot, memory: SourceMemory, readd: bool) -> Plan:
    """Plan the paste for a chat product, which has no files to put back."""
    if memory.format.can_export:
        return convert.plan_whole(machine, gather([memory]), memory.format, readd=readd)
    if not memory.format.can_merge:
        return convert.plan_whole(machine, gather([memory]), ANY_CHAT, readd=readd)
    command = f"memport convert {quoted(snapshot.source.label)} --to FORMAT"
    reason = Cause.PLAIN.worded(
        f"it has no place of its own; `{command}` takes it",
        "It has no place of its own to go back to",
    )
    return Plan("", machine, [Result(entry, "held", reason) for entry in memory.entries])


def destination_of(
    machine: Machine,
    format: Format,
    saved: SnapshotStore,
    mapping: Mapping[str, str],
    changes: Changes,
) -> Destination | None:
    """Return where a store belongs here. A live one is looked up anew, as its client would."""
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
            every = format.locator.find(machine, machine.home, True)
            # Another profile may be in use now, and must not get this one's memory.
            found = [one for one in every if one.path == path]
            found = found or [one for one in every if not one.agent]
            # An older snapshot may hold only a part of the user's folder.
            path = found[0].path if found and path.parent != found[0].path else path
    return Destination(path, changes, machine, folder) if path.is_absolute() else None


def _is_mapped(machine: Machine, path: str, mapping: Mapping[str, str]) -> bool:
    """Whether --map, and not just the new home, says where a path goes."""
    asked = {old: new for old, new in mapping.items() if new != str(machine.home)}
    return projects.remap(path, asked) != path
