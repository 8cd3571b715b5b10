"""Adding memport's block to an instruction file, and to rules for what is limited to some paths."""

import os
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from memport.contract.target import LEDGER, Destination, Edit, Target
from memport.contract.workspace import Workspace
from memport.formats.instructions import loading, reader
from memport.formats.instructions.dialects import AGENTS_MD, CLAUDE_MD, Dialect
from memport.layouts.block.reader import PRIVATE_FOLDER, Document, FileContext, InstructionReader
from memport.layouts.block.writer import BlockLimits, Inliner, Layout
from memport.machine import codex, git, projects
from memport.model import Entry, Notice
from memport.patterns import pattern
from memport.text import links, names

_BLOCK_BYTES = 30 * 1024
_LEFT_FOR_PEOPLE = 2 * 1024
_CLAUDE_SKIPS_FROM = 4 * 2**20
_RULE_STEM = "memport"
# Globs that every client's frontmatter can hold. Any others are given in words.
_PLAIN_GLOB = pattern(r"(?!\*\*$|\./)(?!.*---)(?:[\w*?./!@+()\[\] -]|\{[\w*.,/-]+\})+(?<![ \]])")


class InstructionFile(Target):
    def __init__(self, dialect: Dialect, destination: Destination) -> None:
        self.dialect = dialect
        folder, self.host = _split(dialect, destination.path)
        self.work = Workspace(folder, destination.changes, private=False)
        self.work.user_level = self.work.private = reader.is_user_folder(dialect, self.work)
        self.files = reader.files_of(dialect, self.work)
        self.is_standard = self.host in (self.files.host, *self.files.others)
        self.spares_agents = self._would_hide_agents()
        if self.spares_agents:
            local = ".local" if reader.is_personal(self.host) else ""
            self.host = f"{self.files.rules}{_RULE_STEM}{local}.md"
        self.ledger_key = os.path.basename(self.work.real(self.host))
        self.is_ignored = not self.work.user_level and bool(git.ignored([folder / self.host]))
        self.ledger_folder = self.files.side + (PRIVATE_FOLDER if self.is_ignored else "")
        self.no_room = f"{self.host} has no room left; shorten it, or move sections to linked files"
        self._read()

    def _would_hide_agents(self) -> bool:
        if self.dialect is not CLAUDE_MD or self.work.user_level or not self.is_standard:
            return False
        if self.work.has(self.host) and os.path.islink(self.work.path(self.host)):
            return False
        rule = f"{self.files.rules}{_RULE_STEM}.md"
        is_in_use = self.work.has(rule) and not reader.is_personal(self.host)
        return is_in_use or loading.would_switch_agents_off(self.work)

    def _read(self) -> None:
        self.documents = InstructionReader(self.work, self.dialect.syntax(self.work.user_level))
        if self.work.has(self.host):
            self.work.data(self.host)  # An unreadable host is an error, not a notice.
            self.documents.read(self.host, FileContext(self.ledger_folder))
        for name, place in reader.places(self.dialect, self.work) if self.is_standard else ():
            if self.is_ignored or not place.personal:
                self.documents.read(name, place)
        self.stored = [*self.documents.stored, *self.documents.lines]
        if fault := self._document(self.host).fault:
            raise fault

    def _document(self, name: str) -> Document:
        known = self.documents.read_so_far.get(name)
        return known or self.documents.blank(name, self.ledger_folder)

    def is_public(self) -> bool:
        return not (self.work.user_level or self.is_ignored)

    def has_any(self, files: Collection[str]) -> bool:
        known = self.documents.read_so_far
        return any(
            known[file].block.span if file in known else self.work.has(file) for file in files
        )

    def advice(self) -> list[Notice]:
        notices = []
        if self.host == "AGENTS.md":
            notices += [
                Notice("hidden", f"{finding.message}. To fix it, {finding.fix}.", self.host)
                for finding in loading.hidden(self.work)
            ]
        if self.spares_agents:
            message = (
                "this rules file holds the block, since a new CLAUDE.md switches AGENTS.md off"
            )
            notices.append(Notice("rules-file", message, self.host))
        has_side_files = bool(self._document(self.host).topic_folder.pointers)
        ledger = Path(self.work.path(self.ledger_folder + LEDGER))
        if has_side_files and self.is_public() and git.ignored([ledger]):
            message = (
                "git ignores the side files, so teammates will not get them. Stop ignoring it."
            )
            notices.append(Notice("ignored", message, self.ledger_folder))
        return notices

    def render(self, edit: Edit) -> None:
        owner = {
            stored: name
            for name, document in self.documents.read_so_far.items()
            for stored in (*document.block.stored, *document.topic_folder.stored)
        }
        for name, share in edit.split(lambda stored: owner.get(stored, ""), self._file_for).items():
            if not name:
                continue  # A person has moved it out of the block, so it is theirs.
            header = self._header(name, share.add)
            share.add = [self._for(name, entry) for entry in share.add]
            share.replace = {old: self._for(name, new) for old, new in share.replace.items()}
            share.reserved = self._claimed_by_others(name)
            document = self._document(name)
            inliner = Inliner(document.block, self.work, self._budget(document))
            Layout(inliner, document.topic_folder, self.work, share, self._link).place()
            inliner.save(header)
            self.work.save_drafts()
        if self.is_ignored:
            self.work.write(self.ledger_folder + ".gitignore", b"*\n")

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
            if name.startswith(f"{self.files.rules}{_RULE_STEM}-")
            and document.block.span
            and not document.fault
        }

    @cached_property
    def _rule_names(self) -> names.Names:
        return names.Names(self.work.names(self.files.rules or ""))

    def _file_for(self, entry: Entry) -> str:
        rules, paths = self.dialect.rules, entry.paths
        # A rules file beside an ignored host would be picked up by git.
        if not (paths and rules and self.is_standard) or self.is_ignored:
            return self.host
        if not all(map(_PLAIN_GLOB.fullmatch, paths)):
            return self.host
        if paths not in self._rule_files:
            stem = f"{self.files.rules}{_RULE_STEM}-{names.slug(' '.join(paths), 'paths')}"
            self._rule_files[paths] = self._rule_names.take(stem, rules.suffix)
        return self._rule_files[paths]

    def _for(self, name: str, entry: Entry) -> Entry:
        """A rule's frontmatter holds its paths, so they need no words."""
        return entry if name == self.host else entry.but(paths=())

    def _header(self, name: str, entries: list[Entry]) -> str:
        is_rule = name != self.host or self.files.host_is_rule
        if not (self.dialect.rules and is_rule and entries):
            return ""
        paths = () if name == self.host else entries[0].paths
        return f"---\n{self.dialect.rules.header(paths)}---\n\n"

    def _budget(self, document: Document) -> BlockLimits:
        name, span = document.block.name, document.block.span or (0, 0)
        lines = self.work.data(name).splitlines(keepends=True) if self.work.has(name) else []
        rest = sum(map(len, lines[: span[0]] + lines[span[1] :]))
        size = min(_BLOCK_BYTES, _CLAUDE_SKIPS_FROM - rest - 4)
        is_agents = self.dialect is AGENTS_MD or self.ledger_key == "AGENTS.md"
        if is_agents and name == self.host and not self.work.user_level:
            others = loading.above(self.work) + max(
                loading.chains_below(self.work).values(), default=0
            )
            size = min(size, codex.project_budget() - _LEFT_FOR_PEOPLE - rest - others - 4)
        return BlockLimits(size, self.dialect.imports)

    @cached_property
    def _link_start(self) -> str:
        folder = Path(self.work.path("")).resolve()
        if self.work.user_level:
            return projects.with_tilde(Path(self.work.path(""))) + "/"
        if checkout := git.checkout_of(folder):
            return "".join(f"{part}/" for part in folder.relative_to(checkout).parts)
        return (
            self.dialect.home if f"{folder.as_posix()}/".endswith(f"/{self.dialect.home}") else ""
        )

    def _link(self, file: str) -> str:
        return self._link_start + file


def _split(dialect: Dialect, path: Path) -> tuple[Path, str]:
    """The folder that the dialect's names are relative to, and the host's name there."""
    files = dialect.project
    if os.path.isdir(path) or (files.host_is_rule and not path.name.endswith((".mdc", ".md"))):
        is_project = dialect.home and os.path.exists(path / ".git")
        return path / dialect.home if is_project else path, files.host
    is_users = dialect.user_folder and path.parent == dialect.user_folder()
    if f".claude/{path.name}" in files.others and path.parent.name == ".claude" and not is_users:
        return path.parent.parent, f".claude/{path.name}"
    return path.parent, path.name
