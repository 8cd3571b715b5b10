"""`forget` erases a text from every store, and keeps its hash so that no run brings it back."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from memport.app import out_of_reach, saved_copies
from memport.app.continuity import Continuity
from memport.app.erase import StoreErasure, erase
from memport.app.erased import Erased
from memport.app.find import Hit, Searched, hits_of, is_in_file, phrase_of, search
from memport.app.links import refuse_foreign_links
from memport.app.plan import Plan, in_order
from memport.app.read_source import read_source
from memport.contract import Destination
from memport.contract.workspace import Changes
from memport.disk.journal import Journal
from memport.errors import UsageError
from memport.machine import Machine, PathLike
from memport.merge.last_seen import Seen
from memport.text.passages import folded

_FEWEST_BYTES = 3


@dataclass(frozen=True, eq=False, repr=False)
class ForgetPlan(Plan):
    """A plan with the places that hold the text."""

    hits: Sequence[Hit] = ()

    @property
    def needs_consent(self) -> bool:
        return bool(self.changes or self.purges)

    def as_json(self) -> dict[str, Any]:
        return {"hits": [hit._asdict() for hit in self.hits], **super().as_json()}


def forget(
    text: str,
    *,
    also: Collection[PathLike] = (),
    project: PathLike | None = None,
    purge: bool = False,
    machine: Machine | None = None,
) -> ForgetPlan:
    """Plan to erase each passage that `find` finds. `apply` carries it out.

    With `purge`, the snapshots and the journal lose the text too, and nothing can take that back.
    """
    machine, wanted = machine or Machine.current(), phrase_of(text)
    if len(folded(text)) < _FEWEST_BYTES:
        raise UsageError("TEXT is so short that it would erase too much. Give more of the words.")
    generation = Journal(machine.state_folder).generation()
    found, notices = search(machine, wanted, also, project)
    changes: Changes = {}
    continuity = Continuity(machine)
    erasures = {n: one for n, s in enumerate(found) if (one := _erasure_of(machine, s, changes))}
    erase(list(erasures.values()), wanted, continuity.identities.signer)
    for one in erasures.values():
        one.keep_renamed_files_as_private()
        _note_new_versions(continuity, one)
    notices += out_of_reach.in_stores(machine, found, wanted, changes)
    notices += out_of_reach.in_git(machine, found)
    notices += saved_copies.plan(machine, wanted, changes, purge=purge)
    erased = Erased(continuity.identities, changes)
    erased.add(text)
    erased.save()
    refuse_foreign_links(machine, changes.values())
    return ForgetPlan(
        "forget",
        machine,
        changes=in_order(changes),
        notices=[notice.masked() for notice in (*notices, out_of_reach.CHATS)],
        is_live=True,
        generation=generation,
        plan_again=partial(forget, text, also=also, project=project, purge=purge, machine=machine),
        state_changes=continuity.state_changes(has_changes=bool(changes)),
        purges=partial(is_in_file, wanted) if purge else None,
        hits=hits_of(found),
    )


def _erasure_of(machine: Machine, searched: Searched, changes: Changes) -> StoreErasure | None:
    store, format, source, names, hits = searched
    names = [name for name in names if not format.never_writes(source, name)]
    if not (source.root and format.can_merge) or hits.keys().isdisjoint(names):
        return None
    place = str(machine.real(store.path))
    read = partial(
        read_source, machine, format, named_as=place, store=store if source.is_live else None
    )
    return StoreErasure(read(source), names, Destination(source.root, changes, machine), read)


def _note_new_versions(continuity: Continuity, erasure: StoreErasure) -> None:
    """What is left of an entry must not seem lost at its source. After `undo`, nor must the old."""
    info = erasure.after.info
    seen = Seen(info.format, info.place, frozenset(info.versions.split()))
    store_id = continuity.identities.private_id(info.format, info.place)
    continuity.last_seen.note(store_id, seen, is_all=False)
