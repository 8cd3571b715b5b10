"""GitHub Copilot's instruction files."""

from pathlib import Path

from memport.contract import Machine
from memport.formats.instructions.dialect import Files, Rules
from memport.formats.instructions.format import InstructionFormat
from memport.text import frontmatter


class Copilot(InstructionFormat):
    name = "copilot"
    summary = "GitHub Copilot's instruction files"
    cannot_hold = "more than one project"
    checked_against = "Copilot CLI 1.0.102; for editors, its docs only"
    project_files = Files("copilot-instructions.md", side="memory/", rules="instructions/")
    folder_in_project = ".github/"
    user_files = Files("memport.instructions.md", side="memory/", rules="", host_is_rule=True)
    rules = Rules(".instructions.md", "applyTo")

    def user_folder(self, machine: Machine) -> Path:
        return machine.home / ".copilot/instructions"

    def rule_header(self, paths: tuple[str, ...]) -> str:
        return f"applyTo: {frontmatter.quote(','.join(paths) or '**')}\n"
