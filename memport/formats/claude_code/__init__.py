"""Claude Code's auto memory: `MEMORY.md` and the topic files beside it."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from memport.contract.format import Finding, Format, Locator, Store
from memport.contract.target import Destination
from memport.formats.claude_code import reader
from memport.formats.claude_code.index import MOST_LINES, MOST_UNITS, load_of
from memport.formats.claude_code.reader import NAME
from memport.layouts.folder.reader import INDEX
from memport.machine import claude, git, projects
from memport.model import excerpt
from memport.sources import Folder, Source, is_safe_name
from memport.text import markdown
from memport.text.names import CLAUDE_CODES_FOLDERS

if TYPE_CHECKING:
    from memport.formats.claude_code.writer import AutoMemory


def _find(folder: Path, user_level: bool) -> list[Store]:
    project = str(git.main_checkout(folder))
    return [] if user_level else [Store(NAME, claude.memory_folder(folder), project)]


def _others(known: Sequence[Path]) -> Iterator[Store]:
    for folder, project in claude.project_folders().items():
        yield Store(NAME, folder / "memory", project or folder.name)
    for folder in sorted(claude.config_folder().glob("agent-memory/*/")):
        if folder.name != "memport":  # The side files of the user's CLAUDE.md.
            yield Store(NAME, folder, user_level=True, agent=folder.name)
    for root in known:
        for folder in sorted(root.glob(".claude/agent-memory*/*/")):
            yield Store(NAME, folder, str(root), agent=folder.name)


def _store_of(project: str) -> Path | None:
    if folder := projects.folder_of(project):
        return claude.memory_folder(folder)
    if projects.is_path(project):
        return claude.default_memory_folder(Path(project)) if Path(project).is_absolute() else None
    is_encoded = projects.encode(project[:200]) == project[:200] and is_safe_name(project)
    return claude.config_folder() / "projects" / project / "memory" if is_encoded else None


def _store_in(source: Source) -> Source:
    folder = reader.folder_in(source)
    return source.inside(folder) if folder else source


def _target(destination: Destination) -> "AutoMemory":
    from memport.formats.claude_code.writer import AutoMemory

    return AutoMemory(destination)


def _relist(destination: Destination, old: Source | None, files: Mapping[str, str]) -> None:
    folder = reader.folder_in(Folder(destination.path))
    _target(destination._replace(path=destination.path / folder)).relist(old, files)


def _inspect(source: Source) -> list[Finding]:
    store = _store_in(source)
    topic_folder, load = reader.read_folder(store), load_of(store)
    if not store.has(INDEX) or store.named_file not in (None, INDEX):
        return []  # The client lists the files itself.
    cut = (
        Finding(
            "past-the-cut",
            f"does not load: {excerpt(block.text)}",
            f"shorten {INDEX} to {MOST_LINES} lines and {MOST_UNITS:,} characters",
            INDEX,
            block.start + 1,
        )
        for block in (markdown.blocks(store.text(INDEX)) if load.fullness > 1 else [])
        if block.end > load.cut and block.kind not in ("heading", "comment", "rule")
    )
    rule, folder = _overflow_rule(source), reader.folder_in(source)
    unlisted = (
        Finding("unlisted", "not in the index, so never shown", "run `memport check --fix`", name)
        for name in topic_folder.unlisted
        if not (name in topic_folder.indexes and f"/{name}" in rule)
        and not name.startswith(CLAUDE_CODES_FOLDERS)
    )
    return [finding._replace(file=folder + (finding.file or "")) for finding in (*cut, *unlisted)]


def _overflow_rule(source: Source) -> str:
    return Folder(source.project).head(claude.OVERFLOW_RULE) if source.project else ""


FORMAT = Format(
    NAME,
    "Claude Code auto memory and subagent memory",
    cannot_hold="more than one project a store",
    checked="Claude Code 2.1.358",
    detect=reader.detect,
    read=reader.read,
    target=_target,
    live=Locator(
        _find, lambda folder, _: claude.memory_folder(folder), _others, "claude-md", _store_of
    ),
    projects="one",
    copies_files=True,
    files=reader.files,
    fullness=lambda source: load_of(_store_in(source)).fullness,
    inspect=_inspect,
    relist=_relist,
    restored_name=lambda store, name: None if name == INDEX else name,
)
