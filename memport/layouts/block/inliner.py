"""This module puts entries in the block itself, as far as they fit and stay text there."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy

from memport.contract import Located
from memport.contract.workspace import Workspace
from memport.layouts.block.marked import POINTERS, MarkedBlock
from memport.layouts.budget import Budget, utf8_size
from memport.layouts.folder import captions
from memport.layouts.folder.planning import PlannedFile
from memport.layouts.relink import Relinker
from memport.layouts.sections import Piece
from memport.model import Entry
from memport.text import conditions, markdown, mentions

BLOCK_LINES = 200
_NEVER_INLINE = ("heading", "html", "comment")


class Inliner:
    """Puts entries in a block as far as they fit, and writes the block to its file."""

    def __init__(
        self, block: MarkedBlock, workspace: Workspace, size: int, relinker: Relinker
    ) -> None:
        """`size` is the number of bytes that the whole block may have."""
        self.block, self.relinker = block, relinker
        self.link: Callable[[str], str] | None = None  # This spells a side file's name here.
        self.kept_out: set[Entry] = set()  # These have just been moved out to make room.
        self.draft = workspace.draft(block.name)
        self._as_read = str(block)
        self.budget = Budget(BLOCK_LINES, size, utf8_size, self.draft.newline)
        block.respell()
        self._size = size
        self.count_afresh()

    def remove(self, located: Located) -> None:
        self.budget.give(self.block.replace(located.start, located.start + 1, ""))

    def count_afresh(self) -> None:
        """Give back the room of the headings and blank lines that removals have taken along."""
        self.budget.lines, self.budget.size = BLOCK_LINES, self._size
        self.budget.take(str(self.block), "\n")

    def replace(self, located: Located, entry: Entry) -> bool:
        """Rewrite an entry where it stands. If that cannot be, remove it and return False."""
        old, new = self.block.pieces[located.start], self._safe_piece(entry)
        if new and new.is_fact == old.is_fact:
            above = located.entry.topic
            is_in_place = new.path == above if new.is_fact else new.path[:-1] == above
            if is_in_place and self.budget.swap(old.text, new.text):
                old.text, old.path, old.is_item = new.text, new.path, new.is_item
                return True
        self.remove(located)
        return False

    def _safe_piece(self, entry: Entry) -> Piece | None:
        """The entry as it would stand in the block, if it stays text and reads back the same."""
        if conditions.of(entry) or self.relinker.is_linked_to(entry) or entry in self.kept_out:
            return None
        entry = self.relinker.placed(entry, self.block.name)
        entry = entry.but(
            hook=entry.hook and self.relinker.respelled(entry.hook, entry, self.block.name)
        )
        found = markdown.blocks(entry.text)
        if (
            "memport:" in entry.text.lower()
            or "<<<<<<<" in entry.text
            or any(block.kind in _NEVER_INLINE or markdown.unclosed(block) for block in found)
        ):
            return None
        piece = self.block.piece_for(entry)
        if not piece.is_fact and POINTERS in piece.path:  # It would be read as the pointers' zone.
            return None
        alone, back = MarkedBlock(self.block.style, ""), MarkedBlock(self.block.style, "")
        alone.add(piece)
        text = str(alone)
        back.read(text.split("\n"), markdown.blocks(text), lambda _: False)
        is_same = [located.entry.id for located in back.located] == [entry.id]
        return piece if is_same and not mentions.may_import(text) else None

    def inline(
        self, planned_files: Sequence[PlannedFile], line: Callable[[PlannedFile], str]
    ) -> list[PlannedFile]:
        """Move files' entries in while they fit, in the order of `priority`. Return the rest.

        `line` gives a file's pointer. Its room is reserved, and is freed if the entries move in.
        """
        pieces: dict[str, list[Piece | None]] = {}
        for planned in sorted(planned_files, key=priority):
            if planned.is_document and planned.entries[0].paths:
                continue  # Its pointer states its paths once, where each section would need them.
            if self._may_fit(planned):
                made = [self._piece_or_signpost(planned, entry) for entry in planned.entries]
                if self._take_room(planned, made, line):
                    pieces[planned.file] = made
                    continue
            if planned.is_document:
                pieces[planned.file] = self._first_sections(planned, line)
        rest = []
        for planned in planned_files:
            made = pieces.get(planned.file) or [None] * len(planned.entries)
            self._add(planned, made)
            both = zip(planned.entries, made, strict=True)
            if left := [entry for entry, piece in both if not self._holds_text(piece)]:
                rest.append(planned._replace(entries=left))
        return rest

    def _add(self, planned: PlannedFile, made: Sequence[Piece | None]) -> None:
        both = list(zip(planned.entries, made, strict=True))
        if planned.is_document and self.link:
            self.relinker.note_sections((one for one, piece in both if piece), self.block.name)
            self.relinker.note_sections(planned.entries, planned.file)
        for entry, piece in both:
            if piece:
                text = self.relinker.with_anchors(piece.text, entry, self.block.name)
                self.budget.take(" " * (len(text) - len(piece.text)))
                piece.text = text
                self.block.add(piece)

    def _piece_or_signpost(
        self, planned: PlannedFile, entry: Entry, is_too_long: bool = False
    ) -> Piece | None:
        """Return an entry's piece. A section that cannot stand here leaves a signpost."""
        piece = None if is_too_long else self._safe_piece(entry)
        if piece or not (self.link and planned.is_document and entry.is_note):
            return piece
        if entry in self.kept_out:
            return None
        return self.block.signpost_for(entry, self.link(planned.file))

    def _holds_text(self, piece: Piece | None) -> bool:
        return piece is not None and piece not in self.block.signposts

    def _may_fit(self, planned: PlannedFile) -> bool:
        """Rule out, before any of them is parsed, entries that are plainly too many or too long."""
        return (
            len(planned.entries) <= self.budget.lines + 1
            and _size(planned) <= self.budget.size + 1000
            and sum(entry.text.count("\n") for entry in planned.entries) <= self.budget.lines
        )

    def _take_room(
        self, planned: PlannedFile, made: Sequence[Piece | None], line: Callable[[PlannedFile], str]
    ) -> bool:
        """Take room for the pieces, and for a pointer to the entries that have none."""
        pieces = list(filter(None, made))
        framed = (
            self.block.frame_of(piece, before) + piece.text
            for before, piece in zip([None, *pieces], pieces, strict=False)
        )
        left = [
            entry
            for entry, piece in zip(planned.entries, made, strict=True)
            if not self._holds_text(piece)
        ]
        pointer = line(planned._replace(entries=left)) if left else ""
        return len(left) < len(made) and self.budget.swap(line(planned), "".join(framed) + pointer)

    def _first_sections(
        self, planned: PlannedFile, line: Callable[[PlannedFile], str]
    ) -> list[Piece | None]:
        """Take room for a document from its start, as far as it fits.

        Only a section that could never stand in the block is passed over, and leaves a signpost.
        """
        made: list[Piece | None] = [None] * len(planned.entries)
        trial, before = copy(self.budget), None
        trial.take(" " * captions.LONGEST_LIST)  # The pointer will name other sections.
        for position, entry in enumerate(planned.entries):
            piece = self._piece_or_signpost(
                planned, entry, entry.text.count("\n") > BLOCK_LINES // 2
            )
            if piece and not trial.swap("", self.block.frame_of(piece, before) + piece.text):
                cut = _start_of_its_part(planned.entries, position)
                made[cut:] = [None] * (len(made) - cut)
                break
            made[position], before = piece, piece or before
        return made if self._take_room(planned, made, line) else []

    def point(self, lines: Iterable[str]) -> None:
        self.block.pointers += [Piece(line, is_item=True) for line in lines]

    def save(self, header: str = "") -> None:
        """`header` starts the file, if it is new."""
        text = str(self.block)
        if text == self._as_read:
            return
        if self.block.span:
            self.draft.replace(*self.block.span, text)
        elif bytes(self.draft):
            self.draft.append(text, apart=True)
        else:
            self.draft.append(header + text)


def _start_of_its_part(sections: Sequence[Entry], position: int) -> int:
    """Return where to cut a document, so that a section stays with the text of those above it."""
    above = sections[position].topic
    is_titled = all(one.topic[:1] == above[:1] for one in sections[1:])
    for earlier, section in enumerate(sections[:position]):
        path = (*section.topic, section.title)
        if above[: len(path)] == path and (section.topic or not is_titled):
            return earlier
    return position


def priority(planned: PlannedFile) -> tuple[int, int]:
    """Documents come first and in their order, then instructions, then the rest, each by size."""
    if planned.is_document:
        return (1 if planned.entries[0].paths else 0), 0
    return (1 if planned.entries[0].kind == "instruction" else 2), _size(planned)


def _size(planned: PlannedFile) -> int:
    return sum(len(entry.text) for entry in planned.entries)
