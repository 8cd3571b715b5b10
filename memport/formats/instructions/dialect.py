"""What sets one client's instruction files apart from another's."""

import os
import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from memport.contract import Format, Machine, Notice, Reader, Shape, Source
from memport.formats.instructions.syntax import InstructionSyntax
from memport.layouts.block.marked import Style
from memport.layouts.block.reader import FileContext, Syntax
from memport.text import mentions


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


class Dialect(Format):
    """A client's file names and habits. Its methods are the places where clients differ."""

    shapes = (Shape.FOLDER, Shape.MARKDOWN)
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

    def further_folders(self, machine: Machine, root: Path | None) -> list[Path]:
        """Return the stores that load beside a project's files, or with None beside the user's."""
        return []

    def imports(self, text: str) -> list[str]:
        """Return the paths that the client would import from a text."""
        return mentions.no_imports(text)

    def rule_header(self, paths: tuple[str, ...]) -> str:
        """Return the frontmatter lines of a rule for some paths, or for all if there are none."""
        return ""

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

    def syntax(self, user_level: bool) -> Syntax:
        style = Style(self.name, had_backslashes=self.had_backslashes)
        if user_level:
            style = style._replace(title="Memory", preface="")
        return InstructionSyntax(style, self.imports, self.import_depth)

    def loaded_files(self, reader: Reader) -> Iterator[tuple[str, FileContext]]:
        """Yield each of the client's files in a folder, in the order in which it loads them."""
        source, files = reader.source, self.files_of(reader.source)
        inner = self.folder_in_project
        folder = inner if inner and source.children(inner) else ""
        side, key = folder + files.side, self.rules and self.rules.paths_key
        named = [*(folder + name for name in (files.host, *files.others)), *self.legacy_files]
        for name in filter(source.has, named):
            paths_key = key if files.host_is_rule else None
            yield name, FileContext(side, personal=is_personal(name), paths_key=paths_key)
        # At the root of a project, only the client's own folder holds rules.
        is_project_root = inner and not folder and source.is_live and source.project
        if self.rules and files.rules is not None and not is_project_root:
            for name in filter(self.is_rule, reader.names(folder + files.rules)):
                yield name, FileContext(side, paths_key=key, personal=is_personal(name))
        if files.is_nested:
            for name in reader.search({files.host, *files.others}.__contains__):
                if parent := posixpath.dirname(name):
                    paths = (f"{parent}/**",)
                    yield name, FileContext(f"{parent}/{side}", paths, personal=is_personal(name))

    def is_rule(self, name: str) -> bool:
        """Whether a file in the rules folder holds memory."""
        return self.rules is not None and name.endswith(self.rules.suffix)


def is_personal(name: str) -> bool:
    """Whether a file's name says that it is one person's, and not the team's."""
    return ".local." in name or ".override." in name
