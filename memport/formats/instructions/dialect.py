"""What sets one client's instruction files apart from another's."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from memport.contract import Format, Machine, Notice, Reader, Source
from memport.formats.instructions.syntax import InstructionSyntax
from memport.layouts.block.marked import Style
from memport.layouts.block.reader import FileContext
from memport.layouts.block.syntax import Syntax
from memport.text import mentions
from memport.text.conditions import Condition


class Files(NamedTuple):
    """The file names of a project or of the user, relative to the folder of `host`."""

    host: str  # The file that gets the block.
    others: tuple[str, ...] = ()
    side: str = ".agents/memory/"  # The folder of side files.
    rules: str | None = None  # The folder of rules, which may be limited to some paths.
    is_nested: bool = False  # Subfolders may have such files too.
    host_is_rule: bool = False


class Rules(NamedTuple):
    suffix: str
    paths_key: str  # The frontmatter key that limits a rule to some paths.
    has_modes: bool = False  # A rule with no paths is on only when it is asked for, or relevant.
    has_imports: bool = True


class Dialect(Format):
    """A client's file names and habits. Its methods are the places where clients differ."""

    projects = "one"

    project_files: Files
    folder_in_project = ""  # The folder that `project_files` are relative to.
    legacy_files: tuple[str, ...] = ()  # Older files at a project's root.
    user_files: Files | None = None
    rules: Rules | None = None
    import_depth = 0  # How many `@` imports in a row the client follows.
    had_backslashes = False  # Its blocks of version 1 have a backslash before each `@`.

    def user_folder(self, machine: Machine) -> Path | None:
        return None

    def user_host(self, machine: Machine) -> Path | None:
        """Return the user's own file, which gets the block with `--global`."""
        folder = self.user_folder(machine)
        return folder / self.user_files.host if folder and self.user_files else None

    def further_user_folders(self, machine: Machine) -> list[Path]:
        """Return the stores that load beside the user's own files."""
        return []

    def folders_by_start(self, machine: Machine) -> dict[Path, str]:
        """Return the stores that load only in sessions that start in one folder, with that."""
        return {}

    def user_link_start(self, folder: Path, machine: Machine) -> str:
        """Return how a pointer spells the user's folder, so that the client can open it."""
        return machine.with_tilde(folder) + "/"

    def imports(self, text: str) -> list[str]:
        """Return the paths that the client would import from a text."""
        return mentions.no_imports(text)

    def rule_paths(self, paths: tuple[str, ...]) -> tuple[str, ...]:
        """Return globs as the client's rules spell them, or none if they cannot."""
        return paths

    def rule_header(self, paths: tuple[str, ...]) -> str:
        """Return the frontmatter lines of a rule for some paths, or for all if there are none."""
        return ""

    def conditional_header(self, condition: Condition) -> str | None:
        """Return the frontmatter lines of a rule with a condition, if the client honours them."""
        return None

    def host_instead_of(self, host: str, folder: Source, machine: Machine) -> str:
        """Return the file that should get the block, if writing to `host` would do harm."""
        return host

    def advice(self, host: str, folder: Source, machine: Machine) -> Iterator[Notice]:
        """Yield what keeps the client from loading a file that memport has written to."""
        yield from ()

    def is_user_folder(self, source: Source, machine: Machine) -> bool:
        folder = self.user_folder(machine)
        if not (folder and source.root):
            return False
        return os.path.realpath(source.root) == os.path.realpath(folder)

    def at_its_level(self, source: Source, machine: Machine) -> Source:
        """Return a source that is marked as the user's own if it is, however it was named."""
        return source.but(user_level=source.user_level or self.is_user_folder(source, machine))

    def files_of(self, source: Source) -> Files:
        return self.user_files if source.user_level and self.user_files else self.project_files

    def configured_files(self, reader: Reader, machine: Machine) -> Files:
        """Return a folder's file names, with any that the client's settings add."""
        return self.files_of(reader.source)

    def syntax(self, user_level: bool) -> Syntax:
        style = Style(self.name, had_backslashes=self.had_backslashes)
        if user_level:
            style = style._replace(title="Memory", preface="")
        suffix = self.rules.suffix if self.rules and self.rules.has_modes else None
        return InstructionSyntax(style, self.imports, self.import_depth, suffix)

    @property
    def own_folder(self) -> str:
        """The hidden folder that holds the client's rules, at a project's root or further down."""
        path = self.folder_in_project + (self.project_files.rules or "")
        return path[: path.find("/") + 1]

    def loaded_files(self, reader: Reader, machine: Machine) -> Iterator[tuple[str, FileContext]]:
        """Yield each of the client's files in a folder, in the order in which it loads them."""
        files = self.configured_files(reader, machine)
        yield from self.files_at(reader, files, "")
        if reader.source.user_level:
            return
        # A subfolder is looked at if it has a name that the client's files start with.
        named = (files.host, *files.others) if files.is_nested else ()
        signs = {self.own_folder, *("".join(name.partition("/")[:2]) for name in named)}
        for folder, children in reader.walk():
            if folder and not signs.isdisjoint(children):
                yield from self.files_at(reader, files, folder)

    def files_at(
        self, reader: Reader, files: Files, subfolder: str
    ) -> Iterator[tuple[str, FileContext]]:
        """Yield the files of one subfolder, which apply only below it, or those of the root."""
        source, inner = reader.source, self.folder_in_project
        has_inner = bool(inner and (subfolder or source.children(inner)))
        folder = subfolder + inner if has_inner else subfolder
        paths = (f"{subfolder}**",) if subfolder else ()
        plain = rule = FileContext(folder + files.side, paths, subfolder=subfolder)
        if self.rules:
            rule = plain._replace(
                paths_key=self.rules.paths_key, has_imports=self.rules.has_imports
            )
        named = {folder + name: plain for name in (files.host, *files.others)}
        if files.host_is_rule:
            named[folder + files.host] = rule
        if not subfolder:
            named |= dict.fromkeys(self.legacy_files, rule if files.host_is_rule else plain)
        found = {name: context for name, context in named.items() if source.has(name)}
        # At the root of a project, only the client's own folder holds rules.
        # A live project is not listed for this, or a sync would have to watch all of its names.
        signs = {".git/", *self.legacy_files}
        is_project = (source.is_live and source.project) or signs & set(source.children())
        is_project_root = inner and not folder and is_project
        if files.rules is not None and not is_project_root:
            found |= dict.fromkeys(filter(self.is_rule, reader.names(folder + files.rules)), rule)
        for name, context in found.items():
            yield name, context._replace(personal=is_personal(name))

    def is_rule(self, name: str) -> bool:
        """Whether a file in the rules folder holds memory."""
        return self.rules is not None and name.endswith(self.rules.suffix)


def is_personal(name: str) -> bool:
    """Whether a file's name says that it is one person's, and not the team's."""
    return ".local." in name or ".override." in name
