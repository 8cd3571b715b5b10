"""`forget` erases a text from every store, and keeps its hash so that no run brings it back."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from memport.app.continuity import Continuity
from memport.app.erased import Erased
from memport.app.foreign_links import refuse_foreign_links
from memport.app.forget import out_of_reach, saved_copies
from memport.app.forget.erase import StoreErasure, erase
from memport.app.forget.find import Hit, Searched, phrase_of, search
from memport.app.machines import forgetting
from memport.app.plan import Plan, in_order
from memport.app.read_source import read_source
from memport.contract import Destination
from memport.contract.changes import Changes
from memport.disk import files
from memport.disk.journal import Journal
from memport.errors import UsageError
from memport.machine import Machine, PathLike
from memport.merge.last_seen import Seen
from memport.text.passages import folded
from memport.text.wanted import AnyOf, Wanted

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
    phrase_of(text)  # This refuses an empty one.
    return forget_all([text], also=also, project=project, purge=purge, machine=machine)


def forget_all(
    texts: Sequence[str],
    *,
    also: Collection[PathLike] = (),
    project: PathLike | None = None,
    purge: bool = False,
    machine: Machine | None = None,
) -> ForgetPlan:
    """This is `forget` for several texts at once."""
    machine, wanted = machine or Machine.current(), AnyOf(texts)
    if any(len(folded(text)) < _FEWEST_BYTES for text in texts):
        raise UsageError("TEXT is so short that it would erase too much. Give more of the words.")
    generation = Journal(machine.state_folder).generation()
    searched = search(machine, wanted, also, project)
    found, notices = searched.stores, list(searched.notices)
    changes = Changes()
    continuity = Continuity(machine)
    erasures = [one for store in found if (one := _erasure_of(machine, store, changes))]
    erase(erasures, wanted, continuity.identities.signer)
    for one in erasures:
        one.keep_renamed_files_as_private()
        _note_new_versions(continuity, one)
    notices += out_of_reach.in_stores(machine, found, wanted, changes)
    notices += out_of_reach.in_git(machine, found)
    notices += forgetting.plan(
        continuity.identities, searched.carried, wanted, changes, purge=purge
    )
    notices += saved_copies.plan(machine, wanted, changes, purge=purge)
    erased = Erased(continuity.identities, changes)
    for text in texts:
        erased.add(text)
    erased.save()
    refuse_foreign_links(machine, changes.values())
    purged = saved_copies.purge_state(machine, wanted) if purge else {}
    return ForgetPlan(
        "forget",
        machine,
        changes=in_order(changes),
        notices=[notice.masked() for notice in (*notices, out_of_reach.CHATS)],
        is_live=True,
        generation=generation,
        plan_again=partial(
            forget_all, texts, also=also, project=project, purge=purge, machine=machine
        ),
        state_changes=[*continuity.state_changes(has_changes=bool(changes)), *purged.values()],
        before_writing=partial(saved_copies.purge_unfinished, machine) if purge else None,
        after_writing=partial(_remove_emptied_folders, wanted, changes),
        purges=partial(saved_copies.is_in_journal, wanted) if purge else None,
        hits=searched.hits(wanted),
    )


def _remove_emptied_folders(wanted: Wanted, changes: Changes) -> None:
    """An empty folder would keep the text in its name."""
    for file in (Path(one.path) for one in changes.values() if one.after is None):
        for depth, folder in enumerate(file.parents):
            if wanted.is_in_name(folder.name):
                files.remove_if_empty(file.parents[: depth + 1])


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
    """Note what is left of each entry beside its old text, which `undo` may bring back."""
    info = erasure.after.info
    seen = Seen(info.format, info.place, frozenset(info.versions))
    store_id = continuity.identities.private_id(info.format, info.place)
    continuity.last_seen.note(store_id, seen, is_all=False)
