"""Deciding what stands in the block and what goes to side files, within a budget."""

from collections.abc import Callable, Collection, Iterable, Sequence
from copy import copy

from memport.contract import Edit, Located
from memport.contract.workspace import Workspace
from memport.layouts.block.marked import MarkedBlock
from memport.layouts.budget import Budget, utf8_size
from memport.layouts.folder import captions, document
from memport.layouts.folder.reader import TopicFolder
from memport.layouts.folder.writer import IndexFile, PlannedFile, TopicFolderWriter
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
        self.kept_out: set[Entry] = set()  # These have just been moved out to make room.
        self.draft = workspace.draft(block.name)
        self._as_read = str(block)
        self.budget = Budget(BLOCK_LINES, size, utf8_size, self.draft.newline)
        block.respell()
        self.budget.take(str(block), "\n")

    def remove(self, located: Located) -> None:
        self.budget.give(self.block.replace(located.start, located.start + 1, ""))

    def replace(self, located: Located, entry: Entry) -> bool:
        """Rewrite an entry where it stands. If that cannot be, remove it and return False."""
        old, new = self.block.pieces[located.start], self._piece(entry)
        if new and new.is_item == old.is_item:
            above = located.entry.topic
            is_in_place = new.path == above if new.is_item else new.path[:-1] == above
            if is_in_place and self.budget.swap(old.text, new.text):
                old.text, old.path = new.text, new.path
                return True
        self.remove(located)
        return False

    def _piece(self, entry: Entry) -> Piece | None:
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
        alone, back = (MarkedBlock(self.block.style, "") for _ in range(2))
        alone.add(piece)
        text = str(alone)
        back.read(text.split("\n"), markdown.blocks(text), lambda _: False)
        is_same = [located.entry.id for located in back.located] == [entry.id]
        return piece if is_same and not mentions.may_import(text) else None

    def inline(
        self, planned_files: Sequence[PlannedFile], line: Callable[[PlannedFile], str]
    ) -> list[PlannedFile]:
        """Move files' entries in while they fit, in the order of `_priority`. Return the rest.

        `line` gives the pointer that has been reserved for a file, and that moving it frees.
        """
        pieces: dict[str, list[Piece | None]] = {}
        for planned in sorted(planned_files, key=_priority):
            if planned.is_document and planned.entries[0].paths:
                continue  # Its pointer states its paths once, where each section would need them.
            if self._may_fit(planned):
                made = [self._piece(entry) for entry in planned.entries]
                if self._take_room(planned, made, line):
                    pieces[planned.file] = made
                    continue
            if planned.is_document:
                pieces[planned.file] = self._first_sections(planned, line)
        rest = []
        for planned in planned_files:
            made = pieces.get(planned.file) or [None] * len(planned.entries)
            for piece in filter(None, made):
                self.block.add(piece)
            both = zip(planned.entries, made, strict=True)
            if left := [entry for entry, piece in both if piece is None]:
                rest.append(planned._replace(entries=left))
        return rest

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
        left = [entry for entry, piece in zip(planned.entries, made, strict=True) if not piece]
        pointer = line(planned._replace(entries=left)) if left else ""
        return bool(pieces) and self.budget.swap(line(planned), "".join(framed) + pointer)

    def _first_sections(
        self, planned: PlannedFile, line: Callable[[PlannedFile], str]
    ) -> list[Piece | None]:
        """Take room for a document from its start, as far as it fits.

        Only a section that could never stand in the block is passed over, so that the side file
        goes on where the block stops.
        """
        made: list[Piece | None] = [None] * len(planned.entries)
        trial, before = copy(self.budget), None
        trial.take(" " * captions.LONGEST_LIST)  # The pointer will name other sections.
        for position, entry in enumerate(planned.entries):
            piece = None if entry.text.count("\n") > BLOCK_LINES // 2 else self._piece(entry)
            if piece and not trial.swap("", self.block.frame_of(piece, before) + piece.text):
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


class Layout:
    """A block with a folder behind it: every entry is inline, or in a file that it points to."""

    def __init__(
        self,
        inliner: Inliner,
        topic_folder: TopicFolder,
        workspace: Workspace,
        edit: Edit,
        link: Callable[[str], str],
        reserved: Collection[str],
    ) -> None:
        block = inliner.block
        host = IndexFile(block.name, block, inliner.budget, link, block.escape_caption)
        self.inliner, self.budget, self.edit = inliner, inliner.budget, edit
        self.writer = TopicFolderWriter(
            topic_folder,
            workspace,
            edit,
            host,
            _open_to_more(topic_folder, edit),
            reserved,
            inliner.relinker,
        )
        for located in block.located:
            is_section = edit.copies.get(located, located.entry).document
            block.pieces[located.start].provenance = (
                edit.provenances.get(located) if is_section else None
            )

    def place(self) -> None:
        linked = self._move_linked_notes_out()
        for located in self.edit.remove:
            self._keeper(located).remove(located)
        replace = self.edit.replace.items()
        unplaced = [new for old, new in replace if not self._keeper(old).replace(old, new)]
        if entries := [*linked, *unplaced, *self.edit.add]:
            self._add(self.writer.planned_files(entries))
        self.writer.finish()

    def _movable_notes(self) -> dict[Located, Entry]:
        """Return memport's notes in the block that this edit leaves as they are."""
        block, leaving = self.inliner.block, {*self.edit.remove, *self.edit.replace}
        return {
            located: self.inliner.relinker.lifted(located, self.edit.movable[located])
            for located in block.located
            if located in self.edit.movable and located not in leaving
            if block.pieces[located.start].text and not block.pieces[located.start].is_item
        }

    def _move_linked_notes_out(self) -> list[Entry]:
        """Take the notes out of the block that a link now leads to. Return them."""
        is_linked_to = self.inliner.relinker.is_linked_to
        moved = {one: note for one, note in self._movable_notes().items() if is_linked_to(note)}
        for located in moved:
            self.inliner.remove(located)
        updated = (
            new for old, new in self.edit.replace.items() if self._keeper(old) is self.inliner
        )
        for note in [*moved.values(), *filter(is_linked_to, updated)]:
            self.writer.promise_a_file(note)
        return list(moved.values())

    def _keeper(self, located: Located) -> Inliner | TopicFolderWriter:
        return self.inliner if located.file == self.inliner.block.name else self.writer

    def _line(self, planned: PlannedFile) -> str:
        return "" if planned.is_listed else self.writer.line(planned)

    def _add(self, planned_files: list[PlannedFile]) -> None:
        # With room for one sub-index always kept, a later run can add any number of entries.
        has_pointers = any(piece.text for piece in self.inliner.block.pointers)
        reserve = "" if has_pointers else self.inliner.block.pointer_frame()
        reserve += "" if self.writer.has_sub_index() else self.writer.sub_index_line()
        moved = self._make_room(reserve + "".join(map(self._line, planned_files[:BLOCK_LINES])))
        self.budget.take(reserve)
        if self.budget.size < 0:  # Lines are memport's own limit, but bytes are the client's.
            rescued = self.inliner.kept_out
            for planned in planned_files:  # It may hold sections that have just been moved.
                if entries := [entry for entry in planned.entries if entry in rescued]:
                    moved.append(planned._replace(entries=entries))
            self._store(moved, [])
            return
        pointed, tail = [], []
        for planned in sorted(planned_files, key=lambda planned: _priority(planned)[0]):
            if self.budget.lines >= (not planned.is_listed) and self.budget.fits(
                self._line(planned)
            ):
                self.budget.take(self._line(planned))
                pointed.append(planned.file)
            else:
                tail.append(planned)
        chosen = set(pointed)
        rest = self.inliner.inline([one for one in planned_files if one.file in chosen], self._line)
        self._store([*moved, *rest], tail)

    def _make_room(self, needed: str) -> list[PlannedFile]:
        """Move notes to side files until the pointers fit: the largest, then a document's last."""
        block = self.inliner.block
        moved: list[PlannedFile] = []
        notes = [] if self.budget.fits(needed) else list(self._movable_notes().items())[::-1]
        notes.sort(key=lambda pair: 0 if pair[1].document else -len(pair[1].text))
        for located, note in notes:
            if self.budget.fits(needed):
                break
            piece, planned = block.pieces[located.start], self.writer.planned_files([note])
            frame = "" if moved or block.pointers else block.pointer_frame()
            lines = "".join(map(self._line, planned))
            if document.can_hold(note):
                self.budget.give(piece.text)
                self.budget.take(lines, " " * captions.LONGEST_LIST * len(planned))
                self.inliner.kept_out.add(note)
            elif self.budget.swap(piece.text, lines + frame):
                self.budget.give(frame)
            else:
                continue
            piece.text = ""
            moved += planned
        for file in moved:  # A document's sections were taken from its end.
            file.entries.reverse()
        return moved

    def _store(self, pointed: list[PlannedFile], tail: list[PlannedFile]) -> None:
        for planned in [*pointed, *tail]:
            self.writer.put(planned)
        self.inliner.point(filter(None, map(self._line, pointed)))
        unlisted = [planned for planned in tail if not planned.is_listed]
        self.inliner.point(self.writer.overflow(unlisted, int(not self.writer.has_sub_index())))


def _open_to_more(topic_folder: TopicFolder, edit: Edit) -> set[str]:
    """Return the side files that may be added to. One that has a teammate's facts is theirs."""
    others = {one.file for one in topic_folder.located if one not in edit.movable}
    return topic_folder.pointers.keys() - (others & topic_folder.groups.keys())


def _priority(planned: PlannedFile) -> tuple[int, int]:
    """Documents come first and in their order, then instructions, then the rest, each by size."""
    if planned.is_document:
        return (1 if planned.entries[0].paths else 0), 0
    return (1 if planned.entries[0].kind == "instruction" else 2), _size(planned)


def _size(planned: PlannedFile) -> int:
    return sum(len(entry.text) for entry in planned.entries)
