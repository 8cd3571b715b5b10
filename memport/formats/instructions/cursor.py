"""Cursor's project rules."""

from memport.formats.instructions.dialect import Files, Rules
from memport.formats.instructions.format import InstructionFormat
from memport.text import globs
from memport.text.conditions import Condition


class Cursor(InstructionFormat):
    name = "cursor"
    summary = "Cursor's project rules"
    cannot_hold = "more than one project; user rules, which live in Cursor's settings"
    checked_against = "third-party docs only"
    project_files = Files("memport.mdc", side="memory/", rules="", host_is_rule=True)
    folder_in_project = ".cursor/rules/"
    legacy_files = (".cursorrules",)
    rules = Rules(".mdc", "globs", has_modes=True)

    def rule_paths(self, paths: tuple[str, ...]) -> tuple[str, ...]:
        # Commas separate the globs, and braces are reported to fail.
        return globs.without_braces(paths)

    def rule_header(self, paths: tuple[str, ...]) -> str:
        # Cursor's frontmatter is not YAML: it wants the globs bare.
        when = f"globs: {','.join(paths)}\nalwaysApply: false" if paths else "alwaysApply: true"
        return f"description: Project memory\n{when}\n"

    def conditional_header(self, condition: Condition) -> str:
        words = f"description: {condition.description}\n" if condition.description else ""
        return f"{words}alwaysApply: false\n"
