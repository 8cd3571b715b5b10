"""Adding to an auto memory folder, so that all of it still loads."""

import re
from collections.abc import Iterator, Mapping, Sequence

from memport.contract.target import LEDGER, Budget, Destination, Edit, Located, Target, utf16_size
from memport.contract.workspace import Stage, Workspace
from memport.formats.claude_code import reader
from memport.formats.claude_code.index import EASY_LINES, MOST_LINES, MOST_UNITS, load_of
from memport.layouts.block import marked as block
from memport.layouts.folder.reader import IMPORTED, INDEX, TopicFolder
from memport.layouts.folder.writer import LINES_AN_INDEX, IndexFile, PlannedFile, TopicFolderWriter
from memport.machine import claude, git, projects
from memport.model import Entry, Notice
from memport.sources import Source
from memport.text import frontmatter, links, markdown, mentions
from memport.text.names import CLAUDE_CODES_FOLDERS

_MOST_SUB_INDEXES = 20
_RULE = claude.OVERFLOW_RULE
_RULE_TOP = "# More auto memory\n\nMEMORY.md is full. Read these when they are relevant:\n\n"


class AutoMemory(Target):
    no_room = (
        f"{INDEX} is full; shorten it to under {MOST_LINES} lines and {MOST_UNITS:,} characters"
    )

    def __init__(self, destination: Destination) -> None:
        self.destination = destination
        self.work = Workspace(destination.path, destination.changes)
        self.topic_folder = TopicFolder(self.work, "", reader.NAME)
        self.stored = self.topic_folder.read_all()
        self.project: Workspace | None = None
        if destination.project:
            self.project = Workspace(git.project_root(destination.project), destination.changes)

    def is_public(self) -> bool:
        path = self.destination.path
        return not path.is_relative_to(claude.config_folder()) and git.would_commit(path / INDEX)

    def advice(self) -> list[Notice]:
        notices = []
        if load_of(self.work).fullness > 1:
            message = "too long to load whole. `memport check` names the lines past the cut."
            notices.append(Notice("not-loaded", message, self.work.path(INDEX)))
        return notices + list(_about_project(self.destination))

    def render(self, edit: Edit) -> None:
        if edit.copy_from and not self.stored and not self.work.head(INDEX).strip():
            self._copy(edit.copy_from, everything=True)
            return
        writer = self._writer(edit)
        unplaced = writer.update()
        self._add(writer, [*unplaced, *edit.add], self._hidden_by_a_new_index(edit.remove))
        if edit.copy_from and edit.add:
            self._copy(edit.copy_from, everything=False)

    def _copy(self, copy_from: Source, *, everything: bool) -> None:
        """Take a store's files as they are: all of them, or those that hold no entry."""
        folder = reader.folder_in(copy_from)
        for name in reader.files(copy_from):
            to = name.removeprefix(folder)
            is_wanted = everything or not name.lower().endswith(".md")
            is_free = not self.work.has(to) or (to == INDEX and everything)
            if is_wanted and is_free and to != LEDGER and copy_from.has(name):
                self.work.copy(copy_from, name, to, Stage.INDEX if to == INDEX else Stage.FILE)

    def _hidden_by_a_new_index(self, removed: Sequence[Located]) -> list[PlannedFile]:
        """With no index, the client lists every file itself. With one, only what that lists."""
        if self.work.has(INDEX):
            return []
        return self._planned_files_of(list(dict.fromkeys(one.file for one in self.stored)), removed)

    def _planned_files_of(
        self, files: Sequence[str], removed: Sequence[Located] = ()
    ) -> list[PlannedFile]:
        gone = set(removed)
        first = {one.file: one.entry for one in reversed(self.stored) if one not in gone}
        return [PlannedFile([first[file]], file) for file in files if file in first]

    def _writer(self, edit: Edit) -> TopicFolderWriter:
        load = load_of(self.work)
        draft = self.work.draft(INDEX)
        text = self.work.text(INDEX) if self.work.has(INDEX) else ""
        block.refuse_unclosed(self.work, INDEX, text, markdown.blocks(frontmatter.split(text).body))
        room = Budget(MOST_LINES - load.lines, MOST_UNITS - load.units, utf16_size, load.newline)
        room.take("\n" * load.blank_at_end)
        loaded = self.topic_folder.loaded_by(INDEX, load.cut)
        rule = self.project.head(_RULE) if self.project else ""
        loaded |= {file for file in self.topic_folder.indexes if self._absolute(file) in rule}
        return TopicFolderWriter(
            self.topic_folder, self.work, edit, IndexFile(INDEX, draft, room, str), loaded
        )

    def _absolute(self, file: str) -> str:
        return projects.with_tilde(self.destination.path / file)

    def _add(
        self, writer: TopicFolderWriter, entries: list[Entry], existing: list[PlannedFile]
    ) -> None:
        planned_files = writer.planned_files(entries)
        new = [planned for planned in planned_files if not planned.is_listed]
        is_listed = self._list(writer, [*existing, *new])
        for planned in planned_files:
            if planned.is_listed or is_listed:
                writer.put(planned)
        self.work.save_drafts()

    def _list(self, writer: TopicFolderWriter, planned_files: list[PlannedFile]) -> bool:
        """Give each file a line: in the index while that stays short, then in sub-indexes."""
        room, spare = writer.host.room, "\n" * (MOST_LINES - EASY_LINES)
        text = self.work.text(INDEX) if self.work.has(INDEX) else ""
        planned_files = [planned for planned in planned_files if writer.line(planned)]
        heading = _heading_for(text)
        lines = [writer.line(planned) for planned in planned_files[: EASY_LINES + 1]]
        sub_index = writer.sub_index_line()
        needed = min(-(-len(planned_files) // LINES_AN_INDEX), _MOST_SUB_INDEXES)
        direct = len(lines)
        while direct and not room.fits(
            spare, heading, *lines[:direct], sub_index * needed * (direct < len(planned_files))
        ):
            direct -= 1
        added = [heading, *lines[:direct]] if direct else []
        room.take(*added)
        most = next(n for n in range(needed, -1, -1) if not n or room.fits(sub_index * n))
        if planned_files[direct:] and not most and not writer.has_sub_index():
            return self._list_in_rule(writer, planned_files)
        added += writer.overflow(planned_files[direct:], most)
        if added:
            self.work.draft(INDEX).append("".join(added))
        return True

    def _list_in_rule(self, writer: TopicFolderWriter, planned_files: list[PlannedFile]) -> bool:
        if self.project is None:
            return False
        [line] = writer.overflow(planned_files, 1)
        [file] = links.targets(line)
        line = mentions.escape_everywhere(writer.sub_index_line(self._absolute(file)))
        self.project.draft(_RULE).append(line if self.project.has(_RULE) else _RULE_TOP + line)
        self.project.write(claude.OVERFLOW_RULES + ".gitignore", b"*\n")
        self.project.save_drafts()
        return True

    def relist(self, old: Source | None, files: Mapping[str, str]) -> None:
        """List files that are there. `old` is a store that had them, by the names in `files`."""
        if old is None:
            unlisted = [
                name
                for name in self.topic_folder.unlisted
                if not name.startswith(CLAUDE_CODES_FOLDERS)
            ]
            self._add(self._writer(Edit()), [], self._planned_files_of(unlisted))
        elif old.has(INDEX) and self._only_lacks_lines_of(old):
            self.work.copy(old, INDEX, INDEX, Stage.INDEX)
        else:
            self._merge_index(reader.read_folder(old), files)

    def _only_lacks_lines_of(self, old: Source) -> bool:
        if not self.work.has(INDEX):
            return not any(file for file in self.topic_folder.unlisted if not old.has(file))
        older = iter(old.data(INDEX).splitlines())
        is_part = all(line in older for line in self.work.data(INDEX).splitlines())
        is_all_listed = all(old.has(file) for file in self.topic_folder.unlisted)
        return is_part and is_all_listed and load_of(old).fullness <= 1

    def _merge_index(self, old: TopicFolder, files: Mapping[str, str]) -> None:
        as_it_was = {stored.file: stored.entry for stored in reversed(old.stored)}
        unlisted = set(self.topic_folder.unlisted)
        planned_files = {
            planned.file: planned for planned in self._hidden_by_a_new_index(())
        } | {
            to: PlannedFile([as_it_was[name]], to)
            for name, to in files.items()
            if name in as_it_was and to in unlisted and (name != to or name not in old.unlisted)
        }  # fmt: skip
        have = {stored.entry.id for stored in self.stored}
        facts = [one.entry for one in old.stored if one.file == INDEX and one.entry.id not in have]
        self._add(self._writer(Edit()), facts, list(planned_files.values()))


def _about_project(destination: Destination) -> Iterator[Notice]:
    folder = destination.project
    if folder is None:
        return
    if claude.is_memory_off(folder):
        yield Notice(
            "not-loaded", "auto memory is switched off in Claude Code. Switch it on with /memory."
        )
    root = git.main_checkout(folder)
    if destination.path != claude.default_memory_folder(root):
        if claude.user_setting("autoMemoryDirectory") == claude.setting(
            "autoMemoryDirectory", folder
        ):
            yield Notice("shared", "your autoMemoryDirectory gives every project this one store")
    elif others := [path for path in claude.with_same_name(root) if path != str(root)]:
        yield Notice("shared", f"Claude Code gives {others[0]} this store too. Rename one of them.")
    own = claude.default_memory_folder(git.project_root(folder))
    if own != claude.default_memory_folder(root) and any(own.glob("*.md")):
        message = "an older store of this worktree, no longer loaded. Convert it to take it along."
        yield Notice("not-read", message, str(own))


def _heading_for(index: str) -> str:
    """New lines must not seem to belong under the index's last heading, or to its last table."""
    headings = re.findall(r"(?m)^#{2,6} +(.*)", index)
    if headings and headings[-1].strip() != IMPORTED:
        return f"\n## {IMPORTED}\n\n"
    last = index.removesuffix("\n").rpartition("\n")[2]
    return "" if not last.strip() or last.lstrip().startswith(("- ", "* ")) else "\n"
