"""Deciding what stands in the block and what goes to side files, within a budget."""

from collections.abc import Callable, Collection, Iterable, Sequence

from memport.contract import Edit, Located
from memport.contract.workspace import Workspace
from memport.layouts.block.marked import MarkedBlock, Piece
from memport.layouts.budget import Budget, utf8_size
from memport.layouts.folder.reader import TopicFolder
from memport.layouts.folder.writer import IndexFile, PlannedFile, TopicFolderWriter
from memport.model import Entry
from memport.text import markdown, mentions

BLOCK_LINES = 200
_NEVER_INLINE = ("heading", "rule", "html", "comment")


class Inliner:
    """Puts entries in a block as far as they fit, and writes the block to its file."""

    def __init__(self, block: MarkedBlock, workspace: Workspace, size: int) -> None:
        """`size` is the number of bytes that the whole block may have."""
        self.block = block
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
        """Move bundles in while they fit: instructions first, smallest first. Return the rest.

        `line` gives the pointer that has been reserved for a bundle, and that moving it frees.
        """
        pieces: dict[str, list[Piece | None]] = {}
        for planned in sorted(planned_files, key=_priority):
            if self._may_fit(planned):
                made = [self._piece(entry) for entry in planned.entries]
                if self._take_room(made, line(planned)):
                    pieces[planned.file] = made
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

    def _take_room(self, made: Sequence[Piece | None], pointer: str) -> bool:
        """Take room for a file's pieces. Its pointer is freed only if every entry has one."""
        pieces = list(filter(None, made))
        if not pieces:
            return False
        text = self.block.frame_of(pieces[0]) + "".join(piece.text for piece in pieces)
        return self.budget.swap(pointer if len(pieces) == len(made) else "", text)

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
    """A block with a shelf behind it: every entry is inline, or in a file that it points to."""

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
            topic_folder, workspace, edit, host, _open_to_more(topic_folder, edit), reserved
        )

    def place(self) -> None:
        for located in self.edit.remove:
            self._keeper(located).remove(located)
        replace = self.edit.replace.items()
        unplaced = [new for old, new in replace if not self._keeper(old).replace(old, new)]
        if unplaced or self.edit.add:
            self._add(self.writer.planned_files([*unplaced, *self.edit.add]))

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
        """Move memport's largest inline notes to side files until the pointers fit."""
        block, leaving = self.inliner.block, {*self.edit.remove, *self.edit.replace}
        inline = [
            located
            for located in block.located
            if located in self.edit.movable and located not in leaving
            if not block.pieces[located.start].is_item
        ]
        moved: list[PlannedFile] = []
        for located in sorted(inline, key=lambda located: -len(located.entry.text)):
            if self.budget.fits(needed):
                break
            [planned] = self.writer.planned_files([self.edit.movable[located]])
            old = block.pieces[located.start].text
            frame = "" if moved or block.pointers else block.pointer_frame()
            if self.budget.swap(old, self._line(planned) + frame):
                self.budget.give(frame)
                block.pieces[located.start].text = ""
                moved.append(planned)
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


def _priority(planned: PlannedFile) -> tuple[bool, int]:
    return planned.entries[0].kind != "instruction", _size(planned)


def _size(planned: PlannedFile) -> int:
    return sum(len(entry.text) for entry in planned.entries)
