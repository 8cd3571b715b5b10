"""Adding memport's block to an instruction file, and to rules for what is limited to some paths."""

import os
import posixpath
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from memport.contract import Access, Destination, Edit, LedgerPlace, Located, Stage, Target
from memport.contract.workspace import Workspace
from memport.formats.instructions import loading
from memport.formats.instructions.dialect import Dialect
from memport.layouts.block.inliner import Inliner
from memport.layouts.block.reader import (
    OWN_RULE,
    PRIVATE_FOLDER,
    Document,
    FileContext,
    InstructionReader,
)
from memport.layouts.block.writer import BlockWriter
from memport.layouts.relink import Relinker
from memport.machine import Machine
from memport.model import Entry
from memport.notices import Code, Notice
from memport.patterns import pattern
from memport.sources import Reader
from memport.sources.reader import is_searched
from memport.sources.tree import is_outside, is_safe_name
from memport.text import bullets, conditions, frontmatter, links, markdown, mentions, names

_BLOCK_BYTES = 30 * 1024
_LEFT_FOR_PEOPLE = 2 * 1024
_LONGEST_TITLE = 20
_CLAUDE_SKIPS_FROM = 4 * 2**20
RULE_STEM = "memport"
_WHOLE_RULES = ""  # This stands for all the rules that each hold one entry with a condition.
# Globs that every client's frontmatter can hold. Any others are given in words.
_PLAIN_GLOB = pattern(r"(?!\*\*$|\./)(?!.*---)(?:[\w*?./!@+()\[\] -]|\{[\w*.,/-]+\})+(?<![ \]])")


class InstructionFile(Target):
    """One instruction file, with its side files and the rules that memport has put beside it."""

    keeps_order = True

    def __init__(self, dialect: Dialect, destination: Destination) -> None:
        self.dialect, self.machine = dialect, destination.machine
        folder, host = _split(dialect, destination.path, self.machine)
        self.workspace = Workspace(folder, destination.changes, private=False)
        self.source = dialect.at_its_level(self.workspace.source, self.machine)
        self.workspace.private = self.source.user_level
        self.files = dialect.files_of(self.source)
        # The client loads the folder's other files together with a host of the usual name.
        self.is_standard = host in (self.files.host, *self.files.others)
        self.host = (
            dialect.host_instead_of(host, self.source, self.machine) if self.is_standard else host
        )
        self.real_name = os.path.basename(self.workspace.real(self.host))
        self.is_ignored = not self.source.user_level and self._git_ignores(self.host)
        self.side_folder = self.files.side + (PRIVATE_FOLDER if self.is_ignored else "")
        self.ledger = self._ledger_place()
        self.no_room = f"{self.host} has no room left; shorten it, or move sections to linked files"
        self._read()

    def _ledger_place(self) -> LedgerPlace:
        """A ledger stays where it is when git starts or stops ignoring its file."""
        folders = (self.side_folder, self.files.side, self.files.side + PRIVATE_FOLDER)
        places = [LedgerPlace(folder, self.real_name) for folder in folders]
        return next((place for place in places if place.files(self.source)), places[0])

    def _git_ignores(self, name: str) -> bool:
        machine, path = self.machine, Path(self.workspace.real(name))
        # A home's repository ignores most projects, which says nothing of what they will share.
        if machine.may_be_project(path.parent) and not machine.project_checkout(path.parent):
            return False
        return bool(machine.git.ignored([path]))

    def _read(self) -> None:
        reader, syntax = Reader(self.source), self.dialect.syntax(self.source.user_level)
        self.documents = InstructionReader(reader, syntax, self.machine)
        if self.source.has(self.host):
            self.source.data(self.host)  # An unreadable host is an error, not a notice.
            self.documents.read(self.host, FileContext(self.side_folder))
        if self.is_standard:
            for name, context in self.dialect.loaded_files(reader, self.machine):
                if self.is_ignored or not context.personal:
                    self.documents.read(name, context)
        self.located = [*self.documents.located, *self.documents.lines]
        self.block_files = self.documents.block_files
        if fault := self._document(self.host).fault:
            raise fault

    def _document(self, name: str) -> Document:
        known = self.documents.read_so_far.get(name)
        return known or self.documents.blank(name, self._folder_of(name) + self.side_folder)

    def _folder_of(self, name: str) -> str:
        """Return the subfolder that a file is the nested instruction file of, if it is one."""
        folder, _, base = name.rpartition("/")
        is_nested = self.files.is_nested and base == self.files.host and name != self.host
        return f"{folder}/" if is_nested and folder else ""

    def is_public(self) -> bool:
        """A project's file is meant for its team, even before `git init`."""
        if self.source.user_level:
            return self.machine.git.would_commit(Path(self.workspace.path(self.host)))
        return not self.is_ignored

    def has_any_output(self) -> bool:
        documents = self.documents.read_so_far.values()
        return bool(self.documents.own_rules) or any(one.block.span for one in documents)

    def advice(self) -> list[Notice]:
        notices = list(self.dialect.advice(self.host, self.source, self.machine))
        has_side_files = bool(self._document(self.host).topic_folder.pointers)
        if has_side_files and self.is_public() and self._git_ignores(self.side_folder + "any.md"):
            message = (
                "git ignores the side files, so teammates will not get them. Stop ignoring it."
            )
            notices.append(Notice(Code.IGNORED, message, self.side_folder))
        return notices

    def needs_mending(self) -> bool:
        return any(map(_needs_mending, self.documents.read_so_far.values()))

    def _with_mending(self, edit: Edit, relinker: Relinker) -> Edit:
        """Write again the older copies whose `@` is in code, so that they move to side files."""
        leaving = {*edit.remove, *edit.replace}
        risky = {
            located: relinker.lifted(located, edit.movable.get(located, located.entry))
            for document in self.documents.read_so_far.values()
            for located in document.block.located
            if located in edit.untouched and located not in leaving
            if mentions.may_import(mentions.escape(located.entry.text))
        }
        return replace(edit, replace={**edit.replace, **risky})

    def render(self, edit: Edit) -> None:
        relinker = Relinker(self.workspace, edit)
        edit = self._with_mending(edit, relinker)
        prose = {old: new for old, new in edit.replace.items() if old.access is Access.ON_REQUEST}
        for located, entry in prose.items():
            self._replace_prose(located, relinker.placed(entry, located.file))
        edit = replace(
            edit, replace={old: new for old, new in edit.replace.items() if old not in prose}
        )
        owner = {
            located: name
            for name, document in self.documents.read_so_far.items()
            for located in (*document.block.located, *document.topic_folder.located)
        }
        shares = edit.split(lambda located: owner.get(located, _WHOLE_RULES), self._file_for)
        if share := shares.pop(_WHOLE_RULES, None):
            self._write_whole_rules(share, relinker)
        for name, document in self.documents.read_so_far.items():
            if _needs_mending(document) and not is_outside(name):
                shares.setdefault(name, replace(edit, add=(), replace={}, remove=()))
        for_host = sum(len(entry.text.encode()) for entry in shares.get(self.host, Edit()).add)
        # The files in subfolders go first, so that the host knows how much room they leave it.
        for name in sorted(shares, key=lambda name: not self._folder_of(name)):
            self._write_block(name, shares[name], relinker, for_host)
        self.workspace.save_drafts()
        if self.is_ignored:
            self.workspace.write(self.side_folder + ".gitignore", b"*\n", Stage.IGNORE)

    def _write_block(self, name: str, edit: Edit, relinker: Relinker, for_host: int) -> None:
        """`for_host` is how many bytes of text the same edit adds to the host."""
        header = self._header(name, edit.add)
        edit = replace(
            edit,
            add=[self._for(name, entry) for entry in edit.add],
            replace={old: self._for(name, new) for old, new in edit.replace.items()},
        )
        reserved, document = self._claimed_by_others(name), self._document(name)
        size = self._block_size(document, for_host)
        block = document.block
        if self._folder_of(name) and not block.pointers:
            block.pointers_start = self._link(self._folder_of(name))

        def link(file: str) -> str:
            return self._link(file).removeprefix(block.pointers_start)

        inliner = Inliner(block, self.workspace, size, relinker)
        BlockWriter(inliner, document.topic_folder, self.workspace, edit, link, reserved).place()
        if name != self.host and block.span and block.is_empty() and self._is_only_a_title(name):
            self.workspace.remove(name)
            return
        inliner.save(header)
        if self._folder_of(name) and (content := bytes(inliner.draft)):
            self.workspace.write(name, content, Stage.INDEX)

    def _is_only_a_title(self, name: str) -> bool:
        """Whether a file has nothing beside its block but what memport started it with."""
        span, lines = self._document(name).block.span or (0, 0), self.source.text(name).split("\n")
        rest = frontmatter.split("\n".join([*lines[: span[0]], *lines[span[1] :]])).body
        return rest.strip() == self._title_of(name).strip()

    def _title_of(self, name: str) -> str:
        """Return a title for a new file that is not read as a memory."""
        base = posixpath.basename(name)
        return f"# {base if base[0].isupper() and base == self.files.host else 'Instructions'}\n\n"

    def _conditional_header(self, entry: Entry) -> str | None:
        """A rule has paths or a mode, so an entry with both keeps its condition in a pointer."""
        condition = None if entry.paths else conditions.of(entry)
        return self.dialect.conditional_header(condition) if condition else None

    def _write_whole_rules(self, edit: Edit, relinker: Relinker) -> None:
        """Give each entry that has a condition a rule of its own, in the same mode."""
        assert self.dialect.rules
        for located in edit.remove:
            self.workspace.remove(located.file)
        files = [(old.file, new) for old, new in edit.replace.items()]
        for entry in edit.add:
            stem = f"{self.files.rules}{names.slug(entry.title or '', 'rule')}"
            files.append((self._rule_names.take(stem, self.dialect.rules.suffix), entry))
        for name, entry in files:
            header = f"---\n{self._conditional_header(entry)}---\n\n"
            text = markdown.trim(relinker.placed(entry, name).text)
            self.workspace.write(name, f"{header}{OWN_RULE}\n\n{text}\n".encode())

    def _replace_prose(self, located: Located, entry: Entry) -> None:
        """Put a new text in place of a person's own, which they have asked for with --prefer."""
        if located.end is None or (
            mentions.may_import(entry.text) and not mentions.may_import(located.entry.text)
        ):
            return
        old_lines = self.source.text(located.file).split("\n")[located.start : located.end]
        is_item = (
            not located.entry.is_note and markdown.blocks("\n".join(old_lines))[0].kind == "item"
        )
        text = bullets.item(entry.text) if is_item else markdown.trim(entry.text) + "\n"
        self.workspace.draft(located.file).replace(located.start, located.end, text)

    def _claimed_by_others(self, name: str) -> set[str]:
        """A new side file must not be adopted by a dangling link in a file with other paths."""
        others = (one for other, one in self.documents.read_so_far.items() if other != name)
        linked = (
            link
            for one in others
            for _, line in one.topic_folder.dangling
            for link in links.targets(line)
        )
        return {link.removeprefix(self._link_start) for link in linked}

    @cached_property
    def _rule_files(self) -> dict[tuple[str, ...], str]:
        """memport's own rules, by their paths."""
        return {
            document.paths: name
            for name, document in self.documents.read_so_far.items()
            if name.startswith(f"{self.files.rules}{RULE_STEM}-")
            and document.block.span
            and not document.fault
        }

    @cached_property
    def _rule_names(self) -> names.Names:
        return names.Names([*Reader(self.source).names(self.files.rules or ""), self.host])

    def _file_for(self, entry: Entry) -> str:
        rules, paths = self.dialect.rules, self.dialect.rule_paths(entry.paths)
        # A rules file beside an ignored host would be picked up by git.
        if not self.is_standard or self.is_ignored:
            return self.host
        if self._conditional_header(entry):
            return _WHOLE_RULES
        if not (paths and rules):
            return self._nested_file_for(entry) or self.host
        if not all(map(_PLAIN_GLOB.fullmatch, paths)):
            return self.host
        if paths not in self._rule_files:
            stem = f"{self.files.rules}{RULE_STEM}-{names.slug(' '.join(paths), 'paths')}"
            self._rule_files[paths] = self._rule_names.take(stem, rules.suffix)
        return self._rule_files[paths]

    def _nested_file_for(self, entry: Entry) -> str | None:
        """What stood in a subfolder's own instruction file goes to the one for this client."""
        folder = posixpath.dirname(entry.document or "")
        if not (self.files.is_nested and folder and entry.paths == (f"{folder}/**",)):
            return None
        name = f"{folder}/{self.files.host}"
        is_usable = is_searched(name) and is_safe_name(name) and self.source.children(f"{folder}/")
        return name if is_usable and not self._document(name).fault else None

    def _for(self, name: str, entry: Entry) -> Entry:
        """A rule's frontmatter or a nested file's place holds its paths, so they need no words."""
        return entry if name == self.host else entry.but(paths=())

    def _header(self, name: str, entries: Sequence[Entry]) -> str:
        title = self._title_of(name)
        is_rule = name != self.host or (self.files.host_is_rule and name not in self.files.others)
        if not (self.dialect.rules and is_rule and entries) or self._folder_of(name):
            return title
        paths = () if name == self.host else self.dialect.rule_paths(entries[0].paths)
        fields = self.dialect.rule_header(paths)
        return f"---\n{fields}---\n\n{title}"

    def _block_size(self, document: Document, for_host: int) -> int:
        name, span = document.block.name, document.block.span or (0, 0)
        lines = self.source.data(name).splitlines(keepends=True) if self.workspace.has(name) else []
        rest = sum(map(len, lines[: span[0]] + lines[span[1] :])) or _LONGEST_TITLE
        size = min(_BLOCK_BYTES, _CLAUDE_SKIPS_FROM - rest - 4)
        if "AGENTS.md" not in (self.files.host, self.real_name) or self.source.user_level:
            return size
        if folder := self._folder_of(name).rstrip("/"):
            left = loading.bytes_left_below(self.source, folder, self.machine) - _LEFT_FOR_PEOPLE
            return min(size, left - min(2 * for_host, left // 2) - rest - 4)
        if name == self.host:
            left = loading.bytes_left(self.source, self.machine)
            return min(size, left - _LEFT_FOR_PEOPLE - rest - 4)
        return size

    @cached_property
    def _link_start(self) -> str:
        folder = Path(self.workspace.path("")).resolve()
        if self.source.user_level:
            return self.dialect.user_link_start(Path(self.workspace.path("")), self.machine)
        if checkout := self.machine.project_checkout(folder):
            return "".join(f"{part}/" for part in folder.relative_to(checkout).parts)
        return (
            self.dialect.folder_in_project
            if f"{folder.as_posix()}/".endswith(f"/{self.dialect.folder_in_project}")
            else ""
        )

    def _link(self, file: str) -> str:
        return self._link_start + file


def _needs_mending(document: Document) -> bool:
    return bool(document.block.risky_lines() or document.topic_folder.with_stale_captions())


def _split(dialect: Dialect, path: Path, machine: Machine) -> tuple[Path, str]:
    """The folder that the dialect's names are relative to, and the host's name there."""
    files, user_folder = dialect.project_files, dialect.user_folder(machine)
    if user_folder and path == dialect.user_host(machine):
        return user_folder, path.relative_to(user_folder).as_posix()
    if os.path.isdir(path) or (files.host_is_rule and not path.name.endswith((".mdc", ".md"))):
        is_project = dialect.folder_in_project and os.path.exists(path / ".git")
        return path / dialect.folder_in_project if is_project else path, files.host
    is_users = path.parent == user_folder
    if f".claude/{path.name}" in files.others and path.parent.name == ".claude" and not is_users:
        return path.parent.parent, f".claude/{path.name}"
    return path.parent, path.name
