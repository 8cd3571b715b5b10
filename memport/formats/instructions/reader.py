"""Finding and reading a project's or a user's instruction files."""

import os
import posixpath
from collections.abc import Iterator

from memport.contract.target import entries_of
from memport.formats.instructions import loading
from memport.formats.instructions.dialects import AGENTS_MD, CLAUDE_MD, GEMINI_MD, Dialect, Files
from memport.layouts.block.marked import BEGIN
from memport.layouts.block.reader import FileContext, InstructionReader
from memport.layouts.folder.reader import INDEX, TopicFolder
from memport.machine import claude
from memport.model import Entry, Origin
from memport.sources import Source

_MANAGED_SETTINGS = "managed-settings.json"


def is_user_folder(dialect: Dialect, source: Source) -> bool:
    if not (dialect.user_folder and source.root):
        return False
    return os.path.realpath(source.root) == os.path.realpath(dialect.user_folder())


def files_of(dialect: Dialect, source: Source) -> Files:
    return dialect.user if source.user_level and dialect.user else dialect.project


def detect(dialect: Dialect, source: Source) -> bool:
    files = dialect.project
    names = (files.host, *files.others, *dialect.legacy)
    if source.named_file is None:
        rules = dialect.home + (files.rules or "")
        return (
            any(source.has(name) or source.has(dialect.home + name) for name in names)
            or bool(rules and source.children(rules))
            or any(_has_own_suffix(dialect, name) for name in source.children())
        )
    if source.named_file.lower() in map(str.lower, names) or _has_own_suffix(
        dialect, source.named_file
    ):
        return True
    if dialect is CLAUDE_MD and source.root:
        return "/.claude/rules/" in f"{source.root.as_posix()}/"
    return False


def has_block(source: Source) -> bool:
    """A file of any name is an instruction file, once memport has put its block there."""
    name = source.named_file
    if name is None or not name.lower().endswith(".md") or source.head().startswith("---"):
        return False
    return BEGIN.encode() in source.data(name)


def _has_own_suffix(dialect: Dialect, name: str) -> bool:
    return bool(
        dialect.rules and dialect.rules.suffix != ".md" and name.endswith(dialect.rules.suffix)
    )


def places(dialect: Dialect, source: Source) -> Iterator[tuple[str, FileContext]]:
    """Each of the dialect's files in a folder, in the order in which its client loads them."""
    files = files_of(dialect, source)
    home = dialect.home if dialect.home and source.children(dialect.home) else ""
    side, key = home + files.side, dialect.rules and dialect.rules.key
    named = [home + name for name in (files.host, *files.others)] + list(dialect.legacy)
    for name in filter(source.has, named):
        yield (
            name,
            FileContext(
                side, personal=is_personal(name), paths_key=key if files.host_is_rule else None
            ),
        )
    # At the root of a project, only the dialect's own folder holds rules.
    is_project_root = dialect.home and not home and source.live and source.project
    if dialect.rules and files.rules is not None and not is_project_root:
        for name in source.names(home + files.rules):
            if name.endswith(dialect.rules.suffix) and not name.startswith(claude.OVERFLOW_RULES):
                yield name, FileContext(side, paths_key=key, personal=is_personal(name))
    if files.is_nested:
        for name in source.search({files.host, *files.others}.__contains__):
            if folder := posixpath.dirname(name):
                yield (
                    name,
                    FileContext(f"{folder}/{side}", (f"{folder}/**",), personal=is_personal(name)),
                )


def is_personal(name: str) -> bool:
    return ".local." in name or ".override." in name


def read(dialect: Dialect, source: Source) -> list[Entry]:
    source.user_level = source.user_level or is_user_folder(dialect, source)
    if (
        dialect is GEMINI_MD
        and not source.named_file
        and source.has(INDEX)
        and not source.has("GEMINI.md")
    ):
        memory = TopicFolder(source, "", dialect.name).read_all()
        return [entry.but(personal=True) for entry in entries_of(memory)]
    documents = InstructionReader(source, dialect.syntax(source.user_level))
    if source.named_file:
        key = (
            dialect.rules.key
            if dialect.rules and source.named_file != dialect.project.host
            else None
        )
        side = files_of(dialect, source).side
        documents.read(
            source.named_file,
            FileContext(side, paths_key=key, personal=is_personal(source.named_file)),
        )
        return entries_of(documents.stored)
    if dialect is CLAUDE_MD and source.root == claude.managed_folder():
        return _read_managed(source, documents)
    for name, place in places(dialect, source):
        documents.read(name, place)
    if dialect is CLAUDE_MD and source.project:
        for folder, name in loading.claude_files(source):
            if folder is not source:
                source.note("not-read", "loads too, but is outside the project", folder.where(name))
    if not source.live:
        for other in (AGENTS_MD, CLAUDE_MD, GEMINI_MD):
            name = other.project.host
            if source.has(name) and name not in source.used and other is not dialect:
                source.note(
                    "not-read", f"not read as {dialect.name}; --from {other.name} reads it", name
                )
    return entries_of(documents.stored)


def _read_managed(source: Source, documents: InstructionReader) -> list[Entry]:
    """What an organisation sets for all its users. It is laid out like a project."""
    for name in ["CLAUDE.md", *source.names(".claude/rules/")]:
        if name.endswith(".md") and source.has(name):
            documents.read(name, FileContext(CLAUDE_MD.project.side, paths_key="paths"))
    entries = entries_of(documents.stored)
    text = claude.read_settings(claude.managed_folder() / _MANAGED_SETTINGS).get("claudeMd")
    if isinstance(text, str) and text.strip():
        origin = Origin(CLAUDE_MD.name, _MANAGED_SETTINGS)
        entries.append(
            Entry(text, "instruction", "Managed instructions", scope="user", origin=origin)
        )
    return entries
