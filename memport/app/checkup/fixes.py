"""This module plans the fixes of a check-up. Each changes only what its own problem is about."""

from collections import Counter

from memport import limits
from memport.app.entries.captions import captions_of, with_captions
from memport.app.entries.edit import as_it_stands, remove
from memport.app.entries.overview import GoneError, OpenStore, StoredEntry
from memport.app.entries.rewrite import NoWayError, meaning, reopened, rewrite
from memport.contract import Destination, Workspace
from memport.contract.changes import Changes
from memport.layouts.folder import INDEX, overflow
from memport.layouts.folder.pieces import CONFLICT_MARK
from memport.machine import Machine
from memport.notices import Code, Notice
from memport.secrets import mask

RESTORED = ".restored"


def keep(
    machine: Machine, winner: StoredEntry | None, loser: StoredEntry | None, changes: Changes
) -> None:
    """Remove one of two entries, and take the mark of a conflict off the other."""
    if winner:
        as_it_stands(machine, winner, changes)  # Without this one, the other must not go.
    if loser:
        remove(machine, loser, changes)
    if winner and (text := winner.as_read.text).endswith(CONFLICT_MARK):
        now = as_it_stands(machine, winner, changes)
        rewrite(
            machine, now, now.as_read.but(text=text.removesuffix(CONFLICT_MARK).rstrip()), changes
        )


def keep_file(store: OpenStore, name: str, takes_restored: bool, changes: Changes) -> None:
    """Settle between a file and the snapshot's version that was put beside it."""
    assert store.memory.source.root
    workspace = Workspace(store.memory.source.root, changes)
    if not workspace.has(name + RESTORED):
        raise GoneError
    if takes_restored:
        workspace.write(name, workspace.source.data(name + RESTORED, limits.JSON_BYTES))
    workspace.remove(name + RESTORED)


def mask_secrets(machine: Machine, stored: StoredEntry, changes: Changes) -> None:
    now = as_it_stands(machine, stored, changes)
    old = now.as_read
    masked = {name: mask(words) for name, words in captions_of(old).items()}
    description = old.description and mask(old.description)  # A fact may have its group's.
    new = with_captions(old, masked).but(text=mask(old.text), description=description)
    rewrite(machine, now, new, changes)


def mend(machine: Machine, store: OpenStore, changes: Changes) -> None:
    memory = reopened(machine, store, changes).memory
    if root := memory.source.root:
        destination = Destination(root, changes, machine, memory.source.project)
        memory.format.mend(memory.source, memory.reading, destination)


def follow_advice(machine: Machine, store: OpenStore, finding: Notice, changes: Changes) -> None:
    memory = reopened(machine, store, changes).memory
    if (
        finding not in memory.format.inspect(memory.source, memory.reading, machine)
        or not memory.source.root
    ):
        raise GoneError
    destination = Destination(memory.source.root, changes, machine, memory.source.project)
    memory.format.follow_advice(finding, memory.source, destination)


def can_make_room(store: OpenStore, file: str | None) -> bool:
    memory = store.memory
    is_writable = file and not memory.format.never_writes(memory.source, file)
    return bool(is_writable and file == INDEX and memory.format.copies_files_of(memory.format))


def make_room(machine: Machine, store: OpenStore, file: str, changes: Changes) -> None:
    """Move the end of an index to a second one, which the assistant opens when it needs to."""
    before = reopened(machine, store, changes).memory
    lines = _lines_past_the_cut(machine, OpenStore(before), file)
    if not (lines and before.source.root):
        raise GoneError
    overflow.move_end(Workspace(before.source.root, changes), file, min(lines) - 1)
    after = reopened(machine, store, changes)
    entries = (Counter(map(meaning, one.reading.entries)) for one in (before, after.memory))
    if next(entries) != next(entries) or _lines_past_the_cut(machine, after, file):
        raise NoWayError(f"memport cannot shorten {file} safely. Edit it.")


def _lines_past_the_cut(machine: Machine, store: OpenStore, file: str) -> list[int]:
    findings = store.memory.format.inspect(store.memory.source, store.memory.reading, machine)
    cut = (one for one in findings if one.code is Code.PAST_THE_CUT and one.file == file)
    return [one.line for one in cut if one.line]
