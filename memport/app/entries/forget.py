"""`forget_entry` plans to erase one entry with its copies, and to leave every other entry whole."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from memport.app.continuity import Continuity
from memport.app.entries.copies import copies_of
from memport.app.entries.edit import remove
from memport.app.entries.overview import GoneError, Overview, StoredEntry
from memport.app.entries.rewrite import reopened, why_fixed
from memport.app.erased import Erased
from memport.app.forget import out_of_reach
from memport.app.forget.run import forget_all
from memport.app.plan import Plan, plan_of
from memport.contract.changes import Changes
from memport.errors import UsageError
from memport.machine import Machine
from memport.notices import Code, Notice
from memport.phrases import count
from memport.text.wanted import AnyOf

_TITLE = "forget an entry"
_SAVED = Notice(Code.OUT_OF_REACH, "Your backups and what memport saves for Undo keep the text.")


def forget_entry(overview: Overview, key: str, *, purge: bool = False) -> Plan:
    """Plan to take an entry and its copies out of every store.

    Its text is then kept out for good, as `forget` does it. If another entry has the same words
    among its own, that would cut it too. So in that case only the whole entry is kept out.
    """
    overview = overview.refreshed()
    stored = overview.entry(key)
    every = [stored, *(copy.stored for copy in copies_of(overview, stored))]
    texts = list(dict.fromkeys(one.as_read.text for one in every))
    others = _others_with(overview, every, AnyOf(texts))
    plan = None if others else _erasing(overview.machine, every, texts, purge=purge)
    plan = plan or _removing(overview.machine, every, len(others))
    return replace(plan, title=_TITLE, plan_again=partial(forget_entry, overview, key, purge=purge))


def _others_with(overview: Overview, every: Sequence[StoredEntry], wanted: AnyOf) -> set[str]:
    """Return the ids of the other entries that would lose some of their words."""
    own = {(one.entry.id, one.entry.subject) for one in every}
    return {
        one.entry.id
        for one in overview.entries.values()
        if (one.entry.id, one.entry.subject) not in own
        if wanted.may_be_in(" ".join([*one.as_read.wording, one.file]))
        if wanted.entry_without(one.as_read) is not one.as_read
    }


def _erasing(
    machine: Machine, every: Sequence[StoredEntry], texts: Sequence[str], *, purge: bool
) -> Plan | None:
    """Return the plan of `forget`, unless the text is too short for it or would stay somewhere."""
    try:
        plan = forget_all(texts, purge=purge, machine=machine)
    except UsageError:
        return None
    changes = Changes(plan.changes)
    wanted = {one.key for one in every if not why_fixed(one)}
    for store in {one.store for one in every}:
        if not wanted.isdisjoint(one.key for one in reopened(machine, store, changes).entries):
            return None
    if purge:
        return plan
    # What `forget` says about its own saved copies is in the words of the command line.
    about_files = [one for one in plan.notices if one.file or one.code is not Code.OUT_OF_REACH]
    return replace(plan, notices=[*about_files, _SAVED, out_of_reach.CHATS])


def _removing(machine: Machine, every: Sequence[StoredEntry], others: int) -> Plan:
    continuity = Continuity(machine)

    def work(changes: Changes) -> None:
        erased = Erased(continuity.identities, changes)
        for one in every:
            erased.add_entry(one.entry)
            erased.add_entry(one.as_read)
        erased.save()
        # Equal entries of one file are told apart by their order, so the last goes first.
        for one in sorted(every, key=lambda one: -one.position):
            if not why_fixed(one):
                with suppress(GoneError):  # It has gone along with another.
                    remove(machine, one, changes)

    notices = [
        Notice(Code.OUT_OF_REACH, reason, one.path) for one in every if (reason := why_fixed(one))
    ]
    if others:
        message = f"These words are also a part of {count(others, 'other entry')}, and stay there."
        notices.append(Notice(Code.KEPT, message))
    notices = [notice.masked() for notice in (*notices, _SAVED, out_of_reach.CHATS)]
    plan = plan_of(_TITLE, machine, work)
    return replace(plan, notices=notices, state_changes=continuity.state_changes(has_changes=True))
