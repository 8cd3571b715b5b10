"""These rules keep `restore` from planting a foreign file, or handing private text to git."""

from collections.abc import Mapping
from pathlib import Path

from memport.app import privacy
from memport.app.memory import SourceMemory
from memport.contract import Destination, Workspace
from memport.contract.changes import Changes
from memport.disk.files import IGNORE_ALL
from memport.disk.snapshots import SnapshotStore
from memport.machine import Machine, projects
from memport.merge.ledger.files import GITATTRIBUTES, GITIGNORE
from memport.model import Entry
from memport.notices import Code, Notice
from memport.sources.ledgers import OLD_LEDGER, is_ledger_file

MARK = "restored"  # This is in the name of a snapshot's copy that is put beside a file.
_GIT_SETTINGS = (IGNORE_ALL, GITIGNORE, GITATTRIBUTES)


def allowed_files(
    saved: SnapshotStore, memory: SourceMemory, destination: Destination, mapping: Mapping[str, str]
) -> set[str]:
    """Return the snapshot's files that are its format's own, or memport's."""
    format = memory.format
    own = format.files_to_back_up(memory.source, memory.reading, destination.machine)
    is_own_place = _is_clients_own_place(saved, memory, destination, mapping)
    allowed = {name for name in own if format.may_restore(name, is_own_place=is_own_place)}
    for name in saved.files.keys() - allowed:
        is_ledger = is_ledger_file(name) and name.endswith((".jsonl", OLD_LEDGER))
        is_git_setting = name.endswith(("/.gitignore", "/.gitattributes"))
        if is_ledger or (is_git_setting and memory.source.data(name) in _GIT_SETTINGS):
            allowed.add(name)
    return allowed


def _is_clients_own_place(
    saved: SnapshotStore, memory: SourceMemory, destination: Destination, mapping: Mapping[str, str]
) -> bool:
    """Whether the store goes where this machine's client keeps one. A snapshot can name any."""
    locator, machine = memory.format.locator, destination.machine
    if locator is None:
        return False
    if saved.project:
        project = projects.remap(saved.project, mapping)
        if destination.path == locator.store_of(machine, project):
            return True
    stores = locator.find(machine, machine.home, True)
    return any(store.path == destination.path for store in stores)


def keep_private_files_from_git(
    machine: Machine,
    saved: SnapshotStore,
    memory: SourceMemory,
    workspace: Workspace,
    written: Mapping[str, str],
    earlier: Changes,
    *,
    is_merged: bool,
) -> list[Notice] | None:
    """Plan to make git ignore private files and marked copies. Return None if it would not.

    `written` has the new name of each file that was planned since `earlier`. If the store
    `is_merged` entry by entry, a private entry may have gone to any of its files.
    """
    changes = workspace.changes
    exposed = privacy.picked_up(machine, changes, earlier)
    if not exposed:
        return []
    private = {file_of(entry, saved) for entry in memory.entries if privacy.is_private(entry)}
    hidden = {
        Path(workspace.real(to))
        for name, to in written.items()
        if name in private or to.rpartition(".")[2].startswith(MARK)
    }
    exposed = [path for path in exposed if path in hidden or (is_merged and private)]
    versions = [(path, changes[str(path)].after or b"") for path in exposed]
    in_git = machine.git.kept_versions(versions)
    exposed = [path for path, data in versions if (path, data) not in in_git]
    if not privacy.keep_from_git(machine, exposed, changes):
        return None
    message = "git is told to ignore it, in .git/info/exclude"
    return [Notice(Code.IN_GIT, message, str(path)) for path in exposed]


def file_of(entry: Entry, saved: SnapshotStore) -> str:
    """Return the name of the saved file that holds an entry."""
    assert entry.provenance
    return entry.provenance.file_in_source or saved.focus or ""
