"""This module plans to change or remove one entry where it stands, as a person would by hand.

There are two ways: to replace the entry's own lines, and to have its format write it again. A way
counts only if the store then reads back with that one change, and with no other.
"""

from collections import Counter
from collections.abc import Iterator

from memport import limits
from memport.app.entries import captions
from memport.app.entries.overview import OpenStore, StoredEntry
from memport.app.memory import SourceMemory
from memport.app.read_source import read_store
from memport.contract import Access, Destination, Edit, Stage, Workspace
from memport.contract.changes import Changes
from memport.errors import MemportError, TargetError
from memport.machine import Machine
from memport.merge.identity import Identities
from memport.merge.ledger import files as ledger_files
from memport.merge.link import link
from memport.model import Entry, normalise
from memport.text import in_place
from memport.text.file_text import FileText, is_prose

_NOT_WRITTEN = "memport reads this kind of memory, but never writes it."
_ELSEWHERE = "This file is brought in from another folder, so memport leaves it alone."
_NO_WAY = "memport cannot make this change without touching other entries."


class NoWayError(TargetError):
    """The change cannot be made to this entry alone."""


def why_fixed(stored: StoredEntry) -> str | None:
    """Return why memport does not write the file that an entry is in, if it does not."""
    memory = stored.store.memory
    if reason := memory.format.never_writes(memory.source, stored.file):
        return reason
    if not (memory.format.can_merge and memory.source.root):
        return _NOT_WRITTEN
    return _ELSEWHERE if stored.file in memory.reading.detached_files else None


def reopened(machine: Machine, store: OpenStore, changes: Changes) -> OpenStore:
    """Read a store again, as it will be once some changes are written."""
    return OpenStore(read_store(machine, store.store, planned=changes))


def rewrite(machine: Machine, stored: StoredEntry, new: Entry | None, changes: Changes) -> None:
    """Plan to put `new` in an entry's place, or with None to remove the entry.

    `stored` must have been read through `changes`, and `new` made from its `as_read`.
    """
    if reason := why_fixed(stored):
        raise TargetError(reason)
    memory = stored.store.memory
    ways = [_by_hand, _by_its_format] if memory.format.is_markdown() else [_by_its_format]
    # Only its format knows the pointers to a file, and the captions that memport made from a copy.
    if stored.position in memory.copied_from or (not new and stored.as_read.file):
        ways.reverse()
    for way in ways:
        for planned in way(machine, stored, new, changes):
            after = reopened(machine, stored.store, planned).memory
            if (at := _only_change(stored, new, after)) is not None:
                if new and not after.copied_from.get(at):
                    _keep_its_record(machine, stored, new, planned)
                changes.reset(to=planned)
                return
    raise NoWayError(f"{_NO_WAY} Open {machine.with_tilde(machine.real(stored.path))} instead.")


def _by_hand(
    machine: Machine, stored: StoredEntry, new: Entry | None, changes: Changes
) -> Iterator[Changes]:
    old, source = stored.as_read, stored.store.memory.source
    if not (source.root and source.has(stored.file)) or (new and new.kind != old.kind):
        return
    file = FileText.of(source.data(stored.file, limits.JSON_BYTES))
    if not is_prose(stored.file, file.text):
        return
    first_line = stored.line - 1
    texts = (
        in_place.replaced(file.text, first_line, old.text, new.text)
        if new
        else in_place.removed(file.text, first_line, old.text)
    )
    reworded = captions.rewordings(old, new) if new else {}
    if new and new.text == old.text:
        texts = iter([file.text])
    for text in texts:
        planned = changes.copy()
        workspace = Workspace(source.root, planned)
        workspace.write(stored.file, file.bytes_of(captions.in_own_file(text, old, reworded)))
        if reworded and old.file:
            _reword_pointers(stored, reworded, workspace)
        yield planned


def _reword_pointers(stored: StoredEntry, reworded: dict[str, str], workspace: Workspace) -> None:
    memory = stored.store.memory
    notes = {one.file for one in stored.store.entries if one.as_read.file}
    for name in memory.reading.files:
        if name in notes or memory.format.never_writes(memory.source, name):
            continue
        index = FileText.of(memory.source.data(name, limits.JSON_BYTES))
        text = captions.in_index(index.text, name, stored.file, reworded)
        if text != index.text:
            workspace.write(name, index.bytes_of(text), Stage.INDEX)


def _by_its_format(
    machine: Machine, stored: StoredEntry, new: Entry | None, changes: Changes
) -> Iterator[Changes]:
    memory, old = stored.store.memory, stored.as_read
    # A file that the store's usual target passes over, such as a private one, is its own target.
    for path in dict.fromkeys([stored.store.store.path, machine.absolute(stored.path)]):
        planned = changes.copy()
        try:
            target = memory.format.open_target(Destination(path, planned, machine))
            found = [
                one
                for one in target.located
                if one.access is Access.FREE and one.entry.text == old.text
                if one.entry.origin.line == old.origin.line
                if target.workspace.real(one.file) == str(machine.real(stored.path))
            ]
            if not found:
                continue
            located = next((one for one in found if one.entry == old), found[0])
            if new:
                edited = {name: value for name, value in _fields(new) if vars(old)[name] != value}
                target.render(Edit(replace={located: located.entry.but(**edited)}))
            else:
                target.render(Edit(remove=[located]))
        except MemportError:
            continue
        yield planned


def _fields(entry: Entry) -> list[tuple[str, object]]:
    return [(name, value) for name, value in vars(entry).items() if name != "id"]


def _only_change(stored: StoredEntry, new: Entry | None, after: SourceMemory) -> int | None:
    """Return the new entry's position if a store has changed as it should, or -1 for a removal."""
    before = stored.store.memory.reading
    others = Counter(map(meaning, before.entries))
    others[meaning(stored.as_read)] -= 1
    extra = []
    for position, entry in enumerate(after.reading.entries):
        others[meaning(entry)] -= 1
        if others[meaning(entry)] < 0 and (new or not _is_a_heading(entry, after)):
            extra.append(position)
    if +others or len(extra) != bool(new) or len(after.reading.gaps) > len(before.gaps):
        return None
    if new is None:
        return -1
    back, old = after.reading.entries[extra[0]], stored.as_read
    is_right = (
        normalise(back.text) == normalise(new.text)
        and back.paths == old.paths
        and (new.kind == old.kind or back.kind == new.kind)
        and _has_new_captions(old, new, back)
    )
    return extra[0] if is_right else None


def _has_new_captions(old: Entry, new: Entry, back: Entry) -> bool:
    """A caption that was taken away may come back in other words, which its format has made."""
    was, wanted, now = map(captions.captions_of, (old, new, back))
    return all(
        now.get(name) == wanted[name] if name in wanted else now.get(name) != words
        for name, words in was.items()
        if wanted.get(name) != words
    )


def _is_a_heading(entry: Entry, memory: SourceMemory) -> bool:
    """A heading that a removal leaves with nothing under it may read as a fact."""
    file, line = entry.origin.file, entry.origin.line
    if not (file and line) or entry.is_note:
        return False
    return memory.source.text(file).split("\n")[line - 1].startswith("#")


def meaning(entry: Entry) -> object:
    """Return what must stay the same of an entry that a change is not about."""
    return entry.text, entry.title, entry.topic, entry.project, entry.paths


def _keep_its_record(machine: Machine, stored: StoredEntry, new: Entry, changes: Changes) -> None:
    """A copy is known by its words. With all new ones, it would seem deleted, and not edited."""
    memory, signer = stored.store.memory, Identities(machine).signer
    if stored.position not in memory.copied_from or not memory.source.root:
        return
    reading = memory.reading
    for place in reading.ledger_places(memory.source):
        records, faults = ledger_files.load(memory.source, place, signer.key_id)
        presents = link(records, reading.entries, reading.outside, signer)
        own = presents[stored.position].records
        if own and not faults:
            ledger_files.save(
                Workspace(memory.source.root, changes),
                place,
                [one.but(sketch=signer.sketch(new.text)) if one in own else one for one in records],
                sorted({one.source_id for one in records if one in own}),
                signer.key_id,
                is_public=False,
            )
