"""This module takes forgotten text out of versions, and tells other machines where it stood.

No hash of the text itself travels, since anyone could test guesses against that. A machine that
has the lines around it can read it from them, and one that lacks them has nothing to forget.
"""

import posixpath
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from memport.layouts.folder.pieces import Line, Piece
from memport.merge.machines.versions import History
from memport.model import digest
from memport.text import frontmatter, links
from memport.text.passages import folded
from memport.text.wanted import Wanted


class Erasure(NamedTuple):
    """The place of a forgotten text in some masked lines."""

    hash: str
    lines: int
    start: int
    stop: int


def erasures_in(erased: Wanted, pieces: Iterable[Piece]) -> Iterator[Erasure]:
    for text in (text for piece in pieces for text in piece.texts):
        for place in erased.places(text):
            data = folded("\n".join(text.split("\n")[place.start : place.stop]))
            for span in erased.spans(data):
                yield Erasure(digest(data.decode()), len(place), span.start, span.stop)


def texts_at(erasures: Collection[Erasure], pieces: Iterable[Piece]) -> dict[Erasure, str]:
    """Return the forgotten text of each erasure whose lines are in one of the pieces."""
    lengths, hashes = {one.lines for one in erasures}, {one.hash for one in erasures}
    found: dict[str, bytes] = {}
    for lines in (text.split("\n") for piece in pieces for text in piece.texts if erasures):
        for length in lengths:
            for start in range(len(lines) - length + 1):
                data = folded("\n".join(lines[start : start + length]))
                if (name := digest(data.decode())) in hashes:
                    found[name] = data
    return {
        one: found[one.hash][one.start : one.stop].decode(errors="ignore")
        for one in erasures
        if one.hash in found
    }


def erase(erased: Wanted, history: History) -> None:
    """Replace each live version that has a forgotten text by what is left of it."""
    for version in history.live():
        left = piece_without(erased, version.piece)
        if left != version.piece:
            history.retire(version.id)
            if left:
                lineage, rank = version.lineage, version.rank
                history.issue(left, version.order, after=version.id, lineage=lineage, rank=rank)


def piece_without(erased: Wanted, piece: Piece) -> Piece | None:
    """Return a piece less the passages that have a forgotten text, or None if nothing is left."""
    if not erased or not (any(map(erased.is_in, piece.texts)) or erased.is_in_name(piece.file)):
        return piece
    body = erased.text_without(piece.body)
    if piece.role != "head" and not body.strip():
        return None
    lines = [
        line._replace(headings=tuple(one for one in line.headings if not erased.is_in(one)))
        for line in piece.lines
    ]
    if piece.role == "fact":
        return piece._replace(lines=(lines[0]._replace(text=body.rstrip()),))
    header = piece.text.split("\n")[: frontmatter.split(piece.text).body_line]
    text = "".join(f"{line}\n" for line in header if not erased.is_in_name(line)) + body
    is_renamed = piece.role == "note" and erased.is_in_name(piece.file)
    file = f"note-{digest(text)[:6]}.md" if is_renamed else piece.file
    lines = [_bare(one, file) if is_renamed or erased.is_in(one.text) else one for one in lines]
    return piece._replace(file=file, text=text, lines=tuple(lines))


def _bare(line: Line, file: str) -> Line:
    """Return a line that points to a file and says nothing else."""
    target = posixpath.relpath(file, posixpath.dirname(line.host) or ".")
    return line._replace(text=links.line(posixpath.basename(file)[:-3], target, "").rstrip())
