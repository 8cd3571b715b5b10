"""Writing to a shelf: entries become topic files, and each file gets its index line."""

import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from memport.contract import Edit, Located
from memport.contract.target import OriginalFile
from memport.contract.workspace import Draft, Stage, Workspace
from memport.layouts.budget import Budget
from memport.layouts.folder import topic_files
from memport.layouts.folder.reader import SUB_INDEX, TopicFolder
from memport.model import Entry
from memport.sources import Reader
from memport.text import frontmatter, links, markdown, names

FACTS_A_FILE = 100
LINES_AN_INDEX = 200
_MORE_LABEL = "More memories"
_MORE_HOOK = "an index of further notes; look here for anything not listed above"


class Lines(Protocol):
    def replace(self, start: int, end: int, text: str) -> str:
        """Return the old text."""


class IndexFile(NamedTuple):
    """The file that a client loads, whose lines point to the shelf. With no name, there is none."""

    name: str
    lines: Lines
    budget: Budget
    link: Callable[[str], str]  # How a line there spells a file's name.
    escape: Callable[[str], str] = str

    @classmethod
    def unlimited(cls, workspace: Workspace, name: str, folder: str) -> "IndexFile":
        """An index within the shelf, which no client cuts short."""
        draft = workspace.draft(name, Stage.FILE) if name else Draft(b"", Stage.FILE)
        budget = Budget(sys.maxsize, sys.maxsize, len, draft.newline)
        return cls(name, draft, budget, lambda file: file.removeprefix(folder))


class PlannedFile(NamedTuple):
    """The entries of one file: a note, or facts."""

    entries: list[Entry]
    file: str
    is_listed: bool = False  # They join a group that already has its line.

    @property
    def is_note(self) -> bool:
        return self.entries[0].is_note


class TopicFolderWriter:
    def __init__(
        self,
        topic_folder: TopicFolder,
        workspace: Workspace,
        edit: Edit,
        host: IndexFile,
        loaded: Collection[str],
        reserved: Collection[str] = (),
    ) -> None:
        """`loaded` are the files that the client is led to, and so may be added to.

        No new file gets one of the `reserved` names.
        """
        self.topic_folder, self.workspace, self.edit, self.host = (
            topic_folder,
            workspace,
            edit,
            host,
        )
        self._loaded, self._reserved = loaded, reserved
        self._reused: set[str] = set()

    @cached_property
    def _names(self) -> names.Names:
        return names.Names(
            [
                *Reader(self.workspace.source).names(self.topic_folder.folder),
                *self._reserved,
                self.host.name,
            ]
        )

    def update(self) -> list[Entry]:
        """Carry out the removals and replacements. Return those that need a new place."""
        for located in self.edit.remove:
            self.remove(located)
        return [new for old, new in self.edit.replace.items() if not self.replace(old, new)]

    def remove(self, located: Located) -> None:
        group = self.topic_folder.groups.get(located.file)
        if group:
            group.size -= 1
        if located.end is None or (group and not group.size):
            self._remove_file(located.file)
        else:
            self._edit_lines(located.file, located.start, located.end, "")

    def _remove_file(self, file: str) -> None:
        self.workspace.remove(file)
        self.topic_folder.groups.pop(file, None)
        self.topic_folder.indexes.pop(file, None)
        pointer = self.topic_folder.pointers.get(file)
        if pointer and pointer.alone:
            self._edit_lines(pointer.host, pointer.block.start, pointer.block.end, "")
            if pointer.host in self.topic_folder.indexes:
                self.topic_folder.indexes[pointer.host] -= 1
                if not self.topic_folder.indexes[pointer.host] and pointer.host != self.host.name:
                    self._remove_file(pointer.host)

    def replace(self, located: Located, entry: Entry) -> bool:
        """Rewrite an entry where it is. If that cannot be, remove it and return False."""
        if located.end is not None:
            group = self.topic_folder.groups.get(located.file)
            if group and not entry.is_note and group.key == topic_files.group_key(entry):
                return self._edit_lines(
                    located.file, located.start, located.end, topic_files.fact(entry)
                )
            if not group and self._replace_line(located, entry):
                return True
        elif self._replace_text(located, entry):
            return True
        elif entry.is_note and self._repoint(PlannedFile([entry], located.file)):
            self.put(PlannedFile([entry], located.file))
            return True
        self.remove(located)
        return False

    def _replace_line(self, located: Located, entry: Entry) -> bool:
        """Correct a fact that stands in an index, where it loads at every start."""
        old, text = located.entry, entry.text
        is_plain = "\n" not in old.text + text and not links.pointers(text, str)
        if not is_plain or entry.is_note or (entry.topic, entry.paths) != (old.topic, old.paths):
            return False
        line = self.workspace.source.text(located.file).split("\n")[located.start]
        marker, found, _ = line.rpartition(old.text)
        is_item = bool(found and marker.strip()) and not marker.lstrip().startswith("|")
        new = f"{marker}{text}\n"
        return (
            is_item
            and [block.text for block in markdown.blocks(new)] == [text]
            and self._edit_lines(located.file, located.start, located.start + 1, new)
        )

    def _replace_text(self, located: Located, entry: Entry) -> bool:
        """If only a note's text is new, change only that, so that its header keeps every byte."""
        old = located.entry
        if entry != old.but(text=entry.text):
            return False
        _, body, first_line = frontmatter.split(self.workspace.source.text(located.file))
        if not first_line or old.text not in body:
            return False
        start = first_line + body.count("\n", 0, body.index(old.text))
        draft = self.workspace.draft(located.file, Stage.FILE)
        draft.replace(start, start + old.text.count("\n") + 1, markdown.trim(entry.text) + "\n")
        return True

    def _repoint(self, planned: PlannedFile) -> bool:
        pointer = self.topic_folder.pointers.get(planned.file)
        if pointer is None or not pointer.alone:
            return True
        line = self.line(planned, pointer.host)
        return self._edit_lines(pointer.host, pointer.block.start, pointer.block.end, line)

    def _edit_lines(self, file: str, start: int, end: int, text: str) -> bool:
        if file != self.host.name:
            self.workspace.draft(file, Stage.FILE).replace(start, end, text)
            return True
        old = self.host.lines.replace(start, end, text)
        if self.host.budget.swap(old, text):
            return True
        self.host.lines.replace(start, end, old)
        return False

    def planned_files(self, entries: Iterable[Entry]) -> list[PlannedFile]:
        """Share entries out over files, in the source's order."""
        found: list[PlannedFile] = []
        filling: dict[tuple[Any, ...], tuple[PlannedFile, int]] = {}
        with_room = defaultdict(list)
        for group in self.topic_folder.groups.values():
            if group.size < FACTS_A_FILE and group.file in self._loaded:
                with_room[group.key].append(group)
        for entry in entries:
            if entry.is_note:
                found.append(PlannedFile([entry], self._note_name(entry)))
                continue
            key = topic_files.group_key(entry)
            if key not in filling or len(filling[key][0].entries) == filling[key][1]:
                if with_room[key]:
                    group = with_room[key].pop()
                    filling[key] = PlannedFile([], group.file, True), FACTS_A_FILE - group.size
                else:
                    stem = names.slug(topic_files.group_label(entry), "facts")
                    filling[key] = PlannedFile([], self._take(stem)), FACTS_A_FILE
                found.append(filling[key][0])
            filling[key][0].entries.append(entry)
        return [self._reusing_a_leftover(planned) for planned in found]

    def _reusing_a_leftover(self, planned: PlannedFile) -> PlannedFile:
        """A file that has lost its pointer is listed again, if its content is still right."""
        earlier = planned._replace(file=re.sub(r"-\d+\.md$", ".md", planned.file))
        is_free = (
            not planned.is_listed
            and earlier.file != planned.file
            and earlier.file not in self._reused
            and self.edit.is_leftover(earlier.file)
            and self.workspace.has(earlier.file)
        )
        if is_free and self.workspace.source.data(earlier.file) == self._content(earlier):
            self._reused.add(earlier.file)
            return earlier
        return planned

    def _original_of(self, entry: Entry) -> OriginalFile | None:
        return self.edit.original_files.get(entry.provenance) if entry.provenance else None

    def _note_name(self, entry: Entry) -> str:
        if original := self._original_of(entry):
            stem, suffix = posixpath.splitext(original.name)
            is_marked = original.mark and self.topic_folder.folder + original.name in self._names
            return self._take(f"{stem}-{original.mark}" if is_marked else stem, suffix)
        if entry.file and names.is_plain(entry.file) and entry.file.endswith(".md"):
            return self._take(entry.file.removesuffix(".md"))
        stem = topic_files.stem_of(entry.file) if entry.file else topic_files.note_label(entry)
        return self._take(names.slug(stem))

    def _take(self, stem: str, suffix: str = ".md") -> str:
        return self._names.take(self.topic_folder.folder + stem, suffix)

    def put(self, planned: PlannedFile) -> None:
        first = planned.entries[0]
        if planned.is_listed:
            facts = "".join(map(topic_files.fact, planned.entries))
            self.workspace.draft(planned.file, Stage.FILE).append(facts)
        elif planned.is_note and (original := self._original_of(first)):
            self.workspace.copy(original.source, original.name, planned.file)
        else:
            self.workspace.write(planned.file, self._content(planned))

    def _content(self, planned: PlannedFile) -> bytes:
        if not planned.is_note:
            return topic_files.group(planned.file, planned.entries).encode()
        all_keys, with_hook = self.workspace.private, not self.host.name
        return topic_files.note(planned.entries[0], all_keys=all_keys, with_hook=with_hook).encode()

    def line(self, planned: PlannedFile, index: str | None = None) -> str:
        """The line for a bundle's file, by default in the host. Empty if it is there already."""
        first = planned.entries[0]
        if planned.is_note:
            label, hook = topic_files.note_label(first), topic_files.note_hook(first)
        else:
            label, hook = topic_files.group_label(first), topic_files.group_hook(first)
        index = index or self.host.name
        is_host = index == self.host.name
        folder = posixpath.dirname(index) or "."
        link = self.host.link(planned.file) if is_host else posixpath.relpath(planned.file, folder)
        line = links.line(label, link, hook)
        if (index, line[2:-1]) in self.topic_folder.dangling:
            return ""
        return self.host.escape(line) if is_host else line

    def has_sub_index(self) -> bool:
        return any(file in self._loaded for file in self.topic_folder.indexes)

    def sub_index_line(self, file: str | None = None) -> str:
        """Without a file, a line as long as any such line gets."""
        file = file or f"{self.topic_folder.folder}{SUB_INDEX}-999.md"
        return links.line(_MORE_LABEL, self.host.link(file), _MORE_HOOK)

    def overflow(self, planned_files: Sequence[PlannedFile], most: int) -> list[str]:
        """List files in sub-indexes, at most `most` of them new. Return the lines for those."""
        rest = list(planned_files)
        for file, size in self.topic_folder.indexes.items():
            if rest and file in self._loaded and (size < LINES_AN_INDEX or not most):
                fitting = LINES_AN_INDEX - size if most else len(rest)
                taken, rest = rest[:fitting], rest[fitting:]
                self.workspace.draft(file, Stage.FILE).append(self._listed(taken, file))
        if not rest or not most:
            return []
        size = max(LINES_AN_INDEX, -(-len(rest) // most))
        lines = []
        for start in range(0, len(rest), size):
            file = self._take(SUB_INDEX)
            listed = self._listed(rest[start : start + size], file)
            self.workspace.write(file, topic_files.index(file, _MORE_HOOK, [listed]).encode())
            lines.append(self.sub_index_line(file))
        return lines

    def _listed(self, planned_files: Sequence[PlannedFile], index: str) -> str:
        return "".join(self.line(planned, index) for planned in planned_files)
