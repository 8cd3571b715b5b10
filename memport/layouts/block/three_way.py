"""Merging two branches' versions of a block, entry by entry, from the version that they share."""

from collections import Counter
from collections.abc import Iterator, Sequence

from memport.layouts.block.marked import MarkedBlock
from memport.layouts.sections import Piece
from memport.text import git_markers, markdown
from memport.text.canonical import canonical

_ALIKE = 60


def merged(base: MarkedBlock, ours: MarkedBlock, theirs: MarkedBlock) -> str:
    """Return the block with both sides' additions, corrections and deletions.

    Where both sides have corrected one entry in different ways, markers stay around those two.
    """
    block = MarkedBlock(ours.style, ours.name)
    block.title = (theirs if ours.title.text == base.title.text and theirs.span else ours).title
    for zone in (_facts, _notes):
        for piece in _merged_pieces(*(list(zone(one)) for one in (base, ours, theirs))):
            block.append(piece, is_fact=zone is _facts)
    block.pointers = _merged_pieces(base.pointers, ours.pointers, theirs.pointers)
    return str(block)


def _facts(block: MarkedBlock) -> Iterator[Piece]:
    for facts in block.facts:
        for piece in facts.pieces:
            yield Piece(piece.text, is_item=piece.is_item, path=facts.topic)


def _notes(block: MarkedBlock) -> Iterator[Piece]:
    """The headings that only stand above other notes are put back as they are needed."""
    return (piece for piece in block.notes.pieces if not piece.is_bare_parent)


def _key(piece: Piece) -> tuple[object, str]:
    return piece.path, canonical(piece.text)


def _merged_pieces(
    base: Sequence[Piece], ours: Sequence[Piece], theirs: Sequence[Piece]
) -> list[Piece]:
    ours_gone, ours_new = _less(base, ours), _less(ours, base)
    theirs_gone, theirs_new = _less(base, theirs), _less(_less(theirs, base), ours_new)
    result = list(ours)
    for old in theirs_gone:
        correction = _correction(old, theirs_new)
        if old not in ours_gone:
            place = next(n for n, piece in enumerate(result) if _key(piece) == _key(old))
            result[place : place + 1] = [correction] if correction else []
        elif correction and (rival := _correction(old, ours_new)):
            text = (
                f"{git_markers.LEFT_OPEN}\n{rival.text}=======\n{correction.text}>>>>>>> theirs\n"
            )
            result[result.index(rival)] = Piece(text, path=rival.path)
            ours_new.remove(rival)
        else:
            continue
        if correction:
            theirs_new.remove(correction)
    return result + theirs_new


def _less(pieces: Sequence[Piece], others: Sequence[Piece]) -> list[Piece]:
    """Return the pieces that the others lack. One that stands twice must stand twice in both."""
    available = Counter(map(_key, others))
    left = []
    for piece in pieces:
        available[_key(piece)] -= 1
        if available[_key(piece)] < 0:
            left.append(piece)
    return left


def _correction(old: Piece, added: Sequence[Piece]) -> Piece | None:
    """Return the added piece that takes an old one's place: its namesake, or the most alike."""
    from rapidfuzz.fuzz import ratio

    near = [piece for piece in added if piece.path == old.path and piece.is_item == old.is_item]
    best = max(near, key=lambda piece: ratio(old.text, piece.text), default=None)
    is_note = not old.is_item and old.text.startswith("#")
    return best if best and (is_note or ratio(old.text, best.text) >= _ALIKE) else None


def merged_lines(base: str, ours: str, theirs: str) -> str:
    """Merge the bodies of a side file that is a plain list."""
    sides = ([Piece(item, is_item=True) for item in _items(text)] for text in (base, ours, theirs))
    return "".join(piece.text for piece in _merged_pieces(*sides))


def _items(text: str) -> Iterator[str]:
    lines = text.split("\n")
    return ("\n".join(lines[block.start : block.end]) + "\n" for block in markdown.blocks(text))
