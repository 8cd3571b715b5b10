"""A file whose name this system cannot hold has another here. The other machines never see that."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from memport.layouts.folder.pieces import Found, Piece
from memport.text import portable_names
from memport.text.names import caseless


class LocalNames:
    """Translates between the names that the machines share and those in one store."""

    def __init__(self, renamed: Mapping[str, str]) -> None:
        self.renamed = dict(renamed)  # For each shared name that differs here, the one here.
        self._shared = {local: shared for shared, local in renamed.items()}

    def local(self, piece: Piece) -> Piece:
        return _renamed(piece, self.renamed)

    def shared(self, found: Found) -> Found:
        return Found(_renamed(found.piece, self._shared), found.mark, found.rows)

    def for_pieces(
        self, pieces: Iterable[Piece], in_store: Sequence[Found], folder: Path
    ) -> "LocalNames":
        """Return the names under which a store is to hold some pieces. No file of it moves."""
        present = _names_in(one.piece for one in in_store if not one.mark)
        # A rival has a file of its own, so another note may have taken its name meanwhile.
        rivals = _names_in(one.piece for one in in_store if one.mark)
        apart = {caseless(name): name for name in (*rivals, *present)}.values()
        holding = {self._shared.get(name, name): name for name in apart}
        return LocalNames(
            portable_names.for_this_system(
                _names_in(pieces), holding, ignores_case=_ignores_case(folder)
            )
        )


def _ignores_case(folder: Path) -> bool:
    """Even on Linux a disk may, as when a container is given a folder of a Mac."""
    there = next((up for up in (folder, *folder.parents) if os.path.exists(up)), folder)
    swapped = there.parent / there.name.swapcase()
    return swapped.name != there.name and os.path.exists(swapped) and there.samefile(swapped)


def _names_in(pieces: Iterable[Piece]) -> list[str]:
    names = {name for one in pieces for name in (one.file, *(line.host for line in one.lines))}
    return sorted(names - {""})


def _renamed(piece: Piece, renamed: Mapping[str, str]) -> Piece:
    if not renamed:
        return piece
    lines = (
        line._replace(
            host=renamed.get(line.host, line.host),
            text=portable_names.relinked(line.text, line.host, renamed),
        )
        for line in piece.lines
    )
    return piece._replace(
        file=renamed.get(piece.file, piece.file),
        text=portable_names.relinked(piece.text, piece.file, renamed),
        lines=tuple(lines),
    )
