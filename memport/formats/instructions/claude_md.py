"""Claude Code's CLAUDE.md files and rules, for a project, the user or an organisation."""

import os
from collections.abc import Iterator
from pathlib import Path

from memport.contract import (
    Access,
    Code,
    Destination,
    Entry,
    Located,
    Machine,
    Notice,
    Origin,
    Reading,
    Source,
    Workspace,
)
from memport.formats.instructions import imports, loading
from memport.formats.instructions.dialect import Files, Rules, is_personal
from memport.formats.instructions.format import InstructionFormat
from memport.formats.instructions.writer import RULE_STEM
from memport.layouts.block.reader import FileContext, InstructionReader
from memport.machine import claude, claude_settings
from memport.machine.settings import read_settings
from memport.text import frontmatter

_RULES = ".claude/rules/"
_OTHER_PATHS_KEYS = ("globs", "applyTo")  # Other clients limit a rule with these.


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
        return claude_settings.config_folder(machine)

    def further_user_folders(self, machine: Machine) -> list[Path]:
        return [claude_settings.managed_folder(machine)]

    def imports(self, text: str) -> list[str]:
        return imports.claude_imports(text)

    def rule_header(self, paths: tuple[str, ...]) -> str:
        return frontmatter.lines({"paths": paths})

    def is_rule(self, name: str) -> bool:
        return super().is_rule(name) and f"/{claude.OVERFLOW_RULES}" not in f"/{name}"

    def detect(self, source: Source) -> bool:
        if source.named_file and source.root and f"/{_RULES}" in f"{source.root.as_posix()}/":
            return True
        return super().detect(source)

    def read_folder(self, documents: InstructionReader) -> None:
        source, machine = documents.source, documents.machine
        if source.root == claude_settings.managed_folder(machine):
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
        for file in claude_settings.managed_files(documents.machine):
            text = read_settings(file).get("claudeMd")
            if isinstance(text, str) and text.strip():
                name = file.relative_to(documents.source.root or "").as_posix()
                origin = Origin(self.name, name)
                title = "Managed instructions"
                entry = Entry(text, "instruction", title, scope="user", origin=origin)
                documents.located.append(Located(entry, name, access=Access.NEVER))
                return

    def files_to_back_up(self, source: Source, reading: Reading, machine: Machine) -> list[str]:
        if source.root == claude_settings.managed_folder(machine):
            return []  # An organisation's files are not the user's to put back.
        return super().files_to_back_up(source, reading, machine)

    def inspect(self, source: Source, reading: Reading, machine: Machine) -> Iterator[Notice]:
        yield from super().inspect(source, reading, machine)
        for name in self.documents_in(source, reading, machine).read_so_far:
            path = (source.root / name).as_posix() if source.root else name
            fields = frontmatter.split(source.head(name)).fields
            if "/rules/" not in f"/{path}" or "paths" in fields:
                continue
            for key in _OTHER_PATHS_KEYS:
                is_limited = frontmatter.globs_of(fields.get(key)) not in ((), ("**",))
                if is_limited and fields.get("alwaysApply") != "true":
                    message = f"Claude Code ignores `{key}`, so this rule loads for every file"
                    yield Notice(Code.IGNORED_KEY, message, name, fix=f"rename `{key}` to `paths`")

    def follow_advice(self, finding: Notice, source: Source, destination: Destination) -> None:
        if finding.code is not Code.IGNORED_KEY or not finding.file:
            return
        text = source.text(finding.file)
        workspace = Workspace(destination.path, destination.changes)
        for key in _OTHER_PATHS_KEYS:
            if span := frontmatter.span_of(text, key):
                line = text.split("\n")[span[0]].replace(key, "paths", 1)
                workspace.draft(finding.file).replace(span[0], span[0] + 1, f"{line}\n")
                workspace.save_drafts()
                break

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
