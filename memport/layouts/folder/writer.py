"""This module writes entries to a folder as topic files, and gives each file its index line."""

import posixpath
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import cache, cached_property
from typing import NamedTuple, Protocol

from memport.contract import Edit, Located
from memport.contract.changes import Stage
from memport.contract.workspace import Draft, Workspace
from memport.layouts.budget import Budget
from memport.layouts.folder import INDEX, captions, document, topic_files
from memport.layouts.folder.captions import Caption
from memport.layouts.folder.planning import PlannedFile, Planner
from memport.layouts.folder.reader import SUB_INDEX, Group, TopicFolder
from memport.layouts.relink import Relinker, link_from
from memport.model import Entry
from memport.text import frontmatter, links, markdown, mentions

LINES_AN_INDEX = 200


class Lines(Protocol):
    """The lines of an index, as far as the writer edits them."""

    def replace(self, start: int, end: int, text: str) -> str:
        """Replace some lines, and return their old text."""


class IndexFile(NamedTuple):
    """The file that a client loads, whose lines point to the topic files.

    Its name is empty for a folder that has no index.
    """

    name: str
    lines: Lines
    budget: Budget
    link: Callable[[str], str]  # How a line there spells a file's name.
    escape: Callable[[str], str] = str

    @classmethod
    def unlimited(cls, workspace: Workspace, name: str, folder: str) -> "IndexFile":
        """Return an index that has no size limit, since no client cuts it short."""
        draft = workspace.draft(name, Stage.FILE) if name else Draft(b"", Stage.FILE)
        budget = Budget(sys.maxsize, sys.maxsize, len, draft.newline)
        return cls(name, draft, budget, lambda file: file.removeprefix(folder))


class TopicFolderWriter:
    """Carries out an edit in a folder. Call `finish` once every file has been put."""

    def __init__(
        self,
        topic_folder: TopicFolder,
        workspace: Workspace,
        edit: Edit,
        host: IndexFile,
        loaded: Collection[str],
        reserved: Collection[str] = (),
        relinker: Relinker | None = None,
    ) -> None:
        """`loaded` are the files that the client is led to, and so may be added to.

        No new file gets one of the `reserved` names.
        """
        self.topic_folder, self.workspace = topic_folder, workspace
        self.edit, self.host = edit, host
        self._loaded, self.relinker = loaded, relinker or Relinker(workspace, edit)
        taken = [*reserved, host.name]
        self.planner = Planner(
            topic_folder, workspace, edit, self.relinker, loaded, taken, has_index=bool(host.name)
        )
        # The groups and sub-indexes that change, and what each group now holds.
        self._changed: dict[str, dict[object, Entry]] = {}
        self._old_lines = cache(lambda file: workspace.source.text(file).split("\n"))
        for group in topic_folder.with_stale_captions():
            self._contents(group)
        if host.name:
            self.relinker.redirect(INDEX, host.name)

    @cached_property
    def _copies_by_file(self) -> dict[str, dict[object, Entry]]:
        found: dict[str, dict[object, Entry]] = defaultdict(dict)
        for located, entry in self.edit.copies.items():
            found[located.file][located.start] = entry
        return found

    def update(self) -> list[Entry]:
        """Carry out the removals and replacements. Return those that need a new place."""
        for located in self.edit.remove:
            self.remove(located)
        return [new for old, new in self.edit.replace.items() if not self.replace(old, new)]

    def _contents(self, group: Group) -> dict[object, Entry]:
        """Return a group's entries, those that were there by their first line."""
        if group.file not in self._changed:
            entries: dict[object, Entry] = {one.start: one.entry for one in group.entries}
            self._changed[group.file] = entries | self._copies_by_file[group.file]
        return self._changed[group.file]

    def remove(self, located: Located) -> None:
        group = self.topic_folder.groups.get(located.file)
        if group:
            group.size -= 1
            del self._contents(group)[located.start]
        if located.end is None or (group and not group.size and not group.body):
            self._remove_file(located.file)
        elif group and group.body:
            group.body.pieces[located.start].text = ""
        else:
            self._edit_lines(located.file, located.start, located.end, "")

    def _remove_file(self, file: str) -> None:
        self.workspace.remove(file)
        self._changed.pop(file, None)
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
            placed = self.planner.placed(entry, located.file)
            if group and self._replace_in_group(group, located, placed):
                self._contents(group)[located.start] = entry
                return True
            if not group and self._replace_line(located, placed):
                return True
        elif self._replace_text(located, self.planner.placed(entry, located.file)):
            return True
        elif entry.is_note and self._repoint(PlannedFile([entry], located.file)):
            self.put(PlannedFile([entry], located.file))
            return True
        self.remove(located)
        return False

    def _replace_in_group(self, group: Group, located: Located, entry: Entry) -> bool:
        assert located.end is not None
        if group.body is None:
            is_in_place = not entry.is_note and group.key == topic_files.group_key(entry)
            return is_in_place and self._edit_lines(
                located.file, located.start, located.end, topic_files.fact(entry)
            )
        if not document.can_hold(entry) or group.key != topic_files.document_key(entry):
            return False
        old, new = group.body.pieces[located.start], group.body.piece_for(entry)
        is_in_place = (old.is_fact, old.path) == (new.is_fact, new.path)
        if is_in_place:
            old.text, old.is_item = new.text, new.is_item
        return is_in_place

    def _replace_line(self, located: Located, entry: Entry) -> bool:
        """Correct a fact that stands in an index, where it loads at every start."""
        old, text = located.entry, entry.text
        is_plain = "\n" not in old.text + text and not links.pointers(text, str)
        if not is_plain or entry.is_note or (entry.topic, entry.paths) != (old.topic, old.paths):
            return False
        line = self._old_lines(located.file)[located.start]
        marker, found, _ = line.rpartition(old.text)
        is_item = bool(found and marker.strip()) and not marker.lstrip().startswith("|")
        new = f"{marker}{text}\n"
        return (
            is_item
            and [block.text for block in markdown.blocks(new)] == [text]
            and self._edit_lines(located.file, located.start, located.start + 1, new)
        )

    def _replace_text(self, located: Located, entry: Entry) -> bool:
        """If only a note's text or kind is new, change only that, so that all other bytes stay."""
        old = located.entry
        is_personal = old.personal and old.kind != "profile"
        if entry != old.but(text=entry.text, kind=entry.kind, personal=is_personal):
            return False
        text = self.workspace.source.text(located.file)
        _, body, first_line = frontmatter.split(text)
        retyped = topic_files.retyped(text.split("\n")[:first_line], entry.kind)
        if not first_line or old.text not in body or not (retyped or entry.kind == old.kind):
            return False
        start = first_line + body.count("\n", 0, body.index(old.text))
        draft = self.workspace.draft(located.file, Stage.FILE)
        draft.replace(start, start + old.text.count("\n") + 1, markdown.trim(entry.text) + "\n")
        for number, line in retyped.items() if entry.kind != old.kind else ():
            draft.replace(number, number + 1, line)
        return True

    def _repoint(self, planned: PlannedFile) -> bool:
        """Rewrite a note's index line. Return False if the new line does not fit."""
        pointer = self.topic_folder.pointers.get(planned.file)
        if pointer is None or not pointer.alone:
            return True
        line = self.line(planned, pointer.host)
        return self._edit_lines(pointer.host, pointer.block.start, pointer.block.end, line)

    def _edit_lines(self, file: str, start: int, end: int, text: str) -> bool:
        if file != self.host.name:
            if file in self.topic_folder.indexes:
                self._changed.setdefault(file, {})
            self.workspace.draft(file, Stage.FILE).replace(start, end, text)
            return True
        old = self.host.lines.replace(start, end, text)
        if self.host.budget.swap(old, text):
            return True
        self.host.lines.replace(start, end, old)
        return False

    def put(self, planned: PlannedFile) -> None:
        first = planned.entries[0]
        if planned.is_listed:
            self._add_to(self.topic_folder.groups[planned.file], planned.entries)
        elif planned.is_note and (original := self.planner.original_of(first)):
            self.workspace.copy(original.source, original.name, planned.file)
        else:
            self.workspace.write(planned.file, self.planner.content_of(planned))

    def _add_to(self, group: Group, entries: Sequence[Entry]) -> None:
        self._contents(group).update((object(), entry) for entry in entries)
        placed = [self.planner.placed(entry, group.file) for entry in entries]
        if group.body is None:
            draft = self.workspace.draft(group.file, Stage.FILE)
            is_loose = any("\n\n" in last.entry.text for last in group.entries[-1:])
            draft.append(topic_files.list_of(placed), apart=is_loose)
            return
        for located, provenance in self.edit.provenances.items():
            if located.file == group.file:
                group.body.pieces[located.start].provenance = provenance
        group.body.add(placed)

    def finish(self) -> None:
        """Save the documents, and make each changed file's pointer say what is in it now."""
        while self._changed:  # A sub-index changes last, with the pointers that it holds.
            file = min(self._changed, key=self.topic_folder.indexes.__contains__)
            entries = list(self._changed.pop(file).values())
            group = self.topic_folder.groups.get(file)
            draft = self.workspace.draft(file, Stage.FILE)
            if group and group.body and not (body := str(group.body)):
                self._remove_file(file)
                continue
            if group and group.body:
                draft.replace(*group.body.span, body)
            if group:
                planned = PlannedFile(entries, file, is_document=bool(group.body))
                self._recaption(file, planned.caption if entries else Caption("Notes", ""))
                self._restore_header(group)
            elif posixpath.basename(file).startswith(SUB_INDEX):
                self._recaption(file, _caption_of_index(bytes(draft).decode(errors="replace")))

    def _restore_header(self, group: Group) -> None:
        """Add memport's fields to a header that has lost them, so the file outlasts its records."""
        if not group.lost_header:
            return
        text = self.workspace.source.text(group.file)
        draft, end = self.workspace.draft(group.file, Stage.FILE), frontmatter.split(text).body_line
        missing = ""
        for key, value in group.lost_header.items():
            line = frontmatter.lines({key: tuple(value) if isinstance(value, list) else value})
            if span := frontmatter.span_of(text, key):
                draft.replace(*span, line)
            else:
                missing += line
        if kind := topic_files.kind_of(group.lost_header, ""):
            for number, line in topic_files.retyped(text.split("\n")[:end], kind).items():
                draft.replace(number, number + 1, line)
        at, added = (end - 1, missing) if end else (0, f"---\n{missing}---\n\n")
        draft.replace(at, at + 1, added + draft.replace(at, at + 1, ""))

    def _recaption(self, file: str, caption: Caption) -> None:
        text, draft = self.workspace.source.text(file), self.workspace.draft(file, Stage.FILE)
        for key, line in self.topic_folder.style.caption_lines(file, caption).items():
            if span := frontmatter.span_of(text, key):
                draft.replace(*span, line)
        if not frontmatter.span_of(text, "description"):  # A hook of its own would be a memory.
            caption = caption._replace(hook="")
        pointer = self.topic_folder.pointers.get(file)
        if pointer and pointer.alone:
            # Even with no room for the new words, the old ones must go.
            for one in (caption, caption._replace(hook="")):
                line = self._line(one, file, pointer.host)
                if self._edit_lines(pointer.host, pointer.block.start, pointer.block.end, line):
                    return

    def line(self, planned: PlannedFile, index: str | None = None) -> str:
        """Return a file's line, by default for the host. It is empty if it is there already."""
        index, first, caption = index or self.host.name, planned.entries[0], planned.caption
        group = self.topic_folder.groups.get(planned.file)
        if group and (first.document or not first.is_note):  # It is there, and is being listed.
            caption = caption._replace(hook=str(group.description or ""))
        elif planned.is_note and not self.planner.original_of(first):
            caption = caption._replace(hook=self.relinker.respelled(caption.hook, first, index))
        line = self._line(caption, planned.file, index)
        is_there = (index, mentions.unescape_everywhere(line[2:-1])) in self.topic_folder.dangling
        return "" if is_there else line

    def _line(self, caption: Caption, file: str, index: str) -> str:
        if index == self.host.name:
            return self.host.escape(links.line(caption.label, self.host.link(file), caption.hook))
        return links.line(caption.label, link_from(index, file), caption.hook)

    def has_sub_index(self) -> bool:
        return any(file in self._loaded for file in self.topic_folder.indexes)

    def sub_index_line(self, file: str | None = None, lines: str = "") -> str:
        """Return the line for a sub-index that has these lines. With no file, it is the longest."""
        caption = _caption_of_index(lines) if file else captions.LONGEST_OF_INDEX
        file = file or f"{self.topic_folder.folder}{SUB_INDEX}-999.md"
        return self._line(caption, file, self.host.name)

    def overflow(self, planned_files: Sequence[PlannedFile], most: int) -> list[str]:
        """List files in sub-indexes, at most `most` of them new. Return the lines for those."""
        rest = list(planned_files)
        for file, size in self.topic_folder.indexes.items():
            if rest and file in self._loaded and (size < LINES_AN_INDEX or not most):
                fitting = LINES_AN_INDEX - size if most else len(rest)
                taken, rest = rest[:fitting], rest[fitting:]
                self.workspace.draft(file, Stage.FILE).append(self._listed(taken, file))
                self._changed.setdefault(file, {})
        if not rest or not most:
            return []
        size = max(LINES_AN_INDEX, -(-len(rest) // most))
        lines = []
        for start in range(0, len(rest), size):
            file = self.planner.take_name(SUB_INDEX)
            listed = self._listed(rest[start : start + size], file)
            content = topic_files.index(file, _caption_of_index(listed), listed)
            self.workspace.write(file, content.encode())
            lines.append(self.sub_index_line(file, listed))
        return lines

    def _listed(self, planned_files: Sequence[PlannedFile], index: str) -> str:
        return "".join(self.line(planned, index) for planned in planned_files)


def _caption_of_index(text: str) -> Caption:
    lines = (line[2:] for line in text.split("\n") if line.startswith("- ["))
    return captions.of_index(
        link.label or "" for line in lines for link in links.pointers(line, str)
    )
