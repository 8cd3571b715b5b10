"""GitHub Copilot's instruction files."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from memport.contract import Code, Machine, Notice, Reading, Source
from memport.formats.instructions import imports
from memport.formats.instructions.dialect import Files, Rules
from memport.formats.instructions.format import InstructionFormat
from memport.text import frontmatter

_OWN_FILE = "copilot-instructions.md"
_RULES = "instructions/"
_USERS_HOST = "memport.instructions.md"
# The first release kept the user's side files among the rules, where reading one needs approval.
_OLD_SIDE = f"{_RULES}memory/"
_USERS_RULES_ALONE = Files(_USERS_HOST, side="memory/", rules="", host_is_rule=True)


class Copilot(InstructionFormat):
    name = "copilot"
    summary = "GitHub Copilot's instruction files"
    cannot_hold = "more than one project"
    checked_against = "Copilot CLI 1.0.102; for editors, its docs only"
    project_files = Files(_OWN_FILE, side="memory/", rules=_RULES)
    folder_in_project = ".github/"
    # Editors load only the rules, and `skills/` is the one folder here that the CLI reads freely.
    user_files: Files = Files(
        _RULES + _USERS_HOST, (_OWN_FILE,), "skills/memport/", _RULES, host_is_rule=True
    )
    # Editors honour these modes, but the CLI loads such a rule always, so none is written.
    rules = Rules(".instructions.md", "applyTo", has_modes=True, has_imports=False)
    import_depth = 8

    def user_folder(self, machine: Machine) -> Path:
        named = machine.environment.get("COPILOT_HOME")
        return machine.absolute(named or machine.home / ".copilot")

    def is_user_folder(self, source: Source, machine: Machine) -> bool:
        rules = machine.real(self.user_folder(machine) / _RULES)
        is_rules_folder = source.root is not None and machine.real(source.root) == rules
        return is_rules_folder or super().is_user_folder(source, machine)

    def files_of(self, source: Source) -> Files:
        if not source.user_level:
            return self.project_files
        if f"{source.folder_name}/" == _RULES:
            return _USERS_RULES_ALONE
        has_old_side = any(name.endswith(".md") for name in source.children(_OLD_SIDE))
        return self.user_files._replace(side=_OLD_SIDE) if has_old_side else self.user_files

    def user_link_start(self, folder: Path, machine: Machine) -> str:
        return f"{folder.as_posix()}/"  # The CLI takes a `~` for a folder in the project.

    def relocated(self, name: str, data: bytes, moved: Mapping[str, str]) -> bytes:
        for old, new in moved.items():
            before, after = (
                f"{Path(path).as_posix()}/{self.user_files.side}" for path in (old, new)
            )
            data = data.replace(before.encode(), after.encode())
        return data

    def imports(self, text: str) -> list[str]:
        return imports.copilot_imports(text)

    def rule_header(self, paths: tuple[str, ...]) -> str:
        return f"applyTo: {frontmatter.quote(','.join(paths) or '**')}\n"

    def inspect(self, source: Source, reading: Reading, machine: Machine) -> Iterator[Notice]:
        yield from super().inspect(source, reading, machine)
        if self.files_of(self.at_its_level(source, machine)).side == _OLD_SIDE:
            message = "Copilot CLI needs approval to read the side files here"
            new = self.user_folder(machine) / self.user_files.side
            fix = f"move this folder to {new}, and correct the links to it in {_RULES}"
            yield Notice(Code.NOT_LOADED, message, _OLD_SIDE, fix=fix)
