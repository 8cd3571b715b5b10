"""Deciding what stands in the block and what goes to side files, within a budget."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from memport.contract.target import Edit, Room, Stored, utf8_size
from memport.contract.workspace import Workspace
from memport.layouts.block.marked import MarkedBlock, Piece
from memport.layouts.folder.reader import Shelf
from memport.layouts.folder.writer import Bundle, Host, Shelver
from memport.model import Entry
from memport.text import markdown
from memport.text.mentions import ImportRule

BLOCK_LINES = 200
_NEVER_INLINE = ("heading", "rule", "html", "comment")


class Budget(NamedTuple):
    size: int  # Bytes for the whole block.
    imports: ImportRule  # What the clients that load the file would take for an import.


class Inliner:
    """Puts entries in a block as far as they fit, and writes the block to its file."""

    def __init__(self, block: MarkedBlock, work: Workspace, budget: Budget) -> None:
        self.block, self.imports = block, budget.imports
        self.draft = work.draft(block.name)
        self._as_read = str(block)
        self.room = Room(BLOCK_LINES, budget.size, utf8_size, self.draft.newline)
        self.room.take(self._as_read, "\n")

    def remove(self, stored: Stored) -> None:
        self.room.give(self.block.replace(stored.start, stored.start + 1, ""))

    def replace(self, stored: Stored, entry: Entry) -> bool:
        """Rewrite an entry where it stands. If that cannot be, remove it and return False."""
        old, new = self.block.pieces[stored.start], self._piece(entry)
        if new and new.is_item == old.is_item:
            above = stored.entry.topic
            is_in_place = new.path == above if new.is_item else new.path[:-1] == above
            if is_in_place and self.room.swap(old.text, new.text):
                old.text, old.path = new.text, new.path
                return True
        self.remove(stored)
        return False

    def _piece(self, entry: Entry) -> Piece | None:
        """The entry as it would stand in the block, if it stays text and reads back the same."""
        found = markdown.blocks(entry.text)
        if "memport:" in entry.text.lower() or any(
            block.kind in _NEVER_INLINE or markdown.unclosed(block) for block in found
        ):
            return None
        piece = self.block.piece_for(entry)
        alone, back = (MarkedBlock(self.block.style, "") for _ in range(2))
        alone.add(piece)
        text = str(alone)
        back.read(text.split("\n"), markdown.blocks(text), lambda _: False)
        is_same = [stored.entry.id for stored in back.stored] == [entry.id]
        return piece if is_same and not self.imports(text) else None

    def inline(self, bundles: Sequence[Bundle], line: Callable[[Bundle], str]) -> list[Bundle]:
        """Move bundles in while they fit: instructions first, smallest first. Return the rest.

        `line` gives the pointer that has been reserved for a bundle, and that moving it frees.
        """
        pieces: dict[int, Piece] = {}
        for bundle in sorted(bundles, key=_priority):
            if len(bundle.entries) > self.room.lines + 1 or _size(bundle) > self.room.size + 1000:
                continue
            if sum(entry.text.count("\n") for entry in bundle.entries) > self.room.lines:
                continue
            made = {id(entry): new for entry in bundle.entries if (new := self._piece(entry))}
            if made:
                frame = self.block.frame_of(next(iter(made.values())))
                text = frame + "".join(piece.text for piece in made.values())
                freed = line(bundle) if len(made) == len(bundle.entries) else ""
                if self.room.swap(freed, text):
                    pieces |= made
        rest = []
        for bundle in bundles:
            for entry in bundle.entries:
                if id(entry) in pieces:
                    self.block.add(pieces[id(entry)])
            if left := [entry for entry in bundle.entries if id(entry) not in pieces]:
                rest.append(bundle._replace(entries=left))
        return rest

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
        shelf: Shelf,
        work: Workspace,
        edit: Edit,
        link: Callable[[str], str],
    ) -> None:
        block = inliner.block
        host = Host(block.name, block, inliner.room, link, block.escape_caption)
        self.inliner, self.room, self.edit = inliner, inliner.room, edit
        self.shelver = Shelver(shelf, work, edit, host, shelf.pointers)

    def place(self) -> None:
        for stored in self.edit.remove:
            self._keeper(stored).remove(stored)
        replace = self.edit.replace.items()
        unplaced = [new for old, new in replace if not self._keeper(old).replace(old, new)]
        if unplaced or self.edit.add:
            self._add(self.shelver.bundles([*unplaced, *self.edit.add]))

    def _keeper(self, stored: Stored) -> Inliner | Shelver:
        return self.inliner if stored.file == self.inliner.block.name else self.shelver

    def _line(self, bundle: Bundle) -> str:
        return "" if bundle.is_listed else self.shelver.line(bundle)

    def _add(self, bundles: list[Bundle]) -> None:
        # With room for one sub-index always kept, a later run can add any number of entries.
        has_pointers = any(piece.text for piece in self.inliner.block.pointers)
        reserve = "" if has_pointers else self.inliner.block.pointer_frame()
        reserve += "" if self.shelver.has_sub_index() else self.shelver.sub_index_line()
        moved = self._make_room(reserve + "".join(map(self._line, bundles[:BLOCK_LINES])))
        self.room.take(reserve)
        if self.room.size < 0:  # Lines are memport's own limit, but bytes are the client's.
            self._store(moved, [])
            return
        pointed, tail = [], []
        for bundle in sorted(bundles, key=lambda bundle: _priority(bundle)[0]):
            if self.room.lines >= (not bundle.is_listed) and self.room.fits(self._line(bundle)):
                self.room.take(self._line(bundle))
                pointed.append(bundle.file)
            else:
                tail.append(bundle)
        chosen = set(pointed)
        rest = self.inliner.inline([one for one in bundles if one.file in chosen], self._line)
        self._store([*moved, *rest], tail)

    def _make_room(self, needed: str) -> list[Bundle]:
        """Move memport's largest inline notes to side files until the pointers fit."""
        block, leaving = self.inliner.block, {*self.edit.remove, *self.edit.replace}
        inline = [
            stored
            for stored in block.stored
            if stored in self.edit.untouched and stored not in leaving
            if not block.pieces[stored.start].is_item
        ]
        moved: list[Bundle] = []
        for stored in sorted(inline, key=lambda stored: -len(stored.entry.text)):
            if self.room.fits(needed):
                break
            [bundle] = self.shelver.bundles([self.edit.untouched[stored]])
            old = block.pieces[stored.start].text
            frame = "" if moved or block.pointers else block.pointer_frame()
            if self.room.swap(old, self._line(bundle) + frame):
                self.room.give(frame)
                block.pieces[stored.start].text = ""
                moved.append(bundle)
        return moved

    def _store(self, pointed: list[Bundle], tail: list[Bundle]) -> None:
        for bundle in [*pointed, *tail]:
            self.shelver.put(bundle)
        self.inliner.point(filter(None, map(self._line, pointed)))
        unlisted = [bundle for bundle in tail if not bundle.is_listed]
        self.inliner.point(self.shelver.overflow(unlisted, int(not self.shelver.has_sub_index())))


def _priority(bundle: Bundle) -> tuple[bool, int]:
    return bundle.entries[0].kind != "instruction", _size(bundle)


def _size(bundle: Bundle) -> int:
    return sum(len(entry.text) for entry in bundle.entries)
