"""This module plans one project's exchange with the carried folder, in both directions."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from memport.app import privacy
from memport.app.erased import Erased
from memport.app.machines import conflicts
from memport.app.machines.base import BaseFile
from memport.app.machines.carried import CarriedFolder, Told, file_name, writer_of
from memport.app.machines.pairing import Known
from memport.app.read_source import read_store
from memport.app.sync.guard import Removal
from memport.app.sync.shared import Arrival, Contribution, Shared
from memport.contract import Store, Workspace
from memport.contract.workspace import Changes, will_exist
from memport.errors import TargetError
from memport.layouts.folder.pieces import Found, Piece, Pieces, shown
from memport.layouts.folder.place_pieces import Placed, place
from memport.merge.candidate import Result
from memport.merge.decide import Action
from memport.merge.machines import erasures
from memport.merge.machines.erasures import Erasure
from memport.merge.machines.level import Kept, Levelled, level
from memport.merge.machines.send import Held, Outbox, held_as, send, signature_of
from memport.merge.machines.versions import History, Version
from memport.merge.match import Matching
from memport.merge.signature import Signature
from memport.model import Entry, Origin, Outcome, digest
from memport.notices import Code, Notice
from memport.secrets import MASK, mask
from memport.text import markdown

if TYPE_CHECKING:
    from memport.app.machines.shapes import Base

_SENT, _ARRIVED = "for the other machines", "from another machine"
_WITHHELD = (
    "new words here have a text that `memport forget` has erased, so they stay on this machine. "
    "Run `memport forget` here to erase them too."
)
_CUT = "a forgotten text is taken out of this file. `memport undo` takes that back."
_OUTCOMES: dict[Action, Outcome] = {Action.ADD: "added", Action.UPDATE: "updated"}


def project_id(project: Path) -> str:
    return digest(str(project))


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
    include_personal: bool

    def plan(self, names: Sequence[str]) -> Contribution | None:
        """Plan the store, this machine's file and the base. None means that the guard refused."""
        told = {name: self.folder.read(name) for name in names}
        base = self.base_file.load()
        writer = self._writer(base, told)
        versions = [version for one in told.values() for version in one.versions]
        replaced = [old for one in told.values() for old in one.replaced]
        history = History(versions, replaced + (base["replaced"] if base else []), writer)
        before = history.live()
        pieces = Pieces(self.workspace.source)
        held = base["held"] if base and self.base_file.is_sealed(base["held"]) else None
        places = {place for one in told.values() for place in one.erasures}
        places |= set(base["erasures"] if base else ())
        learned = set(base["learned"] if base else ())
        learned |= self._learn(places - learned, versions, pieces)
        outbox = Outbox(self.erased, places)
        own = send(pieces.found, held, history, outbox)
        if not (pieces.found or versions or base):
            return Contribution()
        results = list(self._sent(before, history))

        known = [version.piece for version in (*versions, *own.values()) if self.erased]
        learned.update(erasures.erasures_in(self.erased, known))
        erasures.erase(self.erased, history)

        levelled = level(own, history, self.erased, outbox.withheld)
        new_held = self._write_store(pieces, own, levelled)
        removed = sum(one.piece.role != "head" for one in levelled.removed)
        in_store = sum(one.piece.role != "head" for one in pieces.found)
        if not self.shared.guard.allows(Removal(self.store.path, removed, in_store)):
            return None
        now = Told(self.known, history.live(), sorted(history.replaced), sorted(places | learned))
        self._write_own_file(writer, told, now)
        self.base_file.save(
            {
                "machine": self.writer,
                "writer": writer,
                "held": sorted(new_held),
                "replaced": list(now.replaced),
                "erasures": list(now.erasures),
                "learned": sorted(learned),
            }
        )
        results += self._received(levelled)
        notices = [*self._notices(levelled, results), *self._forgotten(levelled, outbox)]
        return Contribution(results, [*notices, *self._staying(pieces, is_first=held is None)])

    def _learn(
        self, places: set[Erasure], versions: Sequence[Version], pieces: Pieces
    ) -> set[Erasure]:
        """Forget what other machines have forgotten. Return the places that could be read.

        A place is learned from only once, so that `--readd` here lasts.
        """
        own = (one.piece.map_text(mask) for one in pieces.found if places)
        texts = erasures.texts_at(places, [*(version.piece for version in versions), *own])
        for text in texts.values():
            self.erased.add(text)
        if texts:
            self.erased.save()
        return set(texts)

    def _writer(self, base: "Base | None", told: dict[str, Told]) -> str:
        """Return this machine's name. It takes a new one if an exact clone writes under its own."""
        if base is None or base["machine"] != self.writer:
            return self.writer
        own = told.get(file_name(base["writer"], project_id(self.project)))
        known = {*base["replaced"], *(held.id for held in base["held"])}
        if own is None or known.issuperset([*own.replaced, *(one.id for one in own.versions)]):
            return base["writer"]
        return digest(base["writer"] + self.shared.machine.seed.hex())

    def _write_own_file(self, writer: str, told: dict[str, Told], now: Told) -> None:
        own = file_name(writer, project_id(self.project))
        if told.get(own) != now:
            self.folder.write(own, now)
        for name, old in told.items():
            # The project has moved, and its new file has all that the old one had.
            if writer_of(name) == writer and old.project.path != self.known.path:
                self.folder.write(name, None)

    def _write_store(
        self, pieces: Pieces, own: dict[Found, Version], levelled: Levelled
    ) -> list[Held]:
        """Plan the store's files, read them back, and return the new base."""
        changes, earlier = self.shared.changes, dict(self.shared.changes)
        placed = [_placed(one, own) for one in levelled.kept]
        place(self.workspace, pieces, [*placed, *self._unsent(pieces, own, placed)])
        found = pieces.found if changes == earlier else Pieces(self.workspace.source).found
        matching = Matching(levelled.kept, found, _signature, _signature)
        matching.by_key(_signature, _signature).by_name().by_text()
        for lost in matching.old:
            if lost.piece.role != "head":
                where = self.workspace.source.where(_entry(self.store, lost.piece).origin.file)
                raise TargetError(f"{where}: another machine's text would not read back there.")
        if changes != earlier and not self.include_personal:
            self._refuse_git(earlier)
        return [held_as(kept.version, one, kept.conflict) for one, kept in matching.pairs.items()]

    def _unsent(
        self, pieces: Pieces, own: dict[Found, Version], placed: Sequence[Placed]
    ) -> Iterator[Placed]:
        """Yield the pieces of which nothing travels, each in the place that it has."""
        unsent = [found for found in pieces.found if found not in own]
        taken = {shown(one.piece, one.mark).file.casefold() for one in placed if unsent}
        for found in unsent:
            if found.name and found.name.casefold() in taken:
                where = self.workspace.source.where(found.name)
                raise TargetError(f"{where}: another machine has a note of this name. Rename it.")
            yield Placed(found.piece, found.mark, -math.inf, found, has_moved=False)

    def _refuse_git(self, earlier: Changes) -> None:
        exposed = privacy.picked_up(self.shared.machine, self.shared.changes, earlier)
        if exposed and self._personal_ids(self.shared.changes) - self._personal_ids(earlier):
            raise TargetError(
                f"{self.store.path}: git would pick up personal entries from another machine. "
                "Make git ignore the store, or add the route with --include-personal."
            )

    def _personal_ids(self, changes: Changes) -> set[str]:
        if not will_exist(self.store.path, changes):
            return set()
        entries = read_store(self.shared.machine, self.store, planned=changes).entries
        return {entry.id for entry in entries if privacy.hold_from_git(entry)}

    def _sent(self, before: Sequence[Version], history: History) -> Iterator[Result]:
        after = history.live()
        old_ids, old_lineages = {one.id for one in before}, {one.lineage for one in before}
        lineages = {one.lineage for one in after}
        for version in after:
            if version.id not in old_ids:
                is_edit = version.lineage in old_lineages
                yield from self._result(version.piece, "updated" if is_edit else "added", _SENT)
        for version in before:
            if version.lineage not in lineages:
                yield from self._result(version.piece, "pruned", _SENT)

    def _received(self, levelled: Levelled) -> Iterator[Result]:
        self.shared.projects.add(self.project)
        for one in levelled.kept:
            if one.action in _OUTCOMES:
                for result in self._result(one.piece, _OUTCOMES[one.action], _ARRIVED, one.mark):
                    entry = result.entry.masked()
                    self.shared.arrivals.append(Arrival(self.store.format, self.project, entry))
                    yield result
            if one.mark:
                yield from self._result(one.piece, "conflict", "edited on two machines", one.mark)
        for found in levelled.removed:
            yield from self._result(found.piece, "pruned", "deleted on another machine", found.mark)

    def _result(self, piece: Piece, outcome: Outcome, why: str, mark: str = "") -> Iterator[Result]:
        if piece.role != "head":
            yield Result(_entry(self.store, shown(piece, mark)), outcome, why)

    def _notices(self, levelled: Levelled, results: Sequence[Result]) -> Iterator[Notice]:
        where = self.workspace.source.where
        for one in levelled.kept:
            if one.mark:
                notice = _conflict(one)
                yield replace(notice, file=where(notice.file))
        for entry, outcome, why in results:
            if why == _SENT and outcome != "pruned" and MASK in entry.text:
                yield Notice(
                    Code.MASKED, "a secret is masked in the folder", where(entry.origin.file)
                )

    def _forgotten(self, levelled: Levelled, outbox: Outbox) -> Iterator[Notice]:
        """Name each file that keeps a forgotten text, and each that loses one."""
        replaced = (one.old for one in levelled.kept if one.old and one.old.piece != one.piece)
        cut = [
            one
            for one in (*replaced, *levelled.removed)
            if erasures.has_text(self.erased, one.piece)
        ]
        for message, pieces in ((_WITHHELD, outbox.withheld), (_CUT, cut)):
            for name in dict.fromkeys(one.name or one.piece.lines[0].host for one in pieces):
                yield Notice(Code.ERASED, message, self.workspace.source.where(name))

    def _staying(self, pieces: Pieces, *, is_first: bool) -> Iterator[Notice]:
        where = self.workspace.source.where
        for name in (name for name, listed in pieces.lists.items() if listed.unsent):
            yield Notice(Code.MASKED, "a list or block of secrets stays here", where(name))
        for name in pieces.other_files if is_first else ():
            message = "no Markdown file with a plain name, so it stays here"
            yield Notice(Code.NOT_MEMORY, message, where(name))


def _placed(one: Kept, own: dict[Found, Version]) -> Placed:
    """A rival's line is placed afresh, so that it follows the other's on every machine."""
    old, order = one.old, one.version.order
    has_moved = old and (old.mark or (own[old].order != order and not own[old].is_found))
    return Placed(one.piece, one.mark, order, old, bool(has_moved or one.mark))


def _conflict(one: Kept) -> Notice:
    if one.piece.file:
        return conflicts.of_note(shown(one.piece, one.mark).file)
    return conflicts.of_fact(one.piece.body, one.piece.lines[0].host)


def _signature(one: Kept | Found) -> Signature:
    piece = shown(one.piece, one.mark)
    return signature_of(piece, piece.file)


def _entry(store: Store, piece: Piece) -> Entry:
    """Return a piece as a report shows it."""
    if piece.file:
        origin, text = Origin(store.format, piece.file, 1), piece.body.strip() or piece.text
        return Entry(text, project=store.project, origin=origin, extra={"file": piece.file})
    text, origin = markdown.blocks(piece.body)[0].text, Origin(store.format, piece.lines[0].host)
    return Entry(text, project=store.project, origin=origin)
