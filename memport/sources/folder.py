"""This module presents a folder on this machine as a tree."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path
from typing import IO

from memport import watch
from memport.in_use import patiently
from memport.notices import Code, Notice
from memport.sources.tree import Listing, Tree, is_clutter, is_on_a_drive, is_safe_name

_READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_CHUNK = 2**15
_left_out: ContextVar[frozenset[str]] = ContextVar("left_out", default=frozenset())


@contextmanager
def leaving_out(paths: frozenset[str]) -> Iterator[None]:
    """Keep some files and folders out of all listings, for a run that has no need of them."""
    token = _left_out.set(paths)
    try:
        yield
    finally:
        _left_out.reset(token)


def is_any_left_out() -> bool:
    return bool(_left_out.get())


class FolderTree(Tree):
    """A folder whose links may not lead out of it, so that a download cannot read other files.

    An assistant's own store is trusted, and is opened with `follows_links`. `named_file` may be a
    link too, since the user asked for it.
    """

    root: Path

    def __init__(
        self, root: Path, *, follows_links: bool = False, named_file: str | None = None
    ) -> None:
        is_plain = root.is_absolute() and ".." not in root.parts
        self.root = root if is_plain else Path(os.path.abspath(root))
        self._follows_links, self.named_file = follows_links, named_file
        self._base = os.path.join(self.root, "")
        self._listings: dict[str, Listing] = {}
        self._plain_files: set[str] = set()  # A listing has shown that these are no links.

    @cached_property
    def _real_base(self) -> str:
        return os.path.join(os.path.realpath(self.root), "")

    def path(self, name: str) -> str:
        if os.sep == "/":
            return self._base + name
        # No relative name leads to another drive, so an import from there keeps its whole path.
        start = "" if self._follows_links and is_on_a_drive(name) else self._base
        return start + name.replace("/", os.sep)

    def listing(self, folder: str) -> Listing:
        if folder not in self._listings:
            self._listings[folder] = self._list(folder)
        return self._listings[folder]

    def _list(self, folder: str) -> Listing:
        watch.folder(self.path(folder))
        if folder and (self._is_missing(folder) or not self._is_inside(folder.rstrip("/"))):
            return Listing()
        try:
            with os.scandir(self.path(folder)) as found:
                items = [item for item in found if not is_clutter(item.name)]
        except (FileNotFoundError, NotADirectoryError):
            return Listing()
        except OSError as error:
            message = f"{error.strerror}. Check the folder."
            return Listing((), [Notice(Code.UNREADABLE, message, folder or None)])
        if left_out := _left_out.get():
            base = os.path.join(os.path.normpath(self.path(folder)), "")
            items = [item for item in items if base + item.name not in left_out]
        names, problems = [], []
        for item in items:
            if not item.name.isascii() and (shown := shown_name(item.name)) != item.name:
                message = "its name cannot be decoded. Rename it."
                problems.append(Notice(Code.UNREADABLE, message, folder + shown))
            elif name := self._listed_name(folder, item):
                names.append(name)
        return Listing(sorted(names), problems)

    def _is_missing(self, name: str) -> bool:
        """Most of the folders that a search asks for are missing, which is quick to tell."""
        try:
            os.stat(self.path(name))
        except (OSError, ValueError) as error:
            return isinstance(error, FileNotFoundError)
        return False

    def _listed_name(self, folder: str, item: os.DirEntry[str]) -> str | None:
        """Return None for a device, and for a linked folder that must not be entered."""
        name = item.name
        if not item.is_symlink():
            if item.is_file():
                self._plain_files.add(folder + name)
                return name
            return name + "/" if item.is_dir() else None
        if not os.path.isdir(item.path):
            return name  # If it is broken or leads outside, reading it says so.
        # A link to a parent would be walked for ever.
        target = os.path.join(os.path.realpath(item.path), "")
        loops = os.path.join(os.path.realpath(self.path(folder)), "").startswith(target)
        return name + "/" if not loops and self._is_inside(folder + name) else None

    def _is_inside(self, name: str) -> bool:
        if self._follows_links or name == self.named_file:
            return "\0" not in name
        return is_safe_name(name) and os.path.realpath(self.path(name)).startswith(self._real_base)

    def has(self, name: str) -> bool:
        if name in self._plain_files:
            return True
        watch.presence(self.path(name))
        return os.path.isfile(self.path(name)) and self._is_inside(name)

    def _readable_path(self, name: str) -> str:
        path = self.path(name)
        watch.file(path)
        if name not in self._plain_files:
            if not self._is_inside(name):
                raise OSError(errno.EACCES, "A link leads outside the source")
            if not stat.S_ISREG(os.stat(path).st_mode):
                raise OSError(errno.EINVAL, "Not a regular file")
        return path

    def open(self, name: str) -> IO[bytes]:
        return patiently(open, self._readable_path(name), "rb")

    def read(self, name: str, limit: int) -> bytes | None:
        # For thousands of small files, `open` takes twice the system calls.
        file = patiently(os.open, self._readable_path(name), _READ_BYTES)
        try:
            data = os.read(file, _CHUNK)
            if len(data) < _CHUNK:
                return data
            if os.fstat(file).st_size > limit:
                return None
            with open(file, "rb", closefd=False) as rest:
                return data + rest.read()
        finally:
            os.close(file)

    def mtime(self, name: str) -> int | None:
        return os.stat(self.path(name)).st_mtime_ns

    def mode(self, name: str) -> int | None:
        return os.stat(self.path(name)).st_mode & 0o777


def shown_name(name: str) -> str:
    """Return a file's name with a question mark for each byte that is not UTF-8."""
    return name.encode("utf-8", "replace").decode()
