"""Instruction files: AGENTS.md, CLAUDE.md, GEMINI.md, and the rules of Cursor and Copilot."""

from functools import partial
from pathlib import Path

from memport.contract.format import Format, Locator, Store
from memport.contract.target import LEDGER
from memport.errors import TargetError, UsageError
from memport.formats.instructions import dialects, loading, reader
from memport.formats.instructions.dialects import Dialect
from memport.formats.instructions.writer import InstructionFile
from memport.machine import claude, codex, git
from memport.sources import Folder, Source
from memport.text import names


def _find(dialect: Dialect, folder: Path, user_level: bool) -> list[Store]:
    if user_level:
        folders = [dialect.user_folder()] if dialect.user_folder else []
        if dialect is dialects.CLAUDE_MD:
            folders.append(claude.managed_folder())
        return [Store(dialect.name, path, user_level=True) for path in folders]
    root = git.project_root(folder)
    folders = [root, *(_gemini_memory(root) if dialect is dialects.GEMINI_MD else [])]
    return [Store(dialect.name, path, str(root)) for path in folders]


def _gemini_memory(root: Path) -> list[Path]:
    home = Path.home() / ".gemini"
    try:
        listed = claude.read_settings(home / "projects.json").get("projects")
    except TargetError:
        return []
    slug = listed.get(str(root)) if isinstance(listed, dict) else None
    return (
        [home / "tmp" / slug / "memory"] if isinstance(slug, str) and names.is_plain(slug) else []
    )


def _destination(dialect: Dialect, folder: Path, user_level: bool) -> Path:
    if not user_level:
        return git.project_root(folder) / dialect.home / dialect.project.host
    if not (dialect.user and dialect.user_folder):
        raise UsageError(f"{dialect.name} has no user-level file. Leave out --global.")
    home = dialect.user_folder()
    if dialect is dialects.AGENTS_MD:
        return home / codex.global_file(Folder(home))
    return home / dialect.user.host


def _files(source: Source) -> list[str]:
    """What was read, less imports from elsewhere, with what keeps side files out of git."""
    beside = (folder + name for folder in source.ledger_folders for name in (LEDGER, ".gitignore"))
    own = [name for name in beside if "/" in name and source.has(name)]
    return sorted({name for name in source.used if not name.startswith("../")} | set(own))


def _format(dialect: Dialect) -> Format:
    return Format(
        dialect.name,
        dialect.summary,
        dialect.cannot_hold,
        dialect.checked,
        detect=partial(reader.detect, dialect),
        read=partial(reader.read, dialect),
        target=partial(InstructionFile, dialect),
        live=Locator(partial(_find, dialect), partial(_destination, dialect)),
        projects="one",
        files=_files,
    )


CLAUDE_MD = _format(dialects.CLAUDE_MD)
AGENTS_MD = _format(dialects.AGENTS_MD)._replace(
    detect=lambda source: reader.detect(dialects.AGENTS_MD, source) or reader.has_block(source),
    fullness=loading.fullness,
    inspect=loading.inspect,
)
GEMINI_MD = _format(dialects.GEMINI_MD)
CURSOR = _format(dialects.CURSOR)
COPILOT = _format(dialects.COPILOT)
