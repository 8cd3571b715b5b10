"""This module says what one project's exchange has sent, received and kept back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from memport.app.erased import Erased
from memport.app.machines import conflicts
from memport.causes import Cause, advising
from memport.contract import Store, Workspace
from memport.layouts.folder.pieces import Found, Piece, Pieces, shown
from memport.merge.candidate import Result
from memport.merge.decide import Action
from memport.merge.machines import erasures
from memport.merge.machines.level import Levelled
from memport.merge.machines.local_names import LocalNames
from memport.merge.machines.send import Outbox
from memport.merge.machines.versions import History, Version
from memport.model import Entry, Origin, Outcome
from memport.notices import Code, Notice
from memport.secrets import mask
from memport.text import markdown

_SENT, _ARRIVED = "for the other machines", "from another machine"
_WITHHELD = Cause.PLAIN.worded(
    "new words here have a text that `memport forget` has erased, so they stay on this machine. "
    "Run `memport forget` here to erase them too.",
    "new words here have a forgotten text, so they stay on this computer",
)
_CUT = advising("a forgotten text is taken out of this file", "`memport undo` takes that back.")
_OUTCOMES: dict[Action, Outcome] = {Action.ADD: "added", Action.UPDATE: "updated"}


@dataclass(frozen=True)
class Report:
    store: Store
    workspace: Workspace
    names: LocalNames

    def sent(self, before: Sequence[Version], history: History) -> Iterator[Result]:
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

    def received(self, levelled: Levelled) -> Iterator[Result]:
        for one in levelled.kept:
            if one.action in _OUTCOMES:
                yield from self._result(one.piece, _OUTCOMES[one.action], _ARRIVED, one.mark)
            if one.mark:
                yield from self._result(one.piece, "conflict", "edited on two machines", one.mark)
        for found in levelled.removed:
            yield from self._result(found.piece, "pruned", "deleted on another machine", found.mark)

    def _result(self, piece: Piece, outcome: Outcome, why: str, mark: str = "") -> Iterator[Result]:
        if piece.role != "head":
            yield Result(entry_of(self.store, self._as_stored(piece, mark)), outcome, why)

    def _as_stored(self, piece: Piece, mark: str) -> Piece:
        return shown(self.names.local(piece), mark)

    def _file_of(self, found: Found) -> str:
        piece = self._as_stored(found.piece, found.mark)
        return self.workspace.source.where(piece.file or piece.lines[0].host)

    def conflicts_and_secrets(
        self, levelled: Levelled, own: dict[Found, Version], before: Sequence[Version]
    ) -> Iterator[Notice]:
        where = self.workspace.source.where
        for one in levelled.kept:
            if one.mark:
                notice = _conflict(self.names.local(one.piece), one.mark)
                yield replace(notice, file=where(notice.file))
        old_ids = {version.id for version in before}
        for found, version in own.items():
            if version.id not in old_ids and found.piece.map_text(mask) != found.piece:
                file = self._file_of(found)
                yield Notice(Code.SECRET_STAYS, "a secret stays here, and travels masked", file)

    def forgotten(self, levelled: Levelled, outbox: Outbox, erased: Erased) -> Iterator[Notice]:
        """Name each file that keeps a forgotten text, and each that loses one."""
        replaced = (one.old for one in levelled.kept if one.old and one.old.piece != one.piece)
        cut = [
            one for one in (*replaced, *levelled.removed) if erasures.has_text(erased, one.piece)
        ]
        for message, pieces in ((_WITHHELD, outbox.withheld), (_CUT, cut)):
            for file in dict.fromkeys(map(self._file_of, pieces)):
                yield Notice(Code.ERASED, message, file)

    def staying(self, pieces: Pieces, *, is_first: bool) -> Iterator[Notice]:
        where = self.workspace.source.where
        for name in (name for name, listed in pieces.lists.items() if listed.unsent):
            yield Notice(Code.SECRET_STAYS, "a list or block of secrets stays here", where(name))
        for name in pieces.other_files if is_first else ():
            message = "no Markdown file with a plain name, so it stays here"
            yield Notice(Code.NOT_MEMORY, message, where(name))


def _conflict(piece: Piece, mark: str) -> Notice:
    if piece.file:
        return conflicts.of_note(shown(piece, mark).file)
    return conflicts.of_fact(piece.body, piece.lines[0].host)


def entry_of(store: Store, piece: Piece) -> Entry:
    """Return a piece as a report shows it."""
    if piece.file:
        origin, text = Origin(store.format, piece.file, 1), piece.body.strip() or piece.text
        return Entry(text, project=store.project, origin=origin, extra={"file": piece.file})
    text, origin = markdown.blocks(piece.body)[0].text, Origin(store.format, piece.lines[0].host)
    return Entry(text, project=store.project, origin=origin)
