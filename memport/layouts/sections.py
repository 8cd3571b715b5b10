"""Notes under their headings, in the block or in the side file of a document."""

from collections.abc import Callable, Sequence

from memport.model import Provenance
from memport.text import bullets, markdown
from memport.text.markdown import Block
from memport.text.outline import Topic

_DEEPEST_LEVEL = 6


class Piece:
    """Some lines of a file that memport lays out. Emptying `text` removes them."""

    def __init__(self, text: str, *, is_item: bool = False, path: Topic = ()) -> None:
        self.text, self.is_item, self.path = text, is_item, path
        self.is_fact = is_item  # A table or a quotation is a fact too, but no list item.
        self.is_bare_parent = False  # It is a heading that stands only for those below it.
        self.provenance: Provenance | None = None  # Where a document's section is in its source.


def piece_as_read(lines: Sequence[str], first: Block, last: Block) -> Piece:
    """Return the lines of a file from one block to another, as they are written there."""
    text = "".join(f"{line}\n" for line in lines[first.start : last.end])
    piece = Piece(text, is_item=first.kind == "item")
    piece.is_fact = first.kind != "heading"
    return piece


def piece_for_fact(text: str, topic: Topic = ()) -> Piece:
    """Return a fact as a list item, unless it is one table or one quotation, which stand alone."""
    stands_alone = markdown.is_table(text) or text.startswith(">")
    if not (stands_alone and len(markdown.blocks(text)) == 1):
        return Piece(bullets.item(text), is_item=True, path=topic)
    piece = Piece(f"{text}\n", path=topic)
    piece.is_fact = True
    return piece


class Sections:
    """Each piece starts with a heading, and its `path` is that heading with those above it."""

    def __init__(self, level: int, escape: Callable[[str], str] = str) -> None:
        """`level` is that of the outermost headings."""
        self.level, self._escape = level, escape
        self.pieces: list[Piece] = []

    def path_for(self, topic: Topic, title: str) -> Topic:
        """Markdown has six levels, so the innermost headings may have to share the last."""
        path, last = (*shown(topic), title), _DEEPEST_LEVEL - self.level
        return (*path[:last], bullets.TOPIC_SEPARATOR.join(path[last:])) if path[last:] else path

    def heading(self, path: Topic, text: str) -> str:
        return f"{'#' * (self.level + len(path) - 1)} {self._escape(text)}\n"

    def parents(self, path: Topic, after: Topic) -> list[Piece]:
        """Return the headings that a note needs above it, when it follows the note at `after`."""
        above = (path[:depth] for depth in range(1, len(path)))
        missing = [part for part in above if after[: len(part)] != part]
        pieces = [
            Piece(self.heading(part, bullets.qualify(part[-1], None)), path=part)
            for part in missing
        ]
        for piece in pieces:
            piece.is_bare_parent = True
        return pieces

    def add(self, piece: Piece) -> None:
        """Put a note among those that share its headings, and in its document's order."""
        place = self._place_in_document(piece)
        self._insert(self._place_under_parent(piece.path) if place is None else place, piece)

    def append(self, piece: Piece) -> None:
        self._insert(len(self.pieces), piece)

    def _insert(self, place: int, piece: Piece) -> None:
        following = self.pieces[place : place + 1]
        takes_over = bool(following) and following[0].is_bare_parent
        takes_over = takes_over and following[0].path == piece.path
        before = (self.pieces[n] for n in range(place - 1, -1, -1))
        after = next((one.path for one in before if one.text), ())
        self.pieces[place : place + takes_over] = [*self.parents(piece.path, after), piece]

    def _place_in_document(self, piece: Piece) -> int | None:
        """Return the place after the section that comes before this one in their source."""
        own, first = piece.provenance, None
        for place in range(len(self.pieces) - 1, -1, -1) if own else ():
            other = self.pieces[place].provenance
            if own and other and (other.source, other.file) == (own.source, own.file):
                if other.position < own.position and self.pieces[place].text:
                    return self._safe_place(place + 1, piece.path)
                first = place
        if first is None:
            return None
        while first and self.pieces[first - 1].is_bare_parent:
            if _is_within(piece.path[:-1], self.pieces[first - 1].path):
                break
            first -= 1
        return self._safe_place(first, piece.path)

    def _safe_place(self, place: int, path: Topic) -> int:
        """Move on past the notes that would otherwise come to stand under other headings."""
        while place < len(self.pieces) and not _is_within(path, self.pieces[place].path[:-1]):
            place += 1
        return place

    def _place_under_parent(self, path: Topic) -> int:
        for depth in range(len(path) - 1, 0, -1):
            for place in range(len(self.pieces), 0, -1):
                if _is_within(self.pieces[place - 1].path, path[:depth]):
                    return place
        return len(self.pieces)

    def close_gaps(self) -> None:
        """Drop what has been removed. An empty piece marks where a whole document has left."""
        kept = self.remaining()
        in_place = {_document_of(piece) for piece in kept}
        staying, marks, waiting = set(kept), {}, list[Piece]()
        for piece in self.pieces:
            if piece in staying and waiting and len(piece.path) < 2:
                marks[piece], waiting = waiting, []
            if (document := _document_of(piece)) and document not in in_place:
                in_place.add(document)
                waiting.append(Piece(""))
                waiting[-1].provenance = piece.provenance
        self.pieces = [one for piece in kept for one in (*marks.get(piece, ()), piece)] + waiting

    def remaining(self) -> list[Piece]:
        """Return the pieces that have text, less the headings whose notes have all gone."""
        removed = [piece.path for piece in self.pieces if not piece.text]
        emptied = {path[:depth] for path in removed for depth in range(1, len(path))}
        kept: list[Piece] = []
        for piece in reversed(self.pieces):
            child = kept[-1].path if kept else ()
            is_parent = _is_within(child, piece.path) and child != piece.path
            if is_parent and not piece.text:  # Its own text is gone, but not what stood under it.
                kept += self.parents((*piece.path, ""), piece.path[:-1])
            elif piece.text and (is_parent or not (piece.is_bare_parent and piece.path in emptied)):
                kept.append(piece)
        return kept[::-1]


def _document_of(piece: Piece) -> tuple[object, str] | None:
    return (piece.provenance.source, piece.provenance.file) if piece.provenance else None


def _is_within(path: Topic, parent: Topic) -> bool:
    return path[: len(parent)] == parent


def shown(topic: Topic) -> Topic:
    """Return headings as they can stand on a line."""
    return tuple(filter(None, map(bullets.one_line, topic)))


def joined(pieces: Sequence[Piece]) -> str:
    """Return the pieces' text, with a blank line between any two but the items of a tight list."""
    with_text = [piece for piece in pieces if piece.text]
    gaps = (
        ""
        if before is None or (before.is_item and piece.is_item and "\n\n" not in before.text)
        else "\n"
        for before, piece in zip([None, *with_text], with_text, strict=False)
    )
    return "".join(gap + piece.text for gap, piece in zip(gaps, with_text, strict=True))
