"""One store as the other machines know it, which is under the file names that they share."""

import math
from collections.abc import Iterator, Sequence

from memport.app.machines.report import entry_of
from memport.contract import Store, Workspace
from memport.errors import TargetError
from memport.layouts.folder.pieces import Found, Piece, Pieces, shown
from memport.layouts.folder.place_pieces import Placed, place
from memport.merge.machines.level import Kept
from memport.merge.machines.local_names import LocalNames
from memport.merge.machines.send import Held, held_as, signature_of
from memport.merge.machines.versions import Version
from memport.merge.match import Matching
from memport.merge.signature import Signature


class SharedStore:
    def __init__(
        self, store: Store, workspace: Workspace, pieces: Pieces, names: LocalNames
    ) -> None:
        self._store, self._workspace, self._pieces = store, workspace, pieces
        self._names = names
        self._as_stored = {names.shared(one): one for one in pieces.found}
        self.found = list(self._as_stored)
        self._refuse_twin_lists()

    def write(
        self, own: dict[Found, Version], kept: Sequence[Kept]
    ) -> tuple[list[Held], LocalNames]:
        """Plan the store's files and read them back. Return what it then holds, and its names."""
        workspace, earlier = self._workspace, self._workspace.changes.copy()
        names = self._names.for_pieces(
            (one.piece for one in kept), self._pieces.found, workspace.root
        )
        kept = [one._replace(piece=self._local(one, names)) for one in kept]
        placed = [self._placed(one, own) for one in kept]
        place(workspace, self._pieces, [*placed, *self._unsent(own, placed)])
        lists = {one.piece.file for one in placed if one.piece.role == "head"}
        lists -= {shown(one.piece, one.mark).file for one in placed if one.piece.role == "note"}
        pieces = self._pieces if workspace.changes == earlier else Pieces(workspace.source, lists)
        matching = Matching(kept, pieces.found, _signature, _signature)
        matching.by_key(_signature, _signature).by_name().by_text()
        for lost in matching.old:
            if lost.piece.role != "head":
                where = workspace.source.where(entry_of(self._store, lost.piece).origin.file)
                raise TargetError(f"{where}: another machine's text would not read back there.")
        pairs = matching.pairs.items()
        held = [held_as(one.version, names.shared(found), one.conflict) for found, one in pairs]
        return held, names

    def _local(self, one: Kept, names: LocalNames) -> Piece:
        """A piece that has not changed keeps its own spelling of each link."""
        piece = names.local(one.piece)
        if one.old and piece == self._names.local(one.old.piece):
            return self._as_stored[one.old].piece
        return piece

    def _placed(self, one: Kept, own: dict[Found, Version]) -> Placed:
        """A rival's line is placed afresh, so that it follows the other's on every machine."""
        old, order = one.old, one.version.order
        has_moved = old and (old.mark or (own[old].order != order and not own[old].is_found))
        stored = old and self._as_stored[old]
        return Placed(one.piece, one.mark, order, stored, bool(has_moved or one.mark))

    def _unsent(self, own: dict[Found, Version], placed: Sequence[Placed]) -> Iterator[Placed]:
        """Yield the pieces of which nothing travels, each in the place that it has."""
        unsent = [stored for found, stored in self._as_stored.items() if found not in own]
        taken = {shown(one.piece, one.mark).file.casefold() for one in placed if unsent}
        for found in unsent:
            if found.name and found.name.casefold() in taken:
                where = self._workspace.source.where(found.name)
                raise TargetError(f"{where}: another machine has a note of this name. Rename it.")
            yield Placed(found.piece, found.mark, -math.inf, found, has_moved=False)

    def _refuse_twin_lists(self) -> None:
        """A list cannot be given another name here, as a note can: no client would load it."""
        first_spelled: dict[str, str] = {}
        for name in self._pieces.lists:
            if (twin := first_spelled.setdefault(name.casefold(), name)) != name:
                raise TargetError(
                    f"{self._workspace.source.where(name)}: differs from {twin} only in case, "
                    "which some systems ignore. Rename one of them."
                )


def _signature(one: Kept | Found) -> Signature:
    piece = shown(one.piece, one.mark)
    return signature_of(piece, piece.file)
