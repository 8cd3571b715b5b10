"""A note whose name this system cannot hold gets another, on all the machines that share it."""

from collections.abc import Mapping

from memport.layouts.folder.pieces import Piece
from memport.merge.machines.versions import History
from memport.text import portable_names


def give_safe_names(history: History) -> None:
    """Replace each live version that has such a name, or links to one."""
    live = history.live()
    # Names that differ only in case are a conflict, which has its own rules.
    names = {one.piece.file.casefold(): one.piece.file for one in live if one.piece.file}
    renamed = portable_names.for_this_system(names.values())
    for version in live if renamed else ():
        piece = _renamed(version.piece, renamed)
        if piece != version.piece:
            history.succeed(version, piece)


def _renamed(piece: Piece, renamed: Mapping[str, str]) -> Piece:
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
