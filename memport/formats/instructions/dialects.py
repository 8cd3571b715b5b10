"""The instruction-file formats. They differ only in the data here."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from memport.layouts.block.marked import Style
from memport.layouts.block.reader import Syntax
from memport.machine import claude, codex
from memport.text import frontmatter, mentions
from memport.text.mentions import ImportRule


class Files(NamedTuple):
    """One level's file names, relative to the folder of `host`."""

    host: str  # The file that gets the block.
    others: tuple[str, ...] = ()
    side: str = ".agents/memory/"
    rules: str | None = None  # The folder of rules, which may be limited to some paths.
    is_nested: bool = False  # Subfolders may have such files too.
    host_is_rule: bool = False


class Rules(NamedTuple):
    suffix: str
    key: str  # The frontmatter key for `paths`.
    header: Callable[[tuple[str, ...]], str]


class Dialect(NamedTuple):
    name: str
    summary: str
    cannot_hold: str
    checked: str
    project: Files
    home: str = ""  # The folder of `project`, within a project.
    user: Files | None = None
    user_folder: Callable[[], Path] | None = None
    rules: Rules | None = None
    imports: ImportRule = mentions.no_imports
    import_depth: int = 0
    legacy: tuple[str, ...] = ()  # Older files at a project's root.

    def syntax(self, user_level: bool) -> Syntax:
        style = Style(self.name, escapes_at=self.imports is not mentions.no_imports)
        if user_level:
            style = style._replace(title="Memory", preface="")
        return Syntax(style, self.imports, self.import_depth)


AGENTS_MD = Dialect(
    "agents-md",
    "AGENTS.md, as Codex, Claude Code and others load it",
    "more than one project; `paths` except in words",
    "Codex 0.177.4, Claude Code 2.1.358",
    Files("AGENTS.md", ("AGENTS.override.md", ".claude/AGENTS.md"), is_nested=True),
    user=Files("AGENTS.md", ("AGENTS.override.md",), side="memport/"),
    user_folder=codex.home,
    imports=mentions.claude_imports,
    import_depth=4,
)

CLAUDE_MD = Dialect(
    "claude-md",
    "CLAUDE.md and .claude/rules",
    "more than one project",
    "Claude Code 2.1.358",
    Files(
        "CLAUDE.md",
        (".claude/CLAUDE.md", "CLAUDE.local.md"),
        rules=".claude/rules/",
        is_nested=True,
    ),
    user=Files("CLAUDE.md", side="agent-memory/memport/", rules="rules/"),
    user_folder=claude.config_folder,
    rules=Rules(
        ".md", "paths", lambda paths: f"paths: {frontmatter.quote(paths)}\n" if paths else ""
    ),
    imports=mentions.claude_imports,
    import_depth=4,
)

GEMINI_MD = Dialect(
    "gemini-md",
    "GEMINI.md and Gemini CLI's project memory",
    "more than one project; `paths` except in words",
    "its docs only",
    Files("GEMINI.md", is_nested=True),
    user=Files("GEMINI.md", side="memport/"),
    user_folder=lambda: Path.home() / ".gemini",
    imports=mentions.gemini_imports,
    import_depth=5,
)

CURSOR = Dialect(
    "cursor",
    "Cursor's project rules",
    "more than one project; user rules, which live in Cursor's settings",
    "third-party docs only",
    Files("memport.mdc", side="memory/", rules="", host_is_rule=True),
    home=".cursor/rules/",
    rules=Rules(
        ".mdc",
        "globs",
        # Cursor's frontmatter is not YAML: it wants the globs bare.
        lambda paths: (
            "description: Project memory\n"
            + (
                f"globs: {','.join(paths)}\nalwaysApply: false\n"
                if paths
                else "alwaysApply: true\n"
            )
        ),
    ),
    legacy=(".cursorrules",),
)

COPILOT = Dialect(
    "copilot",
    "GitHub Copilot's instruction files",
    "more than one project",
    "its docs only",
    Files("copilot-instructions.md", side="memory/", rules="instructions/"),
    home=".github/",
    user=Files("memport.instructions.md", side="memory/", rules="", host_is_rule=True),
    user_folder=lambda: Path.home() / ".copilot/instructions",
    rules=Rules(
        ".instructions.md",
        "applyTo",
        lambda paths: f"applyTo: {frontmatter.quote(','.join(paths) or '**')}\n",
    ),
)
