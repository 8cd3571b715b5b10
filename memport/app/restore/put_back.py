"""This module restores one store. Its missing files come back byte for byte.

The merge says which entries the store still has. A file that differs is never replaced unasked: the
snapshot's copy is put beside it.
"""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from memport import limits
from memport.app import prepare
from memport.app.continuity import Continuity
from memport.app.memory import SourceMemory, gather
from memport.app.read_snapshot import as_copies
from memport.app.restore.guards import MARK, allowed_files, file_of, keep_private_files_from_git
from memport.causes import Cause
from memport.contract import Destination, Stage, Workspace
from memport.contract.changes import Link
from memport.contract.format import read_checked
from memport.disk.snapshots import SnapshotStore
from memport.errors import SourceError
from memport.formats.neighbours import neighbours_of
from memport.machine import projects
from memport.merge.candidate import Offered, Policy, Result
from memport.merge.compare import compare
from memport.merge.decide import Action, decide
from memport.merge.run import TargetMerge
from memport.model import Entry, Outcome
from memport.notices import Code, Notice
from memport.sources.ledgers import OLD_LEDGER, is_ledger_file

_BESIDE = Cause.RESTORED_BESIDE.worded(
    "its file differs, so the snapshot's copy is beside it; --prefer settles it"
)
_IN_GIT = "its file has changed since, and git has this version"
_WOULD_LEAK = Cause.STORE_IN_GIT.worded(
    "git would pick up its store's personal entries or secrets; "
    "`memport convert SNAPSHOT --to FORMAT` takes the rest"
)
_RECAPTIONED = Cause.RECAPTIONED.worded(
    "its text is there with another description or type; --prefer source restores those"
)
_TARGET_PREFERRED = "its file differs, and the target's version was preferred"


class StoreRestore:
    """Plans the restore of one saved store, and says what becomes of each of its entries."""

    def __init__(
        self,
        saved: SnapshotStore,
        memory: SourceMemory,
        destination: Destination,
        continuity: Continuity,
        mapping: Mapping[str, str],
        policy: Policy,
    ) -> None:
        self.saved, self.memory, self.destination = saved, memory, destination
        self.continuity, self.policy = continuity, policy
        self.format, self.machine = memory.format, destination.machine
        self.notices: list[Notice] = []
        self._written: dict[str, str] = {}  # The new name of each file that is put back.
        self._notes_now: dict[str | None, Entry] = {}  # These are the store's own, by file.
        self._mapping = mapping
        self._path = destination.path / (saved.focus or "")
        place = str(self.format.store_place(self._path, self.machine))
        identities = continuity.identities
        identities.continue_from(self.format.name, place, saved.source_ids)
        self._own_id = identities.private_id(self.format.name, place)
        old_paths = {saved.path, *(entry.project for entry in memory.entries)}
        self._moved = {
            old: projects.remap(old, mapping) for old in old_paths if old and projects.is_path(old)
        }
        # A store of one note a file can take single entries, each in its own bytes.
        self._takes_entries = self.format.copies_files_of(self.format) and not saved.focus
        is_markdown = (saved.focus or "").endswith((".md", ".mdc"))
        is_project_file = saved.path == saved.project or is_markdown
        self.workspace = Workspace(
            destination.path, destination.changes, private=not is_project_file
        )

    def plan(self) -> list[Result]:
        """Add the store's files to the changes, and return what becomes of each entry.

        If git would pick up something private, nothing is planned and the store is held.
        """
        earlier = self.destination.changes.copy()
        results = [self._with_its_captions(result) for result in self._plan_files()]
        ignored = keep_private_files_from_git(
            self.machine,
            self.saved,
            self.memory,
            self.workspace,
            self._written,
            earlier,
            is_merged=self._takes_entries,
        )
        if ignored is not None:
            self.notices += ignored
            return results
        self.destination.changes.reset(to=earlier)
        self.notices.clear()
        return [
            one if one.outcome == "present" else Result(one.entry, "held", _WOULD_LEAK)
            for one in results
        ]

    def _plan_files(self) -> list[Result]:
        entries = self.memory.entries
        before = self._actions()
        by_file = defaultdict(list)
        for entry, action in zip(entries, before, strict=True):
            by_file[file_of(entry, self.saved)].append(action)
        placed: dict[str, str] = {}
        differing: dict[str, bytes] = {}
        results: dict[str, tuple[Outcome, str | None]] = {}
        allowed = allowed_files(self.saved, self.memory, self.destination, self._mapping)
        for name in self.saved.files:
            if name not in allowed:
                if not self._is_as_saved(name):
                    results[name] = self._refuse(name)
                continue
            to = (
                name if self.saved.focus else self.format.restored_name(self.workspace.source, name)
            )
            if to and (data := self._put_back(name, to, by_file[name])) is not None:
                differing[name] = data
            if to and self.workspace.has(to):
                placed[name] = to
        results |= self._plan_differing(differing, placed)
        if not self.saved.focus:
            self.format.after_restore(self.destination, self.memory.source, placed)
            self._give_indexes_their_modes(allowed)
        if self._takes_entries and self._has_more_to_merge(before):
            return self._merge_the_rest(before)
        return [
            self._result(entry, action, results.get(file_of(entry, self.saved)))
            for entry, action in zip(entries, before, strict=True)
        ]

    def _give_indexes_their_modes(self, names: Iterable[str]) -> None:
        """A format may make its index itself, and does not know what mode that had."""
        changes = self.destination.changes
        for name in filter(self.format.is_index, names):
            change = changes.get(self.workspace.real(name))
            if change and change.before is None:
                changes[change.path] = change._replace(mode=self._mode_of(name))

    def _mode_of(self, name: str) -> int | None:
        file = self.saved.files[name]
        return (file.mode or 0) & 0o777 or (0o600 if file.personal or ".local." in name else None)

    def link_again(self) -> None:
        """Make each new file that was a link one again, if the other file has the same bytes."""
        workspace, changes = self.workspace, self.destination.changes
        for name, to in self._written.items():
            file, change = self.saved.files[name], changes.get(workspace.real(to))
            other = file.link_to
            if not (other and to == name and change and change.before is None):
                continue
            if workspace.has(other) and workspace.source.data(other) == change.after:
                link = Link(workspace.real(other), file.is_symbolic_link)
                changes[change.path] = change._replace(link=link, stage=Stage.REMOVAL)

    def _with_its_captions(self, result: Result) -> Result:
        """Hold or update a note whose text is there, but whose description or type has changed."""
        entry, name = result.entry, file_of(result.entry, self.saved)
        now = self._notes_now.get(name)
        if not (now and result.outcome == "present" and now.id == entry.id):
            return result
        has_same_captions = (now.kind, now.description) == (entry.kind, entry.description)
        if has_same_captions or self._is_as_saved(name):
            return result
        if self.policy.prefer != "source":
            return Result(entry, "held", _TARGET_PREFERRED if self.policy.prefer else _RECAPTIONED)
        self.workspace.write(name, self.memory.source.data(name))
        self._written[name] = name
        return Result(entry, "updated")

    def _is_as_saved(self, name: str) -> bool:
        return self.workspace.has(name) and self._bytes_now(name) == self._saved_bytes(name)

    def _bytes_now(self, name: str) -> bytes:
        return self.workspace.source.data(name, limits.JSON_BYTES)

    def _saved_bytes(self, name: str) -> bytes:
        return self.memory.source.data(name, limits.JSON_BYTES)

    def _refuse(self, name: str) -> tuple[Outcome, str]:
        message = (
            f"was not put back, since it is no {self.format.name} file. Copy it if you want it."
        )
        self.notices.append(Notice(Code.NOT_MEMORY, message, self.memory.source.where(name)))
        return "held", f"its file is no {self.format.name} file"

    @cached_property
    def _offered(self) -> Offered:
        """The saved entries, ready for a merge. A store that is gone altogether needs none."""
        memory = gather([as_copies(self.saved, self.memory, self._own_id)])
        candidates = prepare.candidates_of(memory, (), {})
        if self.format.projects == "one":
            candidates = [one.with_entry(one.entry.but(project=None)) for one in candidates]
        candidates = prepare.masked(candidates, self.format, memory, keep_secrets=True)
        return Offered(
            candidates,
            original_files=prepare.original_files(self.format, memory, candidates, MARK),
        )

    def _actions(self) -> list[Action]:
        """Return what the merge would do with each entry."""
        source = self.workspace.source.but(
            named_file=self.saved.focus,
            is_destination=False,
            user_level=self.saved.user_level,
            project=self.destination.project,
        )
        is_there = source.has(self.saved.focus) if self.saved.focus else bool(source.children())
        if not is_there:
            return [Action.ADD] * len(self.memory.entries)
        try:
            reading = read_checked(self.format, source, self.machine)
        except SourceError:  # What is there is damaged, which may be why it is being restored.
            return [Action.CONFLICT] * len(self.memory.entries)
        if self._takes_entries:
            self._notes_now = {one.origin.file: one for one in reading.entries if one.file}
        cases = compare(
            self.format,
            source,
            reading,
            self._path,
            self._offered,
            self.continuity.identities,
            self.continuity.last_seen,
        )
        by_number = {case.offer.candidate.number: case for case in cases if case.offer}
        return [
            Action.KEEP if case.same_text else decide(case.source, case.copy, Policy(readd=True))
            for _, case in sorted(by_number.items())
        ]

    def _put_back(self, name: str, to: str, actions: Sequence[Action]) -> bytes | None:
        """Plan a file that is missing. If one with other bytes is in the way, return its own."""
        workspace = self.workspace
        data = self.format.relocated(name, self._saved_bytes(name), self._moved)
        is_needed = not actions or any(action is not Action.KEEP for action in actions)
        if is_ledger_file(to):
            self._put_ledger_back(to, data)
        elif not workspace.has(to):
            is_all_missing = all(action is Action.ADD for action in actions)
            if is_all_missing or (is_needed and not self._takes_entries):
                self._write(name, to, data)
        elif is_needed and self._bytes_now(to) != data and not (actions and self._takes_entries):
            return data
        return None

    def _put_ledger_back(self, to: str, data: bytes) -> None:
        """Plan a ledger's file only if it is missing. One that is there is newer."""
        new_folder = to.removesuffix(".json") + "/"
        is_migrated = to.endswith(OLD_LEDGER) and self.workspace.source.children(new_folder)
        if not (self.workspace.has(to) or is_migrated):
            is_private = self.workspace.private or ".private." in to
            self.workspace.write_bookkeeping(to, data, Stage.LEDGER, private=is_private)

    def _plan_differing(
        self, differing: Mapping[str, bytes], placed: Mapping[str, str]
    ) -> dict[str, tuple[Outcome, str | None]]:
        """git is asked about all the files at once, since each question starts a process."""
        versions = {
            name: (Path(self.workspace.real(placed[name])), data)
            for name, data in differing.items()
        }
        in_git = self.machine.git.kept_versions(versions.values())
        return {
            name: self._differs(name, placed[name], data, is_in_git=versions[name] in in_git)
            for name, data in differing.items()
        }

    def _differs(
        self, name: str, to: str, data: bytes, *, is_in_git: bool
    ) -> tuple[Outcome, str | None]:
        """Plan for a file that is there with other bytes, and return its entries' outcome."""
        workspace = self.workspace
        beside = self._name_beside(to, data)
        if self.policy.prefer:
            if workspace.has(beside):
                workspace.remove(beside)
            if self.policy.prefer == "target":
                return "held", _TARGET_PREFERRED
            workspace.write(to, data, Stage.INDEX)
            self._written[name] = to
            return "updated", None
        if is_in_git:
            return "held", _IN_GIT
        if not workspace.has(beside):
            self._write(name, beside, data)
            message = f"differs from the snapshot, whose copy is now {posixpath.basename(beside)}"
            self.notices.append(Notice(Code.CONFLICT, message, workspace.source.where(to)))
        return "conflict", _BESIDE

    def _name_beside(self, name: str, data: bytes) -> str:
        """Return a name that no client loads, and that is free or already has these bytes."""
        free, number = f"{name}.{MARK}", 1
        while self.workspace.has(free) and self._bytes_now(free) != data:
            number += 1
            free = f"{name}.{MARK}-{number}"
        return free

    def _write(self, name: str, to: str, data: bytes) -> None:
        stage = Stage.INDEX if self.format.is_index(to) else Stage.FILE
        self.workspace.put_back(to, data, stage, self.saved.files[name].mtime, self._mode_of(name))
        self._written[name] = to

    def _result(
        self, entry: Entry, action: Action, of_file: tuple[Outcome, str | None] | None
    ) -> Result:
        if action is Action.KEEP:
            return Result(entry, "present")
        if of_file:
            return Result(entry, *of_file)
        return Result(entry, "added")

    def _has_more_to_merge(self, before: Sequence[Action]) -> bool:
        """Whether an entry did not come back with its file, or a conflict may still be open."""
        both = zip(self.memory.entries, before, strict=True)
        is_missing = any(
            action is not Action.KEEP and file_of(entry, self.saved) not in self._written
            for entry, action in both
        )
        return (
            is_missing
            or any(f"-{MARK}" in name for name in self.workspace.source.children())
            or bool(self.policy.prefer)
        )

    def _merge_the_rest(self, before: Sequence[Action]) -> list[Result]:
        """Add the entries whose files could not come back whole, and mark each conflict."""
        path = self.format.store_place(self._path, self.machine)
        merge = TargetMerge(
            self.format,
            self.destination._replace(path=path),
            self.continuity.identities,
            self.continuity.last_seen,
            neighbours_of,
        )
        merged = merge.run(self._offered, self.policy)
        self.notices += [notice for notice in merged.notices if notice.code is Code.NOT_LOADED]
        results = (merged.results[number] for number in range(len(before)))
        return [
            result._replace(outcome="added", reason=None)
            if result.outcome == "present" and action is not Action.KEEP
            else result
            for result, action in zip(results, before, strict=True)
        ]
