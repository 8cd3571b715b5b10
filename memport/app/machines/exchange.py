"""This module plans one project's exchange with the carried folder, in both directions."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING

from memport.app import privacy
from memport.app.erased import Erased
from memport.app.machines.base import BaseFile, Start
from memport.app.machines.carried import CarriedFolder, Told, file_name, writer_of
from memport.app.machines.pairing import Known, file_id, is_other_repository, mapped_folder
from memport.app.machines.report import Report
from memport.app.machines.store import SharedStore
from memport.app.read_source import read_store
from memport.app.sync.guard import Removal
from memport.app.sync.routes import FolderRoute
from memport.app.sync.shared import Arrival, Contribution, Shared
from memport.causes import advising
from memport.contract import Store, Workspace
from memport.contract.changes import Changes, will_exist
from memport.errors import TargetError
from memport.layouts.folder.pieces import Found, Pieces
from memport.merge.candidate import Result
from memport.merge.machines import erasures
from memport.merge.machines.erasures import Erasure
from memport.merge.machines.level import Kept, Levelled, level
from memport.merge.machines.lists import unmarked_lists
from memport.merge.machines.local_names import LocalNames
from memport.merge.machines.send import Held, Outbox, held_as, send
from memport.merge.machines.versions import History, Version, content_hash
from memport.model import digest
from memport.secrets import mask

if TYPE_CHECKING:
    from memport.app.machines.shapes import Base


@dataclass(frozen=True, eq=False)
class Exchange:
    shared: Shared
    folder: CarriedFolder
    writer: str
    project: Path
    known: Known
    store: Store
    workspace: Workspace
    base_file: BaseFile
    erased: Erased
    route: FolderRoute

    def plan(self, names: Sequence[str]) -> Contribution | None:
        """Plan the store, this machine's file and the base. None means that the guard refused."""
        told = {name: self.folder.read(name) for name in names}
        pieces = Pieces(self.workspace.source)
        start = self._start(pieces)
        base, held = start.base, start.held
        if lists := set(unmarked_lists(pieces.found, held or ())):
            pieces = Pieces(self.workspace.source, lists)
        writer = self._writer(start, told)
        versions = [version for one in told.values() for version in one.versions]
        replaced = {*start.replaced, *(old for one in told.values() for old in one.replaced)}
        history = History(versions, replaced, writer)
        before = history.live()
        old_names = _names_at(start, versions, pieces, self.workspace.root)
        store = SharedStore(self.store, self.workspace, pieces, old_names)
        places = {place for one in told.values() for place in one.erasures}
        places |= set(base["erasures"] if base else ())
        learned = set(base["learned"] if base else ())
        learned |= self._learn(places - learned, versions, store.found)
        outbox = Outbox(self.erased, places)
        own = send(store.found, held, history, outbox, deletes=start.is_sealed)
        left = {one.id for one in held or ()} - {version.id for version in own.values()}
        retired = history.replaced - (replaced - left)
        if not (pieces.found or versions or base):
            return Contribution()
        sent = list(Report(self.store, self.workspace, old_names).sent(before, history))

        pieces_told = [version.piece for version in (*versions, *own.values()) if self.erased]
        learned.update(erasures.erasures_in(self.erased, pieces_told))
        erasures.erase(self.erased, history)

        levelled = level(own, history, self.erased, outbox.withheld)
        earlier = self.shared.changes.copy()
        new_held, new_names = store.write(own, levelled.kept)
        if self.shared.changes != earlier and not self.route.include_personal:
            self._refuse_git(earlier)
        removed = sum(one.piece.role != "head" for one in levelled.removed)
        removed += sum(map(_is_emptied, levelled.kept))
        in_store = sum(one.piece.role != "head" for one in pieces.found)
        if not self.shared.guard.allows(Removal(self.store.path, removed, in_store)):
            return None
        known = self._known(base)
        now = Told(known, history.live(), sorted(history.replaced), sorted(places | learned))
        own_file = self._own_file(writer, base, told)
        self._write_own_file(own_file, told, now)
        self._note_sent(held or (), own, levelled, retired)
        self.base_file.save(
            {
                "machine": self.writer,
                "writer": writer,
                "held": sorted(new_held),
                "replaced": list(now.replaced),
                "erasures": list(now.erasures),
                "learned": sorted(learned),
                "project": known,
                "file": file_id(own_file),
                "names": new_names.renamed,
            }
        )
        report = Report(
            self.store, self.workspace, LocalNames(old_names.renamed | new_names.renamed)
        )
        received = list(report.received(levelled))
        self._note_arrivals(received)
        notices = [
            *report.conflicts_and_secrets(levelled, own, before),
            *report.forgotten(levelled, outbox, self.erased),
            *report.staying(pieces, is_first=held is None),
        ]
        return Contribution([*sent, *received], notices)

    def _note_arrivals(self, received: Sequence[Result]) -> None:
        self.shared.projects.add(self.project)
        self.shared.arrivals.extend(
            Arrival(self.store.format, self.project, result.entry.masked())
            for result in received
            if result.outcome in ("added", "updated")
        )

    def _start(self, pieces: Pieces) -> Start:
        """Return the store's past, unless it is that of another repository at the same path."""
        start, machine = self.base_file.load(self.known), self.shared.machine
        old = start.base and start.base.get("project")
        if not (start.base and old and is_other_repository(old, self.known)):
            return start
        mapped = mapped_folder(machine, old, self.route.map)
        if mapped and machine.folder_of(mapped) == self.project:
            return start
        earlier = {one.signature.details for one in start.held or start.base["held"]}
        found = map(LocalNames(start.base.get("names", {})).shared, pieces.found)
        if any(one.piece.role != "head" and content_hash(one.piece) in earlier for one in found):
            raise TargetError(
                advising(
                    f"{self.store.path}: has the memory of another repository "
                    "that was at this path",
                    "Move that memory away, or say that the two are one project with "
                    f"`memport sync add --folder DIR --map {old.from_home}={old.from_home}`.",
                )
            )
        return Start()

    def _known(self, base: "Base | None") -> Known:
        """While git says nothing about a project, it keeps what it was last known by."""
        old = base and base.get("project")
        if not old or old.path != self.known.path or self.known.remote or self.known.first_commit:
            return self.known
        return self.known._replace(remote=old.remote, first_commit=old.first_commit)

    def _note_sent(
        self, held: Sequence[Held], own: dict[Found, Version], levelled: Levelled, retired: set[str]
    ) -> None:
        old_ids = {one.id for one in held}
        conflict_of = {one.version.id: one.conflict for one in levelled.kept}
        new = [
            held_as(version, found, conflict_of.get(version.id, ""))
            for found, version in own.items()
            if version.id not in old_ids
        ]
        self.base_file.note_sent(new, sorted(retired))

    def _learn(
        self, places: set[Erasure], versions: Sequence[Version], found: Sequence[Found]
    ) -> set[Erasure]:
        """Forget what other machines have forgotten. Return the places that could be read.

        A place is learned from only once, so that `--readd` here lasts.
        """
        own = (one.piece.map_text(mask) for one in found if places)
        texts = erasures.texts_at(places, [*(version.piece for version in versions), *own])
        for text in texts.values():
            self.erased.add(text)
        if texts:
            self.erased.save()
        return set(texts)

    def _writer(self, start: Start, told: dict[str, Told]) -> str:
        """Return this machine's name. It takes a new one if an exact clone writes under its own."""
        base = start.base
        if base is None or base["machine"] != self.writer:
            return self.writer
        own = told.get(self._own_file(base["writer"], base, told))
        known = {*start.replaced, *(held.id for held in start.held or base["held"])}
        if own is None or known.issuperset([*own.replaced, *(one.id for one in own.versions)]):
            return base["writer"]
        return digest(base["writer"] + self.shared.machine.seed.hex())

    def _own_file(self, writer: str, base: "Base | None", told: dict[str, Told]) -> str:
        """Return the name of this machine's file, which is never that of another project's.

        It stays when the project moves, since not every carrier takes a deletion along.
        """
        last = [file_name(writer, base["file"])] if base and "file" in base else []
        paired = [name for name in sorted(told) if name == file_name(writer, file_id(name))]
        fresh = (file_name(writer, digest(f"{self.project}{'/' * tries}")) for tries in count())
        names = chain(last, paired, fresh)
        return next(name for name in names if name in told or not self.folder.is_sound(name))

    def _write_own_file(self, own: str, told: dict[str, Told], now: Told) -> None:
        if told.get(own) != now:
            self.folder.write(own, now)
        for name, old in told.items():
            # A file from an earlier path is emptied, since the other has all that it had.
            is_ours = name != own and writer_of(name) == writer_of(own)
            if is_ours and old.project.path != self.known.path:
                self.folder.write(name, Told(now.project, [], [], []))

    def _refuse_git(self, earlier: Changes) -> None:
        exposed = privacy.picked_up(self.shared.machine, self.shared.changes, earlier)
        if exposed and self._personal_ids(self.shared.changes) - self._personal_ids(earlier):
            raise TargetError(
                advising(
                    f"{self.store.path}: git would pick up personal entries from another machine",
                    "Make git ignore the store, or add the route with --include-personal.",
                )
            )

    def _personal_ids(self, changes: Changes) -> set[str]:
        if not will_exist(self.store.path, changes):
            return set()
        entries = read_store(self.shared.machine, self.store, planned=changes).entries
        return {entry.id for entry in entries if privacy.hold_from_git(entry)}


def _names_at(
    start: Start, versions: Sequence[Version], pieces: Pieces, folder: Path
) -> LocalNames:
    """Return the names that a store's files have now.

    A store whose changes cannot be told may have them from elsewhere, as from a snapshot.
    """
    names = LocalNames(start.base.get("names", {}) if start.base else {})
    if start.is_sealed:
        return names
    likely = names.for_pieces((one.piece for one in versions), pieces.found, folder)
    return LocalNames(names.renamed | likely.renamed)


def _is_emptied(kept: Kept) -> bool:
    """A note that is cut to nothing is lost as surely as one that is deleted."""
    had_text = kept.old is not None and bool(kept.old.piece.body.strip())
    return had_text and kept.piece.role == "note" and not kept.piece.body.strip()
