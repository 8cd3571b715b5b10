"""Deciding what stands in the block and what goes to side files, within a budget."""

import posixpath
from collections.abc import Callable, Collection

from memport.contract import Edit, Located
from memport.contract.workspace import Workspace
from memport.layouts.block.inliner import BLOCK_LINES, Inliner, priority
from memport.layouts.folder import captions, document
from memport.layouts.folder.planning import PlannedFile
from memport.layouts.folder.reader import TopicFolder
from memport.layouts.folder.writer import IndexFile, TopicFolderWriter
from memport.model import Entry


class BlockWriter:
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
        inliner.link = link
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
        self._remove_signposts_to_nothing()
        if entries := [*linked, *unplaced, *self.edit.add]:
            self.inliner.block.notes.close_gaps()
            self.inliner.count_afresh()
            self._add(self.writer.planner.files_for(entries))
        self.writer.finish()

    def _remove_signposts_to_nothing(self) -> None:
        block, groups = self.inliner.block, self.writer.topic_folder.groups.items()
        bodies = {posixpath.basename(file): group.body for file, group in groups}
        for piece in set(block.pieces.values()) & block.signposts.keys():
            body = bodies.get(posixpath.basename(block.signposts[piece]))
            if not (body and body.has_section(piece.path)):
                piece.text = ""

    def _movable_notes(self) -> dict[Located, Entry]:
        """Return memport's notes in the block that this edit leaves as they are."""
        block, leaving = self.inliner.block, {*self.edit.remove, *self.edit.replace}
        return {
            located: self.inliner.relinker.lifted(located, self.edit.movable[located])
            for located in block.located
            if located in self.edit.movable and located not in leaving
            if block.pieces[located.start].text and not block.pieces[located.start].is_fact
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
            self.writer.planner.promise_a_file(note)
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
            self.store_without_room(moved, planned_files)
            return
        pointed, tail = [], []
        for planned in sorted(planned_files, key=lambda planned: priority(planned)[0]):
            has_a_line_left = self.budget.lines >= (0 if planned.is_listed else 1)
            if has_a_line_left and self.budget.fits(self._line(planned)):
                self.budget.take(self._line(planned))
                pointed.append(planned.file)
            else:
                tail.append(planned)
        chosen = set(pointed)
        rest = self.inliner.inline([one for one in planned_files if one.file in chosen], self._line)
        self.store([*moved, *rest], tail)

    def store_without_room(self, moved: list[PlannedFile], new: list[PlannedFile]) -> None:
        """Store only what has left the block, since nothing could point to the rest."""
        rescued = self.inliner.kept_out
        for planned in new:  # It may hold sections that have just been moved.
            if entries := [entry for entry in planned.entries if entry in rescued]:
                moved.append(planned._replace(entries=entries))
        self.store(moved, [])

    def _make_room(self, needed: str) -> list[PlannedFile]:
        """Move notes to side files until the pointers fit: the largest, then a document's last."""
        block = self.inliner.block
        moved: list[PlannedFile] = []
        notes = [] if self.budget.fits(needed) else list(self._movable_notes().items())[::-1]
        notes.sort(key=lambda pair: 0 if pair[1].document else -len(pair[1].text))
        for located, note in notes:
            if self.budget.fits(needed):
                break
            piece, planned = block.pieces[located.start], self.writer.planner.files_for([note])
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

    def store(self, pointed: list[PlannedFile], tail: list[PlannedFile]) -> None:
        for planned in [*pointed, *tail]:
            self.writer.put(planned)
        self.inliner.point(filter(None, map(self._line, pointed)))
        unlisted = [planned for planned in tail if not planned.is_listed]
        self.inliner.point(self.writer.overflow(unlisted, int(not self.writer.has_sub_index())))


def _open_to_more(topic_folder: TopicFolder, edit: Edit) -> set[str]:
    """Return the side files that may be added to. One that has a teammate's facts is theirs."""
    others = {one.file for one in topic_folder.located if one not in edit.movable}
    lists = {file for file, group in topic_folder.groups.items() if group.body is None}
    return topic_folder.pointers.keys() - (others & lists)
