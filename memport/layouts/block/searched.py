"""This layout is for a client that loads a few files, and finds the rest with a search of its own.

One loaded file has memport's block. What does not fit there goes to side files, which need no
pointer. Around them are the client's own facts and notes, which are corrected where they stand.
"""

from collections.abc import Mapping
from dataclasses import replace

from memport.contract import Edit, Entry, Located, Workspace
from memport.layouts.block.inliner import Inliner
from memport.layouts.block.reader import Document
from memport.layouts.block.writer import Layout
from memport.layouts.budget import utf16_size
from memport.layouts.folder.planning import PlannedFile
from memport.layouts.relink import Relinker
from memport.text import bullets, frontmatter, markdown

_BLOCK_SIZE = 10_000
_LEFT_FOR_THE_CLIENT = 2_000


class _SearchedLayout(Layout):
    def store_without_room(self, moved: list[PlannedFile], new: list[PlannedFile]) -> None:
        self.store(moved, [])
        for planned in new:
            self.writer.put(planned)


class SearchedWriter:
    """Carries out one edit. `limits` has the UTF-16 length that each loaded file may reach."""

    def __init__(self, workspace: Workspace, edit: Edit, limits: Mapping[str, int]) -> None:
        self.workspace, self.edit, self.limits = workspace, edit, limits
        self.relinker = Relinker(workspace, edit)

    def write(self, host: Document, title: str) -> None:
        """`title` starts the host, if that is new."""
        edit, own = self.edit, {*host.block.located, *host.topic_folder.located}
        for old in edit.remove:
            if old not in own:
                self._remove(old)
        for old, new in edit.replace.items():
            if old not in own:
                self._correct(old, self.relinker.placed(new, old.file))
        updates = {old: new for old, new in edit.replace.items() if old in own}
        removals = [old for old in edit.remove if old in own]
        self._edit_block(host, replace(edit, replace=updates, remove=removals), title)
        self.workspace.save_drafts()

    def _room_in(self, name: str) -> int:
        content = bytes(self.workspace.draft(name)).decode(errors="replace")
        return self.limits[name] - utf16_size(content)

    def _remove(self, old: Located) -> None:
        if old.end is None:
            self.workspace.remove(old.file)
        else:
            self.workspace.draft(old.file).replace(old.start, old.end, "")

    def _correct(self, old: Located, new: Entry) -> None:
        content, draft = self.workspace.source.text(old.file), self.workspace.draft(old.file)
        lines = content.split("\n")
        if old.end is None:  # A note keeps its frontmatter.
            start = frontmatter.split(content).body_line
            text = "\n" * bool(start) + markdown.trim(new.text) + "\n"
            draft.replace(start, len(lines), text)
            return
        was = "".join(f"{line}\n" for line in lines[old.start : old.end])
        text = _spelled_like(was, new)
        growth = utf16_size(text.replace("\n", draft.newline)) - utf16_size(was)
        if old.file not in self.limits or growth <= max(self._room_in(old.file), 0):
            draft.replace(old.start, old.end, text)

    def _edit_block(self, host: Document, edit: Edit, title: str) -> None:
        block = host.block
        room = self._room_in(block.name) - len(title) - _LEFT_FOR_THE_CLIENT
        # A block is measured in bytes, of which a text has at least as many as its length.
        size = min(_BLOCK_SIZE, room + (utf16_size(str(block)) if block.span else 0))
        inliner = Inliner(block, self.workspace, size, self.relinker)
        _SearchedLayout(inliner, host.topic_folder, self.workspace, edit, str, ()).place()
        inliner.save(title)


def _spelled_like(old_lines: str, entry: Entry) -> str:
    """Return a fact as a list item, or as plain prose if it was that and can be."""
    first = markdown.blocks(old_lines)[0]
    is_plain = all(block.kind in ("text", "item") for block in markdown.blocks(entry.text))
    if is_plain and (first.kind != "item" or first.number):
        return markdown.trim(entry.text) + "\n"
    return bullets.item(entry.text)
