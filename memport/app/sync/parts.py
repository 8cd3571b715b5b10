"""A store of many projects is divided into each project's copies, and the rest.

A project's part can be left unread while nothing of that project changes. The rest is always read,
and its outline tells which projects a change there is about.
"""

import posixpath
from collections import defaultdict
from typing import TypedDict

from memport.app.memory import SourceMemory
from memport.model import Entry, digest


class Rest(TypedDict):
    """The outline of a store without its projects' parts."""

    frame: str  # A hash of the names of all that is not in `own_files`.
    own_files: list[str]  # These hold only the assistant's own entries, and no copy.
    by_project: dict[str, str]  # A hash of each project's entries. The user's are under "".
    versions: list[str]


def parts_of(memory: SourceMemory) -> dict[str, list[str]]:
    """Return the folder and the ledger files of each project that shares none with another."""
    names: dict[str | None, set[str]] = defaultdict(set)
    users: dict[str, set[str | None]] = defaultdict(set)
    for position, entry in enumerate(memory.reading.entries):
        givers = memory.copied_from.get(position, ())
        folder = posixpath.dirname(entry.origin.file or "")
        for name in (folder, *givers):
            users[name].add(entry.project if givers else None)
        if givers:
            names[entry.project].update([folder, *givers])
    root, ledgers, parts = memory.source.root, _ledger_files(memory), {}
    for project, own in names.items():
        if root and project and "" not in own and all(users[name] == {project} for name in own):
            paths = (path for name in own for path in ledgers.get(name, [name]))
            parts[project] = sorted(str(root / path) for path in paths)
    return parts


def _ledger_files(memory: SourceMemory) -> dict[str, list[str]]:
    """Return the names of the ledger's files, by the id of their source."""
    found = defaultdict(list)
    for place in memory.reading.ledger_places(memory.source):
        for name in place.files(memory.source):
            found[name.removeprefix(place.prefix).partition(".")[0]].append(name)
    return found


def rest_of(memory: SourceMemory) -> Rest:
    """Outline a store that was read with all its parts left out."""
    entries: dict[str, list[Entry]] = defaultdict(list)
    for entry in memory.reading.entries:
        entries[entry.project or ""].append(entry)
    files = [entry.origin.file or "" for entry in memory.reading.entries]
    own = set(files) - {files[position] for position in memory.copied_from}
    frame = (
        sorted(memory.reading.files.keys() - own),
        [place.folder for place in memory.reading.ledger_places(memory.source)],
        sorted(_ledger_files(memory)),
    )
    root = memory.source.root
    return Rest(
        frame=digest(repr(frame)),
        own_files=sorted(str(root / name) for name in own if root),
        by_project={project: digest(repr(some)) for project, some in entries.items()},
        versions=list(memory.info.versions),
    )
