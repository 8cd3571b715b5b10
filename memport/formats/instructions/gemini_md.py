"""Gemini CLI's GEMINI.md files, and the memory that it keeps for each project."""

from pathlib import Path

from memport.contract import Machine, Reader, Reading, Source, TargetError
from memport.formats.instructions import imports
from memport.formats.instructions.dialect import Files
from memport.formats.instructions.format import InstructionFormat
from memport.layouts.folder.reader import INDEX, TopicFolder
from memport.machine.settings import read_settings
from memport.text import names


class GeminiMd(InstructionFormat):
    name = "gemini-md"
    summary = "GEMINI.md and Gemini CLI's project memory"
    cannot_hold = "more than one project; `paths` except in words"
    checked_against = "Gemini CLI 0.72.0"
    project_files = Files("GEMINI.md", is_nested=True)
    user_files = Files("GEMINI.md", side="memport/")
    import_depth = 5
    had_backslashes = True

    def user_folder(self, machine: Machine) -> Path:
        return machine.home / ".gemini"

    def further_folders(self, machine: Machine, root: Path | None) -> list[Path]:
        home = self.user_folder(machine)
        try:
            listed = read_settings(home / "projects.json").get("projects") if root else None
        except TargetError:
            return []
        slug = listed.get(str(root)) if isinstance(listed, dict) else None
        is_safe = isinstance(slug, str) and names.is_plain(slug)
        return [home / f"tmp/{slug}/memory"] if is_safe else []

    def imports(self, text: str) -> list[str]:
        return imports.gemini_imports(text)

    def read(self, source: Source, machine: Machine) -> Reading:
        if source.named_file or source.has(self.project_files.host) or not source.has(INDEX):
            return super().read(source, machine)
        reader = Reader(source)
        found = TopicFolder(reader, "", self.name).read_all()
        return reader.finish(located.entry.but(personal=True) for located in found)
