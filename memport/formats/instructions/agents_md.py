"""AGENTS.md, which Codex, Claude Code and others load."""

import os
from collections.abc import Iterator
from pathlib import Path

from memport.contract import (
    Code,
    Destination,
    Edit,
    Machine,
    Notice,
    Reading,
    Source,
    Target,
    Workspace,
)
from memport.formats.instructions import imports, loading
from memport.formats.instructions.dialect import Files
from memport.formats.instructions.format import InstructionFormat
from memport.formats.instructions.writer import InstructionFile
from memport.layouts.block.markers import BEGIN
from memport.machine import codex, path_from
from memport.sources import open_folder


class AgentsMd(InstructionFormat):
    name = "agents-md"
    summary = "AGENTS.md, as Codex, Claude Code and others load it"
    cannot_hold = "more than one project; `paths` except in words"
    checked_against = "Codex 0.177.4, Claude Code 2.1.358, Copilot CLI 1.0.102, opencode 1.19.5"
    project_files = Files("AGENTS.md", ("AGENTS.override.md", ".claude/AGENTS.md"), is_nested=True)
    user_files = Files("AGENTS.md", ("AGENTS.override.md",), side="memport/")
    import_depth = 4
    had_backslashes = True

    def user_folder(self, machine: Machine) -> Path:
        return codex.home(machine)

    def user_host(self, machine: Machine) -> Path:
        home = codex.home(machine)
        return home / codex.global_file(open_folder(home))

    def imports(self, text: str) -> list[str]:
        return imports.claude_imports(text)

    def detect(self, source: Source) -> bool:
        return super().detect(source) or _has_block(source)

    def open_target(self, destination: Destination) -> Target:
        return _AgentsFile(self, destination)

    def advice(self, host: str, folder: Source, machine: Machine) -> Iterator[Notice]:
        if host == self.project_files.host:
            yield from (finding.as_advice() for finding in loading.hidden(folder, machine))

    def fullness(self, source: Source, machine: Machine) -> float | None:
        return loading.fullness(self.at_its_level(source, machine), machine)

    def inspect(self, source: Source, reading: Reading, machine: Machine) -> Iterator[Notice]:
        yield from super().inspect(source, reading, machine)
        yield from loading.inspect(self.at_its_level(source, machine), machine)

    def follow_advice(self, finding: Notice, source: Source, destination: Destination) -> None:
        if finding.code is Code.HIDDEN:
            workspace = Workspace(destination.path, destination.changes, private=False)
            loading.import_agents(source, workspace, destination.machine)


class _AgentsFile(InstructionFile):
    def render(self, edit: Edit) -> None:
        """Write nothing if a new AGENTS.md would take the place of a file whose text it lacks."""
        for name in sorted(set(map(self._file_for, edit.add))):
            if reason := self._what_it_would_hide(name, edit):
                self.no_room = reason
                return
        super().render(edit)

    def _what_it_would_hide(self, name: str, edit: Edit) -> str | None:
        subfolder = self._folder_of(name)
        if name != subfolder + self.files.host:
            return None
        folder = self.source.inside(subfolder) if subfolder else self.source
        for client, file in loading.fallbacks(folder, self.machine):
            if self.machine.real(file) not in self._files_taken_from(edit):
                shown = path_from(self.machine.real(self.machine.working_folder), file)
                return (
                    f"a new {name} would switch {shown} off in {client}; "
                    f"name {shown} as a source too, or create {name} yourself"
                )
        return None

    def _files_taken_from(self, edit: Edit) -> set[Path]:
        origins = {(one.source.place, one.file) for entry in edit.add if (one := entry.provenance)}
        paths = (Path(place, file if os.path.isdir(place) else "") for place, file in origins)
        return set(map(self.machine.real, paths))


def _has_block(source: Source) -> bool:
    """A file of any name is an instruction file, once memport has put its block there."""
    name = source.named_file
    if name is None or not name.lower().endswith(".md") or source.head().startswith("---"):
        return False
    return BEGIN.encode() in source.data(name)
