"""Adding to an auto memory folder, so that all of it still loads."""

import re
from collections.abc import Iterator, Mapping, Sequence

from memport.contract.target import LEDGER, Destination, Edit, Room, Stored, Target, utf16_size
from memport.contract.workspace import Stage, Workspace
from memport.formats.claude_code import reader
from memport.formats.claude_code.index import EASY_LINES, MOST_LINES, MOST_UNITS, load_of
from memport.layouts.block import marked as block
from memport.layouts.folder.reader import IMPORTED, INDEX, Shelf
from memport.layouts.folder.writer import LINES_AN_INDEX, Bundle, Host, Shelver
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
        self.shelf = Shelf(self.work, "", reader.NAME)
        self.stored = self.shelf.read_all()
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
        if edit.twin and not self.stored and not self.work.head(INDEX).strip():
            self._copy(edit.twin, everything=True)
            return
        shelver = self._shelver(edit)
        unplaced = shelver.update()
        self._add(shelver, [*unplaced, *edit.add], self._hidden_by_a_new_index(edit.remove))
        if edit.twin and edit.add:
            self._copy(edit.twin, everything=False)

    def _copy(self, twin: Source, *, everything: bool) -> None:
        """Take a store's files as they are: all of them, or those that hold no entry."""
        folder = reader.folder_in(twin)
        for name in reader.files(twin):
            to = name.removeprefix(folder)
            is_wanted = everything or not name.lower().endswith(".md")
            is_free = not self.work.has(to) or (to == INDEX and everything)
            if is_wanted and is_free and to != LEDGER and twin.has(name):
                self.work.copy(twin, name, to, Stage.INDEX if to == INDEX else Stage.FILE)

    def _hidden_by_a_new_index(self, removed: Sequence[Stored]) -> list[Bundle]:
        """With no index, the client lists every file itself. With one, only what that lists."""
        if self.work.has(INDEX):
            return []
        return self._bundles_of(list(dict.fromkeys(one.file for one in self.stored)), removed)

    def _bundles_of(self, files: Sequence[str], removed: Sequence[Stored] = ()) -> list[Bundle]:
        gone = set(removed)
        first = {one.file: one.entry for one in reversed(self.stored) if one not in gone}
        return [Bundle([first[file]], file) for file in files if file in first]

    def _shelver(self, edit: Edit) -> Shelver:
        load = load_of(self.work)
        draft = self.work.draft(INDEX)
        text = self.work.text(INDEX) if self.work.has(INDEX) else ""
        block.refuse_unclosed(self.work, INDEX, text, markdown.blocks(frontmatter.split(text).body))
        room = Room(MOST_LINES - load.lines, MOST_UNITS - load.units, utf16_size, load.newline)
        room.take("\n" * load.blank_at_end)
        loaded = self.shelf.loaded_by(INDEX, load.cut)
        rule = self.project.head(_RULE) if self.project else ""
        loaded |= {file for file in self.shelf.indexes if self._absolute(file) in rule}
        return Shelver(self.shelf, self.work, edit, Host(INDEX, draft, room, str), loaded)

    def _absolute(self, file: str) -> str:
        return projects.with_tilde(self.destination.path / file)

    def _add(self, shelver: Shelver, entries: list[Entry], existing: list[Bundle]) -> None:
        bundles = shelver.bundles(entries)
        new = [bundle for bundle in bundles if not bundle.is_listed]
        is_listed = self._list(shelver, [*existing, *new])
        for bundle in bundles:
            if bundle.is_listed or is_listed:
                shelver.put(bundle)
        self.work.save_drafts()

    def _list(self, shelver: Shelver, bundles: list[Bundle]) -> bool:
        """Give each file a line: in the index while that stays short, then in sub-indexes."""
        room, spare = shelver.host.room, "\n" * (MOST_LINES - EASY_LINES)
        text = self.work.text(INDEX) if self.work.has(INDEX) else ""
        bundles = [bundle for bundle in bundles if shelver.line(bundle)]
        heading = _heading_for(text)
        lines = [shelver.line(bundle) for bundle in bundles[: EASY_LINES + 1]]
        sub_index = shelver.sub_index_line()
        needed = min(-(-len(bundles) // LINES_AN_INDEX), _MOST_SUB_INDEXES)
        direct = len(lines)
        while direct and not room.fits(
            spare, heading, *lines[:direct], sub_index * needed * (direct < len(bundles))
        ):
            direct -= 1
        added = [heading, *lines[:direct]] if direct else []
        room.take(*added)
        most = next(n for n in range(needed, -1, -1) if not n or room.fits(sub_index * n))
        if bundles[direct:] and not most and not shelver.has_sub_index():
            return self._list_in_rule(shelver, bundles)
        added += shelver.overflow(bundles[direct:], most)
        if added:
            self.work.draft(INDEX).append("".join(added))
        return True

    def _list_in_rule(self, shelver: Shelver, bundles: list[Bundle]) -> bool:
        if self.project is None:
            return False
        [line] = shelver.overflow(bundles, 1)
        [file] = links.targets(line)
        line = mentions.escape_everywhere(shelver.sub_index_line(self._absolute(file)))
        self.project.draft(_RULE).append(line if self.project.has(_RULE) else _RULE_TOP + line)
        self.project.write(claude.OVERFLOW_RULES + ".gitignore", b"*\n")
        self.project.save_drafts()
        return True

    def relist(self, old: Source | None, files: Mapping[str, str]) -> None:
        """List files that are there. `old` is a store that had them, by the names in `files`."""
        if old is None:
            unlisted = [
                name for name in self.shelf.unlisted if not name.startswith(CLAUDE_CODES_FOLDERS)
            ]
            self._add(self._shelver(Edit()), [], self._bundles_of(unlisted))
        elif old.has(INDEX) and self._only_lacks_lines_of(old):
            self.work.copy(old, INDEX, INDEX, Stage.INDEX)
        else:
            self._merge_index(reader.read_shelf(old), files)

    def _only_lacks_lines_of(self, old: Source) -> bool:
        if not self.work.has(INDEX):
            return not any(file for file in self.shelf.unlisted if not old.has(file))
        older = iter(old.data(INDEX).splitlines())
        is_part = all(line in older for line in self.work.data(INDEX).splitlines())
        is_all_listed = all(old.has(file) for file in self.shelf.unlisted)
        return is_part and is_all_listed and load_of(old).fullness <= 1

    def _merge_index(self, old: Shelf, files: Mapping[str, str]) -> None:
        as_it_was = {stored.file: stored.entry for stored in reversed(old.stored)}
        unlisted = set(self.shelf.unlisted)
        bundles = {
            bundle.file: bundle for bundle in self._hidden_by_a_new_index(())
        } | {
            to: Bundle([as_it_was[name]], to)
            for name, to in files.items()
            if name in as_it_was and to in unlisted and (name != to or name not in old.unlisted)
        }  # fmt: skip
        have = {stored.entry.id for stored in self.stored}
        facts = [one.entry for one in old.stored if one.file == INDEX and one.entry.id not in have]
        self._add(self._shelver(Edit()), facts, list(bundles.values()))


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
