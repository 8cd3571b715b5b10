"""Adding memport's block to an instruction file, and to rules for what is limited to some paths."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from memport.contract import Access, Destination, Edit, LedgerPlace, Located, Stage, Target
from memport.contract.workspace import Workspace
from memport.formats.instructions import loading
from memport.formats.instructions.dialect import Dialect
from memport.layouts.block.reader import PRIVATE_FOLDER, Document, FileContext, InstructionReader
from memport.layouts.block.writer import Inliner, Layout
from memport.machine import Machine
from memport.model import Entry
from memport.notices import Code, Notice
from memport.patterns import pattern
from memport.sources import Reader
from memport.text import bullets, links, markdown, mentions, names

_BLOCK_BYTES = 30 * 1024
_LEFT_FOR_PEOPLE = 2 * 1024
_CLAUDE_SKIPS_FROM = 4 * 2**20
RULE_STEM = "memport"
# Globs that every client's frontmatter can hold. Any others are given in words.
_PLAIN_GLOB = pattern(r"(?!\*\*$|\./)(?!.*---)(?:[\w*?./!@+()\[\] -]|\{[\w*.,/-]+\})+(?<![ \]])")


class InstructionFile(Target):
    """One instruction file, with its side files and the rules that memport has put beside it."""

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
        return bool(self.machine.git.ignored([Path(self.workspace.path(name))]))

    def _read(self) -> None:
        reader, syntax = Reader(self.source), self.dialect.syntax(self.source.user_level)
        self.documents = InstructionReader(reader, syntax, self.machine)
        if self.source.has(self.host):
            self.source.data(self.host)  # An unreadable host is an error, not a notice.
            self.documents.read(self.host, FileContext(self.side_folder))
        if self.is_standard:
            for name, context in self.dialect.loaded_files(reader):
                if self.is_ignored or not context.personal:
                    self.documents.read(name, context)
        self.located = [*self.documents.located, *self.documents.lines]
        if fault := self._document(self.host).fault:
            raise fault

    def _document(self, name: str) -> Document:
        known = self.documents.read_so_far.get(name)
        return known or self.documents.blank(name, self.side_folder)

    def is_public(self) -> bool:
        """A project's file is meant for its team, even before `git init`."""
        if self.source.user_level:
            return self.machine.git.would_commit(Path(self.workspace.path(self.host)))
        return not self.is_ignored

    def has_any_output(self) -> bool:
        return any(document.block.span for document in self.documents.read_so_far.values())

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
        return any(document.block.risky_lines() for document in self.documents.read_so_far.values())

    def _with_mending(self, edit: Edit) -> Edit:
        """Write again the older copies whose `@` is in code, so that they move to side files."""
        leaving = {*edit.remove, *edit.replace}
        risky = {
            located: edit.movable.get(located, located.entry)
            for document in self.documents.read_so_far.values()
            for located in document.block.located
            if located in edit.untouched and located not in leaving
            if mentions.may_import(mentions.escape(located.entry.text))
        }
        return replace(edit, replace={**edit.replace, **risky})

    def render(self, edit: Edit) -> None:
        edit = self._with_mending(edit)
        prose = {old: new for old, new in edit.replace.items() if old.access is Access.ON_REQUEST}
        for located, entry in prose.items():
            self._replace_prose(located, entry)
        edit = replace(
            edit, replace={old: new for old, new in edit.replace.items() if old not in prose}
        )
        owner = {
            located: name
            for name, document in self.documents.read_so_far.items()
            for located in (*document.block.located, *document.topic_folder.located)
        }
        shares = edit.split(lambda located: owner[located], self._file_for)
        for name, document in self.documents.read_so_far.items():
            if document.block.risky_lines() and not name.startswith("../"):
                shares.setdefault(name, Edit())
        for name, share in shares.items():
            header = self._header(name, share.add)
            share = replace(
                share,
                add=[self._for(name, entry) for entry in share.add],
                replace={old: self._for(name, new) for old, new in share.replace.items()},
            )
            reserved = self._claimed_by_others(name)
            document = self._document(name)
            inliner = Inliner(document.block, self.workspace, self._block_size(document))
            Layout(
                inliner, document.topic_folder, self.workspace, share, self._link, reserved
            ).place()
            inliner.save(header)
        self.workspace.save_drafts()
        if self.is_ignored:
            self.workspace.write(self.side_folder + ".gitignore", b"*\n", Stage.IGNORE)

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
        return names.Names(Reader(self.source).names(self.files.rules or ""))

    def _file_for(self, entry: Entry) -> str:
        rules, paths = self.dialect.rules, entry.paths
        # A rules file beside an ignored host would be picked up by git.
        if not (paths and rules and self.is_standard) or self.is_ignored:
            return self.host
        if not all(map(_PLAIN_GLOB.fullmatch, paths)):
            return self.host
        if paths not in self._rule_files:
            stem = f"{self.files.rules}{RULE_STEM}-{names.slug(' '.join(paths), 'paths')}"
            self._rule_files[paths] = self._rule_names.take(stem, rules.suffix)
        return self._rule_files[paths]

    def _for(self, name: str, entry: Entry) -> Entry:
        """A rule's frontmatter holds its paths, so they need no words."""
        return entry if name == self.host else entry.but(paths=())

    def _header(self, name: str, entries: Sequence[Entry]) -> str:
        is_rule = name != self.host or self.files.host_is_rule
        if not (self.dialect.rules and is_rule and entries):
            return ""
        paths = () if name == self.host else entries[0].paths
        return f"---\n{self.dialect.rule_header(paths)}---\n\n"

    def _block_size(self, document: Document) -> int:
        name, span = document.block.name, document.block.span or (0, 0)
        lines = self.source.data(name).splitlines(keepends=True) if self.workspace.has(name) else []
        rest = sum(map(len, lines[: span[0]] + lines[span[1] :]))
        size = min(_BLOCK_BYTES, _CLAUDE_SKIPS_FROM - rest - 4)
        is_agents = "AGENTS.md" in (self.files.host, self.real_name)
        if is_agents and name == self.host and not self.source.user_level:
            left = loading.bytes_left(self.source, self.machine)
            size = min(size, left - _LEFT_FOR_PEOPLE - rest - 4)
        return size

    @cached_property
    def _link_start(self) -> str:
        folder = Path(self.workspace.path("")).resolve()
        if self.source.user_level:
            return self.machine.with_tilde(Path(self.workspace.path(""))) + "/"
        if checkout := self.machine.project_checkout(folder):
            return "".join(f"{part}/" for part in folder.relative_to(checkout).parts)
        return (
            self.dialect.folder_in_project
            if f"{folder.as_posix()}/".endswith(f"/{self.dialect.folder_in_project}")
            else ""
        )

    def _link(self, file: str) -> str:
        return self._link_start + file


def _split(dialect: Dialect, path: Path, machine: Machine) -> tuple[Path, str]:
    """The folder that the dialect's names are relative to, and the host's name there."""
    files = dialect.project_files
    if os.path.isdir(path) or (files.host_is_rule and not path.name.endswith((".mdc", ".md"))):
        is_project = dialect.folder_in_project and os.path.exists(path / ".git")
        return path / dialect.folder_in_project if is_project else path, files.host
    is_users = path.parent == dialect.user_folder(machine)
    if f".claude/{path.name}" in files.others and path.parent.name == ".claude" and not is_users:
        return path.parent.parent, f".claude/{path.name}"
    return path.parent, path.name
