"""A folder whose client writes `MEMORY.md` afresh, with a line for each of its newest files.

Such a line only repeats its file's frontmatter, so it is no memory and its words may change.
"""

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple, cast
from urllib.parse import unquote

from memport.contract import Code, Edit, Notice, Reader, SkipReason, Source, Stage
from memport.layouts.budget import Budget, utf16_size
from memport.layouts.folder import INDEX, captions, topic_files
from memport.layouts.folder.reader import SUB_INDEX, TopicFolder
from memport.layouts.folder.target import NotesTarget
from memport.machine.kept_from_git import private_notes
from memport.phrases import excerpt
from memport.text import bullets, links, names
from memport.text.markdown import Block
from memport.text.outline import Topic

_OTHER_WORDS = SkipReason("an index line that is written afresh from its file")
_SPARE = 0.3  # So much of the index is left for what the client learns next.
_SECOND = 10**9


class Limits(NamedTuple):
    """How much of the index loads, and how the client marks an index that it has cut."""

    lines: int
    units: int
    cut_mark: str


class IndexedFolder(TopicFolder):
    """A subclass gives the client's limits, and the line that it makes for a file."""

    limits: Limits

    def line_for(self, name: str, text: str) -> str | None:
        """Return a file's line without its line end, or None if the client ignores the file."""
        raise NotImplementedError

    def read_each(self, files: Iterable[str]) -> None:
        self.files = list(files)
        self.listed: dict[str, dict[str, Block]] = {}  # The lines of each index, by their files.
        super().read_each(self.files)

    @property
    def index(self) -> str:
        return self.folder + INDEX

    @cached_property
    def lines(self) -> Mapping[str, str]:
        """The line of each file that the client takes for a memory."""
        found = (
            (name, self.line_for(name.removeprefix(self.folder), self.reader.try_text(name) or ""))
            for name in self.files
            if not self.style.is_index(name)
        )
        return {name: line for name, line in found if line}

    @cached_property
    def _files_by_line(self) -> Mapping[str, str]:
        return {line: name for name, line in self.lines.items()}

    def follow(self, index: str, block: Block, resolve: links.Resolve, topic: Topic = ()) -> bool:
        line = f"- {block.text}"
        if block.text.startswith(self.limits.cut_mark):
            return True
        file = self._files_by_line.get(line)  # The client may have cut the line inside its link.
        if file is None:
            found = links.pointers(block.text, str)
            if len(found) != 1 or not links.is_local(found[0].file):
                return False
            file = resolve(found[0].file) or self.folder + unquote(found[0].file)
            if not file.endswith(".md"):
                return False
            if not self.reader.source.has(file):
                message = f"the link to {found[0].file} leads to no file in this store"
                self.reader.note(Code.DANGLING, message, index, block.start + 1)
        self.listed.setdefault(index, {})[file] = block
        is_generated = index in self.indexes or self.lines.get(file, "").startswith(line)
        return is_generated or self.reader.skip(_OTHER_WORDS, block.text, index, block.start + 1)

    def left_of_index(self) -> Budget:
        source = self.reader.source
        text = source.text(self.index) if source.has(self.index) else ""
        text = text.partition(f"\n{self.limits.cut_mark}")[0].strip()
        budget = Budget(self.limits.lines, self.limits.units, utf16_size, "\n")
        budget.take(text and f"{text}\n")
        return budget

    @property
    def fullness(self) -> float:
        left = self.left_of_index()
        return 1 - min(left.lines / self.limits.lines, left.size / self.limits.units)

    @property
    def unlisted_files(self) -> list[str]:
        return [one for one in self.lines if not any(one in by for by in self.listed.values())]

    def findings(self) -> Iterator[Notice]:
        if self.fullness > 1:
            fix = f"shorten it to {self.limits.lines} lines and {self.limits.units:,} characters"
            yield Notice(Code.PAST_THE_CUT, "too long to load whole", self.index, fix=fix)
        for name in self.unlisted_files if not self.reader.source.named_file else ():
            message = "not in the index, so it is found only by its words"
            yield Notice(Code.UNLISTED, message, name, fix="run `memport check --fix`")
        for one in self.located:
            if one.file == self.index:
                message = f"goes when the index is next written: {excerpt(one.entry.text)}"
                fix = "move it to a file of its own"
                yield Notice(Code.NOT_LOADED, message, one.file, one.start + 1, fix)


class IndexedTarget(NotesTarget):
    """Lists each file as the client would, and keeps new files from pushing older ones out."""

    def render(self, edit: Edit) -> None:
        oldest = min([time.time_ns(), *self._times()])
        super().render(edit)
        for name in filter(self.is_changed, self.list_files()):
            # The client keeps its index for the newest files, so these must not be among them.
            self.workspace.write(name, self.workspace.source.data(name), mtime=oldest - _SECOND)

    def _times(self) -> Iterator[int]:
        for name in {one.file for one in self.located}:
            with suppress(OSError):  # A file that is only planned has no time yet.
                yield self.workspace.mtime(name) or 0

    def list_files(self) -> list[str]:
        """Bring the index up to date. Return the files for which it has no room."""
        now = cast("IndexedFolder", self.as_planned())
        budget, draft = now.left_of_index(), self.workspace.draft(now.index)
        for name, block in now.listed.get(now.index, {}).items():
            if self.is_changed(name):
                line = f"{now.lines[name]}\n" if name in now.lines else ""
                # Even with no room for the new words, the old ones must go.
                if not budget.swap(f"- {block.text}\n", line):
                    line = line.partition(" — ")[0].rstrip() + "\n"
                draft.replace(block.start, block.end, line)
        sub_index = next(iter(now.indexes), None)
        rest = [name for name in now.listed.get(sub_index or "", ()) if name in now.lines]
        for name in self._waiting(now):
            line = f"{now.lines[name]}\n"
            spare = "\n" * int(now.limits.lines * _SPARE), " " * int(now.limits.units * _SPARE)
            if budget.fits(line, *spare):
                budget.take(line)
                draft.append(line)
            else:
                rest.append(name)
        if rest or sub_index:
            rest += self._list_elsewhere(now, rest, sub_index, budget)
        self.workspace.save_drafts()
        return rest

    def _waiting(self, now: IndexedFolder) -> list[str]:
        """Return the files that need a line: the client's own, then instructions, then others."""
        files = [name for name in now.unlisted_files if name not in now.indexes]
        if files and self.is_public():
            private = private_notes(self.machine, self.destination.path, files)
            files = [name for name in files if name not in private]
        binding = {one.file for one in now.located if one.entry.kind == "instruction"}
        return sorted(files, key=lambda name: (self.is_changed(name), name not in binding))

    def _list_elsewhere(
        self, now: IndexedFolder, files: list[str], name: str | None, budget: Budget
    ) -> list[str]:
        """List files in the sub-index. Return its name if the index has no room even for that."""
        name = name or names.Names(now.files).take(now.folder + SUB_INDEX)
        draft, old = self.workspace.draft(now.index), now.listed.get(now.index, {}).get(name)
        if not files:
            self.workspace.remove(name)
            if old:
                draft.replace(old.start, old.end, "")
            return []
        lines = "".join(f"{now.lines[file]}\n" for file in files)
        text = now.style.several(name, captions.of_index(()), topic_files.INDEX_METADATA, lines)
        self.workspace.write(name, text.encode(), Stage.FILE)
        line = f"{now.line_for(name.removeprefix(now.folder), text)}\n"
        if not old and budget.fits(line):
            draft.append(line)
        return [] if old or budget.fits(line) else [name]

    def list_restored(self, saved: Source) -> None:
        """Put back the facts that stood in a saved store's index, and list the files now there."""
        old = self.format.read_folder(Reader(saved))
        present = {one.entry.id for one in self.located}
        for one in old.located:
            if one.file == old.folder + INDEX and one.entry.id not in present:
                self.workspace.draft(self.folder + INDEX).append(bullets.item(one.entry.text))
        self.workspace.save_drafts()
        self.list_files()
