"""`edit_entry` and `remove_entry` plan a change to one entry, and to none of its copies."""

from collections.abc import Mapping

from memport.app.entries.captions import captions_of, with_captions
from memport.app.entries.overview import GoneError, StoredEntry
from memport.app.entries.rewrite import reopened, rewrite
from memport.app.plan import Plan, plan_of
from memport.contract.changes import Changes
from memport.errors import TargetError, UsageError
from memport.machine import Machine
from memport.model import KINDS, Entry, Kind
from memport.secrets import MASK, mask
from memport.secrets.refill import refilled
from memport.text import markdown

_SECRET_LOST = (
    f"memport cannot tell which secret each {MASK} stands for, or would no longer know it for a "
    "secret. Keep the words before it as they were, or delete it."
)


def edit_entry(
    machine: Machine,
    stored: StoredEntry,
    text: str,
    kind: Kind | None = None,
    captions: Mapping[str, str] | None = None,
) -> Plan:
    """Plan to give an entry another text, kind or captions. Each is an edit of the masked one.

    Raises `GoneError`, also when the plan is applied, if the entry is no longer as it was read.
    """
    text = markdown.trim(text.replace("\r\n", "\n").replace("\r", "\n"))
    if not text.strip():
        raise UsageError("The text is empty. To take the entry away, forget it or remove it.")
    if kind not in (None, *KINDS):
        raise UsageError("There is no such kind of entry.")

    def work(changes: Changes) -> None:
        now = as_it_stands(machine, stored, changes)
        new = _with_captions(now.as_read, captions or {})
        new = new.but(text=_refilled(now.as_read.text, text))
        if kind and kind != now.entry.kind:
            new = _with_kind(now, new, kind)
        if new != now.as_read:
            rewrite(machine, now, new, changes)

    return plan_of("edit an entry", machine, work)


def _refilled(original: str, edited: str) -> str:
    whole = refilled(original, edited)
    if whole is None:
        raise UsageError(_SECRET_LOST)
    return whole


def captions_to_edit(entry: Entry) -> dict[str, str]:
    """Return an entry's captions by their names. Those with the same words are edited as one."""
    found: dict[str, str] = {}
    for name, words in captions_of(entry).items():
        if words not in found.values():
            found[name] = words
    return found


def _with_captions(entry: Entry, edited: Mapping[str, str]) -> Entry:
    reworded = {
        words: _refilled(words, " ".join(edited[name].split()))
        for name, words in captions_to_edit(entry).items()
        if name in edited and edited[name].split() != mask(words).split()
    }
    if reworded.get(entry.title or "") == "":
        raise UsageError("The title is empty.")
    every = captions_of(entry).items()
    return with_captions(entry, {name: reworded[was] for name, was in every if was in reworded})


def _with_kind(stored: StoredEntry, new: Entry, kind: Kind) -> Entry:
    if stored.entry.kind != stored.as_read.kind:
        raise TargetError("This file does not say what kind an entry is, so that cannot change.")
    # What was personal only by its kind stops being so.
    return new.but(kind=kind, personal=new.personal and new.kind != "profile")


def can_change_kind(machine: Machine, stored: StoredEntry) -> bool:
    """Whether the entry's store keeps a kind for it. Many only let one be guessed."""
    other: Kind = "project" if stored.entry.kind == "reference" else "reference"
    try:
        rewrite(machine, stored, _with_kind(stored, stored.as_read, other), Changes())
    except TargetError:
        return False
    return True


def remove_entry(machine: Machine, stored: StoredEntry) -> Plan:
    """Plan to take an entry out of its store."""
    return plan_of("remove an entry", machine, lambda changes: remove(machine, stored, changes))


def remove(machine: Machine, stored: StoredEntry, changes: Changes) -> None:
    rewrite(machine, as_it_stands(machine, stored, changes), None, changes)


def as_it_stands(machine: Machine, stored: StoredEntry, changes: Changes) -> StoredEntry:
    """Find an entry again in its store, as that is on the disk and after some changes."""
    for one in reopened(machine, stored.store, changes).entries:
        if one.key == stored.key:
            return one
    raise GoneError
