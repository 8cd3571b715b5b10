"""Adding to an auto memory folder, so that all of it still loads."""

import re
from collections.abc import Mapping, Sequence

from memport.causes import Cause
from memport.contract import Destination, Edit, Located, Target
from memport.contract.changes import Stage
from memport.contract.workspace import Workspace
from memport.formats.claude_code import findings, reader
from memport.formats.claude_code.index import EASY_LINES, MOST_LINES, MOST_UNITS, load_of
from memport.layouts.block import markers
from memport.layouts.budget import Budget, utf16_size
from memport.layouts.folder import INDEX
from memport.layouts.folder.planning import PlannedFile
from memport.layouts.folder.reader import IMPORTED, TopicFolder
from memport.layouts.folder.topic_files import stem_of
from memport.layouts.folder.writer import LINES_AN_INDEX, IndexFile, TopicFolderWriter
from memport.machine import claude
from memport.machine.kept_from_git import private_notes
from memport.model import Entry
from memport.notices import Code, Notice
from memport.sources import Reader, Source
from memport.sources.ledgers import LEDGER_FOLDER, is_ledger_file
from memport.text import frontmatter, links, markdown, mentions
from memport.text.names import CLIENT_FOLDERS

_MOST_SUB_INDEXES = 20
_RULE = claude.OVERFLOW_RULE
_RULE_TOP = "# More auto memory\n\nMEMORY.md is full. Read these when they are relevant:\n\n"


class AutoMemory(Target):
    keeps_order = True

    no_room = (
        f"{INDEX} is full; shorten it to under {MOST_LINES} lines and {MOST_UNITS:,} characters"
    )

    def __init__(self, destination: Destination) -> None:
        self.destination, self.machine = destination, destination.machine
        self.workspace = Workspace(destination.path, destination.changes)
        self.topic_folder = TopicFolder(Reader(self.workspace.source), "", reader.NAME)
        self.located = self.topic_folder.read_all()
        self.project: Workspace | None = None
        if destination.project:
            self.project = Workspace(
                self.machine.git.project_root(destination.project), destination.changes
            )

    def is_public(self) -> bool:
        return self.machine.git.would_commit(self.destination.path / INDEX)

    def advice(self) -> list[Notice]:
        notices = []
        if load_of(self.workspace.source).fullness > 1:
            message = Cause.TOO_LONG.worded(
                "too long to load whole. `memport check` names the lines past the cut."
            )
            notices.append(Notice(Code.NOT_LOADED, message, self.workspace.path(INDEX)))
        if folder := self.destination.project:
            notices += findings.about_project(self.machine, folder, self.destination.path)
        return notices

    def needs_mending(self) -> bool:
        return bool(self.topic_folder.with_stale_captions())

    def render(self, edit: Edit) -> None:
        is_empty = not self.located and not self.workspace.source.head(INDEX).strip()
        if edit.whole_store and is_empty and not _needs_its_ledger(edit.whole_store):
            self._copy(edit.whole_store, everything=True)
            return
        writer = self._writer(edit)
        unplaced = writer.update()
        self._add(writer, [*unplaced, *edit.add], self._hidden_by_a_new_index(edit.remove))
        if edit.whole_store and edit.add:
            self._copy(edit.whole_store, everything=False)

    def _copy(self, store: Source, *, everything: bool) -> None:
        """Take a store's files as they are: all of them, or those that hold no entry."""
        folder = reader.folder_in(store)
        for name in reader.files(store):
            to = name.removeprefix(folder)
            is_wanted = everything or not name.lower().endswith(".md")
            is_free = not self.workspace.has(to) or (to == INDEX and everything)
            if is_wanted and is_free and not is_ledger_file(to) and store.has(name):
                self.workspace.copy(store, name, to, Stage.INDEX if to == INDEX else Stage.FILE)

    def _hidden_by_a_new_index(self, removed: Sequence[Located]) -> list[PlannedFile]:
        """With no index, the client lists every file itself. With one, only what that lists."""
        if self.workspace.has(INDEX):
            return []
        return self._planned_files_of(
            list(dict.fromkeys(one.file for one in self.located)), removed
        )

    def _planned_files_of(
        self, files: Sequence[str], removed: Sequence[Located] = ()
    ) -> list[PlannedFile]:
        gone = set(removed)
        first = {one.file: one.entry for one in reversed(self.located) if one not in gone}
        files = [file for file in files if file in first]
        if files and self.is_public():
            for file in private_notes(self.machine, self.destination.path, files):
                first[file] = Entry(file, title=stem_of(file))
        return [PlannedFile([first[file]], file) for file in files]

    def _writer(self, edit: Edit) -> TopicFolderWriter:
        load = load_of(self.workspace.source)
        draft = self.workspace.draft(INDEX)
        text = self.workspace.source.text(INDEX) if self.workspace.has(INDEX) else ""
        markers.refuse_unclosed(
            self.workspace.source, INDEX, text, markdown.blocks(frontmatter.split(text).body)
        )
        budget = Budget(MOST_LINES - load.lines, MOST_UNITS - load.units, utf16_size, load.newline)
        budget.take("\n" * load.blank_at_end)
        loaded = self.topic_folder.loaded_by(INDEX, load.cut)
        rule = self.project.source.head(_RULE) if self.project else ""
        loaded |= {file for file in self.topic_folder.indexes if self._absolute(file) in rule}
        return TopicFolderWriter(
            self.topic_folder, self.workspace, edit, IndexFile(INDEX, draft, budget, str), loaded
        )

    def _absolute(self, file: str) -> str:
        return self.machine.with_tilde(self.destination.path / file)

    def _add(
        self, writer: TopicFolderWriter, entries: list[Entry], existing: list[PlannedFile]
    ) -> None:
        planned_files = writer.planner.files_for(entries)
        new = [planned for planned in planned_files if not planned.is_listed]
        is_listed = self._list(writer, [*existing, *new])
        for planned in planned_files:
            if planned.is_listed or is_listed:
                writer.put(planned)
        writer.finish()
        self.workspace.save_drafts()

    def _list(self, writer: TopicFolderWriter, planned_files: list[PlannedFile]) -> bool:
        """Give each file a line: in the index while that stays short, then in sub-indexes."""
        budget, spare = writer.host.budget, "\n" * (MOST_LINES - EASY_LINES)
        text = self.workspace.source.text(INDEX) if self.workspace.has(INDEX) else ""
        planned_files = [planned for planned in planned_files if writer.line(planned)]
        heading = _heading_for(text)
        lines = [writer.line(planned) for planned in planned_files[: EASY_LINES + 1]]
        sub_index = writer.sub_index_line()
        needed = min(-(-len(planned_files) // LINES_AN_INDEX), _MOST_SUB_INDEXES)
        direct = len(lines)
        while direct and not budget.fits(
            spare, heading, *lines[:direct], sub_index * needed * (direct < len(planned_files))
        ):
            direct -= 1
        added = [heading, *lines[:direct]] if direct else []
        budget.take(*added)
        most = next(n for n in range(needed, -1, -1) if not n or budget.fits(sub_index * n))
        if planned_files[direct:] and not most and not writer.has_sub_index():
            return self._list_in_rule(writer, planned_files)
        added += writer.overflow(planned_files[direct:], most)
        if added:
            self.workspace.draft(INDEX).append("".join(added))
        return True

    def _list_in_rule(self, writer: TopicFolderWriter, planned_files: list[PlannedFile]) -> bool:
        if self.project is None:
            return False
        [line] = writer.overflow(planned_files, 1)
        [file] = links.targets(line)
        line = mentions.escape_everywhere(writer.sub_index_line(self._absolute(file)))
        self.project.draft(_RULE).append(line if self.project.has(_RULE) else _RULE_TOP + line)
        self.project.write(claude.OVERFLOW_RULES + ".gitignore", b"*\n", Stage.IGNORE)
        self.project.save_drafts()
        return True

    def list_unlisted(self) -> None:
        """Give each file that the index does not lead to a line there."""
        names = [name for name in self.topic_folder.unlisted if not name.startswith(CLIENT_FOLDERS)]
        self._add(self._writer(Edit()), [], self._planned_files_of(names))

    def list_restored(self, old: Source, files: Mapping[str, str]) -> None:
        """List the files that came back from a saved store, by their old and new names."""
        if old.has(INDEX) and self._only_lacks_lines_of(old):
            self.workspace.copy(old, INDEX, INDEX, Stage.INDEX)
        else:
            self._list_as_before(reader.read_folder(Reader(old)), files)

    def _only_lacks_lines_of(self, old: Source) -> bool:
        if not self.workspace.has(INDEX):
            return not any(file for file in self.topic_folder.unlisted if not old.has(file))
        older = iter(old.data(INDEX).splitlines())
        is_part = all(line in older for line in self.workspace.source.data(INDEX).splitlines())
        is_all_listed = all(old.has(file) for file in self.topic_folder.unlisted)
        return is_part and is_all_listed and load_of(old).fullness <= 1

    def _list_as_before(self, old: TopicFolder, files: Mapping[str, str]) -> None:
        as_it_was = {located.file: located.entry for located in reversed(old.located)}
        unlisted = set(self.topic_folder.unlisted)
        planned_files = {planned.file: planned for planned in self._hidden_by_a_new_index(())}
        planned_files |= {
            to: PlannedFile([as_it_was[name]], to)
            for name, to in files.items()
            if name in as_it_was and to in unlisted and (name != to or name not in old.unlisted)
        }
        self._add(self._writer(Edit()), [], list(planned_files.values()))


def _heading_for(index: str) -> str:
    """New lines must not seem to belong under the index's last heading, or to its last table."""
    headings = re.findall(r"(?m)^#{2,6} +(.*)", index)
    if headings and headings[-1].strip() != IMPORTED:
        return f"\n## {IMPORTED}\n\n"
    last = index.removesuffix("\n").rpartition("\n")[2]
    return "" if not last.strip() or last.lstrip().startswith(("- ", "* ")) else "\n"


def _needs_its_ledger(store: Source) -> bool:
    """Whether a plain copy of a store's files would be read in another way than the store is."""
    folder = reader.folder_in(store)
    if not store.children(folder + LEDGER_FOLDER):
        return False
    topic_folder = TopicFolder(Reader(store), folder, reader.NAME)
    topic_folder.read_all()
    return any(group.lost_header for group in topic_folder.groups.values())
