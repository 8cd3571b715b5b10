"""Claude Code's CLAUDE.md files and rules, for a project, the user or an organisation."""

import os
from collections.abc import Iterator
from pathlib import Path

from memport.contract import Access, Code, Entry, Located, Machine, Notice, Origin, Reading, Source
from memport.formats.instructions import imports, loading
from memport.formats.instructions.dialect import Files, Rules, is_personal
from memport.formats.instructions.format import InstructionFormat
from memport.formats.instructions.writer import RULE_STEM
from memport.layouts.block.reader import FileContext, InstructionReader
from memport.machine import claude
from memport.machine.settings import read_settings
from memport.text import frontmatter

_MANAGED_SETTINGS = "managed-settings.json"
_RULES = ".claude/rules/"


class ClaudeMd(InstructionFormat):
    name = "claude-md"
    summary = "CLAUDE.md and .claude/rules"
    cannot_hold = "more than one project"
    checked_against = "Claude Code 2.1.358"
    project_files = Files(
        "CLAUDE.md", (".claude/CLAUDE.md", "CLAUDE.local.md"), rules=_RULES, is_nested=True
    )
    user_files = Files("CLAUDE.md", side="agent-memory/memport/", rules="rules/")
    rules = Rules(".md", "paths")
    import_depth = 4
    had_backslashes = True

    def user_folder(self, machine: Machine) -> Path:
        return claude.config_folder(machine)

    def further_folders(self, machine: Machine, root: Path | None) -> list[Path]:
        return [] if root else [claude.managed_folder(machine)]

    def imports(self, text: str) -> list[str]:
        return imports.claude_imports(text)

    def rule_header(self, paths: tuple[str, ...]) -> str:
        return f"paths: {frontmatter.quote(paths)}\n" if paths else ""

    def is_rule(self, name: str) -> bool:
        return super().is_rule(name) and not name.startswith(claude.OVERFLOW_RULES)

    def detect(self, source: Source) -> bool:
        if source.named_file and source.root and f"/{_RULES}" in f"{source.root.as_posix()}/":
            return True
        return super().detect(source)

    def read_folder(self, documents: InstructionReader) -> None:
        source, machine = documents.source, documents.machine
        if source.root == claude.managed_folder(machine):
            self._read_managed(documents)
            return
        super().read_folder(documents)
        if source.project:
            for folder, name in loading.claude_files(source, machine):
                if folder is not source:
                    message = "loads too, but is outside the project"
                    documents.reader.note(Code.NOT_READ, message, folder.where(name))

    def _read_managed(self, documents: InstructionReader) -> None:
        """Read what an organisation sets for all its users, which is laid out like a project."""
        for name in ["CLAUDE.md", *documents.reader.names(_RULES)]:
            if name.endswith(".md") and documents.source.has(name):
                documents.read(name, FileContext(self.project_files.side, paths_key="paths"))
        settings = read_settings(claude.managed_folder(documents.machine) / _MANAGED_SETTINGS)
        text = settings.get("claudeMd")
        if isinstance(text, str) and text.strip():
            origin = Origin(self.name, _MANAGED_SETTINGS)
            entry = Entry(text, "instruction", "Managed instructions", scope="user", origin=origin)
            documents.located.append(Located(entry, _MANAGED_SETTINGS, access=Access.NEVER))

    def files_to_back_up(self, source: Source, reading: Reading, machine: Machine) -> list[str]:
        if source.root == claude.managed_folder(machine):
            return []  # An organisation's files are not the user's to put back.
        return super().files_to_back_up(source, reading, machine)

    def host_instead_of(self, host: str, folder: Source, machine: Machine) -> str:
        """A project's first CLAUDE.md switches its AGENTS.md off, but a rule does not."""
        is_link = folder.root and folder.has(host) and os.path.islink(folder.root / host)
        if folder.user_level or is_link:
            return host
        rule = f"{_RULES}{RULE_STEM}{'.local' if is_personal(host) else ''}.md"
        is_in_use = folder.has(rule) and not is_personal(host)
        return rule if is_in_use or loading.would_switch_agents_off(folder, machine) else host

    def advice(self, host: str, folder: Source, machine: Machine) -> Iterator[Notice]:
        if host.startswith(_RULES):
            message = (
                "this rules file holds the block, since a new CLAUDE.md switches AGENTS.md off"
            )
            yield Notice(Code.RULES_FILE, message, host)
