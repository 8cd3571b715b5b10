"""One topic file for the sections of one hand-written document, in their order."""

from collections.abc import Iterable, Iterator

from memport.contract import Located
from memport.layouts import sections
from memport.layouts.sections import Piece, Sections
from memport.model import Entry, Origin
from memport.text import bullets, markdown, outline
from memport.text.markdown import Block
from memport.text.outline import Section


def can_hold(entry: Entry) -> bool:
    """Whether an entry is part of a document, and would read back the same among its sections."""
    if not entry.document or entry.hook or entry.saved:
        return False
    if not entry.is_note:
        return not entry.topic
    found = [] if entry.text == entry.title else markdown.blocks(entry.text)
    return not any(block.kind == "heading" or markdown.unclosed(block) for block in found)


class DocumentBody:
    """The text of such a file: facts as a list, then notes under their headings.

    A heading with nothing under it is its own text, as it is in the source.
    """

    def __init__(self) -> None:
        self.facts: list[Piece] = []
        self.sections = Sections(level=2)  # The frontmatter has the title.
        self.pieces: dict[int, Piece] = {}  # Those that were read, by their first line.
        self.span = (0, 0)

    def read(self, lines: list[str], found: list[Block], shared: Entry) -> Iterator[Located]:
        """Yield each entry. `shared` has the fields that the frontmatter gives to all of them."""
        self.span = (found[0].start, found[-1].end) if found else (0, 0)
        top, *rest = outline.sections(found)
        for block in top.body:
            self.facts.append(self._piece(lines, block, block))
            if block.kind not in ("comment", "rule") and block.text:
                yield _located(shared.but(text=block.text), block, block)
        for position, section in enumerate(rest):
            assert section.heading
            last = section.body[-1] if section.body else section.heading
            piece = self._piece(lines, section.heading, last)
            piece.path = section.path
            following = rest[position + 1 : position + 2]
            is_parent = any(one.topic == section.path for one in following)
            piece.is_bare_parent = is_parent and not section.body
            self.sections.pieces.append(piece)
            if not piece.is_bare_parent and (entry := _entry_of(section, lines, shared)):
                yield _located(entry, section.heading, last)

    def _piece(self, lines: list[str], first: Block, last: Block) -> Piece:
        self.pieces[first.start] = sections.piece_as_read(lines, first, last)
        return self.pieces[first.start]

    def piece_for(self, entry: Entry) -> Piece:
        if not entry.is_note:
            return sections.piece_for_fact(entry.text.strip())
        path = self.sections.path_for(entry.topic, bullets.one_line(entry.title or ""))
        body = "" if entry.text == entry.title else f"\n{markdown.trim(entry.text)}\n"
        piece = Piece(self.sections.heading(path, path[-1]) + body, path=path)
        piece.provenance = entry.provenance
        return piece

    def add(self, entries: Iterable[Entry]) -> None:
        self.sections.close_gaps()
        for piece in map(self.piece_for, entries):
            if piece.is_fact:
                self.facts.append(piece)
            else:
                self.sections.add(piece)

    def has_section(self, path: outline.Topic) -> bool:
        joined = bullets.TOPIC_SEPARATOR.join  # The block may have had to fold more headings.
        own = (piece for piece in self.sections.pieces if piece.text and not piece.is_bare_parent)
        return any(joined(piece.path) == joined(path) for piece in own)

    def __str__(self) -> str:
        return sections.joined([*self.facts, *self.sections.remaining()])


def _entry_of(section: Section, lines: list[str], shared: Entry) -> Entry | None:
    title = section.path[-1]
    if all(block.kind == "rule" for block in section.body):
        return shared.but(text=title, title=title, topic=section.topic) if title else None
    return shared.but(
        text=outline.text_of(section, lines), title=title or None, topic=section.topic
    )


def _located(entry: Entry, first: Block, last: Block) -> Located:
    origin = Origin(entry.origin.format, entry.origin.file, first.start + 1)
    return Located(entry.but(origin=origin), origin.file or "", first.start, last.end)
