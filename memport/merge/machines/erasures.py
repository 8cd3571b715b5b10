"""This module takes forgotten text out of versions, and tells other machines where it stood.

Only a hash of whole, masked lines travels, so nobody can test guesses at a word or a secret. A
machine that has those lines reads the text from them.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from memport.layouts.erase import Erasing
from memport.layouts.folder.pieces import Line, Piece
from memport.merge.machines.versions import History, Version
from memport.model import Entry, digest
from memport.secrets import mask
from memport.text import markdown
from memport.text.names import folders_of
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


def is_new_text(
    erased: Wanted, piece: Piece, before: Version | None, erasures: Collection[Erasure]
) -> bool:
    """Whether a store's piece has a forgotten text that did not come from what was forgotten."""
    if not has_text(erased, piece) or (before and has_text(erased, before.piece)):
        return False
    return not texts_at(erasures, [piece.map_text(mask)])


def erase(erased: Wanted, history: History) -> None:
    """Replace each live version that has a forgotten text by what is left of it."""
    for version in history.live():
        left = piece_without(erased, version.piece)
        if left is None:
            history.retire(version.id)
        elif left != version.piece:
            history.succeed(version, left)


def has_text(erased: Wanted, piece: Piece) -> bool:
    names = [piece.file, *(line.host for line in piece.lines)]
    return bool(erased) and (
        _is_entry(erased, piece) or any(map(erased.is_in_name, [*names, *piece.texts]))
    )


def _is_entry(erased: Wanted, piece: Piece) -> bool:
    text = piece.body
    if piece.role == "fact":
        text = "\n\n".join(block.text for block in markdown.blocks(text))
    return erased.is_entry(Entry(text, topic=piece.lines[0].headings if piece.lines else ()))


def piece_without(erased: Wanted, piece: Piece) -> Piece | None:
    """Return what `forget` would leave of a piece, or None if nothing."""
    if not has_text(erased, piece):
        return piece
    if _is_entry(erased, piece):
        return None
    # Each line is given as a list of its own, in the folder from which its links start.
    lists = {f"{line.host}.{number}": line for number, line in enumerate(piece.lines)}
    texts = {name: f"{line.text}\n" for name, line in lists.items()}
    texts |= {piece.file: piece.text} if piece.file else {}
    folders = {folder for name in texts for folder in folders_of(name)}
    done = Erasing(texts, erased, lambda name: name in lists or piece.role == "head", folders)
    lines = tuple(
        Line(
            done.renamed.get(name, name).rpartition(".")[0],
            tuple(one for one in line.headings if not erased.is_in(one)),
            text,
        )
        for name, line in lists.items()
        if (text := done.texts[name].rstrip())
    )
    if not (piece.file in done.texts if piece.file else lines):
        return None
    file = done.renamed.get(piece.file, piece.file)
    return piece._replace(file=file, text=done.texts.get(piece.file, ""), lines=lines)
