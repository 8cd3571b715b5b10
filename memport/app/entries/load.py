"""How much of its assistant's start-up budget a store takes, and which entries are past the cut."""

import posixpath
from collections.abc import Collection, Iterable
from typing import NamedTuple
from urllib.parse import unquote

from memport.app.entries.overview import OpenStore, StoredEntry
from memport.errors import MemportError
from memport.machine import Machine
from memport.notices import Code, Notice
from memport.secrets import mask
from memport.text import links


class Load(NamedTuple):
    fullness: float | None  # It is None if the assistant has no limit that memport knows of.
    past_the_cut: Collection[StoredEntry] = ()


def load_of(machine: Machine, store: OpenStore) -> Load:
    memory = store.memory
    try:
        fullness = memory.format.fullness(memory.source, machine)
        if fullness is None or fullness <= 1:
            return Load(fullness)
        findings = memory.format.inspect(memory.source, memory.reading, machine)
        cuts = (one for one in findings if one.code is Code.PAST_THE_CUT)
        return Load(fullness, _past(store, cuts))
    except MemportError:
        return Load(None)


def unlisted_in(machine: Machine, store: OpenStore) -> set[StoredEntry]:
    """Return the notes that no index leads to."""
    try:
        findings = store.memory.format.inspect(store.memory.source, store.memory.reading, machine)
        files = {one.masked().file for one in findings if one.code is Code.UNLISTED}
    except MemportError:
        return set()
    return {one for one in store.entries if one.file and mask(one.file) in files}


def _past(store: OpenStore, findings: Iterable[Notice]) -> set[StoredEntry]:
    """Return the entries that each file's cut takes a part of."""
    ends: dict[str, int] = {}
    found: set[StoredEntry] = set()
    for cut in findings:
        if not (cut.file and cut.line):
            continue
        if cut.last_line is None:
            ends[cut.file] = min(cut.line, ends.get(cut.file, cut.line))
        else:
            in_file = (one for one in store.entries if one.file == cut.file)
            found.update(
                one for one in in_file if one.line <= cut.last_line and _last_line(one) >= cut.line
            )
    return found | _past_the_ends(store, ends)


def _past_the_ends(store: OpenStore, cuts: dict[str, int]) -> set[StoredEntry]:
    """Return the entries from each file's cut on, and those that only such lines lead to."""
    loaded: set[str] = set()
    unloaded: set[str] = set()
    for file, line in cuts.items():
        lines = store.memory.source.text(file).split("\n")
        loaded |= _reached(store, file, lines[: line - 1])
        unloaded |= _reached(store, file, lines[line - 1 :])
    unloaded -= loaded
    return {
        one
        for one in store.entries
        if (_last_line(one) >= cuts[one.file] if one.file in cuts else one.file in unloaded)
    }


def _last_line(stored: StoredEntry) -> int:
    """A section's text starts below its heading, which is where its origin points."""
    entry = stored.as_read
    return stored.line + entry.text.count("\n") + (2 if entry.title else 0)


def _reached(store: OpenStore, file: str, lines: Iterable[str]) -> set[str]:
    """Return the files that some lines point to, directly or through further indexes."""
    files, with_entries = store.memory.reading.files, {one.file for one in store.entries}
    found: set[str] = set()
    waiting = [(file, "\n".join(lines))]
    while waiting:
        index, text = waiting.pop()
        for target in (*links.targets(text), *links.file_names(text)):
            name = posixpath.normpath(posixpath.join(posixpath.dirname(index), unquote(target)))
            if name in files and name not in found and name != file:
                found.add(name)
                if name not in with_entries:
                    waiting.append((name, store.memory.source.text(name)))
    return found
