"""This layout is for a client that loads a few files, and finds the rest with a search of its own.

One loaded file has memport's block. What does not fit there goes to side files, which need no
pointer. Around them are the client's own facts and notes, which are corrected where they stand.
"""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from memport.contract import Edit, Entry, LedgerPlace, Located, Machine, Source, Target, Workspace
from memport.layouts.block.facts import FactReader
from memport.layouts.block.inliner import Inliner
from memport.layouts.block.marked import MarkedBlock
from memport.layouts.block.reader import Document
from memport.layouts.block.writer import BlockWriter
from memport.layouts.budget import utf16_size
from memport.layouts.folder.planning import PlannedFile
from memport.layouts.relink import Relinker
from memport.text import bullets, frontmatter, markdown

_LEFT_FOR_THE_CLIENT = 2_000


class SearchedTarget(Target):
    """A subclass names the host, and says how much of each file its client loads."""

    keeps_order = True
    host: str
    title: str  # This starts a new host.
    learning_limit: int  # Past this length, the client cannot add to the host.

    def __init__(
        self, workspace: Workspace, machine: Machine, read: Callable[[Source, Machine], FactReader]
    ) -> None:
        self.workspace, self.machine = workspace, machine
        if workspace.source.has(self.host):
            workspace.source.data(self.host)  # An unreadable host is an error, not a notice.
        self.found = found = read(workspace.source, machine)
        if found.host.fault:
            raise found.host.fault
        self.located, self.block_files = found.located, found.block_files
        self.ledger = LedgerPlace(found.host.topic_folder.folder, found.syntax.style.format)

    @abstractmethod
    def limits(self) -> Mapping[str, int]:
        """Return the UTF-16 length that each loaded file may reach."""

    def is_public(self) -> bool:
        files = map(self.workspace.path, (self.host, f"{self.ledger.folder}any.md"))
        return any(self.machine.git.would_commit(Path(file)) for file in files)

    def needs_mending(self) -> bool:
        return bool(self.found.host.topic_folder.with_stale_captions())

    def render(self, edit: Edit) -> None:
        writer = _Writer(self.workspace, edit, self.limits())
        writer.write(self.found, self.title, self.learning_limit)


class _SearchedWriter(BlockWriter):
    def store_without_room(self, moved: list[PlannedFile], new: list[PlannedFile]) -> None:
        self.store(moved, [])
        for planned in new:
            self.writer.put(planned)


class _Writer:
    """Carries out one edit."""

    def __init__(self, workspace: Workspace, edit: Edit, limits: Mapping[str, int]) -> None:
        self.workspace, self.edit, self.limits = workspace, edit, limits
        self.relinker = Relinker(workspace, edit)

    def write(self, found: FactReader, title: str, learning_limit: int) -> None:
        # A fact that stands in two files changes in both, or its old text would be read again.
        host, originals = found.host, found.originals
        edit, own = self.edit, {*host.block.located, *host.topic_folder.located}
        for old in edit.remove:
            if old not in own:
                self._remove(old)
            if old in originals:
                self._remove(originals[old])
        for old, new in edit.replace.items():
            if old not in own and self._correct(old, new) and old in originals:
                self._correct(originals[old], new)
        updates = {old: new for old, new in edit.replace.items() if old in own}
        removals = [old for old in edit.remove if old in own]
        size = self._room_for(host.block, learning_limit) - len(title)
        self._edit_block(host, replace(edit, replace=updates, remove=removals), title, size)
        self.workspace.save_drafts()

    def _size_of(self, name: str) -> int:
        return utf16_size(bytes(self.workspace.draft(name)).decode(errors="replace"))

    def _room_for(self, block: MarkedBlock, learning_limit: int) -> int:
        """If a host's own text is past `learning_limit` already, it need only load whole."""
        own = self._size_of(block.name) - (utf16_size(str(block)) if block.span else 0)
        limit = self.limits[block.name]
        if own <= learning_limit:
            limit = min(limit, learning_limit)
        return limit - own - _LEFT_FOR_THE_CLIENT

    def _remove(self, old: Located) -> None:
        if old.end is None:
            self.workspace.remove(old.file)
        else:
            self.workspace.draft(old.file).replace(old.start, old.end, "")

    def _correct(self, old: Located, new: Entry) -> bool:
        """Return whether the new text has room."""
        new = self.relinker.placed(new, old.file)
        content, draft = self.workspace.source.text(old.file), self.workspace.draft(old.file)
        lines = content.split("\n")
        if old.end is None:  # A note keeps its frontmatter.
            start = frontmatter.split(content).body_line
            text = "\n" * bool(start) + markdown.trim(new.text) + "\n"
            draft.replace(start, len(lines), text)
            return True
        was = "".join(f"{line}\n" for line in lines[old.start : old.end])
        text = _spelled_like(was, old.entry, new)
        growth = utf16_size(text.replace("\n", draft.newline)) - utf16_size(was)
        limit = self.limits.get(old.file)
        fits = limit is None or growth <= max(limit - self._size_of(old.file), 0)
        if fits:
            draft.replace(old.start, old.end, text)
        return fits

    def _edit_block(self, host: Document, edit: Edit, title: str, size: int) -> None:
        # `size` is in UTF-16 units and a block is measured in bytes, which errs on the safe side.
        inliner = Inliner(host.block, self.workspace, size, self.relinker)
        _SearchedWriter(inliner, host.topic_folder, self.workspace, edit, str, ()).place()
        inliner.save(title)


def _spelled_like(old_lines: str, old: Entry, entry: Entry) -> str:
    """Return a fact as a list item, or as plain prose if it was that and can be.

    What the client wrote on a list item's line beside the fact, such as a score, stays.
    """
    first = markdown.blocks(old_lines)[0]
    has_marks = first.kind == "item" and old.text in first.text and old.text != first.text
    if has_marks and old_lines.count(old.text) == 1:
        return old_lines.replace(old.text, markdown.trim(entry.text).replace("\n", "\n  "))
    is_plain = all(block.kind in ("text", "item") for block in markdown.blocks(entry.text))
    if is_plain and (first.kind != "item" or first.number):
        return markdown.trim(entry.text) + "\n"
    return bullets.item(entry.text)
